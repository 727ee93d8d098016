//! Reads the `databases` and `mail` sections of an environment in `reprise.yaml`.

use super::config::{Setting, required, setting};
use super::fields::Reader;
use super::yaml::YamlNode;

#[derive(Clone, Debug)]
pub struct DeclaredDatabase {
    pub url: Setting,
    pub writes: bool,
}

#[derive(Clone, Debug)]
pub struct DeclaredMailbox {
    pub is_imap: bool,
    pub url: Setting,
    pub login: Option<(Setting, DeclaredPassword)>,
}

#[derive(Clone, Debug)]
pub enum DeclaredPassword {
    Plain(Setting),
    Token(Setting),
    Granted { token_url: Setting, fields: Vec<(String, Setting)> },
}

pub(super) fn database(reader: &mut Reader, node: &YamlNode) -> Option<DeclaredDatabase> {
    let fields = reader.fields(node, "a database", &["url", "writes"]);
    let url = required(reader, fields.get("url"), &node.place, "url")?;
    Some(DeclaredDatabase {
        url: setting(reader, url)?,
        writes: reader.flag(fields.get("writes"), "`writes`").unwrap_or_default(),
    })
}

pub(super) fn mailbox(reader: &mut Reader, node: &YamlNode) -> Option<DeclaredMailbox> {
    let fields = reader.fields(node, "`mail`", &["mailpit", "imap", "username", "password", "token", "oauth"]);
    let (url, is_imap) = match (fields.get("mailpit"), fields.get("imap")) {
        (Some(url), None) => (url, false),
        (None, Some(url)) => (url, true),
        _ => {
            reader.report(
                &node.place,
                "`mail` needs one of `mailpit` and `imap`",
                "write `mailpit: http://127.0.0.1:8025`",
            );
            return None;
        }
    };
    let part = |reader: &mut Reader, key: &str| {
        required(reader, fields.get(key), &node.place, key).and_then(|node| setting(reader, node))
    };
    let has_login = is_imap || fields.contains_key("username") || fields.contains_key("password");
    let password = match (fields.get("token").filter(|_| is_imap), fields.get("oauth").filter(|_| is_imap)) {
        (Some(token), _) => Some(DeclaredPassword::Token(setting(reader, token)?)),
        (_, Some(grant)) => Some(oauth(reader, grant)?),
        _ if has_login => Some(DeclaredPassword::Plain(part(reader, "password")?)),
        _ => None,
    };
    let login = match password {
        Some(password) => Some((part(reader, "username")?, password)),
        None => None,
    };
    Some(DeclaredMailbox { is_imap, url: setting(reader, url)?, login })
}

fn oauth(reader: &mut Reader, node: &YamlNode) -> Option<DeclaredPassword> {
    let sent = ["client_id", "client_secret", "refresh_token", "scope"];
    let given = reader.fields(node, "`oauth`", &[&["token_url"], &sent[..]].concat());
    let token_url = required(reader, given.get("token_url"), &node.place, "token_url");
    required(reader, given.get("client_id"), &node.place, "client_id")?;
    let fields = sent.into_iter().filter_map(|key| Some((key.to_owned(), setting(reader, given.get(key)?)?))).collect();
    Some(DeclaredPassword::Granted { token_url: setting(reader, token_url?)?, fields })
}

impl DeclaredMailbox {
    pub(super) fn settings(&self) -> Vec<&Setting> {
        let Some((user, password)) = &self.login else { return vec![&self.url] };
        let rest = match password {
            DeclaredPassword::Plain(one) | DeclaredPassword::Token(one) => vec![one],
            DeclaredPassword::Granted { token_url, fields } => {
                fields.iter().map(|(_, field)| field).chain([token_url]).collect()
            }
        };
        [vec![&self.url, user], rest].concat()
    }
}
