import { button, checkbox, dialog, field, link, list, row, section, tab, type Half } from "../catalogue.js";

export const half: Half = {
  unrelated: {
    clicked: ["Take the tour", "What is new", "Give feedback", "Switch theme", "Careers"],
    field: ["Referral source", "Favourite colour", "Tax office"],
    checkbox: ["Use compact layout", "Join the beta programme"],
    list: ["Font size", "Text size"],
    options: ["Medium", "Small", "Large"],
  },
  pages: [
    {
      name: "sign-in",
      targets: [
        field("Email", {
          value: "ines@example.test",
          synonyms: ["Login address"],
          resized: ["Email address", "Your email"],
          rivals: ["Work email", "Personal email"],
        }),
        checkbox("Remember me", {
          synonyms: ["Keep me signed in", "Stay logged in"],
          resized: ["Remember me on this device"],
          opposite: "Forget me",
        }),
        button("Sign in", {
          synonyms: ["Log in", "Login"],
          resized: ["Sign in to your account"],
          opposite: "Sign up",
          rivals: ["Sign in with Google", "Sign in with Apple"],
        }),
        link("Forgot password?", {
          synonyms: ["Reset your password", "Trouble signing in?"],
          resized: ["Forgot your password?", "Forgot?"],
        }),
      ],
    },
    {
      name: "checkout",
      targets: [
        field("ZIP code", {
          scope: section("Billing"),
          value: "69001",
          synonyms: ["Postal code", "Postcode"],
          resized: ["ZIP"],
        }),
        list("Country", {
          scope: section("Shipping"),
          value: "France",
          synonyms: ["Destination country"],
          resized: ["Country or region"],
        }),
        field("Coupon code", {
          value: "SPRING",
          synonyms: ["Promo code", "Discount code", "Voucher"],
          resized: ["Coupon"],
        }),
        button("Place order", {
          synonyms: ["Complete purchase", "Buy now"],
          resized: ["Place your order", "Order"],
          opposite: "Cancel order",
          rivals: ["Order for pickup", "Order for delivery"],
        }),
      ],
    },
    {
      name: "profile",
      targets: [
        field("Phone", {
          value: "5550142",
          synonyms: ["Telephone", "Contact number"],
          resized: ["Phone number"],
          rivals: ["Home phone", "Work phone"],
        }),
        field("Bio", { value: "Potter", synonyms: ["About you", "Biography"], resized: ["Short bio"] }),
        checkbox("Show my profile publicly", {
          synonyms: ["Make my profile public"],
          resized: ["Public profile"],
          opposite: "Hide my profile",
        }),
        button("Save", {
          synonyms: ["Update profile", "Update"],
          resized: ["Save changes"],
          icon: "floppy-disk",
          opposite: "Delete",
          rivals: ["Save as draft", "Save and publish"],
        }),
      ],
    },
    {
      name: "invoices",
      targets: [
        link("Edit", {
          scope: row("Pike Cycles"),
          synonyms: ["Modify", "Change"],
          resized: ["Edit invoice"],
          icon: "pencil",
          opposite: "Void",
        }),
        button("Delete", {
          scope: row("Moss Dental"),
          synonyms: ["Remove", "Discard"],
          resized: ["Delete invoice"],
          icon: "trash",
          opposite: "Restore",
        }),
        link("Invoice 1042", {
          synonyms: ["INV-1042"],
          resized: ["#1042", "Invoice no. 1042"],
          otherData: "Invoice 1049",
        }),
        button("Export", {
          synonyms: ["Download CSV"],
          resized: ["Export invoices", "Export all"],
          icon: "file-export",
          opposite: "Import",
          rivals: ["Export CSV", "Export PDF"],
        }),
        link("Next", { synonyms: ["Older"], resized: ["Next page"], icon: "chevron-right", opposite: "Previous" }),
      ],
    },
    {
      name: "editor",
      targets: [
        button("Undo", { synonyms: ["Revert"], resized: ["Undo last change"], icon: "undo", opposite: "Redo" }),
        button("Insert link", {
          synonyms: ["Add hyperlink"],
          resized: ["Link"],
          icon: "link",
          opposite: "Remove link",
          rivals: ["Insert web link", "Insert page link"],
        }),
        button("Publish", {
          synonyms: ["Go live", "Post"],
          resized: ["Publish now"],
          opposite: "Unpublish",
          rivals: ["Publish to web", "Publish to email"],
        }),
        field("Title", { value: "Seeds", synonyms: ["Headline", "Heading"], resized: ["Post title"] }),
      ],
    },
    {
      name: "invite-dialog",
      targets: [
        list("Role", {
          scope: dialog("Invite a teammate"),
          value: "Editor",
          synonyms: ["Permission level", "Access"],
          resized: ["Team role"],
          rivals: ["Project role", "Billing role"],
        }),
        field("Message", { value: "Welcome", synonyms: ["Personal note"], resized: ["Message (optional)"] }),
        button("Close", {
          scope: dialog("Invite a teammate"),
          synonyms: ["Cancel", "Not now"],
          resized: ["Close dialog"],
          icon: "xmark",
        }),
        button("Send invite", {
          synonyms: ["Invite teammate"],
          resized: ["Send", "Send invitation"],
          icon: "paper-plane",
          opposite: "Revoke invite",
        }),
      ],
    },
    {
      name: "product-cards",
      targets: [
        button("Add to cart", {
          scope: section("Oak tray"),
          synonyms: ["Add to bag", "Buy"],
          resized: ["Add"],
          icon: "cart-plus",
          opposite: "Remove from cart",
        }),
        link("Details", {
          scope: section("Salt jar"),
          synonyms: ["Learn more", "More info"],
          resized: ["View details"],
          icon: "circle-info",
        }),
        button("Search", { synonyms: ["Find", "Go"], resized: ["Search products"], icon: "magnifying-glass" }),
        button("Subscribe", {
          synonyms: ["Join the list", "Sign me up"],
          resized: ["Subscribe now"],
          opposite: "Unsubscribe",
          rivals: ["Subscribe by email", "Subscribe by RSS"],
        }),
      ],
    },
    {
      name: "dashboard",
      targets: [
        link("Settings", {
          synonyms: ["Configuration", "Options"],
          resized: ["Account settings"],
          icon: "gear",
          rivals: ["Team settings", "Personal settings"],
        }),
        link("Notifications", { synonyms: ["Alerts"], resized: ["Your notifications"], icon: "bell" }),
        tab("Activity", {
          synonyms: ["Timeline", "Events"],
          resized: ["Recent activity"],
          rivals: ["My activity", "Team activity"],
        }),
        button("Message Priya Nair", {
          synonyms: ["Chat with Priya Nair"],
          resized: ["Send a message to Priya Nair"],
          otherData: "Message Daniel Roth",
          opposite: "Block Priya Nair",
        }),
      ],
    },
    {
      name: "booking-wizard",
      targets: [
        field("Full name", {
          value: "Ada Quill",
          synonyms: ["Guest name"],
          resized: ["Name", "Your full name"],
          rivals: ["First name", "Last name"],
        }),
        list("Number of guests", {
          value: "2",
          synonyms: ["Party size", "How many people?"],
          resized: ["Guests"],
          rivals: ["Number of adults", "Number of children"],
        }),
        checkbox("Add breakfast for 2 nights", {
          synonyms: ["Include breakfast for 2 nights"],
          resized: ["Breakfast, 2 nights"],
          otherData: "Add breakfast for 5 nights",
        }),
        button("Next", {
          synonyms: ["Continue", "Proceed"],
          resized: ["Next step", "Next: payment"],
          icon: "arrow-right",
          opposite: "Back",
        }),
      ],
    },
    {
      name: "approvals",
      targets: [
        button("Approve", {
          scope: row("Lena Vogel"),
          synonyms: ["Accept", "Authorise"],
          resized: ["Approve request"],
          icon: "check",
          opposite: "Reject",
        }),
        checkbox("Urgent", {
          scope: row("Omar Haddad"),
          synonyms: ["High priority"],
          resized: ["Mark as urgent"],
          opposite: "Not urgent",
        }),
        button("Approve 3 requests", {
          synonyms: ["Accept 3 requests"],
          resized: ["Approve all 3 requests"],
          otherData: "Approve 8 requests",
          opposite: "Decline 3 requests",
        }),
        button("Filter", {
          synonyms: ["Refine"],
          resized: ["Filters", "Filter requests"],
          icon: "filter",
          rivals: ["Filter by person", "Filter by amount"],
        }),
      ],
    },
    {
      name: "django-login",
      django: "/admin/login/",
      targets: [
        field("Username", { value: "marta", synonyms: ["Login", "User ID"], resized: ["Username or email"] }),
        field("Password", { value: "fig-lantern", synonyms: ["Passphrase"], resized: ["Your password"] }),
        button("Log in", { synonyms: ["Sign in", "Enter"], resized: ["Log in now"], opposite: "Log out" }),
      ],
    },
    {
      name: "django-index",
      django: "/admin/",
      targets: [
        link("Add", {
          scope: row("Categories"),
          synonyms: ["New", "Create"],
          resized: ["Add new"],
          icon: "plus",
          opposite: "Delete all",
        }),
        link("View site", {
          synonyms: ["Open website", "Visit site"],
          resized: ["View the public site"],
          icon: "external-link",
        }),
        button("Log out", {
          synonyms: ["Sign off", "Logout"],
          resized: ["Log out of the admin"],
          icon: "right-from-bracket",
          opposite: "Log in",
        }),
      ],
    },
    {
      name: "django-users",
      django: "/admin/auth/user/",
      targets: [
        button("Go", { synonyms: ["Run", "Execute"], resized: ["Go ahead"], icon: "play" }),
        list("Action", { value: "Delete selected users", synonyms: ["Operation"], resized: ["Bulk action"] }),
        link("marta", { resized: ["marta (staff)", "@marta"], otherData: "henrik" }),
        link("Show counts", {
          synonyms: ["Display totals"],
          resized: ["Counts", "Show filter counts"],
          opposite: "Hide counts",
        }),
      ],
    },
    {
      name: "django-product",
      django: "/admin/shop/product/1/change/",
      targets: [
        field("Name", {
          value: "Green mug",
          synonyms: ["Product title"],
          resized: ["Product name"],
          rivals: ["Short name", "Long name"],
        }),
        list("Status", { value: "Retired", synonyms: ["State", "Availability"], resized: ["Product status"] }),
        link("History", {
          synonyms: ["Change log", "Audit trail"],
          resized: ["View history"],
          icon: "clock-rotate-left",
        }),
        button("Save and add another", {
          synonyms: ["Save and create new"],
          resized: ["Save + add"],
          opposite: "Discard and add another",
        }),
      ],
    },
  ],
};
