//! Reads `*.test.yaml` and `*.steps.yaml` files as they are written. Shared steps are not expanded here.

use super::fields::{Named, Reader, items, parse_duration};
use super::yaml::{self, YamlNode, YamlValue, single_quoted};
use crate::problem::{Place, Problem};
use crate::sentence::{self, Sentence};
use crate::test::{About, Priority};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct TestFile {
    pub about: About,
    pub role: Option<Named>,
    pub needs: Vec<Named>,
    pub locks: Vec<String>,
    pub skip: Option<String>,
    pub never_rerun: bool,
    pub allow_errors: Vec<String>,
    pub steps: Vec<Line>,
    pub after: Vec<Line>,
}

/// One item of a file's `steps` or `after` list: a sentence, or a `use` of shared steps.
#[derive(Clone, Debug)]
pub struct Line {
    pub place: Place,
    pub kind: LineKind,
    /// Whether the step's keyword is `then`. It is `None` for `and` and `but`, which continue the previous keyword.
    pub is_under_then: Option<bool>,
    pub optional: bool,
    pub timeout: Option<Duration>,
    pub allow_errors: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Say { text: String, sentence: Box<Sentence> },
    Use { id: String, with: BTreeMap<String, Named> },
}

const KEYWORDS: [&str; 6] = ["given", "when", "then", "and", "but", "use"];

pub fn read_test(file: &str, source: &str, problems: &mut Vec<Problem>) -> TestFile {
    let Some(root) = yaml::parse(file, source, problems) else { return TestFile::default() };
    let reader = &mut Reader { problems };
    let known = [
        "name",
        "description",
        "tags",
        "domain",
        "priority",
        "tickets",
        "role",
        "needs",
        "locks",
        "skip",
        "rerun",
        "allow_errors",
        "steps",
        "after",
    ];
    let fields = reader.fields(&root, "a test", &known);
    let mut prose = |key: &str| fields.get(key).and_then(|node| reader.prose(node, &format!("`{key}`")));
    let name = prose("name").unwrap_or_default();
    let domain = prose("domain").unwrap_or_default();
    let priority = fields.get("priority").and_then(|node| reader.choice(node, "`priority`", Priority::CHOICES));
    let rerun = fields.get("rerun").and_then(|node| reader.choice(node, "`rerun`", &[("never", ())]));
    TestFile {
        about: About {
            picked: None,
            name: name.trim().to_owned(),
            domain,
            priority: priority.unwrap_or_default(),
            tags: reader.words(fields.get("tags"), "a tag"),
            tickets: reader.words(fields.get("tickets"), "a ticket"),
            file: file.to_owned(),
        },
        role: fields.get("role").and_then(|node| reader.named(node, "`role`")),
        needs: reader.names(fields.get("needs"), "a needed test"),
        locks: reader.words(fields.get("locks"), "a lock"),
        skip: fields.get("skip").and_then(|node| skip(reader, node)),
        never_rerun: rerun.is_some(),
        allow_errors: reader.addresses(fields.get("allow_errors")),
        steps: required_lines(reader, fields.get("steps"), &root.place),
        after: fields.get("after").map(|node| lines(reader, node)).unwrap_or_default(),
    }
}

pub fn read_shared(file: &str, source: &str, problems: &mut Vec<Problem>) -> Vec<Line> {
    let Some(root) = yaml::parse(file, source, problems) else { return Vec::new() };
    let reader = &mut Reader { problems };
    let fields = reader.fields(&root, "shared steps", &["name", "description", "steps"]);
    required_lines(reader, fields.get("steps"), &root.place)
}

fn skip(reader: &mut Reader, node: &YamlNode) -> Option<String> {
    let reason = reader.prose(node, "`skip`")?;
    match reason.trim().to_lowercase().as_str() {
        "false" | "null" => None,
        "true" => Some("no reason given".to_owned()),
        "" | "no" | "off" | "0" => {
            reader.report(&node.place, "`skip` takes the reason for skipping", "remove the line to run the test");
            None
        }
        _ => Some(reason),
    }
}

fn required_lines(reader: &mut Reader, node: Option<&&YamlNode>, file: &Place) -> Vec<Line> {
    if node.is_none_or(|node| items(node).is_empty()) {
        reader.report(file, "there are no `steps`", "add `steps:` and under it lines such as `- I open \"/\"`");
    }
    node.map(|node| lines(reader, node)).unwrap_or_default()
}

fn lines(reader: &mut Reader, node: &YamlNode) -> Vec<Line> {
    if matches!(node.value, YamlValue::Text { .. } | YamlValue::Map(_)) {
        reader.report(&node.place, "steps must be a list", "start each step with `- `");
        return Vec::new();
    }
    let lines = Vec::from_iter(items(node).iter().filter_map(|item| line(reader, item)));
    lines.into_iter().flat_map(|line| one_for_each_action(reader, line)).collect()
}

/// Splits a line such as `type "mug" in the search box, hit Enter` into a line for each action.
fn one_for_each_action(reader: &mut Reader, line: Line) -> Vec<Line> {
    let actions = match &line.kind {
        LineKind::Say { text, .. } => sentence::joined_actions(text),
        LineKind::Use { .. } => None,
    };
    let Some(actions) = actions else { return vec![line] };
    let own_line =
        |action: &str| Some(Line { kind: read_sentence(reader, &line.place, action.to_owned())?, ..line.clone() });
    actions.into_iter().filter_map(own_line).collect()
}

fn line(reader: &mut Reader, node: &YamlNode) -> Option<Line> {
    let YamlValue::Map(pairs) = &node.value else {
        return Some(Line {
            place: node.place.clone(),
            kind: say(reader, node)?,
            is_under_then: Some(false),
            optional: false,
            timeout: None,
            allow_errors: Vec::new(),
        });
    };
    if let Some(whole) = pairs.first().and_then(split_sentence) {
        let help = format!("put it in single quotes: {}", single_quoted(&whole));
        reader.report(&node.place, "YAML splits this sentence at `: `", help);
        return None;
    }
    let mistakes = reader.problems.len();
    let capitalised = ["Given", "When", "Then", "And", "But"];
    let known =
        [&KEYWORDS[..], &["with", "optional", "timeout", "allow_errors"], &super::request::KEYS, &capitalised].concat();
    let fields = reader.fields(node, "a step", &known);
    let optional = reader.flag(fields.get("optional"), "`optional`").unwrap_or(false);
    let timeout = reader.parsed(fields.get("timeout"), "`timeout`", parse_duration);
    let allow_errors = reader.addresses(fields.get("allow_errors"));
    let mut heads = fields.iter().filter(|(key, _)| KEYWORDS.contains(&key.to_lowercase().as_str()));
    let Some((keyword, head)) = heads.next() else {
        if reader.problems.len() == mistakes {
            reader.report(&node.place, "this step has no sentence", "add `given`, `when`, `then`, `and` or `use`");
        }
        return None;
    };
    if let Some((second, node)) = heads.next() {
        reader.report(&node.place, "this step has two sentences", format!("start a new step: `- {second}: …`"));
    }
    let mut kind = if keyword == "use" {
        let entries = fields.get("with").map(|node| reader.entries(node, "`with`")).unwrap_or_default();
        let value = |(name, entry): (String, super::fields::MapEntry)| {
            let text = reader.prose(entry.node, "a `with` value").unwrap_or_default();
            (name, Named { name: text, place: entry.node.place.clone() })
        };
        let with = entries.into_iter().map(value).collect();
        LineKind::Use { id: reader.named(head, "`use`")?.name, with }
    } else {
        if let Some(with) = fields.get("with") {
            reader.report(&with.place, "`with` belongs to a `use` step", "remove it");
        }
        say(reader, head)?
    };
    let sending = match &mut kind {
        LineKind::Say { sentence, .. } => match &mut **sentence {
            Sentence::Direct(crate::sentence::Direct::Send(sending)) => Some(sending),
            _ => None,
        },
        LineKind::Use { .. } => None,
    };
    super::request::read(reader, &fields, sending);
    let is_under_then = Some(keyword.to_lowercase())
        .filter(|keyword| keyword != "and" && keyword != "but")
        .map(|keyword| keyword == "then");
    Some(Line { place: head.place.clone(), kind, is_under_then, optional, timeout, allow_errors })
}

/// Rebuilds a sentence such as `- I see "Total: 12"`, which YAML has split into a key and a value.
fn split_sentence((key, value): &(YamlNode, YamlNode)) -> Option<String> {
    let YamlValue::Text { text: key, .. } = &key.value else { return None };
    let rest = match &value.value {
        YamlValue::Text { text, comment, .. } => format!(" {text}{}", comment.as_deref().unwrap_or_default()),
        _ => String::new(),
    };
    key.contains(' ').then(|| format!("{key}:{rest}"))
}

fn say(reader: &mut Reader, node: &YamlNode) -> Option<LineKind> {
    let text = reader.prose(node, "the sentence")?.trim().to_owned();
    read_sentence(reader, &node.place, text)
}

fn read_sentence(reader: &mut Reader, place: &Place, text: String) -> Option<LineKind> {
    match sentence::parse(&text) {
        Ok(sentence) => Some(LineKind::Say { text, sentence: Box::new(sentence) }),
        Err(error) if error.is_free_form => {
            Some(LineKind::Say { text, sentence: Box::new(Sentence::Free { help: error.help }) })
        }
        Err(error) => {
            reader.report(place, error.message, error.help);
            None
        }
    }
}
