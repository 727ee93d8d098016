//! The message about a run, in each service's own format. Text from a test or a page is escaped in all of them, so that
//! it cannot mention anyone, link or format.

use crate::results::{Run, Status};
use crate::schedule::Schedule;
use reprise_language::text::{count, markdown, plain, shorten, some, unlinked};
use serde_json::{Value, json};

/// This limit and `LINE_CHARS` keep a message within every service's limits, even if each character needs an escape.
const MOST_LINES: usize = 12;
const LINE_CHARS: usize = 400;

pub struct Message {
    pub title: String,
    pub lines: Vec<String>,
    /// The run's page, if the server knows its own address.
    pub link: Option<String>,
}

impl Message {
    pub fn of(run: &Run, link: Option<String>) -> Self {
        let review = run.review.clone().unwrap_or_default();
        let context = &run.context;
        let counts = Status::ALL
            .iter()
            .map(|&status| (run.count(status), status.as_str().replace('_', " ")))
            .filter(|(number, _)| *number > 0);
        let facts = [
            ("plan", &context.plan),
            ("shard", &context.shard),
            ("branch", &context.branch),
            ("commit", &context.commit),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(format!(", {name} {:.40}", value.as_ref()?)));
        let tally = format!(
            "{}. Run {}{}.",
            Vec::from_iter(counts.map(|(number, word)| format!("{number} {word}"))).join(", "),
            run.id,
            String::from_iter(facts)
        );
        let regressed = Vec::from_iter(
            review.regressions.iter().flat_map(|regression| &regression.tests).map(|regressed| regressed.test.as_str()),
        );
        let name = |id: &reprise_language::ids::TestId| {
            run.tests.iter().find(|test| test.id == *id).map_or("", |test| test.about.name.as_str())
        };
        let findings = review.findings.iter().map(|finding| {
            let others = Some(finding.tests.len() - 1)
                .filter(|others| *others > 0)
                .map(|others| format!(" and {}", count(others, "other test")));
            format!(
                "{}: {} ({}{})",
                finding.section.title(),
                shorten(&finding.diagnosis.summary, 240),
                shorten(name(&finding.diagnosis.test), 80),
                others.unwrap_or_default()
            )
        });
        let mut lines = Vec::from_iter([tally].into_iter().chain(run.error.clone()));
        lines.extend((!regressed.is_empty()).then(|| format!("New regressions: {}", some(regressed.into_iter()))));
        let room = MOST_LINES - 1 - lines.len();
        lines.extend(
            findings
                .take(room)
                .chain(review.findings.len().checked_sub(room + 1).map(|more| format!("And {} more.", more + 1))),
        );
        Self::new(&format!("{} on {}. {}", run.project, run.environment, run.title()), &lines, link)
    }

    pub fn of_failed_start(Schedule { project, name, error, .. }: &Schedule) -> Self {
        let lines = Vec::from_iter(error.iter().flat_map(|why| why.lines()).take(MOST_LINES).map(str::to_owned));
        Self::new(&format!("{project}. The schedule {name} could not start, so no test has run"), &lines, None)
    }

    pub fn new(title: &str, lines: &[String], link: Option<String>) -> Self {
        let line = |text: &str| plain(&shorten(text, LINE_CHARS));
        Self { title: line(title), lines: lines.iter().map(|text| line(text)).collect(), link }
    }

    pub fn slack(&self) -> Value {
        let escaped = |text: &str| {
            unlinked(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{200b}")
        };
        let section = |text: &String| json!({"type": "section", "text": {"type": "plain_text", "text": escaped(text), "emoji": false}});
        let link = self.link.iter().map(|link| json!({"type": "section", "text": {"type": "mrkdwn", "text": format!("<{link}|Open the review>"), "verbatim": true}}));
        json!({"text": escaped(&self.title), "mrkdwn": false, "blocks": Vec::from_iter([&self.title].into_iter().chain(&self.lines).map(section).chain(link))})
    }

    /// Renders the message as an Adaptive Card. It uses `TextRun`, the one element whose text is not read as Markdown.
    pub fn teams(&self) -> Value {
        let block = |text: &str, weight: &str| json!({"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text.replace('<', "<\u{200b}").replace("{{", "{\u{200b}{"), "weight": weight}]});
        let body = Vec::from_iter(
            [block(&self.title, "bolder")].into_iter().chain(self.lines.iter().map(|line| block(line, "default"))),
        );
        let actions = Vec::from_iter(
            self.link.iter().map(|link| json!({"type": "Action.OpenUrl", "title": "Open the review", "url": link})),
        );
        let card = json!({"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": body, "actions": actions});
        json!({"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": null, "content": card}]})
    }

    pub fn text(&self) -> String {
        Vec::from_iter([&self.title].into_iter().chain(&self.lines).chain(&self.link).map(|line| format!("{line}\n")))
            .join("\n")
    }

    /// Renders the message as Markdown. No line starts with a user's text, so none can be one of GitLab's quick
    /// actions.
    pub fn markdown(&self) -> String {
        let link = self.link.iter().map(|link| format!("\n[Open the review]({link})\n"));
        [format!("**{}**\n\n", markdown(&self.title))]
            .into_iter()
            .chain(self.lines.iter().map(|line| format!("- {}\n", markdown(line))))
            .chain(link)
            .collect()
    }
}

/// Returns the JSON that is sent to other programs: the fields of `reprise run --json` that say how the run ended.
pub fn document(run: &Run, link: Option<String>) -> Value {
    let review = run.review.as_ref();
    let none = Vec::new();
    let test = |test: &crate::results::TestResult| {
        let failed =
            test.failed_step().map(|step| json!({"number": step.number, "text": step.text, "failure": step.failure}));
        json!({
            "id": test.id, "name": test.about.name, "status": test.status, "reason": test.reason, "healed": test.is_healed(), "flaky": test.is_flaky(),
            "cause": review.and_then(|review| review.diagnosis(&test.id)?.cause), "failed_step": failed, "picked": test.about.picked,
        })
    };
    let findings = review.map_or(&none, |review| &review.findings).iter().map(|finding| {
        let diagnosis = &finding.diagnosis;
        json!({"section": finding.section, "cause": diagnosis.cause, "summary": diagnosis.summary, "suggestion": diagnosis.suggestion, "tests": finding.tests})
    });
    let regressions = review
        .iter()
        .flat_map(|review| &review.regressions)
        .flat_map(|regression| &regression.tests)
        .map(|regressed| &regressed.test);
    json!({
        "run": run.id, "url": link, "project": run.project, "environment": run.environment, "context": run.context, "state": run.state, "error": run.error,
        "passed": run.passed(), "verdict": review.map(|review| review.verdict), "headline": review.map(|review| &review.headline),
        "findings": Vec::from_iter(findings), "regressions": Vec::from_iter(regressions), "reporting_errors": run.reporting_errors,
        "tests": Vec::from_iter(run.tests.iter().map(test)),
    })
}
