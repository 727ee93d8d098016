//! A report on the tests themselves, for the terminal or as a page that stands alone.

use super::plain;
use crate::exit::CommandError;
use askama::Template;
use console::style;
use reprise_domain::quality::view::{ReportItem, ReportView, Tone};

#[derive(Template)]
#[template(path = "sheet.html")]
struct SheetPage<'s> {
    sheet: &'s ReportView,
}

pub fn html(sheet: &ReportView) -> Result<String, CommandError> {
    SheetPage { sheet }.render().map_err(CommandError::unable)
}

pub fn text(sheet: &ReportView) -> String {
    let mut lines = vec![style(sheet.title).bold().to_string()];
    for (title, items) in sheet.sections.iter().filter(|(_, items)| !items.is_empty()) {
        lines.extend((!title.is_empty()).then(|| format!("\n{}", style(title).underlined())));
        let width = items.iter().map(|item| item.standing.chars().count()).max().unwrap_or_default();
        for ReportItem { standing, tone, name, lines: details, .. } in items {
            let standing = style(format!("{:<width$}", plain(standing)));
            let standing = match tone {
                Tone::Bad => standing.red(),
                Tone::Unsure => standing.yellow(),
                Tone::Quiet => standing.dim(),
                Tone::Good => standing.green(),
            };
            lines.push(format!("  {standing}  {}", plain(name)));
            lines.extend(details.iter().map(|line| format!("  {:width$}  {}", "", style(plain(line)).dim())));
        }
    }
    lines.extend(
        (!sheet.summary.is_empty()).then(String::new).into_iter().chain(sheet.summary.iter().map(|line| plain(line))),
    );
    lines.join("\n")
}
