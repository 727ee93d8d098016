//! What pages say when something is amiss, in English. Each list has `|` between its phrases.

use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub const REFUSALS: &str = "incorrect|invalid|wrong|correct|locked|expired|disabled|not match";
pub const EXISTS: &str = "already exists|already taken|already in use|already registered|already been taken|already have|already has|is taken|duplicate";
pub const UNAVAILABLE: &str = "out of stock|sold out|no longer available|not in stock|doesn't exist|does not exist";
pub const REQUIRED: &str =
    "is required|are required|required field|must be filled|please fill|can't be blank|cannot be blank";
pub const EMPTY: &str =
    "no results|0 results|nothing found|nothing matches|no products|no items|no orders|is empty|no matches";
pub const QUESTIONS: &str = "are you sure|confirm|really";
pub const APOLOGIES: &str = "went wrong|an error occurred|unexpected error|internal error|server error|we could not|failed to|try again|undefined|nan";

/// Returns the known phrases that occur in a page's HTML. They are kept for each step, because a phrase that was there
/// all along explains no failure.
pub fn all_in(html: &str) -> Vec<String> {
    static ANY: LazyLock<Regex> = LazyLock::new(|| {
        let phrases = [EXISTS, UNAVAILABLE, REQUIRED, EMPTY, QUESTIONS, APOLOGIES].join("|");
        Regex::new(&format!(r"(?i-u)\b(?:{phrases})\b")).expect("plain words")
    });
    let found: BTreeSet<String> = ANY.find_iter(html).map(|found| found.as_str().to_lowercase()).collect();
    found.into_iter().collect()
}

/// Returns a digest of each text of several words in a page's HTML. Texts with digits are left out, since they are data
/// and differ from run to run.
pub fn digests(html: &str) -> Vec<u16> {
    let texts = html
        .split('<')
        .filter(|part| !part.starts_with("style"))
        .filter_map(|part| Some(part.split_once('>')?.1.trim()));
    let digest =
        |text: &str| text.bytes().fold(0_u16, |digest, byte| digest.wrapping_mul(31).wrapping_add(byte.into()));
    let found: BTreeSet<u16> =
        texts.filter(|text| text.contains(' ') && !text.contains(char::is_numeric)).take(300).map(digest).collect();
    found.into_iter().collect()
}
