//! Typing into a field that is made of several: a code with a box for each character, or a date in parts.

use super::WebSurface;
use super::aiming::{aim, blocked};
use super::page::{Caret, NO_ELEMENT, Needs, OrObstacle, Segment};
use super::pressing::{chord, strike};
use crate::surface::{Chosen, Execution, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_language::sentence::keys::Key;
use reprise_language::text::{count, quoted};

pub async fn type_into(
    web: &mut WebSurface<'_>,
    text: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, .. } = chosen;
    let frame = tried!(aim(&web.tab, chosen, Needs::FIELD).await).frame;
    let segments = web.tab.page(&frame).segments(element.node).await?;
    let labels = Vec::from_iter(segments.iter().map(|Segment { label, .. }| label.to_lowercase()));
    let misfit = || {
        Failure::new(
            FailureKind::NoEffect,
            format!("{target} has {}, and the text has more", count(labels.len(), "part")),
        )
    };
    let parts = parts_of(text, &labels).ok_or_else(misfit)?;
    let is_secret = run.filler.mask.finds(text);
    web.begin_input(run);
    // A code's boxes may close up when one is emptied, so those that get no text are emptied first, from the last.
    let emptied = segments.iter().skip(parts.len()).rev().map(|segment| (segment, ""));
    for (segment, part) in emptied.chain(segments.iter().zip(parts.iter().map(String::as_str))) {
        let page = web.tab.page(&frame);
        let typing = match page.start_typing(segment.node, is_secret, "", Caret::OverAll).await? {
            OrObstacle::Ready(typing) => typing,
            OrObstacle::Blocked(_) if part.is_empty() => continue,
            OrObstacle::Blocked(obstacle) => return Err(blocked(target, obstacle).into()),
        };
        page.after_queued_tasks().await?;
        let keys = match part {
            "" if typing.value.is_empty() => Vec::new(),
            "" => chord("Backspace")?,
            part => part.chars().map(Key::typing).collect(),
        };
        for key in keys {
            strike(&web.tab, &frame, &[key]).await?;
            page.after_key().await?;
        }
        page.read_back(NO_ELEMENT).await?;
    }
    // A page may clear a whole code as soon as it has sent it, so the value is read at once first.
    let mut has_settled = false;
    loop {
        let Some(value) = web.tab.page(&frame).values(element.node).await?.and_then(|values| values.into_iter().next())
        else {
            return Ok(Ok(()));
        };
        if holds(&value, &parts) {
            return Ok(Ok(()));
        } else if has_settled {
            let message = match is_secret {
                true => format!("{target} did not keep all that was typed"),
                false => format!("{target} holds {} after {} was typed", quoted(&value), quoted(text)),
            };
            return Err(Failure::new(FailureKind::NoEffect, message).into());
        }
        run.settle(web, Quiescence::Written).await?;
        has_settled = true;
    }
}

fn runs_of(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()).collect()
}

/// Returns what to type into each segment. An ISO date is put in the order of the segments' labels.
fn parts_of(text: &str, labels: &[String]) -> Option<Vec<String>> {
    let runs = runs_of(text);
    let unit_of = |label: &String| ["year", "month", "day"].iter().position(|unit| label.contains(unit));
    let units: Option<Vec<usize>> = labels.iter().take(3).map(unit_of).collect();
    let is_iso = runs.len() >= 3 && runs[0].len() == 4;
    let parts: Vec<String> = match units {
        Some(units) if is_iso => {
            units.iter().map(|&unit| runs[unit]).chain(runs[3..].iter().copied()).map(str::to_owned).collect()
        }
        _ if runs.concat().chars().count() <= labels.len() && (runs.len() < labels.len() || labels.len() > 3) => {
            runs.concat().chars().map(String::from).collect()
        }
        _ => runs.into_iter().map(str::to_owned).collect(),
    };
    (parts.len() <= labels.len()).then_some(parts)
}

/// A part of a date may gain a leading zero.
fn holds(value: &str, parts: &[String]) -> bool {
    let plain = |run: &str| run.trim_start_matches('0').to_lowercase();
    let runs = runs_of(value);
    runs.concat().eq_ignore_ascii_case(&parts.concat())
        || runs.into_iter().map(plain).eq(parts.iter().map(|part| plain(part)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_dealt_out_to_the_segments() {
        let date = ["month", "day", "year"].map(str::to_owned);
        let code = vec![String::new(); 6];
        for (text, labels, parts) in [
            ("03/15/2026", &date[..], Some("03 15 2026")),
            ("2026-03-15", &date, Some("03 15 2026")),
            ("482 913", &code, Some("4 8 2 9 1 3")),
            ("1/2/3/4", &date, None),
        ] {
            assert_eq!(super::parts_of(text, labels).map(|parts| parts.join(" ")).as_deref(), parts);
        }
    }
}
