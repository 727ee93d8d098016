//! Searches for `"Save"` as tables: each line is a look at the page, or the end of the step's time, with what must follow.

use super::*;
use reprise_domain::matching::{Label, NameSource, Signals};

/// Reads elements such as `button Save #top`, which is a role, a name and the section that it is in, with commas between them.
fn page(elements: &str) -> Observation {
    let element = |(written, index): (&str, u32)| {
        let words: Vec<&str> = written.split_whitespace().collect();
        let section = words.get(2).map_or("", |section| &section[1..]).to_owned();
        Element {
            at: vec![index],
            end: index,
            role: words[0].into(),
            names: vec![Label { source: NameSource::Text, text: words[1].to_owned() }],
            signals: Some(Signals { section, ..Signals::default() }),
            ..Element::default()
        }
    };
    Observation { elements: elements.split_terminator(',').zip(1..).map(element).collect(), ..Observation::default() }
}

fn fingerprint(element: &str) -> Fingerprint {
    let page = page(element);
    Fingerprint::of(&page.elements[0], &[&page.elements[0]])
}

#[derive(Default)]
struct Known {
    recorded: Option<Fingerprint>,
    healed_to: Option<Fingerprint>,
    /// The name of the pinned element.
    pin: Option<&'static str>,
}

const TIME_IS_UP: &str = "the time is up";

/// A page that starts with `busy:` is still fetching.
#[track_caller]
fn assert_search(known: Known, table: &[(&str, &str)]) {
    let target = Target::named("Save", None);
    let mut search = Search::new(Wanted::first(&target, Want::Any), known.pin.is_some(), known.recorded.is_some());
    let mut waiting_for = Failure::default();
    for (line, expected) in table {
        let shown = page(if *line == TIME_IS_UP { "" } else { line.trim_start_matches("busy:") });
        let clues = Clues {
            named: &shown,
            busy: line.starts_with("busy:").then_some("a request"),
            recorded: known.recorded.as_ref(),
            healed: known.healed_to.as_ref().map(|to| (to, &shown)),
            pinned: shown.elements.iter().find(|element| Some(element.name()) == known.pin),
        };
        let next = if *line == TIME_IS_UP { search.time_is_up(waiting_for.clone()) } else { search.next(&clues) };
        let described = match next {
            NextMove::Act(found, reason) => format!("act on {}: {reason:?}", found.element.index()),
            NextMove::LookAgain => format!("look again: {:?}", search.quiescence()),
            NextMove::Heal(_) => "heal".to_owned(),
            NextMove::Fail(failure) => format!("fail: {:?}", failure.kind),
            NextMove::Wait(failure) => {
                waiting_for = failure;
                format!("wait: {:?}", waiting_for.kind)
            }
        };
        assert_eq!(described, *expected, "after `{line}`");
    }
}

fn recorded(element: &str) -> Known {
    Known { recorded: Some(fingerprint(element)), ..Known::default() }
}

#[test]
fn an_element_is_acted_on_only_once_the_page_is_quiet() {
    let table =
        [("", "wait: NotFound"), ("busy: button Save", "wait: Busy"), ("link Help, button Save", "act on 2: Named")];
    assert_search(Known::default(), &table);
}

#[test]
fn plain_text_gives_a_control_time_to_come() {
    assert_search(
        Known::default(),
        &[("text Save", "look again: Settled"), ("text Save, button Save", "act on 2: Named")],
    );
    assert_search(Known::default(), &[("text Save", "look again: Settled"), ("text Save", "act on 1: Named")]);
    assert_search(recorded("text Save"), &[("text Save", "act on 1: NamedAsRecorded")]);
}

#[test]
fn a_tie_is_settled_only_by_the_recording_and_is_never_healed() {
    let twins = "button Save #top, button Save #bottom";
    let unsettled = [(twins, "look again: Actable"), (twins, "wait: Ambiguous"), (TIME_IS_UP, "fail: Ambiguous")];
    assert_search(Known::default(), &unsettled);
    assert_search(recorded("button Save #elsewhere"), &unsettled);
    assert_search(recorded("button Save #bottom"), &[(twins, "act on 2: RecordedAmongNamed")]);
}

#[test]
fn a_heal_is_tried_once_and_only_when_the_time_is_up() {
    let missing = ("button Store", "wait: NotFound");
    assert_search(recorded("button Save"), &[missing, (TIME_IS_UP, "heal"), missing, (TIME_IS_UP, "fail: NotFound")]);
    assert_search(recorded("button Save"), &[("busy: button Store", "wait: Busy"), (TIME_IS_UP, "fail: Busy")]);
    assert_search(Known::default(), &[missing, (TIME_IS_UP, "fail: NotFound")]);
}

#[test]
fn a_kept_heal_counts_only_where_the_words_name_nothing() {
    let known = || Known { healed_to: Some(fingerprint("button Store")), ..recorded("button Save") };
    assert_search(known(), &[("link Help, button Store", "act on 2: Healed")]);
    assert_search(known(), &[("link Save, button Store", "act on 1: NamedUnlikeRecorded")]);
}

#[test]
fn text_that_stood_beside_the_recorded_control_does_not_stand_in_for_it() {
    let known =
        Known { recorded: Some(Fingerprint { echoed: true, ..fingerprint("button Save") }), ..Known::default() };
    assert_search(known, &[("text Save", "wait: NotFound"), (TIME_IS_UP, "heal")]);
}

#[test]
fn a_pin_is_waited_for_before_the_words_count() {
    let known = || Known { pin: Some("Store"), ..Known::default() };
    let waiting = [("button Save", "look again: Idle"), ("busy: button Save", "wait: Busy")];
    let both = "button Save, button Store";
    for ending in [
        [(both, "look again: Actable"), (both, "act on 2: Pinned")],
        [("button Save", "look again: Actable"), ("button Save", "act on 1: Named")],
        [(TIME_IS_UP, "look again: Actable"), ("button Save", "act on 1: Named")],
    ] {
        assert_search(known(), &[waiting, ending].concat());
    }
}
