//! One SQL statement, with each placeholder turned into a bound parameter.

use crate::placeholder;
use crate::problem::Mistake;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The keywords that may start a reading statement. Only these and `WRITES` are allowed, because others, such as
/// ATTACH, VACUUM, PRAGMA and COPY, can reach the files of the machine that runs them.
const READS: [&str; 4] = ["select", "with", "values", "table"];
const WRITES: [&str; 6] = ["insert", "update", "delete", "replace", "merge", "truncate"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The pieces of SQL around the parameters. There is one more piece than there are parameters.
    around: Vec<String>,
    pub parameters: Vec<String>,
    /// For each parameter, whether it was written in quotes, and so is text even if it looks like a number.
    pub is_quoted: Vec<bool>,
    /// Whether the statement writes, judging by its keywords. The database itself has the last say.
    pub is_write: bool,
}

impl Statement {
    /// Parses one statement. A quoted text that holds a placeholder is bound whole, so `'a-{{unique}}'` is one
    /// parameter.
    pub fn parse(sql: &str) -> Result<Self, Mistake> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?s)[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|\{\{.*?\}\}|\$\w*|\w+|."#;
            Regex::new(pattern).expect("a constant pattern")
        });
        let mut statement = Self { around: Vec::new(), parameters: Vec::new(), is_quoted: Vec::new(), is_write: false };
        let mut text = String::new();
        let mut words = Vec::new();
        let mut has_ended = false;
        for token in TOKEN.find_iter(sql).map(|token| token.as_str()) {
            let has_placeholder = !placeholder::names(token).is_empty();
            let parameter = match token.chars().next().unwrap_or_default() {
                _ if token.trim().is_empty() || token.starts_with("--") || token.starts_with("/*") => {
                    text.push(' ');
                    continue;
                }
                ';' => {
                    has_ended = true;
                    continue;
                }
                _ if has_ended => return Err("give each statement a step of its own".into()),
                '\'' | '"' | '`' if token.len() == 1 => return Err("a quote in it is never closed".into()),
                '$' => return Err("write a placeholder such as {{id}} in place of `$`; it is bound for you".into()),
                '{' if has_placeholder => token.to_owned(),
                '\'' if has_placeholder => token[1..token.len() - 1].replace("''", "'"),
                _ if has_placeholder => {
                    return Err("a placeholder can stand for a value, but not for a name".into());
                }
                _ => {
                    words.push(token.to_lowercase());
                    text += token;
                    continue;
                }
            };
            statement.around.push(std::mem::take(&mut text));
            statement.parameters.push(parameter);
            statement.is_quoted.push(token.starts_with('\''));
        }
        statement.around.push(text);
        let first = words.iter().find(|word| *word != "(").map_or("", String::as_str);
        if !READS.contains(&first) && !WRITES.contains(&first) {
            return Err(format!("start it with one of: {}", [&READS[..], &WRITES].concat().join(", ")).into());
        }
        let writes_within =
            words.windows(2).any(|pair| matches!(&*pair[0], "(" | ")") && WRITES[..3].contains(&&*pair[1]));
        Ok(Self { is_write: WRITES.contains(&first) || writes_within, ..statement })
    }

    /// Returns the SQL to run. `mark` gives the marker for each parameter, such as `$1`, from its number counted from
    /// 1.
    pub fn text(&self, mark: impl Fn(usize) -> String) -> String {
        let rest = self.around.iter().enumerate().skip(1);
        rest.fold(self.around[0].clone(), |text, (number, piece)| text + &mark(number) + piece)
    }
}
