//! Waiting for an email, in a real Mailpit and on a real IMAP server.

use super::assert_fails;
use axum::Router;
use axum::extract::Path;
use reprise_tests::team::output;
use reprise_tests::{Backend, Project, Server, Service, Site};
use serde_json::json;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;
use std::sync::Arc;

fn message(to: &str, code: &str, site: &str) -> String {
    let html = format!(
        r#"<p>Your code is <b>{code}</b>.</p><a href=3D"{site}/echo?confirm=3D{code}&amp;a=3D1">Confirm</a> <a href=3D"{site}/hit/leave">Unsubscribe</a>"#
    );
    format!(
        "From: shop@example.test\r\nTo: {to}\r\nSubject: =?UTF-8?Q?Bienvenue_=C3=A0_toi?=\r\nMIME-Version: 1.0\r\n\
             Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{html}\r\n"
    )
}

/// `deliver` takes an address and a whole message.
fn only_a_new_email_counts(mailbox: &str, certificate: &str, deliver: impl Fn(&str, &str) + Send + Sync + 'static) {
    let site = Site::start();
    let deliver = Arc::new(deliver);
    for to in ["ann@example.test", "old@example.test"] {
        deliver(to, &message(to, "111111", &site.url()));
    }
    let url = site.url();
    let invite = move |Path(to): Path<String>| {
        deliver(&to, &message(&to, "482913", &url));
        std::future::ready(())
    };
    let sender = Server::start(Router::new().route("/{to}", axum::routing::post(invite)));
    let tls = if certificate.is_empty() { "tls: {}" } else { "tls: {ca: ca.pem}" };
    let project =
        Project::configured(&site, &[&format!("mail: {mailbox}"), "secrets: {imap: {env: MAIL_PASSWORD}}", tls], "");
    project.write("ca.pem", certificate);
    project.test(
        "new",
        "",
        &[
            &format!(r#"I send a POST request to "{}/ann@example.test""#, sender.url()),
            r#"I wait for an email to "Ann@example.test""#,
            r#"the email subject is "Bienvenue à toi""#,
            r#"I remember the code in the email as "code""#,
            r#"I open the "Confirm" link in the email"#,
            r#"the "Query" shows "confirm={{code}}&a=1""#,
            r#"I see "482913""#,
        ],
    );
    project.test(
        "old",
        "",
        &[r#"{when: I wait for an email to "old@example.test", timeout: 1s}"#, r#"the email contains "code""#],
    );
    let report = project.prepare_run(Backend::Chromium, &[]).env("MAIL_PASSWORD", "letterbox-secret").output().report();
    report.assert_status("new", "passed");
    assert_fails(&report, "old", "no new email");
    assert!(site.hits().is_empty() && project.contents().iter().all(|(_, text)| !text.contains("letterbox-secret")));
}

#[test]
fn in_mailpit() {
    let (mailpit, smtp) = Service::mailpit();
    let send = "import smtplib, sys; smtplib.SMTP('127.0.0.1', int(sys.argv[1])).sendmail('shop@example.test', sys.argv[2], sys.argv[3])";
    let deliver = move |to: &str, message: &str| {
        drop(output(Command::new("python3").args(["-c", send, &smtp.to_string(), to, message])))
    };
    only_a_new_email_counts(&format!("{{mailpit: '{}'}}", mailpit.url()), "", deliver);
}

#[test]
fn over_imap() {
    let folder = Project::empty();
    std::fs::set_permissions(folder.root(), std::fs::Permissions::from_mode(0o777)).unwrap();
    // Dovecot will not keep mail as root.
    let user = if folder.root().metadata().unwrap().uid() == 0 {
        "nobody".to_owned()
    } else {
        output(Command::new("id").arg("-un")).trim().to_owned()
    };
    let group = output(Command::new("id").args(["-gn", &user]));
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    folder.write("cert.pem", &made.cert.pem());
    folder.write("key.pem", &made.signing_key.serialize_pem());
    let provider = Server::start(token_provider());
    folder.write(
        "oauth.conf",
        &format!(
            "introspection_mode = post\nintrospection_url = {}/introspect\nusername_attribute = username\n",
            provider.url()
        ),
    );
    let dovecot = Service::start(|port| {
        let settings = include_str!("dovecot.conf")
            .replace("FOLDER", &folder.root().to_string_lossy())
            .replace("PORT", &port.to_string());
        folder.write("dovecot.conf", &settings.replace("USER", &user).replace("GROUP", group.trim()));
        let mut command = Command::new("/usr/sbin/dovecot");
        command.arg("-F").arg("-c").arg(folder.path("dovecot.conf"));
        command
    });
    let append = "import imaplib, sys; box = imaplib.IMAP4('127.0.0.1', int(sys.argv[1])); box.login('qa', 'letterbox-secret'); \
                           assert box.append('INBOX', None, None, sys.argv[2].encode())[0] == 'OK'";
    let port = dovecot.port();
    let deliver = move |_: &str, message: &str| {
        drop(output(Command::new("python3").args(["-c", append, &port.to_string(), message])))
    };
    let address = format!("imap: 'imap://127.0.0.1:{port}', username: qa");
    only_a_new_email_counts(&format!("{{{address}, password: '{{{{secret.imap}}}}'}}"), "", deliver);
    let oauth =
        format!("{{token_url: '{}/token', client_id: reprise, client_secret: {{env: MAIL_PASSWORD}}}}", provider.url());
    only_a_new_email_counts(&format!("{{{address}, oauth: {oauth}}}"), &made.cert.pem(), deliver);
    assert!(
        dovecot.log().lines().any(|line| line.contains("method=XOAUTH2") && line.contains("TLS")),
        "{}",
        dovecot.log()
    );
}

/// Stands in for an OAuth provider: it grants a token by RFC 6749, and vouches for it to Dovecot by RFC 7662.
fn token_provider() -> Router {
    let token = |form: String| async move {
        let is_known =
            form.contains("grant_type=client_credentials") && form.contains("client_secret=letterbox-secret");
        axum::Json(if is_known { json!({"access_token": "granted"}) } else { json!({"error": "invalid_client"}) })
    };
    let introspect = |form: String| async move {
        axum::Json(if form.contains("token=granted") { json!({"username": "qa"}) } else { json!({}) })
    };
    Router::new().route("/token", axum::routing::post(token)).route("/introspect", axum::routing::post(introspect))
}
