use super::*;
use crate::job::AttemptOutcome;
use crate::results::Status;
use crate::review::Rerun;
use proptest::prelude::*;
use reprise_language::ids::{AttemptId, RunId};
use reprise_language::settings::BrowserName;
use reprise_language::test::Test;
use std::collections::BTreeMap;

fn test(index: usize, needs: impl IntoIterator<Item = usize>) -> Test {
    let id = |index: usize| format!("{index:04}").into();
    Test { id: id(index), needs: needs.into_iter().map(id).collect(), ..Test::default() }
}

fn taker(node: &str) -> Requester {
    let abilities = Abilities { browsers: [BrowserName::Chromium].into(), ..Abilities::default() };
    Requester { node: node.into(), abilities, ..Requester::default() }
}

/// A schedule state, with the journal entries that have been applied to it.
#[derive(Default)]
struct Played(ScheduleState, Vec<JournalEntry>);

impl Played {
    fn apply(&mut self, run: &RunId, change: JournalChange) {
        let entry = JournalEntry { run: run.clone(), at: self.1.len() as i64, change };
        self.0.apply(&entry);
        self.1.push(entry);
        while let Some(change) = self.0.runs().get(run).and_then(|run| run.dead_ends().into_iter().next()) {
            self.apply(run, change);
        }
    }

    fn open(&mut self, run: &str, tests: &[Test]) {
        let plan = RunPlan { tests: PlannedTest::all(tests, |_| None, |_| 0), reruns: true, ..RunPlan::default() };
        self.apply(&run.into(), JournalChange::Opened(Box::new(plan)));
    }

    fn start(&mut self) -> Option<Booking> {
        let booking = self.0.next(&taker("a"))?;
        self.apply(&booking.attempt.run(), JournalChange::Started { booking: booking.clone(), hypothesis: None });
        Some(booking)
    }

    fn end(&mut self, attempt: &AttemptId, status: Status) {
        let mut outcome = AttemptOutcome { status, ..AttemptOutcome::unverifiable("") };
        self.apply(&attempt.run(), self.0.attempt(attempt).unwrap().0.judge(attempt, &mut outcome).unwrap());
    }

    fn lose(&mut self, attempt: &AttemptId, loss: Loss) {
        for change in self.0.attempt(attempt).unwrap().0.lose(attempt, loss) {
            self.apply(&attempt.run(), change);
        }
    }
}

#[test]
fn the_start_of_the_longest_chain_goes_first() {
    let tests = [test(0, []), test(1, []), test(2, [1])];
    let tests = PlannedTest::all(&tests, |test| Some([50, 10, 45][test.id.as_str().parse::<usize>().unwrap()]), |_| 0);
    let mut played = Played::default();
    played.apply(&"r".into(), JournalChange::Opened(Box::new(RunPlan { tests, ..RunPlan::default() })));
    let order: Vec<_> = std::iter::from_fn(|| played.start()).map(|booking| booking.test.to_string()).collect();
    assert_eq!(order, ["0001", "0000"]);
}

#[test]
fn a_small_run_gets_the_next_free_slot() {
    let mut played = Played::default();
    played.open("a-large", &(0..5000).map(|index| test(index, [])).collect::<Vec<_>>());
    let only = played.start().unwrap();
    played.open("b-small", &[test(0, [])]);
    played.end(&only.attempt, Status::Passed);
    assert_eq!(played.start().unwrap().attempt.run().as_str(), "b-small");
}

#[test]
fn a_node_gets_only_what_it_can_do() {
    let mut played = Played::default();
    let pool = Pool { browser: BrowserName::Chromium, labels: ["gpu".to_owned()].into() };
    let plan = RunPlan {
        pool,
        project: "shop".into(),
        tests: PlannedTest::all(&[test(0, [])], |_| None, |_| 0),
        ..RunPlan::default()
    };
    played.apply(&"r".into(), JournalChange::Opened(Box::new(plan)));
    let mut able = taker("a");
    able.abilities.labels = ["gpu".to_owned(), "eu".to_owned()].into();
    assert!(played.0.next(&able).is_some());
    let firefox = Abilities { browsers: [BrowserName::Firefox].into(), ..able.abilities.clone() };
    for unable in [
        taker("a"),
        Requester { abilities: firefox, ..able.clone() },
        Requester { scope: ["other".to_owned()].into_iter().collect(), ..able.clone() },
        Requester { owner: Some("process".into()), ..able.clone() },
    ] {
        assert_eq!(played.0.next(&unable), None, "{unable:?}");
    }
}

#[test]
fn only_some_losses_end_a_test() {
    use Loss::*;
    for (never_rerun, losses, is_settled) in [
        (false, vec![Lapsed, Lapsed], false),
        (false, vec![Lapsed, NoBrowser(String::new()), Lapsed], true),
        (false, vec![Drained, Outage, Undelivered, Lapsed, Drained, Outage, Lapsed], false),
        (false, vec![Outage; 29], false),
        (false, vec![Outage; 30], true),
        (true, vec![Undelivered], false),
        (true, vec![Drained], true),
    ] {
        let mut played = Played::default();
        played.open("r", &[Test { never_rerun, ..test(0, []) }]);
        for loss in &losses {
            let attempt = played.start().unwrap().attempt;
            played.lose(&attempt, loss.clone());
        }
        assert_eq!(played.0.runs()[&"r".into()].is_settled(), is_settled, "{losses:?}");
        let is_unverifiable =
            matches!(played.1.last().unwrap().change, JournalChange::Settled { status: Status::Unverifiable, .. });
        assert_eq!(is_unverifiable, is_settled);
    }
}

#[test]
fn a_rerun_that_waits_to_be_alone_bars_other_runs() {
    let mut played = Played::default();
    played.open("first", &[test(0, [])]);
    played.open("second", &[test(0, []), test(1, [])]);
    let failing = played.start().unwrap();
    let other = played.start().unwrap();
    played.end(&failing.attempt, Status::Failed);
    played.apply(
        &"first".into(),
        JournalChange::Round([(failing.test, Rerun { alone: true, ..Rerun::default() })].into()),
    );
    assert_eq!(played.start(), None);
    played.end(&other.attempt, Status::Passed);
    let alone = played.start().unwrap();
    assert_eq!((alone.attempt.as_str(), played.start()), ("first.2", None));
    played.end(&alone.attempt, Status::Passed);
    assert_eq!(played.start().unwrap().attempt.as_str(), "second.2");
}

type Shape = (Vec<usize>, u8);

fn suite(shapes: &[Shape]) -> Vec<Test> {
    let shaped = |(index, (needs, lock)): (usize, &Shape)| Test {
        locks: (0..2).filter(|bit| lock & (1 << bit) != 0 && *lock < 4).map(|bit| bit.to_string()).collect(),
        ..test(index, needs.iter().copied().filter(|need| *need < index))
    };
    shapes.iter().enumerate().map(shaped).collect()
}

proptest! {
    #![proptest_config(crate::seeded(300))]
    #[test]
    fn every_run_ends_and_keeps_needs_locks_and_solitude(
        suites in prop::collection::vec(prop::collection::vec((prop::collection::vec(0..8usize, 0..3), 0..8u8), 1..8), 1..4),
        dice in prop::collection::vec(0..20usize, 400),
    ) {
        let mut played = Played::default();
        let mut passed = BTreeMap::new();
        suites.iter().enumerate().for_each(|(run, shapes)| played.open(&format!("r{run}"), &suite(shapes)));
        // Once the random rolls run out, every attempt that starts passes.
        for roll in dice.into_iter().chain([9; 400]) {
            let active: Vec<AttemptId> = played.0.nodes().values().flatten().cloned().collect();
            let settled = played.0.runs().iter().find(|(_, run)| run.is_settled()).map(|(id, run)| (id.clone(), run.clone()));
            if let Some((id, run)) = settled {
                let again = run.plan.tests.iter().skip(roll % 3).step_by(2);
                let round = again.map(|test| (test.id.clone(), Rerun { alone: roll % 2 == 0, ..Rerun::default() }));
                played.apply(&id, if run.rounds < 2 && run.may_rerun() { JournalChange::Round(round.collect()) } else { JournalChange::Closed });
            } else if let Some(booking) = played.0.next(&taker(["a", "b"][roll % 2])).filter(|_| roll < 10 || active.is_empty()) {
                let id = booking.attempt.run();
                let run = &played.0.runs()[&booking.attempt.run()];
                let index = run.plan.index(&booking.test).unwrap();
                prop_assert!(run.plan.tests[index].upstream.iter().all(|&up| passed.get(&(id.clone(), up)) == Some(&true)));
                for (other_run, other) in active.iter().map(|other| played.0.attempt(other).unwrap()) {
                    prop_assert!(other_run.plan.tests[other.test].locks.is_disjoint(&run.plan.tests[index].locks));
                    prop_assert!(!other.alone && !run.is_alone(index));
                }
                played.apply(&id, JournalChange::Offered(booking));
            } else if let Some(attempt) = active.get(roll % active.len().max(1)) {
                let id = attempt.run();
                let (run, active) = played.0.attempt(attempt).unwrap();
                let booking = Booking { attempt: attempt.clone(), test: run.plan.tests[active.test].id.clone(), node: "c".into() };
                match (active.has_started, roll) {
                    (false, 10) => played.apply(&id, JournalChange::Withdrawn(attempt.clone())),
                    (false, _) => played.apply(&id, JournalChange::Started { booking, hypothesis: None }),
                    (true, 10) => played.apply(&id, JournalChange::Stopped(None)),
                    (true, 11..=13) => played.lose(attempt, Loss::Lapsed),
                    (true, _) => {
                        passed.insert((id, active.test), roll < 17);
                        played.end(attempt, if roll < 17 { Status::Passed } else { Status::Failed });
                    }
                }
            }
        }
        prop_assert_eq!(played.0, ScheduleState::default());
    }
}
