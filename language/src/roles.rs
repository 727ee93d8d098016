//! What elements are to a person: their roles.

use crate::text;

pub fn describe(role: &str, name: &str) -> String {
    match name {
        "" => format!("an unnamed {}", noun(role)),
        name => format!("the {} {}", text::quoted(name), noun(role)),
    }
}

/// What a sentence would call an element with this role.
pub fn noun(role: &str) -> &str {
    match role {
        "textbox" | "searchbox" | "spinbutton" | "file" => "field",
        "combobox" | "listbox" => "dropdown",
        "menuitem" | "menuitemcheckbox" | "menuitemradio" => "menu item",
        "img" => "image",
        "clickable" => "element",
        "columnheader" => "column header",
        "listitem" => "item",
        role => role,
    }
}
