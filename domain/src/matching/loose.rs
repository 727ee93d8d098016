//! Words that may match nothing only because they are not what the page calls the thing.
//!
//! `I do not see an error message` would pass beside "Card refused". Such words confirm an absence only once they have
//! been seen to match.

use crate::failure::{Failure, FailureKind};
use regex::Regex;
use reprise_language::sentence::{Check, Target, TargetName};
use std::sync::LazyLock;

static SELECTOR: LazyLock<Regex> = LazyLock::new(|| {
    let tags = "a|button|div|span|input|select|form|table|tr|td|ul|li|p|img|nav|h[1-6]|label|section|dialog";
    let step = r"(?:[#.][A-Za-z_-][\w-]*|\[[\w-]+(?:[~|^$*]?=[^\]]+)?\]|:[a-z-]+(?:\(.*\))?)";
    let compound = format!("(?:(?:{tags})?{step}+)");
    Regex::new(&format!(r"^(?:{compound}(?:[\s>+~]+(?:{compound}|{tags}))*|//.+|(?:css|xpath|text|id)=.+)$"))
        .expect("a constant pattern")
});

pub fn looks_like_a_selector(words: &str) -> bool {
    SELECTOR.is_match(words.trim())
}

/// Tells CSS, which the page tries as well as the name, from other tools' selectors such as `//button`.
fn is_css(selector: &str) -> bool {
    !["//", "css=", "xpath=", "text=", "id="].iter().any(|lead| selector.starts_with(lead)) && !selector.contains(':')
}

/// Returns whether words are written as code is, such as `order[town]`, `order_size`, `orderSize` or `#save`.
pub fn looks_like_code(words: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[a-z]\w*(?:[_.\[-]|[A-Z])[\w.\[\]-]+$").expect("a constant pattern"));
    NAME.is_match(words) || looks_like_a_selector(words)
}

/// If the check's target could match nothing even when the element is there, returns that target and a failure that
/// says so. Only a check for absence is doubted.
pub fn doubt(check: &Check) -> Option<(&Target, Failure)> {
    let target = check.target().filter(|_| check.is_negative() && !check.reads_one_thing())?;
    let why = match &target.name {
        TargetName::Unquoted(_) => {
            "words without quotes may match nothing even when it is there. Quote the text that it shows"
        }
        TargetName::Whole(words) if is_css(words) => return None,
        TargetName::Whole(words) | TargetName::Containing(words) if looks_like_a_selector(words) => {
            "its name looks like a selector, which no element is called. Quote the text that it shows, or write `the element \"…\"`"
        }
        _ => return None,
    };
    Some((target, Failure::new(FailureKind::Step, format!("cannot establish that {target} is absent: {why}"))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn selectors_are_told_from_names() {
        for words in
            ["#save", ".btn.primary", "button[type=submit]", "[data-test=x]", "div.row > a", "//button", "css=p"]
        {
            assert!(super::looks_like_a_selector(words), "{words}");
        }
        for words in ["Save", "#12", "report.pdf", "Order #A1", "a table", "...", "Note: x"] {
            assert!(!super::looks_like_a_selector(words), "{words}");
        }
    }
}
