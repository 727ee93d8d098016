//! The grammar of the sentences that act on a page. [`GrammarRule`] explains the pattern syntax.

use super::check_grammar::sees;
use super::pattern::{GrammarRule, Parts, rule};
use super::{
    Action, Check, ElementKind, ElementState, Gesture, Insertion, Modifier, Scope, ScopeKind, Sentence, Stretch,
    Target, TargetName, keys,
};

/// The first row that fits a sentence reads it.
#[rustfmt::skip]
pub(super) const RULES: &[GrammarRule] = &[
    rule(r#"I open "/path""#, &["open|visit|go_to|navigate_to|browse_to|am_on the? page|url|address|site? Q page?"], |p| act(Action::Open(p.text()?))),
    rule("I open the home page", &["open|visit|go_to|navigate_to|am_on the? homepage|home_page"], |_| act(Action::Open("/".to_owned()))),
    rule("I reload the page", &["reload|refresh the? page?"], |_| act(Action::Reload)),
    rule("I go back", &["go|navigate|move back|backward one_page?"], |_| act(Action::Back)),
    rule("I go forward", &["go|navigate|move forward one_page?"], |_| act(Action::Forward)),
    rule("I accept the dialog", &["accept|confirm the? dialog|alert|confirm|confirmation|prompt dialog?"], |_| dialog(true, None)),
    rule(r#"I accept the dialog with "x""#, &["accept|answer the? dialog|prompt with Q", "type|enter Q into|in the prompt"], |p| dialog(true, p.text())),
    rule("I dismiss the dialog", &["dismiss|cancel the? dialog|alert|confirm|confirmation|prompt dialog?"], |_| dialog(false, None)),
    rule("I leave the page", &["leave the|this page"], |_| dialog(true, None)),
    rule("I stay on the page", &["stay on the|this page"], |_| dialog(false, None)),
    rule("I go offline", &["go offline"], |_| act(Action::SetOffline(true))),
    rule("I go online", &["go back? online"], |_| act(Action::SetOffline(false))),
    rule(r#"I set the cookie "theme" to "dark""#, &["set the|a? cookie Q to|with_the_value|with_the_content|with_value Q"], |p| act(Action::SetCookie { name: p.text()?, value: p.text()? })),
    rule("I switch to the new tab", &["switch|go to the? new tab|window", "switch to the? popup|pop-up"], |_| act(Action::SwitchTab)),
    rule("I close the tab", &["close the|this? current|new? tab|window"], |_| act(Action::CloseTab)),
    rule("I close the dialog", &["close|dismiss T"], |p| close(p.target()?)),
    rule(r#"I press "Save order""#, &["press Q"], |p| p.text().filter(|words| !keys::may_be_meant(words)).and_then(|words| click(Target::named(&words, None)))),
    rule(r#"I press "Enter""#, &["press|hit the? K key?"], |p| act(Action::Press(p.text()?, None))),
    rule(r#"I press "Enter" in the "Search" field"#, &["press|hit the? K key? in|on T"], |p| act(Action::Press(p.text()?, p.target()))),
    rule(r#"I click the "Save" button"#, &["click|tap on? T", "follow T"], |p| point(Gesture::Click, p)),
    rule(r#"I press the "Save" button"#, &["press|hit T"], |p| p.target().filter(|t| t.kind.is_some() || t.ordinal.is_some() || t.words().is_none()).and_then(click)),
    rule(r#"I open the "File" menu"#, &["open|go_to|switch_to T"], |p| p.target().filter(|t| matches!(t.kind, Some(ElementKind::Menu | ElementKind::Tab | ElementKind::Dropdown))).and_then(click)),
    rule(r#"I shift-click "Name""#, &["shift-click|shift_click on? T", "click on? T with|holding|while_holding the? shift key?"], |p| point(Gesture::ClickWith(Modifier::Shift), p)),
    rule(r#"I click "Name" with Control"#, &["control-click|ctrl-click|control_click|ctrl_click on? T", "click on? T with|holding|while_holding the? control|ctrl key?"], |p| point(Gesture::ClickWith(Modifier::Control), p)),
    rule(r#"I alt-click "Name""#, &["alt-click|alt_click on? T", "click on? T with|holding|while_holding the? alt key?"], |p| point(Gesture::ClickWith(Modifier::Alt), p)),
    rule(r#"I meta-click "Name""#, &["meta-click|command-click|cmd-click on? T", "click on? T with|holding|while_holding the? meta|command|cmd key?"], |p| point(Gesture::ClickWith(Modifier::Meta), p)),
    rule(r#"I click the "Map" image at 20, 10"#, &["click on? T at position? I I"], |p| point(Gesture::ClickAt(p.integer()?, p.integer()?), p)),
    rule(r#"I submit the "Order" form"#, &["submit T"], |p| submit(p.target()?)),
    rule(r#"I expand "Details""#, &["expand|unfold T"], |p| act(Action::SetExpanded(true, p.target()?))),
    rule(r#"I collapse "Details""#, &["collapse|fold T"], |p| act(Action::SetExpanded(false, p.target()?))),
    rule(r#"I toggle "Alerts""#, &["toggle T"], |p| act(Action::Toggle(p.target()?))),
    rule(r#"I sort by "Price""#, &["sort the_table? by the? column? Q column? S"], |p| sort(p, None)),
    rule(r#"I sort by "Price" ascending"#, &["sort the_table? by the? column? Q column? S in? ascending order?"], |p| sort(p, Some(true))),
    rule(r#"I sort by "Price" descending"#, &["sort the_table? by the? column? Q column? S in? descending order?"], |p| sort(p, Some(false))),
    rule(r#"I double-click "Name""#, &["double-click|double_click|doubleclick|double-tap on? T"], |p| point(Gesture::DoubleClick, p)),
    rule(r#"I right-click "Name""#, &["right-click|right_click on? T"], |p| point(Gesture::RightClick, p)),
    rule(r#"I hover over "Menu""#, &["hover over|on? T", "mouse over T"], |p| point(Gesture::Hover, p)),
    rule("I scroll down", &["scroll the_page? down by? a_page|one_page?", "scroll down by? a_page|one_page? in|inside|on? T", "scroll T down by? a_page|one_page?"], |p| act(Action::Scroll(Stretch::PageDown, p.target()))),
    rule("I scroll up", &["scroll the_page? up by? a_page|one_page?", "scroll up by? a_page|one_page? in|inside|on? T", "scroll T up by? a_page|one_page?"], |p| act(Action::Scroll(Stretch::PageUp, p.target()))),
    rule(r#"I scroll to the end of "Terms""#, &["scroll down? to the? end|bottom of_the_page?", "scroll down? to the? end|bottom of T"], |p| act(Action::Scroll(Stretch::End, p.target()))),
    rule("I scroll to the top", &["scroll back|up? to the? top|start of_the_page?", "scroll back|up? to the? top|start of T"], |p| act(Action::Scroll(Stretch::Start, p.target()))),
    rule(r#"I scroll to "Reviews""#, &["scroll down|up? to T"], |p| point(Gesture::Scroll, p)),
    rule(r#"I type "x" into the "Name" field"#, &["type|enter|write|input|fill|fill_in|put Q into|in|in_to U"], |p| act(Action::Type(p.text()?, p.target()?))),
    rule(r#"I fill the "Name" field with "x""#, &["fill in|out? U with Q", "set U to Q", "fill_in Q for T"], |p| act(Action::Type(p.text()?, p.target()?))),
    rule(r#"I set "x" to the "Name" field"#, &["set Q to T"], |p| act(Action::Type(p.text()?, p.target().filter(is_field)?))),
    rule(r#"I type "x""#, &["type Q"], |p| act(Action::Insert(Insertion::Typed(p.text()?), None))),
    rule(r#"I append "x" to the "Name" field"#, &["append Q to U", "type Q at the end of U"], |p| act(Action::Insert(Insertion::Typed(p.text()?), p.target()))),
    rule(r#"I add "x" to the "Name" field"#, &["add Q to T"], |p| act(Action::Insert(Insertion::Typed(p.text()?), Some(p.target().filter(is_field)?)))),
    rule(r#"I paste "x" into the "Name" field"#, &["paste Q into|in U", "paste Q", "paste the_clipboard? into|in U", "paste the_clipboard?"], |p| act(Action::Insert(Insertion::Pasted(p.text()), p.target()))),
    rule(r#"I clear the "Name" field"#, &["clear|empty T"], |p| act(Action::Type(String::new(), p.target()?))),
    rule(r#"I select "Large" from "Size""#, &["select|choose|pick the? option? Q option? from|in|for|as U"], |p| act(Action::Select(p.text()?, p.target()?))),
    rule(r#"I deselect "Large" from "Size""#, &["deselect|unselect the? option? Q option? from|in U", "remove the? chip|tag? Q chip|tag? from T", "remove the Q chip|tag in T"], |p| act(Action::Deselect(p.text()?, p.target().filter(holds_choices)?))),
    rule(r#"I check "Gift wrap""#, &["check|tick|turn_on|switch_on T"], |p| act(Action::SetChecked(true, p.target()?))),
    rule(r#"I choose the "Express" radio"#, &["select|choose|pick T"], |p| choose(p.target()?)),
    rule(r#"I uncheck "Gift wrap""#, &["uncheck|untick|deselect|unselect|turn_off|switch_off T"], |p| act(Action::SetChecked(false, p.target()?))),
    rule(r#"I upload "file.png" to the "Photo" field"#, &["upload|attach the? file? Q to|into|in|as|with U"], |p| act(Action::Upload(p.text()?, p.target()?))),
    rule(r#"I drag "Task" to "Done""#, &["drag T to|onto|into|over T"], |p| act(Action::Drag(p.target()?, p.target()?))),
    rule(r#"I drag "Task" above "Other task""#, &["drag|move T D T", "drag T to D T"], |p| act(Action::DragBeside(p.target()?, p.side?, p.target()?))),
    rule(r#"I drag "Task" by 50, -20"#, &["drag T by I I pixels?"], |p| act(Action::DragBy(p.target()?, p.integer()?, p.integer()?))),
    rule(r#"I drag "Task" 50 pixels right"#, &["drag T by? I pixels|px? to_the? right", "drag T right by I pixels|px?"], |p| act(Action::DragBy(p.target()?, p.integer()?, 0))),
    rule(r#"I drag "Task" 50 pixels left"#, &["drag T by? I pixels|px? to_the? left", "drag T left by I pixels|px?"], |p| act(Action::DragBy(p.target()?, -p.integer()?, 0))),
    rule(r#"I drag "Task" 50 pixels down"#, &["drag T by? I pixels|px? down", "drag T down by I pixels|px?"], |p| act(Action::DragBy(p.target()?, 0, p.integer()?))),
    rule(r#"I drag "Task" 50 pixels up"#, &["drag T by? I pixels|px? up", "drag T up by I pixels|px?"], |p| act(Action::DragBy(p.target()?, 0, -p.integer()?))),
    rule(r#"I remember "Order number" as "order""#, &["remember|store|note the_value_of|the_text_of? U as Q"], |p| act(Action::Remember(p.target()?, p.text()?))),
    rule(r#"I wait until "Saved" is visible"#, &["wait until|for|on T is_visible|is_shown|appears|to_appear|to_be_visible", "wait for|until_i_see T"], |p| wait(p, true)),
    rule(r#"I wait until "Loading" is gone"#, &["wait until|for|on T is_gone|is_hidden|is_not_visible|disappears|to_disappear|to_be_gone"], |p| wait(p, false)),
    rule(r#"I wait until the "Pay" button is enabled"#, &["wait until|for T is|to_be enabled"], |p| act(Action::WaitUntil(Check::State { target: p.target()?, state: ElementState::Enabled }))),
    rule(r#"I run the script "x.js""#, &["run|execute the? script Q"], |p| act(Action::RunScript(p.text()?))),
    rule(r#"requests to "/api/x" answer 500"#, &["all? requests|calls to Q answer|return|respond|fail with? status? N"], |p| act(Action::Stub { address: p.text()?, status: p.text()?.parse().ok()? })),
];

fn act(action: Action) -> Option<Sentence> {
    Some(Sentence::Act(action))
}

fn dialog(accept: bool, text: Option<String>) -> Option<Sentence> {
    act(Action::AnswerDialog { accept, text })
}

fn point(gesture: Gesture, parts: &mut Parts) -> Option<Sentence> {
    act(Action::Point(gesture, parts.target()?))
}

fn wait(parts: &mut Parts, present: bool) -> Option<Sentence> {
    act(Action::WaitUntil(sees(parts.target()?, present)))
}

fn click(target: Target) -> Option<Sentence> {
    act(Action::Point(Gesture::Click, target))
}

fn choose(target: Target) -> Option<Sentence> {
    match target.kind {
        None | Some(ElementKind::Radio | ElementKind::Checkbox | ElementKind::Row) => {
            act(Action::SetChecked(true, target))
        }
        Some(ElementKind::Option | ElementKind::Tab | ElementKind::MenuItem | ElementKind::Node) => click(target),
        _ => None,
    }
}

fn close(target: Target) -> Option<Sentence> {
    use ElementKind::{Alert, Chip, Dialog, Menu, Section, Sidebar, Tab};
    matches!(target.kind?, Dialog | Alert | Tab | Menu | Sidebar | Section | Chip)
        .then(|| Sentence::Act(Action::Close(target)))
}

/// Reads "submit the form" as a click on its submit button, so that a form with several is ambiguous.
fn submit(form: Target) -> Option<Sentence> {
    let name = TargetName::Css("[type=submit], form button:not([type])".to_owned());
    form.kind.filter(|kind| *kind == ElementKind::Form)?;
    click(Target { name, scopes: form.as_scopes(ScopeKind::Form), ..Target::default() })
}

fn sort(parts: &mut Parts, ascending: Option<bool>) -> Option<Sentence> {
    let scopes: Vec<Scope> = std::mem::take(&mut parts.scopes);
    let header = Target { scopes, ..Target::named(&parts.text()?, Some(ElementKind::ColumnHeader)) };
    act(Action::Sort { header, ascending })
}

fn is_field(target: &Target) -> bool {
    matches!(target.kind, Some(ElementKind::Field | ElementKind::Editor))
}

/// `I remove "Mug" from the "Cart" section` is not about a field, and is left to a model.
fn holds_choices(target: &Target) -> bool {
    matches!(target.kind, None | Some(ElementKind::Field | ElementKind::Dropdown | ElementKind::List))
}
