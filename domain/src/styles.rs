//! Puts style sheets back into snapshots. A snapshot only marks where its sheets go, since they are stored once
//! for the whole run.

use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Matches the mark that `engine/page/src/snapshot.ts` writes in place of a style sheet. Each frame around the mark has
/// escaped its quote once more.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"/\*reprise-sheet(?:"|&((?:amp;)*)quot;)([\w%.~-]+)\*/"#).expect("a constant pattern")
});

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
