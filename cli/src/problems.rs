//! Renders the mistakes in a project's files, each with the line that it is about.

use console::{measure_text_width, style};
use reprise_language::files::project::{FileKind, Sources, kind_of};
use reprise_language::problem::Problem;
use reprise_language::suite::Refusal;
use reprise_language::text::count;
use reprise_language::text::plain;

const LONGEST_LINE: usize = 200;

pub fn render(refusal: &Refusal, sources: &Sources) -> String {
    let error = style("error").red().bold().for_stderr();
    let mut blocks: Vec<String> = Vec::new();
    for problem in &refusal.problems {
        let help =
            problem.help.as_ref().map(|help| format!("\n  {}: {}", style("help").cyan().for_stderr(), plain(help)));
        let place = plain(&problem.place.to_string());
        let message = plain(&problem.message);
        blocks.push(format!(
            "{place}: {error}: {message}{}{}\n",
            excerpt(problem, sources).unwrap_or_default(),
            help.unwrap_or_default()
        ));
    }
    blocks.extend(refusal.usage.iter().map(|mistake| format!("{error}: {}", plain(mistake))));
    if !refusal.problems.is_empty() {
        blocks.push(format!("{}. Nothing ran.", count(refusal.problems.len() + refusal.usage.len(), "mistake")));
    }
    blocks.join("\n")
}

/// Returns the line that a problem is about, with a caret under its column. No line of `reprise.yaml` is shown, since
/// its mistake may be a password that does not belong there.
fn excerpt(Problem { place, .. }: &Problem, sources: &Sources) -> Option<String> {
    let source = sources.get(&place.file).filter(|_| kind_of(&place.file) != Some(FileKind::Config))?;
    let line = plain(source.lines().nth((place.line as usize).checked_sub(1)?)?);
    let before: String = line.chars().take((place.column as usize).saturating_sub(1)).collect();
    let number = place.line.to_string();
    let caret = style("^").red().for_stderr();
    let shown = format!(
        "\n  {number} | {line}\n  {} | {}{caret}",
        " ".repeat(number.len()),
        " ".repeat(measure_text_width(&before))
    );
    (line.len() <= LONGEST_LINE && !line.trim().is_empty()).then_some(shown)
}
