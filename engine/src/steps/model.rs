//! Asking the model about the page. It is shown only allowed origins, and never a secret.

use crate::filling::Filler;
use crate::surface::{Deadline, Halt, Quiescence, Result, Surface};
use reprise_domain::agent::{ModelReply, ModelRequest, SYSTEM_PROMPT, View};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_domain::matching::{Element, Look, Query};
use reprise_language::problem::Mistake;
use reprise_language::secret::map_strings;
use reprise_language::settings::model::{Model, Usage};
use reprise_model::{Models, Payer, Prompt};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy)]
pub struct ModelClient<'a> {
    job: &'a Job,
    pub model: &'a Model,
    models: &'a Models,
    cancel: &'a CancellationToken,
}

impl<'a> ModelClient<'a> {
    pub fn new(job: &'a Job, models: &'a Models, cancel: &'a CancellationToken) -> Option<Self> {
        Some(Self { job, model: job.model.as_ref()?, models, cancel })
    }

    /// The inner error says what is wrong with the model's answer.
    pub async fn ask(
        &self,
        surface: &mut dyn Surface,
        filler: &Filler,
        request: &ModelRequest<'_>,
        usage: &mut Usage,
    ) -> Result<std::result::Result<ModelReply, Mistake>> {
        let picture = match self.model.vision && request.page.may_be_pictured() {
            true => Some(surface.screenshot(&filler.mask, None).await?),
            false => None,
        };
        let tree = serde_json::to_value(request)
            .ok()
            .and_then(|tree| map_strings(&tree, &|text| filler.mask.text(text).into_owned()));
        let message = tree.unwrap_or_default().to_string();
        let prompt = Prompt { system: SYSTEM_PROMPT, message: &message, picture: picture.as_deref() };
        let payer = Payer { run: &self.job.run, spent: self.job.spent };
        match self.cancel.run_until_cancelled(self.models.ask(self.model, payer, &prompt, usage)).await {
            Some(Ok(answer)) => Ok(reprise_domain::agent::json_object(&answer)),
            Some(Err(unavailable)) => Err(Failure::new(FailureKind::Model, unavailable.to_string()).into()),
            None => Err(Failure::cancelled().into()),
        }
    }
}

/// The settled page, with only those of its controls that `shown` keeps.
pub async fn view(
    job: &Job,
    surface: &mut dyn Surface,
    timeout: Duration,
    sentence: &str,
    shown: impl Fn(&Element) -> bool,
) -> Result<View> {
    let queries = [Query::inventory(&[]), Query { look: Look::Text, ..Query::default() }];
    let page_state = Deadline::new(timeout).settle(surface, &queries, Quiescence::Fetched).await?;
    let [mut controls, mut text] = page_state.observations.try_into().map_err(|_| Halt::Gone)?;
    let is_allowed = |origin: &str| job.environment.allows(origin);
    if text.url != "about:blank" && !is_allowed(&text.url) {
        let message = format!(
            "the page is on {}, where the model may not go. If it should, add that to `allowed_origins`",
            text.origin
        );
        return Err(Failure::new(FailureKind::Agent, message).into());
    }
    controls.keep_origins(is_allowed);
    text.keep_origins(is_allowed);
    controls.elements.retain(shown);
    let has_foreign_frames = text.frame_origins.iter().any(|(_, origin)| !is_allowed(origin));
    Ok(View::new(controls.elements, &text, sentence, !has_foreign_frames))
}
