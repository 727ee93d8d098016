//! Words that name a given element, for a step that a heal rewrites or that a model worked out.

use super::{Element, NameSource};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{ElementKind, Scope, ScopeKind, Target, TargetName};

const LONGEST_NAME: usize = 80;

/// Returns targets that may name the element, the plainest first, for the caller to try on the page. They keep the
/// scopes of the `replaced` target, and may add a scope if nothing is replaced.
pub fn candidates(element: &Element, replaced: Option<&Target>) -> Vec<Target> {
    let scopes = replaced.map_or(&[][..], |target| &target.scopes);
    let may_narrow = replaced.is_none();
    let signals = element.signals.clone().unwrap_or_default();
    let kind = kind_of(element);
    let mut labels: Vec<_> = element.names.iter().filter(|label| label.text.len() <= LONGEST_NAME).collect();
    labels.sort_by_key(|label| (!label.text.contains(char::is_alphanumeric), label.source));
    let tidy = |label: &super::Label| match label.source {
        NameSource::Label | NameSource::Near => label.text.trim_end_matches([':', '*', ' ']).to_owned(),
        _ => label.text.clone(),
    };
    let mut heads: Vec<(TargetName, Option<ElementKind>)> =
        labels.into_iter().take(2).map(|label| (TargetName::Whole(tidy(label)), kind)).collect();
    if replaced.is_some_and(|target| target.kind.is_none()) {
        heads.splice(..0, heads.first().map(|(name, _)| (name.clone(), None)));
    }
    if heads.is_empty() {
        let drawn = signals
            .icon
            .split([' ', '-', '_'])
            .rfind(|word| word.len() > 2 && word.chars().all(|c| c.is_ascii_lowercase()) && *word != "icon");
        heads.extend(drawn.map(|word| (TargetName::Unquoted(word.to_owned()), Some(ElementKind::Icon))));
        heads.extend(kind.map(|kind| (TargetName::Any, Some(if element.icon { ElementKind::Icon } else { kind }))));
    }
    let scope = |kind, words: &String| {
        vec![Scope { kind, words: Some(words.clone()), containing: false, ordinal: None, anchor: None }]
    };
    let narrower =
        [(ScopeKind::Row, &signals.row), (ScopeKind::Section, &signals.section), (ScopeKind::NextTo, &signals.before)];
    let narrower = narrower
        .into_iter()
        .filter(|(_, words)| may_narrow && !words.is_empty())
        .map(|(kind, words)| scope(kind, words));
    let mut targets = Vec::new();
    for own in [Vec::new()].into_iter().chain(narrower) {
        let scopes = [&own[..], scopes].concat();
        targets.extend(heads.iter().map(|(name, kind)| Target {
            name: name.clone(),
            kind: *kind,
            ordinal: None,
            scopes: scopes.clone(),
        }));
    }
    let is_plain = |id: &&String| {
        id.starts_with(char::is_alphabetic) && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let by_id = Some(&signals.id).filter(is_plain).map(|id| TargetName::Css(format!("#{id}")));
    targets.extend(by_id.map(|name| Target { name, scopes: scopes.to_vec(), ..Target::default() }));
    targets
}

fn kind_of(element: &Element) -> Option<ElementKind> {
    Some(match element.role {
        AriaRole::Button => ElementKind::Button,
        AriaRole::Link => ElementKind::Link,
        AriaRole::TextBox
        | AriaRole::SearchBox
        | AriaRole::SpinButton
        | AriaRole::ComboBox
        | AriaRole::ListBox
        | AriaRole::File => ElementKind::Field,
        AriaRole::Checkbox => ElementKind::Checkbox,
        AriaRole::Switch => ElementKind::Switch,
        AriaRole::Radio => ElementKind::Radio,
        AriaRole::Slider => ElementKind::Slider,
        AriaRole::Tab => ElementKind::Tab,
        AriaRole::Option => ElementKind::Option,
        AriaRole::MenuItem | AriaRole::MenuItemCheckbox | AriaRole::MenuItemRadio => ElementKind::MenuItem,
        AriaRole::Heading => ElementKind::Heading,
        _ if element.icon => ElementKind::Icon,
        _ => return None,
    })
}
