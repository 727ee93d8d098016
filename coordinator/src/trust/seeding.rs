//! Giving each test of a sensitivity run its defect.

use crate::store::setting;
use crate::{Coordinator, Result};
use reprise_domain::defects::{Defect, Fault};
use reprise_domain::quality::outline::digest;
use reprise_domain::quality::sensitivity;
use reprise_domain::results::{Evidence, Run, Status};
use reprise_language::ids::RunId;
use reprise_language::test::{Baseline, Test};

impl Coordinator {
    /// A test whose latest run was a pass of this very version, in this setting, need not run without a defect first.
    pub(crate) async fn with_baselines(&self, run: &Run, tests: Vec<Test>) -> Result<Vec<Test>> {
        let ids = Vec::from_iter(tests.iter().map(|test| &test.id));
        let mut versions = self.store.versions(&run.project, &ids).await?;
        let passes = tests.iter().filter_map(|test| {
            let version = versions.remove(&(test.id.clone(), digest(test)))?;
            Some((
                test.id.clone(),
                version.whole.filter(|_| version.status != Status::Failed && version.setting == setting(run))?,
            ))
        });
        let passes = passes.collect();
        Ok(sensitivity::plan(tests, &passes))
    }

    pub(crate) async fn defect_for(&self, run: &RunId, test: &Test) -> Result<Option<Defect>> {
        let pass = match &test.baseline {
            Some(Baseline::Twin(twin)) => {
                self.store.whole_tests(run, &[twin]).await?.values().find_map(|twin| Some(twin.decisive()?.id.clone()))
            }
            Some(Baseline::Attempt(attempt)) => Some(attempt.clone()),
            None => None,
        };
        let Some(pass) = pass else { return Ok(None) };
        let mut defect = sensitivity::choose(test, &self.store.trace(&pass).await?);
        if let Some(Defect { step, fault: Fault::DroppedWrite { reply, .. } }) = &mut defect {
            let Evidence { fetched, .. } = serde_json::from_str(&self.store.evidence(&pass, *step).await?)?;
            fetched.and_then(|fetched| fetched.reply).into_iter().for_each(|real| *reply = real);
        }
        Ok(defect)
    }
}
