//! The contact form. A message is shown back to its sender and goes no further.

use askama::Template;
use axum::response::Response;
use axum::{Extension, Form};
use serde::Deserialize;

use super::{Choice, choices, is_filled, problems, render};
use crate::accounts::is_email;
use crate::visitor::Visitor;

const TOPICS: [&str; 4] = ["An order", "A return", "Wholesale", "Something else"];

pub async fn show(Extension(visitor): Extension<Visitor>) -> Response {
    page(visitor, Enquiry::default(), Vec::new())
}

pub async fn submit(Extension(visitor): Extension<Visitor>, Form(form): Form<Enquiry>) -> Response {
    let problems = problems(&[
        (is_filled(&form.name), "Enter your full name"),
        (is_email(&form.email), "Enter a valid email address"),
        (TOPICS.contains(&form.topic.as_str()), "Choose a topic"),
        (is_filled(&form.message), "Write a message"),
    ]);
    if problems.is_empty() { render(SentPage { visitor, form }) } else { page(visitor, form, problems) }
}

fn page(visitor: Visitor, form: Enquiry, problems: Vec<&'static str>) -> Response {
    let topics = choices(&TOPICS, &form.topic);
    render(ContactPage { visitor, form, topics, problems })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Enquiry {
    name: String,
    email: String,
    topic: String,
    message: String,
}

#[derive(Template)]
#[template(path = "contact.html")]
struct ContactPage {
    visitor: Visitor,
    form: Enquiry,
    topics: Vec<Choice>,
    problems: Vec<&'static str>,
}

#[derive(Template)]
#[template(path = "contact_sent.html")]
struct SentPage {
    visitor: Visitor,
    form: Enquiry,
}
