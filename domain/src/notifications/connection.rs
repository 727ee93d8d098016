//! A project's connection to an outside service, as it is set up and kept.

use reprise_language::problem::Mistake;
use reprise_language::secret::Secret;
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::time::Duration;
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

/// A connection to an outside service. It is stored encrypted, and its secrets are never shown again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Connection {
    pub kind: ConnectionKind,
    /// The address of a provider's API, of a webhook, or of an SMTP server with its password.
    pub url: Option<Secret>,
    pub token: Option<Secret>,
    /// The secret that signs webhooks, whether incoming or outgoing.
    pub secret: Option<Secret>,
    pub repository: String,
    /// The plan whose tests are maintained after a merge. If it is empty, every test is.
    pub plan: String,
    pub from: String,
    pub to: Vec<String>,
    pub only_failures: bool,
}

/// A connection's settings as a person typed them. A text that was left out is empty.
pub struct ConnectionForm {
    pub kind: ConnectionKind,
    pub url: String,
    pub token: String,
    pub secret: String,
    pub repository: String,
    pub plan: String,
    pub from: String,
    /// The email recipients. Each item may hold several addresses, with commas or semicolons between them.
    pub to: Vec<String>,
    pub only_failures: bool,
}

/// One text of a [`ConnectionForm`], as the web app asks for it.
pub struct FormField {
    pub name: &'static str,
    pub label: &'static str,
    pub example: &'static str,
    /// Whether the field holds a secret, which is never written back into the page.
    pub is_secret: bool,
}

/// A connection as it may be shown, with how its deliveries stand.
#[derive(Serialize)]
pub struct ConnectionStatus {
    pub name: String,
    pub kind: ConnectionKind,
    pub target: String,
    pub only_failures: bool,
    /// The address to which the provider should send merge events, if the connection has a signing secret.
    pub hook: Option<String>,
    /// The number of messages that wait to be sent.
    pub waiting: i64,
    /// The reason why the latest message was not delivered.
    pub error: Option<String>,
}

impl ConnectionKind {
    pub fn is_provider(self) -> bool {
        matches!(self, Self::GitHub | Self::GitLab)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::GitHub => "GitHub",
            Self::GitLab => "GitLab",
            Self::Slack => "Slack",
            Self::Teams => "Teams",
            Self::Email => "Email",
            Self::Webhook => "Webhook",
        }
    }

    /// Returns how long to wait after each message, to stay within the service's rate limit.
    pub fn pause(self) -> Duration {
        match self {
            Self::GitHub | Self::Slack | Self::Teams => Duration::from_secs(1),
            Self::GitLab | Self::Email | Self::Webhook => Duration::ZERO,
        }
    }

    /// Returns the fields of the web app's form for this kind of connection.
    pub fn fields(self) -> Vec<FormField> {
        let plain = |name, label, example| FormField { name, label, example, is_secret: false };
        let secret = |name, label, example| FormField { name, label, example, is_secret: true };
        let provider = |label, example| {
            vec![
                plain("repository", "Repository", "acme/shop"),
                secret("token", "Token", ""),
                plain("url", label, example),
                secret("secret", "Webhook secret, for maintenance after a merge", ""),
                plain("plan", "Plan to maintain, if not every test", ""),
            ]
        };
        match self {
            Self::GitHub => provider("API address, on GitHub Enterprise Server", "https://github.example.com/api/v3"),
            Self::GitLab => provider("Address, if not GitLab.com", "https://gitlab.example.com"),
            Self::Slack | Self::Teams => vec![secret("url", "Webhook address", "")],
            Self::Email => vec![
                secret("url", "SMTP address", "smtps://user:password@mail.example.com"),
                plain("from", "From", "reprise@example.com"),
                plain("to", "To, with commas", ""),
            ],
            Self::Webhook => vec![secret("url", "Address", ""), secret("secret", "Signing secret", "")],
        }
    }

    fn usual_url(self) -> Option<&'static str> {
        match self {
            Self::GitHub => Some("https://api.github.com"),
            Self::GitLab => Some("https://gitlab.com"),
            _ => None,
        }
    }
}

impl Connection {
    /// Validates a form and makes a connection of it. No error quotes a value, since any of them may be a secret.
    pub fn new(form: ConnectionForm) -> Result<Self, Mistake> {
        let ConnectionForm { kind, url, token, secret, repository, plan, from, to, only_failures } = form;
        let to = to.join(",");
        let texts = [
            ("url", &url),
            ("token", &token),
            ("secret", &secret),
            ("repository", &repository),
            ("plan", &plan),
            ("from", &from),
            ("to", &to),
        ];
        for (name, text) in texts {
            if text.len() > LONGEST_FIELD || text.trim().contains(char::is_control) {
                return Err(format!("`{name}` must be one line of up to {LONGEST_FIELD} bytes").into());
            }
        }
        let hidden = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(Secret::new);
        let connection = Self {
            url: hidden(&url).or(kind.usual_url().map(Secret::new)),
            token: hidden(&token),
            secret: hidden(&secret),
            repository: repository.trim().trim_matches('/').trim_end_matches(".git").to_owned(),
            plan: plan.trim().to_owned(),
            from: from.trim().to_owned(),
            to: to.split([',', ';']).map(|to| to.trim().to_owned()).filter(|to| !to.is_empty()).collect(),
            only_failures,
            kind,
        };
        connection.fault().map_or(Ok(connection), |fault| Err(fault.into()))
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

    /// Decodes the signing secret as the Standard Webhooks libraries do. Returns `None` unless it is 24 to 64 bytes in
    /// Base64.
    pub fn signing_key(&self) -> Option<Vec<u8>> {
        let text = self.secret.as_ref()?.expose().trim_start_matches("whsec_").trim_end_matches('=');
        data_encoding::BASE64_NOPAD.decode(text.as_bytes()).ok().filter(|key| (24..=64).contains(&key.len()))
    }

    pub fn address(&self) -> Option<Url> {
        Url::parse(self.url.as_ref()?.expose()).ok()
    }

    /// Returns the part of the destination that is safe to show: the repository, the recipients or the host.
    pub fn target(&self) -> String {
        match self.kind {
            ConnectionKind::GitHub | ConnectionKind::GitLab => self.repository.clone(),
            ConnectionKind::Email => self.to.join(", "),
            _ => self.address().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default(),
        }
    }

    /// Returns the secrets to mask in any error that the service sends back.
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

impl FromStr for ConnectionKind {
    type Err = Mistake;

    fn from_str(word: &str) -> Result<Self, Mistake> {
        Self::from_word(word).ok_or_else(|| {
            format!("the kind is one of {}", Vec::from_iter(Self::CHOICES.iter().map(|(word, _)| *word)).join(", "))
                .into()
        })
    }
}
