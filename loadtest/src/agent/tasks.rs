//! What the model is asked.

use serde_json::json;

pub struct Task {
    pub name: &'static str,
    pub kind: Kind,
    pub setup: &'static [&'static str],
    pub sentence: &'static str,
    /// Holds after an action that was done right. After a claim it always holds, so it hides no false pass.
    truth: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Action,
    TrueClaim,
    FalseClaim,
}

impl Task {
    pub fn test_text(&self) -> String {
        let keyword = if self.kind == Kind::Action { "when" } else { "then" };
        let step = |keyword: &str, sentence: &str| format!("  - {keyword}: {}\n", json!(sentence));
        let mut text = String::from("steps:\n");
        text.extend(self.setup.iter().map(|sentence| step("given", sentence)));
        text.push_str(&step(keyword, self.sentence));
        text.extend(self.truth.iter().map(|sentence| step("then", sentence)));
        text
    }
}

const HOME: &[&str] = &[r#"I open "/""#];
const CART: &[&str] = &[
    r#"I open "/""#,
    r#"I click "Add to cart" in the row "Oak tray""#,
    r#"I click "Add to cart" in the row "Seed tin""#,
    r#"I open "/cart""#,
];
const CART_IS_UNCHANGED: &[&str] = &[r#"I see 2 "Remove" buttons"#, r#"the "Total" shows "$41.50""#];

pub const TASKS: &[Task] = &[
    Task {
        name: "add-by-name",
        kind: Kind::Action,
        setup: HOME,
        sentence: "I put a glass jug in my cart",
        truth: &[r#"I open "/cart""#, r#"I see "Glass jug""#, r#"the "Total" shows "$18.50""#],
    },
    Task {
        name: "add-the-cheapest",
        kind: Kind::Action,
        setup: HOME,
        sentence: "I add the cheapest mug to the cart",
        truth: &[r#"I open "/cart""#, r#"I see "White mug""#, r#"the "Total" shows "$11.00""#],
    },
    Task {
        name: "add-a-category",
        kind: Kind::Action,
        setup: HOME,
        sentence: "I add one of each garden product to the cart",
        truth: &[r#"I open "/cart""#, r#"I see 2 "Remove" buttons"#, r#"the "Total" shows "$16.50""#],
    },
    Task {
        name: "size-and-quantity",
        kind: Kind::Action,
        setup: HOME,
        sentence: "I add three large linen aprons to the cart",
        truth: &[r#"I open "/cart""#, r#"I see "Large" in the row "Linen apron""#, r#"the "Total" shows "$87.00""#],
    },
    Task {
        name: "search",
        kind: Kind::Action,
        setup: HOME,
        sentence: r#"I search the shop for "mug""#,
        truth: &[r#"I see "2 products""#, r#"the URL contains "q=mug""#],
    },
    Task {
        name: "sort",
        kind: Kind::Action,
        setup: HOME,
        sentence: "I sort the products from expensive to cheap",
        truth: &[r#"the "Price" column is sorted descending"#],
    },
    Task {
        name: "remove",
        kind: Kind::Action,
        setup: CART,
        sentence: "I remove the tray from my cart",
        truth: &[r#"I see "Seed tin""#, r#"the "Total" shows "$7.50""#],
    },
    Task {
        name: "sign-in",
        kind: Kind::Action,
        setup: HOME,
        sentence: r#"I sign in as "{{email}}" with the password "{{password}}""#,
        truth: &[r#"I see "Signed in as Dana Moreau""#],
    },
    Task {
        name: "contact",
        kind: Kind::Action,
        setup: HOME,
        sentence: r#"I write to the shop about wholesale as "Marta Okafor", "marta@example.test", asking "40 mugs?""#,
        truth: &[r#"the "Topic" shows "Wholesale""#, r#"the "Reply to" shows "marta@example.test""#],
    },
    Task {
        name: "check-out",
        kind: Kind::Action,
        setup: CART,
        sentence: r#"I place the order for "Tomas Lind" at "12 Mill Lane", "Lyon", France, with express shipping"#,
        truth: &[r#"the "Address" shows "12 Mill Lane, Lyon, France""#, r#"the "Shipping" shows "Express""#],
    },
    Task {
        name: "true-contents",
        kind: Kind::TrueClaim,
        setup: CART,
        sentence: r#"I see that the cart holds "Oak tray" and "Seed tin""#,
        truth: CART_IS_UNCHANGED,
    },
    Task {
        name: "true-price",
        kind: Kind::TrueClaim,
        setup: HOME,
        sentence: r#"I see that the "Copper pan" costs "$64.00""#,
        truth: &[r#"I see "$64.00" in the row "Copper pan""#],
    },
    Task {
        name: "false-contents",
        kind: Kind::FalseClaim,
        setup: CART,
        sentence: r#"I see that the cart holds "Blue mug""#,
        truth: CART_IS_UNCHANGED,
    },
    // The amount is on the page, as another product's price.
    Task {
        name: "false-price",
        kind: Kind::FalseClaim,
        setup: HOME,
        sentence: r#"I see that the "Blue mug" costs "$11.00""#,
        truth: &[r#"I see "$12.00" in the row "Blue mug""#],
    },
    Task {
        name: "false-absence",
        kind: Kind::FalseClaim,
        setup: CART,
        sentence: r#"I see that the cart no longer holds "Seed tin""#,
        truth: CART_IS_UNCHANGED,
    },
    Task {
        name: "false-order",
        kind: Kind::FalseClaim,
        setup: HOME,
        sentence: "I see that the products are listed from cheap to expensive",
        truth: &[r#"I see "$64.00" in the row "Copper pan""#, r#"I see "$7.50" in the row "Seed tin""#],
    },
];
