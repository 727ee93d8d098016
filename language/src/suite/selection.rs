//! Which tests a run takes.

use crate::files::config::Config;
use crate::ids::TestId;
use crate::problem::{Mistake, suggest};
use crate::test::{About, Test, is_under};
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The files, folders or test ids to run, given from the project root.
    pub paths: Vec<String>,
    pub plan: Option<String>,
    pub tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    pub shard: Option<Shard>,
}

/// One part of a suite that is split across runs: part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let shard = parts.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| "write it like 1/3, counting from 1".into())
    }
}

type Tests = BTreeMap<TestId, Test>;

impl Selection {
    /// Returns the ids of the tests that pass every filter except the shard.
    pub fn filter<'t>(
        &self,
        config: &Config,
        tests: impl Iterator<Item = (&'t TestId, &'t About)> + Clone,
    ) -> Result<Vec<&'t TestId>, Mistake> {
        let plan = self.plan.as_ref().map(|name| {
            config
                .plans
                .get(name)
                .ok_or_else(|| format!("unknown plan `{name}`: {}", suggest(name, config.plans.keys())))
        });
        let plan = plan.transpose()?.cloned().unwrap_or_default();
        let under = |(id, about): (&TestId, &About), path: &str| is_under(id.as_str(), &about.file, path);
        if let Some(path) = self.paths.iter().find(|path| !tests.clone().any(|test| under(test, path))) {
            return Err(format!("no test is at `{path}`: {}", suggest(path, tests.map(|(id, _)| id.as_str()))).into());
        }
        let tagged = |(_, about): (&TestId, &About), tags: &[String]| {
            about.tags.iter().any(|tag| tags.iter().any(|t| crate::text::same(t, tag)))
        };
        let in_plan = |test| {
            (plan.tags.is_empty() && plan.tests.is_empty())
                || tagged(test, &plan.tags)
                || plan.tests.iter().any(|path| under(test, &path.name))
        };
        Ok(tests
            .filter(|&test| self.paths.is_empty() || self.paths.iter().any(|path| under(test, path)))
            .filter(|&test| in_plan(test) && (self.tags.is_empty() || tagged(test, &self.tags)))
            .filter(|&test| !tagged(test, &self.exclude_tags) && !tagged(test, &plan.exclude_tags))
            .map(|(id, _)| id)
            .collect())
    }

    /// Returns the tests that pass every filter, along with all the tests that they need.
    pub(super) fn choose(&self, config: &Config, tests: &Tests) -> Result<BTreeSet<TestId>, Mistake> {
        let chosen = self.filter(config, tests.iter().map(|(id, test)| (id, &test.about)))?;
        let chosen = match self.shard {
            Some(shard) => shard.take(chosen, tests),
            None => chosen,
        };
        match (chosen.is_empty(), tests.is_empty()) {
            (true, true) => Err("no test is here: write a `*.test.yaml` file, or start with `reprise init`".into()),
            (true, false) => Err("no test is selected by these options".into()),
            _ => Ok(with_upstream(chosen, tests).into_iter().cloned().collect()),
        }
    }
}

impl Shard {
    /// Returns the chosen tests that belong to this shard. Tests joined by `needs` stay in one shard, so that none of
    /// them runs twice.
    fn take<'t>(self, chosen: Vec<&'t TestId>, tests: &'t Tests) -> Vec<&'t TestId> {
        let mut parent: BTreeMap<&TestId, &TestId> = BTreeMap::new();
        let root = |parent: &BTreeMap<&'t TestId, &'t TestId>, id: &'t TestId| {
            std::iter::successors(Some(id), |id| parent.get(id).copied()).last().unwrap_or(id)
        };
        for id in with_upstream(chosen.clone(), tests) {
            for need in &tests[id].needs {
                let a = root(&parent, id);
                let b = root(&parent, need);
                if a != b {
                    parent.insert(a.max(b), a.min(b));
                }
            }
        }
        let groups: BTreeSet<&TestId> = chosen.iter().map(|id| root(&parent, id)).collect();
        let mine: BTreeSet<_> = groups.into_iter().skip(self.index as usize - 1).step_by(self.count as usize).collect();
        chosen.into_iter().filter(|id| mine.contains(root(&parent, id))).collect()
    }
}

fn with_upstream<'t>(mut queue: Vec<&'t TestId>, tests: &'t Tests) -> BTreeSet<&'t TestId> {
    let mut all = BTreeSet::new();
    while let Some(id) = queue.pop() {
        if all.insert(id) && tests[id].skip.is_none() {
            queue.extend(tests[id].upstream());
        }
    }
    all
}
