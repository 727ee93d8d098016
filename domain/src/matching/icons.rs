//! The several words by which people and icon sets know one picture.

use super::Element;
use reprise_language::text;

/// Each line has the names of one picture.
const PICTURES: [&str; 14] = [
    "close|x|times|cross|xmark|dismiss|×|✕",
    "plus|add|+",
    "menu|bars|hamburger|burger",
    "trash|bin|trash can|delete",
    "pencil|pen|edit",
    "gear|cog|settings",
    "search|magnifier|magnifying glass|magnify",
    "more|ellipsis|dots|three dots|kebab|overflow",
    "filter|funnel",
    "bell|notifications",
    "basket|cart",
    "home|house",
    "refresh|reload",
    "user|person|account|avatar|profile",
];

/// Returns whether an icon's label, title or picture has these words. With `by_any_name`, another name of the same
/// picture will do.
pub fn is_named(icon: &Element, words: &str, by_any_name: bool) -> bool {
    let words = text::fold(words);
    let picture = PICTURES.into_iter().find(|names| by_any_name && names.split('|').any(|name| name == words));
    let texts = || icon.names.iter().map(|name| &name.text).chain([&icon.picture]);
    // A single character is too common in labels, so it must be all that the icon shows, or a word of its picture.
    let has = |name: &str| match name.chars().count() {
        1 => text::same(&icon.text, name) || icon.picture.split(' ').any(|word| word == name),
        _ => texts().any(|text| text::contains(text, name)),
    };
    picture.unwrap_or(&words).split('|').any(has)
}
