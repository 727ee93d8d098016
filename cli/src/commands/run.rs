//! `reprise run`.

use crate::arguments::{self, Pictures, Protocol};
use crate::embedded::Embedded;
use crate::exit::{Exit, Failure};
use crate::folder::{Folder, write_atomically};
use crate::report::{self, progress::Progress};
use reprise_domain::recording;
use reprise_domain::result::{Run, RunEvent};
use reprise_domain::suite::Options;
use reprise_proto::v1;
use reprise_runner::{Driver, Launch};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;

pub async fn run(arguments: arguments::Run) -> Result<Exit, Failure> {
    let folder = Folder::find(&arguments.choice.paths)?;
    let options = Options {
        browser: arguments.browser,
        model: arguments.model,
        no_reruns: arguments.no_reruns,
        context: crate::origin::context(&arguments.origin),
        all_pictures: arguments.evidence == Pictures::All,
        ..folder.options(&arguments.choice)
    };
    let (suite, submission) = folder.gather(options)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    let slots = arguments.workers.map_or(cores, usize::from).min(suite.tests.len());
    let is_gated = arguments.gate_regressions || suite.review.gate_regressions;
    drop(suite);
    report::prepare_files(&arguments.reports)?;
    let driver = match (arguments.webdriver_url, arguments.driver) {
        (Some(url), _) => Driver::Grid(url),
        (None, Protocol::Webdriver) => Driver::WebDriver,
        (None, Protocol::Auto) => Driver::Fastest,
    };
    let mut interrupts = Interrupts::listen()?;
    let embedded = Embedded::start(&folder).await?;
    let reference = embedded.runs().submit(v1::SubmitRequest::from(submission)).await?.into_inner();
    let stop = CancellationToken::new();
    let mut runner = Box::pin(reprise_runner::run(
        embedded.channel.clone(),
        Launch { driver, headed: arguments.headed },
        slots,
        stop.clone(),
    ));
    let run = tokio::select! {
        // The watch comes first, so that it has begun before anything can happen.
        biased;
        run = follow(&embedded, &folder, reference, &mut interrupts) => run?,
        stopped = &mut runner => return Err(stopped.map_or_else(Failure::from, |()| Failure::unable("the runner stopped"))),
    };
    stop.cancel();
    let Some(run) = run else { return Ok(Exit::Interrupted) };
    let (published, _) = tokio::join!(report::publish(&run, &arguments.reports, &embedded, &folder), runner);
    embedded.close().await;
    published?;
    match &run.error {
        Some(error) => Err(Failure::unable(error)),
        None if interrupts.count > 0 => Ok(Exit::Interrupted),
        None if arguments.fail_on_heal && run.tests.iter().any(|test| test.is_healed()) => Ok(Exit::TestsFailed),
        None if arguments.fail_on_flaky && run.tests.iter().any(|test| test.is_flaky()) => Ok(Exit::TestsFailed),
        None if run.passed() => Ok(Exit::Success),
        None if is_gated && run.has_no_regressions() => {
            report::to_stderr("An earlier commit had each of these failures, so the regression gate excuses them.");
            Ok(Exit::Success)
        }
        None => Ok(Exit::TestsFailed),
    }
}

/// Shows the run and writes its recordings until it ends. `None` if the user would not wait for that.
async fn follow(
    embedded: &Embedded,
    folder: &Folder,
    reference: v1::RunRef,
    interrupts: &mut Interrupts,
) -> Result<Option<Run>, Failure> {
    let mut events = embedded.runs().watch(reference.clone()).await?.into_inner();
    let mut progress = Progress::new();
    loop {
        let event = tokio::select! {
            event = events.message() => event?.ok_or_else(|| Failure::unable("the run ended without a result"))?,
            count = interrupts.next() => {
                if count > 1 {
                    return Ok(None);
                }
                progress.say("Cancelling. Clean-up steps get 10 s; press Ctrl-C again to stop at once.");
                embedded.runs().cancel(reference.clone()).await?;
                continue;
            }
        };
        match event.try_into()? {
            RunEvent::Finished(run) => return Ok(Some(*run)),
            RunEvent::Recorded(test, content) => {
                let path = recording::path(&test);
                if let Err(error) = write_atomically(&folder.root.join(&path), content.as_bytes()) {
                    progress.show(&RunEvent::Warning(format!("{path} could not be written: {error}")));
                }
            }
            event => progress.show(&event),
        }
    }
}

/// Ctrl-C, and the signal with which CI stops a job.
struct Interrupts {
    signals: [Signal; 2],
    count: u32,
}

impl Interrupts {
    fn listen() -> Result<Self, Failure> {
        let listen = |kind| signal(kind).map_err(Failure::unable);
        Ok(Self { signals: [listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?], count: 0 })
    }

    async fn next(&mut self) -> u32 {
        let [interrupt, terminate] = &mut self.signals;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        self.count += 1;
        self.count
    }
}
