//! The web app, as a client with no script sees it.

use crate::team::get;
use crate::{Invocation, Project, Running};

pub struct App {
    pub url: String,
    /// As a request sends it, or empty.
    pub cookie: String,
    /// The token in the address that `reprise ui` has printed.
    pub token: String,
    _ui: Option<Running>,
}

/// A status and a body.
pub struct Answer(pub u16, pub String);

impl App {
    /// `reprise ui` on the project.
    pub fn on(project: &Project) -> Self {
        Self::start(project.reprise(&["ui"]))
    }

    pub fn start(ui: Invocation) -> Self {
        let mut ui = ui.args(&["--listen", "127.0.0.1:0", "--workers", "1"]).listening();
        let address = ui.so_far().stdout.split_whitespace().last().expect("it prints its address").to_owned();
        let (url, token) = address.split_once("/?token=").expect("the address has a token");
        let cookie = between(&get(&address, &["--include"]).1, "set-cookie: ", ";").expect("the token is taken");
        Self { url: url.to_owned(), token: token.to_owned(), cookie, _ui: Some(ui) }
    }

    /// Has no cookie if the token is refused.
    pub fn signed_in(url: &str, token: &str) -> Self {
        let (_, head) = get(&format!("{url}/sign-in"), &["--include", "--data-urlencode", &format!("token={token}")]);
        Self {
            url: url.to_owned(),
            token: String::new(),
            cookie: between(&head, "set-cookie: ", ";").unwrap_or_default(),
            _ui: None,
        }
    }

    /// `options` are curl's.
    pub fn ask(&self, path: &str, options: &[&str]) -> Answer {
        if path.starts_with("/runs/last") && options != ["--head"] {
            return self.ask(&self.ask(path, &["--head"]).between("location: ", "\r"), options);
        }
        let cookie = format!("Cookie: {}", self.cookie);
        let (status, body) = get(&format!("{}{path}", self.url), &[&["--header", &cookie], options].concat());
        Answer(status, body)
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> Answer {
        let answer = self.ask(path, &[]);
        answer.assert_status(200);
        answer
    }

    /// What this client's forms carry against forgery, as a field.
    pub fn csrf(&self) -> String {
        format!("csrf={}", self.page("/").between(r#"name="csrf" value=""#, "\""))
    }

    /// Sends a form. Each field is `name=value`.
    pub fn send(&self, path: &str, fields: &[&str]) -> Answer {
        let csrf = self.csrf();
        self.ask(path, &Vec::from_iter(fields.iter().chain([&&*csrf]).flat_map(|field| ["--data-urlencode", field])))
    }
}

impl Answer {
    #[track_caller]
    pub fn assert_status(&self, status: u16) -> &Self {
        assert!(self.0 == status, "expected {status}, and got {}:\n{}", self.0, self.notice());
        self
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) -> &Self {
        assert!(self.1.contains(text), "expected {text:?} in:\n{}", self.notice());
        self
    }

    #[track_caller]
    pub fn between(&self, before: &str, after: &str) -> String {
        self.assert_shows(before);
        between(&self.1, before, after).unwrap_or_default()
    }

    fn notice(&self) -> &str {
        self.1.split_once("<main").map_or(&self.1, |(_, main)| main)
    }
}

fn between(text: &str, before: &str, after: &str) -> Option<String> {
    Some(text.split_once(before)?.1.split_once(after)?.0.to_owned())
}
