//! Finds where a sentence's text is going, so that a stored secret reaches only the origins that it is bound to.

use super::on_screen::ScreenStep;
use crate::surface::{Deadline, Pace, Quiescence, Result, unless_gone};
use reprise_language::sentence::{Action, Sentence};

/// Makes the page that the sentence is about the filler's destination. If a secret in `text` may not go to that page, this
/// waits for another, since a redirect may be on its way.
pub async fn choose(this: &mut ScreenStep<'_, '_>, text: &str, sentence: &Sentence) -> Result<()> {
    let job = this.progress.job;
    let filler = &mut this.progress.filler;
    if !filler.has_bound_secrets() {
        return Ok(());
    }
    filler.prepare("", &this.progress.memory.remembered)?;
    if let Sentence::Act(Action::Open(address)) = sentence {
        let url = filler.resolve(address, &job.environment)?;
        filler.send_to(Some(url));
        return Ok(());
    }
    // No script runs while a dialog is open, so the destination stays. The surface refuses if the page has moved on.
    if matches!(sentence, Sentence::Act(Action::AnswerDialog { .. })) {
        return Ok(());
    }
    let mut deadline = Deadline::at_pace(this.timeout, Pace::of(this.step, job));
    loop {
        let page_state = deadline.look(this.surface, &[], Quiescence::Written).await?;
        let Some(mut url) = unless_gone(this.surface.origin().await)? else { continue };
        // A cookie that is set before any page is open is for the application.
        if matches!(sentence, Sentence::Act(Action::SetCookie { .. })) && !url.has_host() {
            url = job.environment.base_url.clone().unwrap_or(url);
        }
        let is_refused = filler.check_for(text, &url).is_err();
        filler.send_to(Some(url));
        if !is_refused || !deadline.wait(this.surface, &page_state.work).await? {
            return Ok(());
        }
    }
}
