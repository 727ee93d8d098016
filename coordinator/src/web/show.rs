//! Formats the words and addresses that several pages use.

pub use reprise_language::text::{capitalised as sentence, count, duration};

use reprise_domain::results::Status;
use reprise_language::ids::{RunId, TestId};
use std::collections::BTreeMap;

/// Builds an address from a path and query parameters, leaving out the parameters that are empty.
pub fn address(path: &str, query: &[(&str, &str)]) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query.iter().filter(|(_, value)| !value.is_empty()))
        .finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

pub fn replay(run: &RunId, test: &TestId) -> String {
    address(&format!("/runs/{run}/replay"), &[("test", test.as_str())])
}

/// Turns a stored word into a label, such as `needs_attention` into "Needs attention".
pub fn label(word: &str) -> String {
    sentence(&word.replace(['_', '-'], " "))
}

/// Formats a time in UTC. The web app's script then shows it in the reader's own time zone.
pub fn moment(at: &i64) -> String {
    jiff::Timestamp::from_millisecond(*at).unwrap_or_default().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

pub fn counted<T: Copy + TryInto<usize>>(number: &T, noun: &str) -> String {
    count((*number).try_into().unwrap_or(0), noun)
}

pub fn tally(counts: &BTreeMap<Status, usize>) -> String {
    let part = |(status, count): (&Status, &usize)| {
        format!("{count} {}", status.as_str().replace('_', " ").replace("pending", "to go"))
    };
    counts.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// The addresses of the previous and the next page of a list.
#[derive(Default)]
pub struct Paging {
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl Paging {
    /// Returns one page of a whole list, by default the first, with the links to its neighbours.
    pub fn cut<T>(
        all: impl Iterator<Item = T>,
        page: Option<u32>,
        path: &str,
        query: &[(&str, &str)],
    ) -> (Vec<T>, Self) {
        const SIZE: u32 = 200;
        let page = page.unwrap_or(1).clamp(1, 1_000_000);
        let mut items = Vec::from_iter(all.skip(((page - 1) * SIZE) as usize).take(SIZE as usize + 1));
        let paging = Self::of(&mut items, (page, SIZE), path, query);
        (items, paging)
    }

    /// Cuts `items` to one page and links to its neighbours. The caller reads one item more than a page holds, which
    /// shows whether there is a next page.
    pub fn of<T>(items: &mut Vec<T>, (page, size): (u32, u32), path: &str, query: &[(&str, &str)]) -> Self {
        let to = |page: u32| address(path, &[query, &[("page", &page.to_string())]].concat());
        let has_more = items.len() > size as usize;
        items.truncate(size as usize);
        Self { previous: (page > 1).then(|| to(page - 1)), next: has_more.then(|| to(page + 1)) }
    }
}
