//! Parses YAML into a tree with positions. Every scalar stays text, so `007` is not a number and `no` is not false.

use crate::limits;
use crate::problem::{Place, Problem};
use granit_parser::{Event, Parser, ScalarStyle};
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct YamlNode {
    pub place: Place,
    pub value: YamlValue,
}

#[derive(Clone, Debug)]
pub enum YamlValue {
    Empty,
    /// A scalar. `comment` is what YAML dropped after unquoted text on the same line, from the space before its `#`.
    Text {
        text: String,
        comment: Option<String>,
        /// Whether the scalar was written without quotes.
        is_plain: bool,
    },
    List(Vec<YamlNode>),
    Map(Vec<(YamlNode, YamlNode)>),
}

/// Parses one file. A line that only lacks quotes is reported and read as if it had them,
/// so that the mistakes after it are found too.
pub fn parse(file: &str, source: &str, problems: &mut Vec<Problem>) -> Option<YamlNode> {
    if source.len() > limits::FILE_BYTES {
        problems.push(Place::start_of(file).problem("the file is larger than 1 MiB", "split it"));
        return None;
    }
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines: Vec<String> = source.split('\n').map(str::to_owned).collect();
    for _ in 0..MAX_MENDED_LINES {
        let problem = match build(file, &lines) {
            Ok(node) => return Some(node),
            Err(problem) => problem,
        };
        let line = lines.get_mut((problem.place.line as usize).saturating_sub(1));
        let Some((mended, line)) = line.and_then(|line| Some((quote_line(line)?, line))) else {
            problems.push(problem);
            return None;
        };
        let help = format!("put it in single quotes: {}", mended.trim());
        problems.push(problem.place.problem("YAML cannot read this line as one piece of text", help));
        *line = mended;
    }
    None
}

const MAX_MENDED_LINES: usize = 20;

/// Returns the text as a single-quoted YAML scalar.
pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn quote_line(line: &str) -> Option<String> {
    let item = line.trim_start().trim_start_matches("- ").trim_start();
    let keyed = item.split_once(": ").filter(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || c == '_'));
    let text = keyed.map_or(item, |(_, text)| text.trim_start());
    let lead = &line[..line.len() - text.len()];
    let text = text.trim_end();
    let starts_badly = text.starts_with("{{") || (text.starts_with('"') && text.matches('"').count() > 1);
    let splits = (text.contains(": ") || text.ends_with(':')) && !text.starts_with(['{', '[', '\'']);
    (starts_badly || splits).then(|| format!("{lead}{}", single_quoted(text)))
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

struct OpenCollection {
    place: Place,
    is_map: bool,
    anchor: usize,
    children: Vec<YamlNode>,
    size_before: Size,
}

fn build(file: &str, lines: &[String]) -> Result<YamlNode, Problem> {
    let source = lines.join("\n");
    let at = |line: usize, column: usize| Place { file: file.to_owned(), line: line as u32, column: column as u32 + 1 };
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut anchors: HashMap<usize, (YamlNode, Size)> = HashMap::new();
    let mut size = Size::default();
    let mut root = YamlNode { place: Place::start_of(file), value: YamlValue::Empty };
    for event in Parser::new_from_str(&source) {
        let (event, span) = event.map_err(|error| {
            let line = lines.get(error.marker().line().saturating_sub(1));
            let help = match line.is_some_and(|line| line.contains('\t')) {
                true => "indent with spaces, not tabs",
                false => "check the indentation and the quotes here and on the line above",
            };
            at(error.marker().line(), error.marker().col()).problem(format!("invalid YAML: {}", error.info()), help)
        })?;
        let place = at(span.start.line(), span.start.col());
        let mut size_before = size;
        let (node, anchor) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push(OpenCollection { place, is_map, anchor: anchor_id, children: Vec::new(), size_before });
                check_depth(open.len(), &at(span.start.line(), span.start.col()))?;
                size.nodes += 1;
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(closed) = open.pop() else { continue };
                size_before = closed.size_before;
                let anchor = closed.anchor;
                (close(closed), anchor)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                if tag.is_some_and(|tag| !tag.to_string().ends_with("str")) {
                    return Err(place.problem("YAML reads a leading `!` as a tag", "put the text in quotes"));
                }
                size = Size { nodes: size.nodes + 1, bytes: size.bytes + value.len() };
                let rest = span.end.byte_offset().and_then(|end| source.get(end..)).unwrap_or_default();
                (YamlNode { place, value: scalar(&value, style, rest) }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some((node, weight)) = anchors.get(&anchor_id) else {
                    return Err(place.problem("this alias refers to itself", "point it at a finished anchor"));
                };
                size = Size { nodes: size.nodes + weight.nodes, bytes: size.bytes + weight.bytes };
                check_depth(open.len() + depth(node), &place)?;
                (node.clone(), 0)
            }
            _ => continue,
        };
        if size.nodes > limits::NODES || size.bytes > limits::EXPANDED_BYTES {
            let message =
                format!("with its aliases expanded the file is over the limit of {} values or 4 MiB", limits::NODES);
            return Err(at(span.start.line(), span.start.col()).problem(message, "use fewer aliases"));
        }
        if anchor != 0 {
            let weight = Size { nodes: size.nodes - size_before.nodes, bytes: size.bytes - size_before.bytes };
            anchors.insert(anchor, (node.clone(), weight));
        }
        match (open.last_mut(), &root.value, &node.value) {
            (Some(parent), ..) => parent.children.push(node),
            (None, _, YamlValue::Empty) => {}
            (None, YamlValue::Empty, _) => root = node,
            (None, ..) => return Err(node.place.problem("a second YAML document starts here", "keep one to a file")),
        }
    }
    Ok(root)
}

fn check_depth(depth: usize, place: &Place) -> Result<(), Problem> {
    if depth > limits::NESTING {
        return Err(place.problem(format!("nesting is over the limit of {} levels", limits::NESTING), ""));
    }
    Ok(())
}

fn depth(node: &YamlNode) -> usize {
    match &node.value {
        YamlValue::List(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        YamlValue::Map(pairs) => 1 + pairs.iter().map(|(key, value)| depth(key).max(depth(value))).max().unwrap_or(0),
        _ => 0,
    }
}

fn close(open: OpenCollection) -> YamlNode {
    let mut children = open.children.into_iter();
    let value = match open.is_map {
        true => YamlValue::Map(std::iter::from_fn(|| Some((children.next()?, children.next()?))).collect()),
        false => YamlValue::List(children.collect()),
    };
    YamlNode { place: open.place, value }
}

fn scalar(text: &str, style: ScalarStyle, rest: &str) -> YamlValue {
    if !matches!(style, ScalarStyle::Plain { .. }) {
        return YamlValue::Text { text: text.to_owned(), comment: None, is_plain: false };
    }
    if matches!(text, "" | "~") {
        return YamlValue::Empty;
    }
    // An editor that curls quotes turns YAML's own quoting into part of the text.
    let uncurled = [('“', '”'), ('‘', '’')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(open)));
    let comment = match rest.trim_start_matches([' ', '\t']).starts_with('#') {
        true => rest.lines().next().map(|line| line.trim_end().to_owned()),
        false => None,
    };
    YamlValue::Text { text: uncurled.unwrap_or(text).to_owned(), comment, is_plain: uncurled.is_none() }
}
