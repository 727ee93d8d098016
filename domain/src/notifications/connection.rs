//! A project's connection to an outside service, as it is set up and kept.

use reprise_language::secret::Secret;
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use url::Url;

const SHORTEST_SECRET: usize = 16;
const LONGEST_FIELD: usize = 4096;

worded! {
    ConnectionKind {
        #[default]
        GitHub = "github",
        GitLab = "gitlab",
        Slack = "slack",
        Teams = "teams",
        Email = "email",
        Webhook = "webhook",
    }
}

/// It is stored encrypted, and its secrets are never shown again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Connection {
    pub kind: ConnectionKind,
    /// A provider's API, a webhook, or an SMTP server with its password.
    pub url: Option<Secret>,
    pub token: Option<Secret>,
    /// What webhooks are signed with, those that come in or those that go out.
    pub secret: Option<Secret>,
    pub repository: String,
    /// What a merge is followed by suite maintenance of. Empty for every test.
    pub plan: String,
    pub from: String,
    pub to: Vec<String>,
    pub only_failures: bool,
}

impl ConnectionKind {
    pub fn is_provider(self) -> bool {
        matches!(self, Self::GitHub | Self::GitLab)
    }

    pub fn title(self) -> &'static str {
        ["GitHub", "GitLab", "Slack", "Teams", "Email", "Webhook"][self as usize]
    }
}

impl Connection {
    /// `field` gives an empty text for what was left out. No error quotes a value.
    pub fn read<'f>(field: impl Fn(&str) -> &'f str) -> Result<Self, String> {
        let kind = ConnectionKind::from_word(field("kind"))
            .ok_or("the kind is github, gitlab, slack, teams, email or webhook")?;
        if let Some(name) = ["url", "token", "secret", "repository", "plan", "from", "to"]
            .iter()
            .find(|name| field(name).len() > LONGEST_FIELD || field(name).trim().contains(char::is_control))
        {
            return Err(format!("`{name}` must be one line of up to {LONGEST_FIELD} bytes"));
        }
        let (given, secret) = (
            |name| field(name).trim().to_owned(),
            |name| Some(field(name).trim()).filter(|text| !text.is_empty()).map(Secret::new),
        );
        let usual =
            [(ConnectionKind::GitHub, "https://api.github.com"), (ConnectionKind::GitLab, "https://gitlab.com")]
                .into_iter()
                .find(|(own, _)| *own == kind);
        let connection = Self {
            url: secret("url").or(usual.map(|(_, url)| Secret::new(url))),
            token: secret("token"),
            secret: secret("secret"),
            repository: given("repository").trim_matches('/').trim_end_matches(".git").to_owned(),
            plan: given("plan"),
            from: given("from"),
            to: field("to").split([',', ';']).map(|to| to.trim().to_owned()).filter(|to| !to.is_empty()).collect(),
            only_failures: !field("only_failures").is_empty(),
            kind,
        };
        connection.fault().map_or(Ok(connection), |fault| Err(fault.to_owned()))
    }

    fn fault(&self) -> Option<&'static str> {
        let schemes = if self.kind == ConnectionKind::Email { ["smtp", "smtps"] } else { ["https", "http"] };
        let is_part = |part: &str| {
            !part.trim_matches('.').is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let is_repository = self.repository.contains('/') && self.repository.split('/').all(is_part);
        let has_address = self.address().is_some_and(|url| schemes.contains(&url.scheme()) && url.has_host());
        let faults = [
            (
                !has_address && self.kind == ConnectionKind::Email,
                "give the server's address, such as smtps://user:password@mail.example.com",
            ),
            (!has_address, "give a whole address that starts with https://"),
            (self.kind.is_provider() && !is_repository, "give the repository's path, such as acme/shop"),
            (self.kind.is_provider() && self.token.is_none(), "give a token"),
            (
                self.kind == ConnectionKind::Email && (self.from.is_empty() || self.to.is_empty()),
                "say who the email is from, and who it is to",
            ),
            (
                self.kind == ConnectionKind::Webhook && self.signing_key().is_none(),
                "give a signing secret of 24 to 64 random bytes in Base64, such as from `echo whsec_$(openssl rand -base64 32)`",
            ),
            (
                self.secret.as_ref().is_some_and(|secret| secret.expose().len() < SHORTEST_SECRET),
                "give a signing secret of at least 16 characters",
            ),
        ];
        faults.into_iter().find(|(applies, _)| *applies).map(|(_, fault)| fault)
    }

    /// Its secret as Standard Webhooks' libraries read it.
    pub fn signing_key(&self) -> Option<Vec<u8>> {
        let text = self.secret.as_ref()?.expose().trim_start_matches("whsec_").trim_end_matches('=');
        data_encoding::BASE64_NOPAD.decode(text.as_bytes()).ok().filter(|key| (24..=64).contains(&key.len()))
    }

    pub fn address(&self) -> Option<Url> {
        Url::parse(self.url.as_ref()?.expose()).ok()
    }

    /// What can be shown of where it leads.
    pub fn target(&self) -> String {
        match self.kind {
            ConnectionKind::GitHub | ConnectionKind::GitLab => self.repository.clone(),
            ConnectionKind::Email => self.to.join(", "),
            _ => self.address().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default(),
        }
    }

    /// All that a service's error must not repeat.
    pub fn secrets(&self) -> Vec<Secret> {
        let url = self.address().filter(|_| !self.kind.is_provider());
        let parts = url.iter().flat_map(|url| {
            url.path()
                .split('/')
                .chain(url.query().unwrap_or_default().split(['&', '=']))
                .filter(|part| part.len() >= 12)
                .chain(url.password())
        });
        parts.map(Secret::new).chain(self.token.clone()).chain(self.secret.clone()).collect()
    }
}
