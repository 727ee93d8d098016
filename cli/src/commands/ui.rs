//! `reprise ui`: the web app on the project in this folder.

use crate::arguments::Ui;
use crate::arguments::settings::{NodeSettings, local_slots};
use crate::connection::{embed, pipe};
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::listener::Listener;
use crate::report::to_stdout;
use crate::signals::Interrupts;
use reprise_domain::scheduling::Abilities;
use reprise_language::settings::BrowserName;
use reprise_proto::Link;
use reprise_runner::{Settings, Stop};
use std::io::{IsTerminal, Write};
use std::process::Stdio;
use std::time::Duration;
use tempfile::NamedTempFile;

pub async fn ui(arguments: Ui) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    if !arguments.listen.ip().is_loopback() {
        return Err(CommandError::Usage(
            "`reprise ui` is for one person, so it listens only on loopback. For a team, use `reprise serve`"
                .to_owned(),
        ));
    } else if !folder.is_project() {
        return Err(CommandError::Usage("there is no project here: start one with `reprise init`".to_owned()));
    }
    let taken = |error| {
        CommandError::Unable(format!(
            "cannot listen on {}: {error}. Choose another port with --listen",
            arguments.listen
        ))
    };
    let listener = Listener::plain(arguments.listen).await.map_err(taken)?;
    let coordinator = embed(&folder).await?;
    let interrupts = Interrupts::listen()?;
    let launch = folder.launch();
    let abilities = Abilities { browsers: BrowserName::ALL.iter().copied().collect(), ..Abilities::default() };
    let slots = local_slots(arguments.workers);
    let runner = Settings { name: "local".to_owned(), slots, abilities, egress_policy: launch.egress_policy.clone() };
    let (routes, token) = coordinator.ui_routes();
    let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("token", token.expose()).finish();
    let address = format!("{}/?{query}", listener.url().to_string().trim_end_matches('/'));
    to_stdout(&format!("Listening on {address}"));
    // A failure to open a browser is ignored. With no desktop, the printed address is enough.
    let _opener = (!arguments.no_open && std::io::stdout().is_terminal()).then(|| open_in_browser(&address, &folder));
    let link = Link::within_process(pipe(&coordinator).await?);
    let node = NodeSettings { runner, launch, drain: Duration::ZERO };
    let exit = tokio::select! {
        exit = super::runner::work(link, node, Stop::default(), interrupts) => exit,
        why = listener.serve(routes) => Err(why),
    };
    coordinator.close().await;
    exit
}

/// Opens the address by way of a file that only this user can read, since every user can read a command line. The file
/// lasts until it is dropped.
fn open_in_browser(address: &str, folder: &Folder) -> std::io::Result<NamedTempFile> {
    let mut page = tempfile::Builder::new().prefix("open-").suffix(".html").tempfile_in(folder.data())?;
    write!(page, r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}">"#)?;
    let mut open = tokio::process::Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
    open.arg(page.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
    Ok(page)
}
