//! What runs have seen that no test uses or checks, and what the tests rest on.

use super::TestProfile;
use super::analysis::AttemptAnalysis;
use super::view::{Report, ReportItem, ReportView, Tone};
use crate::results::path_pattern;
use regex::Regex;
use reprise_language::ids::{RunId, TestId};
use reprise_language::text::{count, fold_label, quoted, shorten};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use url::Url;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// The number of screens, controls and API paths that runs have seen.
    pub seen: usize,
    pub screens: Vec<Gap>,
    pub controls: Vec<Gap>,
    pub api_paths: Vec<Gap>,
    /// The number of steps that name an element. `fragile_steps` lists those that rely on more than its words.
    pub targets: usize,
    pub fragile_steps: Vec<Gap>,
    /// The number of fields in the replies to the tests' own requests. `unread_fields` lists those that no check reads.
    pub fields: usize,
    pub unread_fields: Vec<Gap>,
    /// The number of checks in the tests. `unconfirmed_checks` lists those that their latest runs did not confirm.
    pub checks: usize,
    pub unconfirmed_checks: Vec<Gap>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gap {
    pub what: String,
    /// One test in which the gap was seen.
    pub test: TestId,
    pub run: Option<RunId>,
}

/// Returns, for each screen, a test that visited it and the key of that test's snapshot.
pub fn snapshots(profiles: &[TestProfile]) -> BTreeMap<&String, (&TestProfile, &String)> {
    let mut analysed: Vec<(&TestProfile, &AttemptAnalysis)> =
        profiles.iter().filter_map(|profile| Some((profile, profile.analysis()?))).collect();
    analysed.sort_by_key(|(_, analysis)| &analysis.run);
    let screens = analysed
        .into_iter()
        .flat_map(|(profile, analysis)| analysis.screens.iter().map(move |screen| (profile, screen)));
    screens.filter_map(|(profile, (screen, key))| Some((screen, (profile, key.as_ref()?)))).collect()
}

impl Coverage {
    /// Finds the gaps in the tests' coverage. `pages` has the HTML snapshots that are still kept, keyed by screen.
    pub fn of(profiles: &[TestProfile], pages: &BTreeMap<String, String>) -> Self {
        let profiles = Vec::from_iter(profiles.iter().filter(|profile| profile.outline.skip.is_none()).cloned());
        let analyses = || profiles.iter().filter_map(|profile| Some((profile, profile.analysis()?)));
        let gap = |profile: &TestProfile, what: String| Gap {
            what,
            test: profile.id.clone(),
            run: profile.analysis().map(|analysis| analysis.run.clone()),
        };
        let visited: BTreeSet<&str> = analyses()
            .flat_map(|(_, analysis)| analysis.screens.keys())
            .map(|screen| screen.trim_end_matches('/'))
            .collect();
        let used: BTreeSet<&String> = analyses().flat_map(|(_, analysis)| &analysis.controls).collect();
        let mut screens = BTreeMap::new();
        let mut controls = BTreeMap::new();
        for (screen, (profile, _)) in snapshots(&profiles) {
            let (links, names) = pages.get(screen).map(|page| read_snapshot(page, screen)).unwrap_or_default();
            for (path, words) in links {
                let is_met = visited.contains(path.trim_end_matches('/')) || used.contains(&fold_label(&words));
                let known = screens
                    .entry(path.clone())
                    .or_insert_with(|| Some(gap(profile, format!("{path}, linked from {screen}"))));
                known.take_if(|_| is_met);
            }
            for name in names {
                let unused = (!used.contains(&fold_label(&name)))
                    .then(|| gap(profile, format!("{} on {screen}", quoted(&name))));
                controls.entry(fold_label(&name)).or_insert(unused);
            }
        }
        let unmet = |of: fn(&AttemptAnalysis) -> &BTreeMap<String, bool>| {
            let mut all = BTreeMap::new();
            for (profile, (name, is_met)) in
                analyses().flat_map(|(profile, analysis)| of(analysis).iter().map(move |each| (profile, each)))
            {
                all.entry(name).or_insert_with(|| Some(gap(profile, name.clone()))).take_if(|_| *is_met);
            }
            (all.len(), Vec::from_iter(all.into_values().flatten()))
        };
        let (calls, api_paths) = unmet(|analysis| &analysis.calls);
        let (fields, unread_fields) = unmet(|analysis| &analysis.fields);
        let unvisited = screens.keys().filter(|path| !visited.contains(path.trim_end_matches('/'))).count();
        let mut coverage = Self {
            seen: visited.len() + unvisited + controls.len() + calls,
            screens: screens.into_values().flatten().collect(),
            controls: controls.into_values().flatten().collect(),
            api_paths,
            fields,
            unread_fields,
            ..Self::default()
        };
        for profile in &profiles {
            coverage.targets += profile.outline.targets;
            let fragile = profile
                .outline
                .fragile
                .iter()
                .map(|(step, why)| gap(profile, format!("{}, step {step}: {why}", profile.id)));
            coverage.fragile_steps.extend(fragile);
            let Some(version) = &profile.version else { continue };
            let confirmed = profile.analysis().filter(|_| version.status == crate::results::Status::Passed);
            let is_confirmed = |step: u32| {
                confirmed
                    .is_some_and(|analysis| analysis.checks.iter().any(|check| check.step == step && check.confirmed))
            };
            coverage.checks += profile.outline.checks.len().max(1);
            let unconfirmed = profile.outline.checks.iter().filter(|check| !is_confirmed(check.step));
            let unconfirmed = unconfirmed.map(|check| format!("{}, step {}: {}", profile.id, check.step, check.text));
            let none = profile.outline.checks.is_empty().then(|| format!("{} has no check", profile.id));
            coverage.unconfirmed_checks.extend(
                unconfirmed.chain(none).map(|what| Gap { run: Some(version.run.clone()), ..gap(profile, what) }),
            );
        }
        coverage
    }

    pub fn gaps(&self) -> usize {
        self.screens.len() + self.controls.len() + self.api_paths.len()
    }
}

/// Returns the path and words of each link in a snapshot, and the names of its buttons and fields. A snapshot escapes
/// `<` and `"` wherever they are text, so a regular expression can find its tags.
fn read_snapshot(page: &str, screen: &str) -> (Vec<(String, String)>, Vec<String>) {
    static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let control = r#"(?s)<(?:button|label)\b(?:"[^"]*"|[^">])*>(.*?)</(?:button|label)>|<input\b[^>]*\btype="(?:submit|button)"[^>]*\bvalue="([^"]*)""#;
        [
            r#"<(?:base|link rel="canonical") href="([^"]*)""#,
            r#"(?s)<a\s[^>]*?\bhref="([^"]*)"[^>]*>(.*?)</a>"#,
            control,
            r#"(?s)<select\b.*?</select>|<(?:"[^"]*"|[^">])*>"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("a constant pattern"))
    });
    let [base, link, control, markup] = &*PATTERNS;
    let text = |html: &str| {
        shorten(&markup.replace_all(html, " ").replace("&lt;", "<").replace("&quot;", "\"").replace("&amp;", "&"), 80)
    };
    let here = base
        .captures(page)
        .and_then(|found| Url::parse(&found[1]).ok())
        .or_else(|| Url::parse(&format!("http://here{screen}")).ok());
    let destination = |found: regex::Captures| {
        let here = here.as_ref()?;
        let (_, [address, words]) = found.extract();
        let url = here.join(address).ok().filter(|url| url.origin() == here.origin())?;
        Some((path_pattern(url.path()), text(words)))
    };
    let names = control
        .captures_iter(page)
        .map(|found| text(found.extract::<1>().1[0]))
        .filter(|name| name.contains(char::is_alphabetic));
    (link.captures_iter(page).filter_map(destination).collect(), names.collect())
}

impl Report for Coverage {
    fn sheet(&self) -> ReportView {
        let items = |standing: &str, gaps: &[Gap]| {
            let item = |gap: &Gap| ReportItem {
                name: gap.what.clone(),
                ..ReportItem::of_test(standing, Tone::Unsure, &gap.test, gap.run.as_ref())
            };
            Vec::from_iter(gaps.iter().map(item))
        };
        let sections = vec![
            ("Screens", items("never visited", &self.screens)),
            ("Controls", items("never used", &self.controls)),
            ("API paths", items("never checked", &self.api_paths)),
            ("Fragile steps", items("fragile", &self.fragile_steps)),
            ("Reply fields", items("never read", &self.unread_fields)),
            ("Unconfirmed checks", items("not confirmed", &self.unconfirmed_checks)),
        ];
        let summary = vec![format!(
            "{} among the {} screens, controls and API paths that runs have seen.",
            count(self.gaps(), "gap"),
            self.seen
        )];
        ReportView { title: "Gaps", summary, sections }
    }

    fn has_faults(&self) -> bool {
        false
    }
}
