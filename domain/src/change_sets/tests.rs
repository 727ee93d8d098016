use super::files::ProjectFiles;
use super::set::{Author, ChangeSet, Known, ProposalDecision};
use crate::notifications::message::Message;
use crate::notifications::status::{CommitState, CommitStatus};
use crate::quality::analysis::AttemptAnalysis;
use crate::results::{self, Review, Run, RunState, TestResult, Verdict};
use crate::{affected, consequence};
use proptest::prelude::*;
use reprise_language::suite::change_set_key;

fn files(tests: &[(&str, &str)]) -> ProjectFiles {
    ProjectFiles::of_texts(
        tests.iter().map(|(id, text)| (format!("{id}.test.yaml"), format!("steps:\n  - I see \"{text}\"\n"))).collect(),
    )
}

fn decide(set: &mut ChangeSet, name: &str, accepted: bool) {
    set.decide(
        &ProjectFiles::default(),
        &[(name, None)],
        &ProposalDecision { accepted, ..ProposalDecision::default() },
    )
    .unwrap();
}

#[test]
fn a_key_is_an_upper_case_ticket_or_the_whole_branch() {
    for (branch, key) in [
        ("feature/SHOP-42-cart", "SHOP-42"),
        ("SHOP-7", "SHOP-7"),
        ("fix_A2B-10_x", "A2B-10"),
        ("shop-42", "shop-42"),
        ("fork:SHOP-7", "fork:SHOP-7"),
        ("reSHOP-42", "reSHOP-42"),
    ] {
        assert_eq!(change_set_key(branch), key);
    }
}

#[test]
fn a_push_proposes_what_its_author_changed_and_not_what_main_has_gained() {
    let pulled = files(&[("a", "1"), ("b", "1"), ("c", "1")]);
    let main = files(&[("a", "2"), ("b", "2"), ("c", "1"), ("d", "1")]);
    let mut set = ChangeSet::default();
    let mut pushed = files(&[("a", "1"), ("b", "3")]);
    pushed.0.values_mut().for_each(|text| *text = String::from_utf8_lossy(text).replace('\n', "\r\n").into_bytes());
    set.push(&main, pushed, &Known { bases: pulled.versions(), ..Known::default() }, &Author::default()).unwrap();
    assert_eq!(Vec::from_iter(set.proposals.keys()), ["b.test.yaml", "c.test.yaml"]);
    ["b", "c"].iter().for_each(|name| decide(&mut set, name, true));
    assert!(set.merged(&main).unwrap_err().to_string().contains("newer revision of b.test.yaml"));
    set.keep(&main, "b", None).unwrap();
    assert_eq!(set.merged(&main).unwrap(), files(&[("a", "2"), ("b", "2"), ("d", "1")]));
}

#[test]
fn a_push_leaves_a_proposal_that_its_folder_has_not_seen_or_has_not_changed() {
    let main = files(&[("a", "1"), ("b", "1")]);
    let mut set = ChangeSet { key: "K".to_owned(), ..ChangeSet::default() };
    let author = Author::default();
    let knowing = |a: Option<&str>| {
        let seen = a.map(|text| {
            ("a.test.yaml".to_owned(), ("K".to_owned(), files(&[("a", text)]).version("a.test.yaml").unwrap()))
        });
        Known { bases: main.versions(), seen: seen.into_iter().collect() }
    };
    let mut push = |a: &str, seen: Option<&str>| {
        set.push(&main, files(&[("a", a), ("b", "1")]), &knowing(seen), &author).map(|()| set.overlay(&main)).ok()
    };
    for (own, seen, then) in [
        ("2", None, Some("2")),
        ("1", None, Some("2")),
        ("3", Some("2"), Some("3")),
        ("2", Some("2"), Some("3")),
        ("4", Some("2"), None),
        ("1", Some("3"), Some("1")),
    ] {
        assert_eq!(push(own, seen), then.map(|a| files(&[("a", a), ("b", "1")])), "{own} after {seen:?}");
    }
    let merged = files(&[("a", "2"), ("b", "1")]);
    set.push(&merged, main.clone(), &knowing(Some("2")), &author).unwrap();
    decide(&mut set, "a", true);
    assert_eq!(set.merged(&merged).unwrap(), main, "undoing one's own merge");
}

#[test]
fn a_merge_takes_neither_half_a_test_nor_a_recording_that_changed_after_its_acceptance() {
    let project = |own: &str, shared: &str| {
        ProjectFiles::of_texts(
            [
                ("a.test.yaml", format!("steps: [use: s, I see \"{own}\"]")),
                ("s.steps.yaml", format!("steps: [I see \"{shared}\"]")),
            ]
            .map(|(path, text)| (path.to_owned(), text))
            .into(),
        )
    };
    let main = project("1", "1");
    let mut set = ChangeSet::default();
    let path = "recordings/a.recording.yaml";
    let yes = ProposalDecision { accepted: true, ..ProposalDecision::default() };
    set.push(&main, project("2", "2"), &Known::default(), &Author::default()).unwrap();
    set.recordings.put(path, Some(b"version: 1\nsteps: []".into()));
    set.decide(&main, &[("s.steps.yaml", None)], &yes).unwrap();
    assert!(set.merged(&main).unwrap_err().to_string().contains("accept or reject it first"));
    set.decide(&main, &[("a", None)], &yes).unwrap();
    assert!(set.merged(&main).unwrap().0.contains_key(path));
    set.recordings.put(path, Some(b"version: 1\nsteps: [] # changed".into()));
    assert_eq!(set.merged(&main).unwrap(), project("2", "2"));
}

fn run(slice: &str, shard: Option<&str>, verdict: Verdict, status: results::Status) -> Run {
    let mut run = Run {
        state: RunState::Finished,
        review: Some(Review { verdict, ..Review::default() }),
        tests: vec![TestResult { status, ..TestResult::default() }],
        ..Run::default()
    };
    run.context.slice = Some(slice.to_owned());
    run.context.shard = shard.map(str::to_owned);
    run
}

#[test]
fn a_status_is_green_only_when_every_part_passed_with_tests_that_were_accepted() {
    let green = |slice, shard| run(slice, shard, Verdict::Verified, results::Status::Passed);
    let red = |slice, verdict| run(slice, None, verdict, results::Status::Failed);
    let state = |runs: &[Run], set: Option<&ChangeSet>| CommitStatus::of(runs, set).unwrap().state;
    assert_eq!(state(&[red("a", Verdict::Broken), green("a", None)], None), CommitState::Success);
    assert_eq!(state(&[red("a", Verdict::NeedsAttention), green("b", None)], None), CommitState::Failure);
    assert_eq!(state(&[run("a", None, Verdict::NeedsAttention, results::Status::Skipped)], None), CommitState::Failure);
    assert_eq!(state(&[green("a", Some("1/2"))], None), CommitState::Pending);
    assert_eq!(state(&[green("a", Some("1/2")), green("a", Some("2/2"))], None), CommitState::Success);
    let mut set = ChangeSet::default();
    let mut proposed = green("a", None);
    set.push(&ProjectFiles::default(), files(&[("a", "1")]), &Known::default(), &Author::default()).unwrap();
    proposed.context.stored = true;
    proposed.context.proposals = set.standing();
    assert_eq!(
        [Verdict::NeedsAttention, Verdict::Broken].map(|verdict| state(&[red("a", verdict)], Some(&set))),
        [CommitState::Pending, CommitState::Failure]
    );
    for (decision, expected) in
        [(None, CommitState::Pending), (Some(true), CommitState::Success), (Some(false), CommitState::Pending)]
    {
        decision.into_iter().for_each(|accepted| decide(&mut set, "a", accepted));
        assert_eq!(state(std::slice::from_ref(&proposed), Some(&set)), expected);
    }
    decide(&mut set, "a", true);
    proposed.context.proposals = None;
    assert_eq!(state(&[proposed], Some(&set)), CommitState::Pending, "it ran before anything was proposed");
}

#[test]
fn a_file_picks_the_tests_that_were_near_it_and_one_that_cannot_be_placed_picks_all() {
    let mut project = files(&[("basket", "x"), ("enter", "x"), ("write", "x")]);
    project.0.get_mut("write.test.yaml").unwrap().extend(b"name: Send the shop a message\nneeds: [enter]");
    let tests = Vec::from_iter(project.read().0.tests.into_values());
    let analysis =
        |screen: &str| AttemptAnalysis { screens: [(screen.to_owned(), None)].into(), ..AttemptAnalysis::default() };
    let analyses = [("basket", "/cart"), ("enter", "/signin"), ("write", "/contact")]
        .map(|(id, screen)| (id.into(), analysis(screen)))
        .into();
    for (changed, picked) in [
        ("web/src/CartTotal.tsx README.md", "basket"),
        ("app/carts/index.js", "basket"),
        ("src/pages/sign_in.rs", "enter"),
        ("mail/messages.py", "enter write"),
        ("e2e/basket.test.yaml", "basket"),
        ("e2e/enter.test.yaml", "enter write"),
        ("src/cart.rs src/money.rs", "all"),
        ("shop/money.py", "all"),
        ("cart/utils.js", "all"),
        ("e2e/reprise.yaml", "all"),
        ("README.md", "all"),
    ] {
        let found = affected::pick(&tests, &analyses, &Vec::from_iter(changed.split(' ').map(str::to_owned)));
        assert_eq!(
            found.map_or("all".to_owned(), |found| Vec::from_iter(found.keys().map(|id| id.as_str())).join(" ")),
            picked,
            "{changed}"
        );
    }
}

#[test]
fn a_step_is_consequential_if_it_says_so_or_does_not_say() {
    let grave = [
        r#"click "Pay now""#,
        r#"click "Place order""#,
        r#"click the "Delete" link"#,
        r#"click "Send message""#,
        r#"click "Supprimer""#,
        r#"click "Empty the cart""#,
        r#"click the element "b""#,
        r#"click the button containing "now""#,
        r#"press "Enter""#,
        r#"press "Enter" on the "Delete filter" button"#,
        r#"click "Resend invoice""#,
        "accept the dialog",
        r#"open "/users/7/delete""#,
        r#"send a DELETE request to "/x""#,
    ];
    let harmless = [
        r#"click the "Orders" link"#,
        r#"click "Add to cart""#,
        r#"click "Sign in""#,
        r#"click "Save""#,
        r#"open "/orders""#,
        r#"see "Delete""#,
        r#"hover over "Delete""#,
        r#"press "Tab""#,
        r#"press "Enter" in the search field"#,
    ];
    for (step, expected) in grave.map(|step| (step, 1)).into_iter().chain(harmless.map(|step| (step, 0))) {
        let (project, problems) =
            ProjectFiles::of_texts([("a.test.yaml".to_owned(), format!("steps:\n  - I {step}"))].into()).read();
        assert_eq!(
            (consequence::consequential(&project.tests[&"a".into()].steps, 0).len(), problems.len()),
            (expected, 0),
            "{step}"
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    /// Each file has three versions: as pulled, on main and as pushed. Version 0 means that the file is absent.
    #[test]
    fn a_merge_changes_only_what_was_accepted_and_never_overwrites_a_newer_main(all in prop::collection::vec((prop::array::uniform3(0..3_u8), any::<Option<bool>>()), 1..5)) {
        let side = |at: usize| {
            let present = Vec::from_iter(all.iter().enumerate().filter(|(_, (own, _))| own[at] > 0).map(|(id, (own, _))| (format!("t{id}"), own[at].to_string())));
            files(&Vec::from_iter(present.iter().map(|(id, text)| (id.as_str(), text.as_str())).chain([("kept", "x")])))
        };
        let [pulled, main, pushed] = [0, 1, 2].map(side);
        let mut set = ChangeSet::default();
        set.push(&main, pushed.clone(), &Known { bases: pulled.versions(), ..Known::default() }, &Author::default()).unwrap();
        for (id, (_, decision)) in all.iter().enumerate() {
            set.proposals.entry(format!("t{id}.test.yaml")).and_modify(|proposal| proposal.decision = decision.map(|accepted| ProposalDecision { accepted, ..ProposalDecision::default() }));
        }
        let applies = |([old, now, own], decision): &([u8; 3], Option<bool>)| *decision == Some(true) && own != old && own != now;
        let can_merge = all.iter().any(applies) && all.iter().filter(|each| applies(each)).all(|([old, now, _], _)| old == now);
        prop_assert_eq!(set.merged(&main).is_ok(), can_merge);
        for (merged, (id, each)) in std::iter::repeat(set.merged(&main).ok()).map_while(|merged| merged).zip(all.iter().enumerate()) {
            let path = format!("t{id}.test.yaml");
            prop_assert_eq!(merged.version(&path), if applies(each) { &pushed } else { &main }.version(&path));
        }
    }

    #[test]
    fn no_text_breaks_a_service_s_limits_or_speaks_in_its_markup(text in "(<!channel>|@here|\r\nBcc: x|[&<\"\\\\😀\u{1}]|\n/merge|\\[a\\]\\(b\\)){1,600}") {
        let message = Message::new(&text, &vec![text.clone(); 12], Some("https://reprise.example/runs/1".to_owned()));
        let slack = message.slack();
        let markdown = message.markdown();
        prop_assert!(slack["blocks"].as_array().unwrap().iter().all(|block| block["text"]["text"].as_str().unwrap().chars().count() <= 3000));
        prop_assert!(message.teams().to_string().len() < 28_000 && !message.title.contains(['\r', '\n']));
        prop_assert!(!["<!", "@h"].iter().any(|sign| slack.to_string().contains(sign)));
        prop_assert!(!["<!", "@h", "\n/", "[a]("].iter().any(|sign| markdown.contains(sign)));
    }
}
