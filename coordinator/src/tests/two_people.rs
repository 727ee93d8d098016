//! Two people edit, repair, mark, heal, push and merge in a seeded order, each from what they last saw. Whatever is
//! acknowledged must hold in the next run, the project must stay sound, and nothing may go that its remover has not seen.

use super::*;
use crate::change_sets::Branch;
use reprise_domain::change_sets::files::{ProjectFiles, text};
use reprise_domain::change_sets::overview::{Overview, ProposalState};
use reprise_domain::change_sets::revisions::SeenFiles;
use reprise_domain::change_sets::set::{ChangeSetState, Decision};
use reprise_domain::workspace::Recorded;
use std::collections::BTreeMap;

const FILE: &str = "home.test.yaml";
const HOME: &str = "steps:\n  - I open \"/\"\n  - I click \"Go\"\n  - I see \"Products\"\n";

/// What one person has in their folder and on their screen.
struct Person {
    folder: ProjectFiles,
    /// Main as their folder last saw it.
    base: ProjectFiles,
    run: Run,
    change_set: Option<Overview>,
}

struct World {
    server: Server,
    repairs: Branch,
    /// Main as each revision left it.
    revisions: BTreeMap<u32, ProjectFiles>,
}

impl World {
    async fn main(&self) -> ProjectFiles {
        self.server.services.change_sets.read("shop", "").await.unwrap().0
    }

    /// Starting a run also shows that the project has no mistake.
    async fn steps(&self, branch: Option<&str>) -> Vec<Step> {
        self.server.run_stored(branch, Status::Passed).await.1
    }

    async fn sit_down(&self) -> Person {
        let main = self.main().await;
        let run = self.server.run_stored(None, Status::Passed).await.0;
        Person { folder: main.clone(), base: main, run, change_set: None }
    }

    /// Each of these says whether it was acknowledged. `word` is one that has not been used before.
    async fn push(&self, person: &mut Person, word: &str, has_heal: bool) -> bool {
        let before = self.main().await;
        let source = text(&person.folder.0[FILE]);
        let button = source.split_once("I click \"").unwrap().1.split_once('"').unwrap().0;
        let recording = reprise_domain::recording::path(&"home".into());
        person.folder.put(&recording, has_heal.then(|| healed(button, word).into_bytes()));
        person.folder.put(FILE, Some(format!("{source}# {word}\n").into_bytes()));
        let seen = SeenFiles { bases: person.base.versions(), ..SeenFiles::default() };
        let projects = &self.server.services.projects;
        if let Err(refusal) = projects.push(&self.server.admin, "shop", person.folder.clone().into(), Some(seen)).await
        {
            assert!(before.differences(&person.base).any(|path| refusal.to_string().contains(path)), "{refusal}");
            return false;
        }
        let after = self.main().await;
        for path in before.differences(&after).filter(|path| *path != recording) {
            assert_eq!(before.0.get(path), person.base.0.get(path), "{path} went unseen");
        }
        assert_eq!(after.0[FILE], person.folder.0[FILE]);
        person.base = person.folder.clone();
        true
    }

    async fn add_plan(&self, word: &str) -> bool {
        let name = word.to_owned();
        let add = move |workspace: &mut reprise_domain::workspace::Workspace| workspace.configure("plans", &name, &[]);
        self.server.services.projects.edit(&self.server.admin, "shop", add).await.unwrap();
        assert!(self.server.services.projects.config("shop").await.unwrap().plans.contains_key(word));
        true
    }

    async fn correct(&self, person: &Person, expected: &str, is_mark: bool) -> bool {
        let sentence = format!("I see \"{expected}\"");
        let before = self.steps(Some("repairs")).await.remove(2).text;
        let marks = self.server.services.corrections.marks(&person.run.id).await.unwrap();
        let own = marks.last().and_then(|mark| mark.receipt.mark.expectation.clone()).filter(|_| is_mark);
        let is_done = match is_mark {
            true => self.server.mark(&person.run, 3, &sentence).await.is_ok(),
            false => self.server.repair(&person.run, 3, Repair::Edit(sentence.clone()), None).await.is_ok(),
        };
        let has_seen = person.run.tests[0].attempts[0].steps[2].text == before || own.as_ref() == Some(&before);
        assert!(has_seen || !is_done, "{before} went unseen");
        assert_eq!(self.steps(Some("repairs")).await[2].bound, if is_done { sentence } else { before });
        is_done
    }

    async fn wait(&self, person: &Person, seconds: u32) -> bool {
        let is_done = self.server.repair(&person.run, 2, Repair::Wait { seconds, until: None }, None).await.is_ok();
        let wait = self.steps(Some("repairs")).await.remove(1).guidance.and_then(|guidance| guidance.wait);
        assert_eq!(wait == Some(Duration::from_secs(seconds.into())), is_done);
        is_done
    }

    async fn accept_heal(&self) -> bool {
        let projects = &self.server.services.projects;
        let mut pending =
            projects.workspace("shop").await.unwrap().healed().into_iter().flat_map(Recorded::pending_heals);
        let Some(heal) = pending.next() else { return false };
        let before = self.steps(None).await.remove(1);
        projects.edit(&self.server.admin, "shop", |workspace| workspace.accept_heal(&"home".into(), 2)).await.unwrap();
        let after = self.steps(None).await.remove(1);
        assert_eq!((Some(after.text), after.guidance), (heal.would_say, before.guidance));
        true
    }

    async fn review(&self, person: &mut Person) -> bool {
        let sets = &self.server.services.change_sets;
        let proposals = sets.overview(&self.repairs).await.map(|set| set.proposals).unwrap_or_default();
        let all = Vec::from_iter(proposals.iter().map(|own| (own.path.as_str(), Some(own.version.as_str()))));
        person.change_set = sets.decide(&self.repairs, Decision::Accept, &all).await.ok();
        person.change_set.is_some()
    }

    async fn end(&self, person: &Person, state: ChangeSetState) -> bool {
        let sets = &self.server.services.change_sets;
        let Some(shown) = &person.change_set else { return false };
        let Ok(ended) = sets.end(&self.repairs, state, Some(&shown.version)).await else { return false };
        let versions = |set: &Overview| Vec::from_iter(set.proposals.iter().map(|own| own.version.clone()));
        assert_eq!((&ended.id, versions(&ended)), (&shown.id, versions(shown)));
        let main = self.main().await;
        for merged in ended.proposals.iter().filter(|proposal| proposal.state == ProposalState::Merged) {
            assert_eq!(main.version(&merged.path).as_deref().unwrap_or("removal"), merged.version);
        }
        true
    }

    async fn note_revision(&mut self) {
        let latest = self.server.services.projects.revisions("shop", u32::MAX, 1).await.unwrap()[0].number;
        let main = self.main().await;
        assert_eq!(*self.revisions.entry(latest).or_insert(main.clone()), main, "main has changed with no revision");
    }
}

#[tokio::test]
async fn whatever_is_acknowledged_holds_and_nothing_goes_unseen() {
    let mut outcomes = BTreeMap::<_, [u32; 2]>::new();
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let server = Server::start().await;
        server.services.projects.push(&server.admin, "shop", project(&[(FILE, HOME)]), None).await.unwrap();
        let repairs = server.services.change_sets.branch(&server.admin, "shop", "repairs").await.unwrap();
        let mut world = World { server, repairs, revisions: BTreeMap::new() };
        let mut people = [world.sit_down().await, world.sit_down().await];
        for turn in 1..=50 {
            let person = &mut people[random.usize(..2)];
            let word = format!("w{turn}");
            let (what, is_done) = match random.u8(..16) {
                0..=2 => ("push", world.push(person, &word, random.bool()).await),
                3 => ("plan", world.add_plan(&word).await),
                4 => ("edit", world.correct(person, &word, false).await),
                5 => ("mark", world.correct(person, &word, true).await),
                6 => ("mistake", world.correct(person, "{{unknown}}", random.bool()).await),
                7 => ("wait", world.wait(person, turn).await),
                8 => ("heal", world.accept_heal().await),
                9 | 10 => ("review", world.review(person).await),
                11 | 12 => ("merge", world.end(person, ChangeSetState::Merged).await),
                13 => ("close", world.end(person, ChangeSetState::Closed).await),
                _ => {
                    *person = world.sit_down().await;
                    continue;
                }
            };
            outcomes.entry(what).or_default()[usize::from(is_done)] += 1;
            world.steps(None).await;
            world.note_revision().await;
        }
        for (number, main) in &world.revisions {
            world.server.services.projects.restore(&world.server.admin, "shop", *number, None).await.unwrap();
            assert_eq!(world.main().await, *main, "revision {number} of seed {seed}");
        }
    }
    assert_eq!(outcomes["mistake"][1], 0);
    let has_met_both = |what| outcomes[what].iter().all(|count| *count > 0);
    assert!(["push", "edit", "mark", "wait", "heal", "merge", "close"].into_iter().all(has_met_both), "{outcomes:?}");
}
