//! Puts style sheets, images and fonts back into snapshots. A snapshot only marks those that it needs, since they are
//! stored once for the whole run.

use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Matches the mark that `engine/page/src/snapshot.ts` writes in place of a style sheet. Each frame around the mark has
/// escaped its quote once more.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"/\*reprise-sheet(?:"|&((?:amp;)*)quot;)([\w%.~-]+)\*/"#).expect("a constant pattern")
});

/// Starts the name under which an image or a font is stored among the sheets, as a `data:` address.
pub const FILE: &str = "file ";

/// Returns the addresses of the images and fonts that a snapshot needs, longest first.
pub fn files(snapshot: &str) -> Vec<String> {
    static FILE_MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<!--reprise-file (http\S+) -->").expect("a constant pattern"));
    static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| Regex::new("&(amp;)+").expect("a constant pattern"));
    let addresses = FILE_MARK.captures_iter(snapshot).map(|mark| AMPERSAND.replace_all(&mark[1], "&").into_owned());
    let mut addresses = Vec::from_iter(BTreeSet::from_iter(addresses));
    addresses.sort_by_key(|address| std::cmp::Reverse(address.len()));
    addresses
}

/// Returns a snapshot, whose sheets have been put in, with each image and font at the path that `path_of` gives.
pub fn relocate_files(snapshot: &str, path_of: impl Fn(&str) -> String) -> String {
    let files = files(snapshot);
    let pattern = |address: &String| format!("({})", regex::escape(address).replace(r"\&", "&(?:amp;)*"));
    let any = Regex::new(&Vec::from_iter(files.iter().map(pattern)).join("|")).ok().filter(|_| !files.is_empty());
    let relocate =
        |found: &Captures| path_of(&files[found.iter().skip(1).position(|group| group.is_some()).unwrap_or(0)]);
    any.map_or_else(|| snapshot.to_owned(), |any| any.replace_all(snapshot, relocate).into_owned())
}

/// Returns the snapshot without the pictures of its canvases, in which a secret cannot be masked.
pub fn without_canvases(snapshot: &str) -> String {
    static PICTURE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#" data-reprise-canvas src="[^"]*""#).expect("a constant pattern"));
    PICTURE.replace_all(snapshot, "").into_owned()
}

/// Returns the addresses of the style sheets that a snapshot needs.
pub fn wanted(snapshot: &str) -> BTreeSet<String> {
    snapshot
        .contains("reprise-sheet")
        .then(|| MARK.captures_iter(snapshot).map(|mark| address(&mark)))
        .into_iter()
        .flatten()
        .collect()
}

/// Whether a sheet is the page's own. Such a sheet has a digest for a name, where a linked one has its address.
pub fn is_own(name: &str) -> bool {
    name.len() == 13 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns the snapshot with those of its style sheets put in that `sheet` gives.
pub fn fill<'s>(snapshot: &str, sheet: impl Fn(&str) -> Option<&'s str>) -> String {
    let put_in = |mark: &Captures| {
        let Some(css) = sheet(&address(mark)) else { return mark[0].to_owned() };
        let depth = mark.get(1).map_or(0, |escapes| 1 + escapes.len() / "amp;".len());
        (0..depth).fold(css.replace("</", "<\\/"), |css, _| css.replace('&', "&amp;").replace('"', "&quot;"))
    };
    MARK.replace_all(snapshot, put_in).into_owned()
}

fn address(mark: &Captures) -> String {
    percent_encoding::percent_decode_str(&mark[2]).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_image_is_found_wherever_its_address_stands_and_however_that_is_escaped() {
        let snapshot = r#"<img src="http://a/i?x&amp;y"><p style="b:url(http://a/i)"><!--reprise-file http://a/i --><!--reprise-file http://a/i?x&y -->"#;
        let relocated = super::relocate_files(snapshot, |address| format!("/{}", address.len()));
        assert!(relocated.starts_with(r#"<img src="/14"><p style="b:url(/10)">"#), "{relocated}");
    }

    #[test]
    fn a_sheet_is_escaped_for_the_frame_that_it_is_in_and_cannot_end_its_element() {
        let snapshot =
            r#"<style>/*reprise-sheet"a%2Fb*/</style><iframe srcdoc="<style>/*reprise-sheet&quot;a%2Fb*/</style>">"#;
        assert_eq!(Vec::from_iter(super::wanted(snapshot)), ["a/b"]);
        assert_eq!(
            super::fill(snapshot, |_| Some(r#"p{content:"</style>"}"#)),
            r#"<style>p{content:"<\/style>"}</style><iframe srcdoc="<style>p{content:&quot;<\/style>&quot;}</style>">"#
        );
    }
}
