//! The review, laid out once for the terminal, Markdown and HTML.

use super::{evidence_path, plain};
use crate::folder::Folder;
use console::style;
use reprise_domain::results::{Finding, Review, Run, Section, Verdict};
use reprise_language::text::markdown as escaped;

pub struct Part {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub summary: String,
    pub label: String,
    pub details: Vec<(&'static str, String)>,
    /// The key of the entry's picture in the evidence store.
    pub picture: Option<String>,
}

pub fn parts(run: &Run, review: &Review) -> Vec<Part> {
    let findings = |section| {
        review.findings.iter().filter(|finding| finding.section == section).map(|finding| entry(run, finding)).collect()
    };
    let sections = Section::ALL.iter().map(|&section| Part { title: section.title(), entries: findings(section) });
    sections
        .chain([Part { title: "New regressions", entries: regressions(run, review) }])
        .filter(|part| !part.entries.is_empty())
        .collect()
}

fn entry(run: &Run, finding: &Finding) -> Entry {
    let diagnosis = &finding.diagnosis;
    let step = run.tests.iter().find(|test| test.id == diagnosis.test).and_then(|test| finding.shown_step(test));
    let failure = step.and_then(|step| step.failure.clone()).unwrap_or_default();
    let details = [
        ("tests", Some(reprise_language::text::some(finding.tests.iter().map(|test| test.as_str())))),
        ("step", step.map(|step| format!("{} at {}: {}", step.number, step.place, step.text))),
        ("carried out", step.and_then(|step| step.note.clone())),
        ("error", Some(failure.message).filter(|message| !message.is_empty() && !diagnosis.summary.contains(message))),
        ("expected", failure.expected),
        ("actual", failure.actual),
        ("nearest", Some(failure.nearest.join(", ")).filter(|nearest| !nearest.is_empty())),
        ("note", failure.note.clone()),
    ];
    let evidence = diagnosis.evidence.iter().map(|line| ("evidence", Some(line.clone())));
    let sentences = failure.sentences.into_iter().map(|sentence| ("try", Some(sentence)));
    let details = details.into_iter().chain(sentences).chain(evidence).chain([("to do", diagnosis.suggestion.clone())]);
    Entry {
        summary: diagnosis.summary.clone(),
        label: if finding.intermittent { format!("intermittent {}", diagnosis.label()) } else { diagnosis.label() },
        details: details.filter_map(|(name, value)| Some((name, value?))).collect(),
        picture: step.and_then(|step| step.picture.clone()),
    }
}

fn regressions(run: &Run, review: &Review) -> Vec<Entry> {
    let entry = |regression: &reprise_domain::results::Regression| {
        let test = |test: &reprise_domain::results::Regressed| {
            let suspects = test.suspects.as_ref().map(|range| format!("; suspect commits {range}"));
            (
                "test",
                format!(
                    "{} passed in run {} and fails in run {}{}",
                    test.test,
                    test.passed_in,
                    run.id,
                    suspects.unwrap_or_default()
                ),
            )
        };
        Entry {
            summary: if regression.domain.is_empty() {
                "tests with no domain".to_owned()
            } else {
                regression.domain.clone()
            },
            label: if regression.fell_together { "fell together" } else { "" }.to_owned(),
            details: regression.tests.iter().map(test).collect(),
            picture: None,
        }
    };
    review.regressions.iter().map(entry).collect()
}

/// Returns the review's summary, followed by what was tested, such as the commit and the branch.
pub fn lead(run: &Run, review: &Review) -> String {
    let context = &run.context;
    let facts = [
        ("commit", &context.commit),
        ("branch", &context.branch),
        ("pull request", &context.pr),
        ("deployment", &context.deployment),
        ("triggered by", &context.triggered_by),
    ];
    let facts: Vec<String> =
        facts.iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?))).collect();
    if facts.is_empty() { review.summary.clone() } else { format!("{} Tested: {}.", review.summary, facts.join(", ")) }
}

pub fn text(run: &Run, review: &Review, folder: &Folder) -> String {
    let head = style(format!("{}: {}", review.verdict.title(), review.headline)).bold();
    let head = match review.verdict {
        Verdict::Verified => head.green(),
        Verdict::NeedsAttention => head.yellow(),
        Verdict::Broken => head.red(),
    };
    let mut text = format!("{head}\n{}\n", plain(&lead(run, review)));
    for Part { title, entries } in parts(run, review) {
        text += &format!("\n{}\n", style(title).bold().underlined());
        for (Entry { summary, label, details, picture }, number) in entries.into_iter().zip(1..) {
            let label = if label.is_empty() { label } else { format!(" ({label})") };
            text += &format!("  {number}. {}{}\n", plain(&summary), style(label).dim());
            let picture = picture.map(|key| ("screenshot", evidence_path(folder, &key)));
            text.extend(
                details
                    .into_iter()
                    .chain(picture)
                    .map(|(name, value)| format!("     {:<12} {}\n", format!("{name}:"), plain(&value))),
            );
        }
    }
    text
}

pub fn markdown(run: &Run, review: &Review, folder: &Folder) -> String {
    let mut text = format!("# {}: {}\n\n{}\n", review.verdict.title(), review.headline, escaped(&lead(run, review)));
    for Part { title, entries } in parts(run, review) {
        text += &format!("\n## {title}\n");
        for Entry { summary, label, details, picture } in entries {
            text += &format!("\n**{}** {label}\n\n", escaped(&summary));
            let picture = picture.map(|key| ("screenshot", evidence_path(folder, &key)));
            text.extend(
                details.into_iter().chain(picture).map(|(name, value)| format!("- {name}: {}\n", escaped(&value))),
            );
        }
    }
    text
}
