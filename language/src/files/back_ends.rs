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
    pub login: Option<(Setting, Setting)>,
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
    let fields = reader.fields(node, "`mail`", &["mailpit", "imap", "username", "password"]);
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
    let mut part =
        |key: &str| required(reader, fields.get(key), &node.place, key).and_then(|node| setting(reader, node));
    let has_login = is_imap || fields.contains_key("username") || fields.contains_key("password");
    let login = if has_login { Some((part("username")?, part("password")?)) } else { None };
    Some(DeclaredMailbox { is_imap, url: setting(reader, url)?, login })
}

impl DeclaredMailbox {
    pub(super) fn settings(&self) -> impl Iterator<Item = &Setting> {
        [&self.url].into_iter().chain(self.login.iter().flat_map(|(user, password)| [user, password]))
    }
}
