//! Whether a table's column is in order, read as numbers, dates or text.

use super::judge::{Truth, mismatch};
use super::scope::Scopes;
use super::{Column, Observation};
use crate::failure::{Failure, FailureKind};
use reprise_language::sentence::Scope;
use reprise_language::text::{self, quoted};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub fn decide(name: &str, scopes: &[Scope], ascending: bool, page: &Observation) -> Result<Truth, Failure> {
    let subject = format!("the {} column", quoted(name));
    let cells = cells_of(name, scopes, page.views())?;
    let is_value = |cell: &&str| {
        cell.contains(char::is_alphanumeric) && !["n/a", "none", "tbd", "unknown"].contains(&text::fold(cell).as_str())
    };
    let cells: Vec<&str> = cells.into_iter().map(|cell| cell.trim()).filter(is_value).collect();
    let order = if ascending { "ascending" } else { "descending" };
    let actual = text::shorten(&cells.join(", "), 300);
    match cells.len() {
        0 | 1 => Err(mismatch(format!("{subject} has fewer than two values, so it has no order"), order, actual)),
        _ if is_sorted(&cells, ascending, &page.language) => Ok(Truth::Holds(format!("{subject} is sorted {order}"))),
        _ => Ok(Truth::Refuted(mismatch(format!("{subject} is not sorted {order}"), order, actual))),
    }
}

/// Returns a column's cells from top to bottom. `views` are the page as it stood, and then at other scroll positions.
pub fn cells_of<'o>(
    name: &str,
    scopes: &[Scope],
    views: impl Iterator<Item = &'o Observation>,
) -> Result<Vec<&'o String>, Failure> {
    let subject = format!("the {} column", quoted(name));
    let mut columns = views.map(|view| find(name, &subject, scopes, view));
    let Some(drawn) = columns.next().transpose()? else { return Ok(Vec::new()) };
    let further = Vec::from_iter(columns.flatten());
    Ok(if further.is_empty() { drawn.cells.iter().collect() } else { join(further.into_iter().chain([drawn])) })
}

fn find<'o>(name: &str, subject: &str, scopes: &[Scope], page: &'o Observation) -> Result<&'o Column, Failure> {
    let within = Scopes::find(scopes, page).map_err(|miss| miss.failure())?;
    let named = |column: &&Column| {
        column.names.iter().any(|header| text::same(header, name) || text::same_but_for_icons(header, name))
    };
    let columns: Vec<&Column> =
        page.columns.iter().filter(named).filter(|column| within.distance(&column.at).is_some()).collect();
    match columns[..] {
        [] => Err(Failure::new(FailureKind::NotFound, format!("could not find {subject}"))),
        [column] => Ok(column),
        _ => {
            let message =
                format!("{subject} is in {} tables. Add a scope such as `in the \"…\" section`", columns.len());
            Err(Failure::new(FailureKind::Ambiguous, message))
        }
    }
}

/// Joins the views of one column from several scroll positions. Returns each cell once, from top to bottom.
fn join<'o>(views: impl Iterator<Item = &'o Column>) -> Vec<&'o String> {
    let mut cells: Vec<(&i64, &String)> = views.flat_map(|column| column.tops.iter().zip(&column.cells)).collect();
    cells.sort_by_key(|(top, _)| **top);
    cells.dedup_by(|one, other| one.0.abs_diff(*other.0) <= 2);
    cells.into_iter().map(|(_, cell)| cell).collect()
}

fn is_sorted(cells: &[&str], ascending: bool, language: &str) -> bool {
    fn ordered<T: PartialOrd>(keys: &[T], ascending: bool) -> bool {
        keys.is_sorted_by(|a, b| if ascending { a <= b } else { a >= b })
    }
    let language = language.to_lowercase();
    // Dates such as 01/02/2024 must be in order both day first and month first, unless the page's language says which.
    let day_first: &[bool] = match language.as_str() {
        "en-us" => &[false],
        "" | "en" => &[false, true],
        _ => &[true],
    };
    let read_dates = |day_first: &[bool]| -> Vec<Vec<_>> {
        day_first.iter().filter_map(|&day_first| cells.iter().map(|cell| date(cell, day_first)).collect()).collect()
    };
    if let Some(readings) =
        [read_dates(day_first), read_dates(&[false, true])].iter().find(|readings| !readings.is_empty())
    {
        return readings.iter().all(|dates| ordered(dates, ascending));
    }
    let writes_commas =
        "de fr es it pt nl pl ru sv da fi nb cs tr uk".split(' ').any(|known| language.starts_with(known));
    for decimal in if writes_commas { [',', '.'] } else { ['.', ','] } {
        if let Some(numbers) = cells.iter().map(|cell| number(cell, decimal)).collect::<Option<Vec<_>>>()
            && numbers.windows(2).all(|pair| pair[0].1 == pair[1].1)
        {
            return ordered(&numbers, ascending);
        }
    }
    // Prices that could not all be read as numbers of one kind must not pass by being sorted as text.
    if cells.iter().filter(|cell| cell.starts_with(['$', '€', '£', '¥'])).count() > 1 {
        return false;
    }
    let folded: Vec<String> =
        cells.iter().map(|cell| text::fold(cell).nfd().filter(|c| !is_combining_mark(*c)).collect()).collect();
    let natural: Vec<String> = folded.iter().map(|cell| pad_numbers(cell)).collect();
    // "Item 10" before "Item 2" is how text sorts, but "10 Mar" before "2 Mar" is a number out of order.
    let starts_with_digits = folded
        .iter()
        .filter(|cell| cell.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_numeric))
        .count()
        > 1;
    ordered(&natural, ascending) || (!starts_with_digits && ordered(&folded, ascending))
}

fn pad_numbers(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let runs = chars.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(
        |run| if run[0].is_ascii_digit() { format!("{:0>24}", String::from_iter(run)) } else { String::from_iter(run) },
    )
    .collect()
}

/// Reads a cell as a number. Returns the amount and the words around it, which must be the same down the column.
fn number(cell: &str, decimal: char) -> Option<(f64, String)> {
    const UNITS: [(&str, f64); 23] = [
        ("week", 6.048e5),
        ("month", 2.63e6),
        ("year", 3.156e7),
        ("k", 1e3),
        ("m", 1e6),
        ("b", 1.0),
        ("byte", 1.0),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("tb", 1e12),
        ("kib", 1024.0),
        ("mib", 1_048_576.0),
        ("gib", 1_073_741_824.0),
        ("g", 1.0),
        ("kg", 1e3),
        ("ms", 1e-3),
        ("s", 1.0),
        ("second", 1.0),
        ("min", 60.0),
        ("minute", 60.0),
        ("hour", 3600.0),
        ("day", 86_400.0),
    ];
    if text::same(cell, "free") {
        return Some((0.0, String::new()));
    }
    let (amount, words) = amount(cell, decimal)?;
    // "2 days ago" is later than "3 days ago", so such amounts are negated.
    let (words, amount) = words.strip_suffix("ago").map_or((words.as_str(), amount), |unit| (unit, -amount));
    let singular = words.strip_suffix('s').unwrap_or(words);
    let unit =
        UNITS.iter().find(|(unit, _)| *unit == words).or_else(|| UNITS.iter().find(|(unit, _)| *unit == singular));
    let (scale, words) = unit.map_or((1.0, singular), |(_, scale)| (*scale, ""));
    Some((amount * scale, words.to_owned()))
}

fn date(cell: &str, day_first: bool) -> Option<(jiff::civil::Date, jiff::civil::Time)> {
    let cell = cell
        .to_lowercase()
        .replace("a.m.", "am")
        .replace("p.m.", "pm")
        .replace("sept.", "sep")
        .replace("noon", "12 pm");
    let cell = cell.replace("midnight", "12 am").replace(['/', '-', '.', ','], " ");
    let words: Vec<&str> = cell.split_whitespace().collect();
    let day = words.get(..3)?.join(" ");
    let time = words[3..].join(" ");
    let numeric = if day_first { "%d %m %Y" } else { "%m %d %Y" };
    let mut days = ["%Y %m %d", numeric, "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"].into_iter();
    let day =
        days.find_map(|format| jiff::civil::Date::strptime(format, &day).ok().filter(|day| day.year() >= 1000))?;
    let mut times = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%I %p"].into_iter();
    let time = if time.is_empty() {
        Some(jiff::civil::Time::MIN)
    } else {
        times.find_map(|format| jiff::civil::Time::strptime(format, &time).ok())
    };
    Some((day, time?))
}

/// Reads the one number in a text, and returns it with the letters around it. `decimal` is the decimal separator.
pub(super) fn amount(cell: &str, decimal: char) -> Option<(f64, String)> {
    let start = cell.find(|c: char| c.is_ascii_digit())?;
    let end = cell.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (whole, fraction) = cell[start..end].split_once(decimal).unwrap_or((&cell[start..end], "0"));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let grouped = groups.len() == 1 || (groups.last()?.len() == 3 && groups[1..].iter().all(|group| group.len() >= 2));
    let amount = format!("{}.{fraction}", groups.concat()).parse::<f64>().ok().filter(|_| grouped)?;
    let prefix = &cell[..start];
    let negative = prefix
        .rsplit(' ')
        .next()
        .is_some_and(|sign| sign.contains(['-', '−', '–', '(']) && !sign.contains(char::is_alphabetic))
        || matches!(cell[end..].trim_end(), "-" | "−");
    let words: String =
        format!("{prefix}{}", &cell[end..]).to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    Some((if negative { -amount } else { amount }, words))
}

#[cfg(test)]
mod tests {
    #[test]
    fn order_is_judged_by_what_the_cells_mean() {
        for (cells, language, ascending) in [
            ("$9.50|$12.00|$1,200.00", "", true),
            ("$1,200.00|$12.00|$9.50", "", false),
            ("10|100|9", "", false),
            ("-5|-2|3", "", true),
            ("USD -5|USD -20|USD 30", "", false),
            ("2 months ago|3 days ago|5 years ago", "", false),
            ("$1.5|$1.25|ask us", "", false),
            ("9,50 €|12,00 €|1.200,00 €", "", true),
            ("950|1.200", "de", true),
            ("900 KB|1 MB", "", true),
            ("1 MB|900 KB", "", false),
            ("1 item|2 items|10 items", "", true),
            ("March 3, 2024|April 1, 2024|Jan. 5, 2025, 9:30 a.m.", "", true),
            ("April 1, 2024|March 3, 2024", "", false),
            ("28/01/2024|02/03/2024", "", true),
            ("01/02/2024|02/01/2024", "", false),
            ("01/02/2024|02/01/2024", "en-US", true),
            ("apple|Éclair|Fig", "", true),
            ("Item 2|Item 10", "", true),
        ] {
            assert_eq!(super::is_sorted(&cells.split('|').collect::<Vec<_>>(), true, language), ascending, "{cells}");
        }
    }
}
