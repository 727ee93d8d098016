//! ARIA roles, which say what kind of thing an element is to a user.

use crate::text;
use serde::{Deserialize, Serialize};

macro_rules! aria_roles {
    ($($(#[$doc:meta])* $variant:ident = $word:literal,)*) => {
        /// An element's role. The roles that some rule treats specially have a variant each.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum AriaRole {
            $($(#[$doc])* $variant,)*
            /// Any other word that a page gives as a role. It is empty for an element with none.
            Other(String),
        }

        impl AriaRole {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)*
                    Self::Other(word) => word,
                }
            }
        }

        impl From<&str> for AriaRole {
            fn from(word: &str) -> Self {
                match word {
                    $($word => Self::$variant,)*
                    other => Self::Other(other.to_owned()),
                }
            }
        }
    };
}

aria_roles! {
    Alert = "alert",
    Article = "article",
    Button = "button",
    Cell = "cell",
    Checkbox = "checkbox",
    /// An element that has no role but reacts to a click. This is not an ARIA role.
    Clickable = "clickable",
    /// A tag or a badge. This is not an ARIA role.
    Chip = "chip",
    ColumnHeader = "columnheader",
    Complementary = "complementary",
    ComboBox = "combobox",
    Dialog = "dialog",
    /// A file input. This is not an ARIA role.
    File = "file",
    Form = "form",
    Grid = "grid",
    GridCell = "gridcell",
    Group = "group",
    Heading = "heading",
    Image = "img",
    Link = "link",
    List = "list",
    ListBox = "listbox",
    ListItem = "listitem",
    Menu = "menu",
    MenuBar = "menubar",
    MenuItem = "menuitem",
    MenuItemCheckbox = "menuitemcheckbox",
    MenuItemRadio = "menuitemradio",
    Navigation = "navigation",
    Option = "option",
    Radio = "radio",
    RadioGroup = "radiogroup",
    Region = "region",
    Row = "row",
    RowHeader = "rowheader",
    SearchBox = "searchbox",
    Slider = "slider",
    SpinButton = "spinbutton",
    Status = "status",
    Switch = "switch",
    Tab = "tab",
    Table = "table",
    TabPanel = "tabpanel",
    /// Plain text. This is not an ARIA role.
    Text = "text",
    TextBox = "textbox",
    Toolbar = "toolbar",
    Tooltip = "tooltip",
    TreeItem = "treeitem",
    /// A value with a label beside it. This is not an ARIA role.
    Value = "value",
}

impl AriaRole {
    /// Returns the words by which a sentence would name an element with this role and name, such as `the "Email"
    /// field`.
    pub fn describe(&self, name: &str) -> String {
        match name {
            "" => format!("an unnamed {}", self.noun()),
            name => format!("the {} {}", text::quoted(name), self.noun()),
        }
    }

    /// Returns the noun that a sentence would use for an element with this role.
    pub fn noun(&self) -> &str {
        match self {
            Self::TextBox | Self::SearchBox | Self::SpinButton | Self::File => "field",
            Self::ComboBox | Self::ListBox => "dropdown",
            Self::MenuItem | Self::MenuItemCheckbox | Self::MenuItemRadio => "menu item",
            Self::Image => "image",
            Self::Clickable => "element",
            Self::ColumnHeader => "column header",
            Self::ListItem => "item",
            Self::TreeItem => "node",
            Self::Complementary => "sidebar",
            other => other.as_str(),
        }
    }
}

impl Default for AriaRole {
    fn default() -> Self {
        Self::Other(String::new())
    }
}

impl From<String> for AriaRole {
    fn from(word: String) -> Self {
        word.as_str().into()
    }
}

impl From<AriaRole> for String {
    fn from(role: AriaRole) -> Self {
        role.as_str().to_owned()
    }
}
