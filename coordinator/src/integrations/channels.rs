//! Sending one message to Slack, Teams, a mail server or a webhook.

use super::http::{self, SendError, SendOutcome};
use aws_lc_rs::hmac;
use data_encoding::BASE64;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_domain::notifications::message::Message;
use reprise_language::problem::Mistake;
use reprise_model::EgressPolicy;
use serde_json::Value;

/// Sends a message over a connection. `id` stays the same if the message has to be sent again. A webhook gets `event`
/// in place of the message.
pub async fn send(
    connection: &Connection,
    egress_policy: &EgressPolicy,
    id: &str,
    message: &Message,
    event: Value,
) -> SendOutcome<()> {
    if connection.kind == ConnectionKind::Email {
        return mail(connection, egress_policy, id, message).await;
    }
    let (client, url) = http::client(connection, egress_policy)?;
    let request = match (connection.kind, client.post(url)) {
        (ConnectionKind::Slack, request) => request.json(&message.slack()),
        (ConnectionKind::Teams, request) => request.json(&message.teams()),
        // Email has been sent above, and a provider gets statuses in place of messages.
        (
            ConnectionKind::Webhook | ConnectionKind::Email | ConnectionKind::GitHub | ConnectionKind::GitLab,
            request,
        ) => {
            let body = event.to_string();
            let time = (crate::clock::now() / 1000).to_string();
            let signature = signature(connection, id, &time, body.as_bytes());
            request
                .header("content-type", "application/json")
                .header("webhook-id", id)
                .header("webhook-timestamp", time)
                .header("webhook-signature", signature)
                .body(body)
        }
    };
    http::call(connection.kind, request).await.map(drop)
}

/// Signs a webhook's body as the Standard Webhooks specification says, which GitLab follows too.
pub fn signature(connection: &Connection, id: &str, time: &str, body: &[u8]) -> String {
    let key = connection.signing_key().unwrap_or_default();
    format!(
        "v1,{}",
        BASE64.encode(
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), &[format!("{id}.{time}.").as_bytes(), body].concat())
                .as_ref()
        )
    )
}

/// Checks the settings of an email connection that only the mail library can validate. Other kinds always pass.
pub fn check(connection: &Connection) -> Result<(), Mistake> {
    match connection.kind {
        ConnectionKind::Email => {
            transport(connection).and(envelope(connection)).map(drop).map_err(|trouble| trouble.why.into())
        }
        _ => Ok(()),
    }
}

async fn mail(connection: &Connection, egress_policy: &EgressPolicy, id: &str, message: &Message) -> SendOutcome<()> {
    let host = connection.address().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
    egress_policy.look_up(&host, 0).await.map_err(|error| SendError {
        is_temporary: error.kind() != std::io::ErrorKind::PermissionDenied,
        ..SendError::lasting(error)
    })?;
    let email = envelope(connection)?
        .subject(&message.title)
        .message_id(Some(format!("<{id}@reprise.invalid>")))
        .header(ContentType::TEXT_PLAIN);
    let email = email.body(message.text()).map_err(SendError::lasting)?;
    let transport = transport(connection)?;
    let sent = tokio::time::timeout(http::TIMEOUT * 3, transport.send(email)).await;
    let sent = sent.map_err(|_| SendError { is_temporary: true, ..SendError::lasting("it does not answer") })?;
    sent.map(drop).map_err(|error| SendError { is_temporary: !error.is_permanent(), ..SendError::lasting(error) })
}

/// Builds the SMTP transport. A password is sent only over TLS, unless the address says otherwise or is on localhost.
fn transport(connection: &Connection) -> SendOutcome<AsyncSmtpTransport<Tokio1Executor>> {
    let mut url = connection.address().ok_or_else(|| SendError::lasting("it has no address"))?;
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if url.scheme() == "smtp" && url.password().is_some() && url.query().is_none() && !is_local {
        url.set_query(Some("tls=required"));
    }
    let unreadable =
        |_| SendError::lasting("write the address like smtps://user:password@host, or smtp://host:587?tls=required");
    // The path names the client in its greeting. Some relays refuse the library's default, `[127.0.0.1]`.
    if url.path().len() <= 1
        && let Ok(sender) = connection.from.parse::<Mailbox>()
    {
        url.set_path(sender.email.domain());
    }
    Ok(AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str())
        .map_err(unreadable)?
        .timeout(Some(http::TIMEOUT))
        .build())
}

fn envelope(connection: &Connection) -> SendOutcome<lettre::message::MessageBuilder> {
    let mailbox = |text: &String| {
        text.parse::<Mailbox>().map_err(|_| SendError::lasting(format!("`{text}` is not an email address")))
    };
    connection
        .to
        .iter()
        .try_fold(lettre::Message::builder().from(mailbox(&connection.from)?), |email, to| Ok(email.to(mailbox(to)?)))
}
