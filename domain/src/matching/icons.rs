//! The several words by which people and icon sets know one picture.

use super::Element;
use reprise_language::sentence::{ElementKind, Target, TargetName};
use reprise_language::text;

/// Each line has the names of one picture.
const PICTURES: &[&str] = &[
    "close|x|times|cross|xmark|dismiss|clear|×|✕",
    "plus|add|new|create|increase|increment|+",
    "minus|subtract|decrease|decrement|-|−",
    "check|checkmark|check mark|tick|done|confirm|✓",
    "menu|bars|hamburger|burger",
    "trash|bin|trash can|trashcan|delete|remove",
    "pencil|pen|edit|rename",
    "gear|cog|cogs|settings|options|preferences",
    "search|magnifier|magnifying glass|magnify|find",
    "more|ellipsis|dots|three dots|three-dot|three-dots|kebab|overflow|actions|⋮|⋯|…",
    "filter|funnel",
    "bell|notifications|notification",
    "basket|cart",
    "home|house",
    "refresh|reload|sync",
    "user|person|account|avatar|profile",
    "eye|view|show|preview|visibility",
    "copy|clipboard|duplicate",
    "calendar|date|event",
    "clock|time|history",
    "info|information",
    "question mark|question|help",
    "star|favourite|favorite",
    "paperclip|attach|attachment",
    "next|right arrow|arrow right|chevron right|forward|›",
    "previous|prev|left arrow|arrow left|chevron left|back|‹",
    "down arrow|arrow down|chevron down|caret down",
    "up arrow|arrow up|chevron up|caret up",
    "play|run|start",
];

/// The names that say what a picture shows, and could not be what a button does.
const SHAPES: &str = "x|cross|plus|minus|hamburger|trash|trash can|bin|pencil|gear|cog|magnifier|magnifying glass|\
    three dots|three-dot|kebab|ellipsis|funnel|bell|eye|paperclip|right arrow|left arrow|down arrow|up arrow";

/// Returns whether a target may be naming an icon by its picture, as `the "x" icon` and `the plus button` do.
pub fn may_be_meant(target: &Target) -> bool {
    match (&target.name, target.kind) {
        (_, Some(ElementKind::Icon)) => true,
        (TargetName::Unquoted(words), Some(ElementKind::Button)) => SHAPES.split('|').any(|shape| shape == words),
        _ => false,
    }
}

/// Returns whether an icon's label, title or picture has these words. With `by_any_name`, another name of the same
/// picture will do.
pub fn is_named(icon: &Element, words: &str, by_any_name: bool) -> bool {
    let words = text::fold(words);
    let picture = PICTURES.iter().copied().find(|names| by_any_name && names.split('|').any(|name| name == words));
    // Another name must be a label's whole text, since "Delete account" shows no person.
    let is_in =
        |label: &str, name: &str| if by_any_name { text::same(label, name) } else { text::contains(label, name) };
    // A single character is too common in labels, so it must be all that the icon shows, or a word of its picture.
    let has = |name: &str| match name.chars().count() {
        1 => text::same(&icon.text, name) || icon.picture.split(' ').any(|word| word == name),
        _ => text::contains(&icon.picture, name) || icon.names.iter().any(|label| is_in(&label.text, name)),
    };
    picture.unwrap_or(&words).split('|').any(has)
}
