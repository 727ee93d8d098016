//! `reprise serve`: runs a server's coordinator, with a runner inside it if there are slots.

use crate::arguments::Serve;
use crate::arguments::settings::{BadSettings, secret};
use crate::exit::{CommandError, Exit};
use crate::listener::Listener;
use crate::report::{to_stderr, to_stdout, warning};
use crate::signals::Interrupts;
use reprise_coordinator::server::ServerSettings;
use reprise_language::files::{parse_age, parse_duration};
use reprise_proto::Link;
use reprise_runner::Slots;
use std::time::Duration;

pub async fn serve(arguments: Serve) -> Result<Exit, CommandError> {
    let mut faults = BadSettings::default();
    let mut node = arguments.node.check(0, &mut faults);
    if arguments.node.slots.is_none() && node.runner.abilities.browsers.is_empty() {
        faults.failures.drain(..).for_each(|why| to_stderr(&warning(&format!("no runner is started inside: {why}"))));
        node.runner.slots = Slots::exactly(0);
    }
    let listener = Listener::bind(&arguments, &mut faults).await;
    let urls: Vec<url::Url> =
        arguments.public_url.iter().filter_map(|url| faults.url("PUBLIC_URL", Some(url), &["https", "http"])).collect();
    let settings = ServerSettings {
        public_url: urls.first().cloned(),
        ..settings(&arguments, node.runner.egress_policy.clone(), &mut faults)
    };
    let admin_token = settings.admin_token.clone();
    let reached = settings.reach().await;
    let reached = reached.map_err(|failures| faults.failures.extend(failures.iter().map(ToString::to_string))).ok();
    let (listener, reached) = faults.or(listener.zip(reached))?;
    let coordinator = reached.start().await.map_err(|bad| CommandError::Usage(bad.to_string()))?;
    if arguments.data.is_dir() {
        crate::folder::make_ignored(&arguments.data).map_err(CommandError::unable)?;
    }
    if let Some(token) = coordinator.first_token(admin_token.as_ref()).await.map_err(CommandError::unable)? {
        to_stdout(&format!("The admin token, which is shown only this once: {}", token.expose()));
    }
    let mut interrupts = Interrupts::listen()?;
    to_stdout(&format!("Listening on {}", listener.url()));
    let routes = coordinator.routes(reprise_coordinator::WebSettings::new(urls, listener.url().starts_with("https")));
    let work = async {
        if node.runner.slots.most == 0 {
            interrupts.next().await;
            return Ok(Exit::Success);
        }
        let link = Link::to_own_server(crate::connection::pipe(&coordinator).await?);
        super::runner::work(link, node, reprise_runner::Stop::default(), interrupts).await
    };
    // Calls in flight are not waited for on the way out, because every client retries.
    tokio::select! {
        exit = work => exit,
        why = listener.serve(routes) => Err(why),
    }
}

fn settings(arguments: &Serve, egress_policy: reprise_model::EgressPolicy, faults: &mut BadSettings) -> ServerSettings {
    let lease = |text: &str| {
        let range = Duration::from_secs(3)..=Duration::from_secs(600);
        parse_duration(text)
            .ok()
            .filter(|lease| range.contains(lease))
            .ok_or_else(|| "give a time from 3s to 10m".into())
    };
    let secret_key = secret("REPRISE_SECRET_KEY");
    if secret_key.as_ref().is_some_and(|key| key.expose().len() < 16) {
        faults.add("SECRET_KEY", "give at least 16 random characters, such as from `openssl rand -hex 32`");
    }
    ServerSettings {
        data: arguments.data.clone(),
        database: faults.url("DATABASE_URL", arguments.database_url.as_ref(), &["postgres", "postgresql"]),
        kafka: arguments.kafka.check(faults),
        partitions: faults.number("KAFKA_PARTITIONS", Some(&arguments.kafka.kafka_partitions), 1..=10_000).unwrap_or(1)
            as i32,
        redis: faults.url("REDIS_URL", arguments.redis_url.as_ref(), &["redis", "rediss"]),
        evidence: faults.url("EVIDENCE_URL", arguments.evidence_url.as_ref(), &["s3", "file"]),
        lease: faults.read("LEASE", Some(&arguments.lease), lease).unwrap_or(Duration::from_secs(20)),
        keep_evidence: faults.read("KEEP_EVIDENCE", arguments.keep_evidence.as_ref(), parse_age),
        admin_token: secret("REPRISE_ADMIN_TOKEN"),
        secret_key,
        egress_policy,
        public_url: None,
    }
}
