//! The page that holds a form which has not been acted on, until the person has signed in again or has confirmed it.

use super::{PageFrame, PageResult, Visit, render};
use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use std::collections::{BTreeMap, HashMap};

/// The field in which the page sends a token, for `session::admit` to sign the person in.
pub const TOKEN: &str = "sign_in_token";
const CONFIRMED: &str = "confirmed";

#[derive(Template)]
#[template(path = "resend.html")]
struct ResendPage {
    frame: PageFrame,
    explanation: String,
    fields: BTreeMap<String, String>,
    needs_token: bool,
    button: &'static str,
}

impl ResendPage {
    fn of(form: &HashMap<String, String>, title: &str, explanation: &str) -> Self {
        let fields = form.clone().into_iter().filter(|(name, _)| name != "csrf" && name != TOKEN).collect();
        let frame = PageFrame { title: title.to_owned(), ..PageFrame::default() };
        Self { frame, explanation: explanation.to_owned(), fields, needs_token: false, button: "Send it" }
    }

    fn answer(&self, status: StatusCode) -> PageResult {
        Ok((status, render(&self.frame, self)?).into_response())
    }
}

/// Whether a form has a secret in it, which no page may hold.
pub fn has_a_secret(form: &HashMap<String, String>) -> bool {
    ["value", "url", "token"].iter().any(|name| form.contains_key(*name))
}

/// `refusal` says why the token that came with the form was not taken, if one came.
pub fn after_signing_in(form: &HashMap<String, String>, refusal: Option<String>) -> PageResult {
    let explanation = "Your session has ended. What you sent is kept here, and is acted on once you have signed in.";
    let mut page = ResendPage { needs_token: true, button: "Sign in", ..ResendPage::of(form, "Sign in", explanation) };
    page.frame.notice = refusal.map(|why| (false, why));
    page.answer(StatusCode::UNAUTHORIZED)
}

pub fn in_a_new_session(form: &HashMap<String, String>, csrf: String) -> PageResult {
    let explanation = "It was opened in an earlier session, so nothing has been done. What you sent is kept here.";
    let mut page = ResendPage::of(form, "The form is out of date", explanation);
    page.frame.csrf = csrf;
    page.answer(StatusCode::FORBIDDEN)
}

impl Visit {
    /// Returns a page that asks the question, unless the form has been confirmed, on such a page or by the app's script.
    pub(super) fn ask_first(&self, question: &str) -> Option<PageResult> {
        let mut page = ResendPage { button: "Yes, go ahead", ..ResendPage::of(&self.form, "Are you sure?", question) };
        page.frame.csrf.clone_from(&self.csrf);
        let was_confirmed = page.fields.insert(CONFIRMED.to_owned(), "yes".to_owned()).is_some();
        (!was_confirmed).then(|| page.answer(StatusCode::CONFLICT))
    }
}
