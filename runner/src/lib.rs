//! A node that claims attempts for its free slots, runs them in the engine and streams back what happens.

use futures::StreamExt;
use reprise_domain::job::Job;
use reprise_engine::Engine;
use reprise_proto::v1::work_client::WorkClient;
use reprise_proto::{MAX_MESSAGE_BYTES, outcome_message, step_messages, v1};
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::transport::Channel;

pub use reprise_engine::{Driver, Launch};

/// How many steps may wait to be sent before the attempt is made to wait for them.
const BACKLOG: usize = 16;

/// Works until `stop`, finishes the attempts in hand, and closes its browsers.
pub async fn run(coordinator: Channel, launch: Launch, slots: usize, stop: CancellationToken) -> Result<(), Status> {
    let engine = Engine::new(launch);
    let client = WorkClient::new(coordinator).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let worked = futures::future::try_join_all((0..slots).map(|_| slot(client.clone(), &engine, &stop))).await;
    engine.close().await;
    worked.map(drop)
}

async fn slot(mut client: WorkClient<Channel>, engine: &Engine, stop: &CancellationToken) -> Result<(), Status> {
    while let Some(claimed) = stop.run_until_cancelled(client.claim(v1::Empty {})).await {
        attempt(&mut client, engine, claimed?.into_inner().try_into()?).await?;
    }
    Ok(())
}

async fn attempt(client: &mut WorkClient<Channel>, engine: &Engine, job: Job) -> Result<(), Status> {
    let ((steps, reported), (done, outcome)) = (mpsc::channel(BACKLOG), oneshot::channel());
    let messages = futures::stream::iter([v1::AttemptReport::from(&job.attempt)])
        .chain(ReceiverStream::new(reported).flat_map(|step| futures::stream::iter(step_messages(step))))
        .chain(futures::stream::once(outcome).filter_map(async |outcome| outcome.ok()));
    let cancel = CancellationToken::new();
    let work = async {
        // If the call has failed, `listen` says why.
        let _ = done.send(outcome_message(&engine.run(&job, steps, cancel.clone()).await));
    };
    let listen = async {
        // An attempt that nobody hears must not go on acting on the application.
        let _unheard = cancel.drop_guard_ref();
        let mut directives = client.report(messages).await?.into_inner();
        while let Some(directive) = directives.message().await? {
            if directive.cancel {
                cancel.cancel();
            }
        }
        Ok(())
    };
    tokio::join!(work, listen).1
}
