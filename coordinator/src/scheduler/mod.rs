//! Applies queued commands to the schedule in one database transaction, and answers them after the commit.
//!
//! It is the only writer of the journal in its process. Each transaction locks the journal and first applies what
//! other processes have written. One that fails leaves nothing behind, in the database or in memory.

mod assign;
mod attempts;
mod leases;
mod reviews;
mod turn;

pub use assign::{Orders, Poll};
pub use leases::Node;
pub use turn::Turn;

use crate::{Coordinator, Error, Result};
use futures::future::BoxFuture;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use turn::Memory;

/// On a server, what is asked within this time shares one commit.
const PACE: Duration = Duration::from_millis(15);
const AFTER_A_FAILURE: Duration = Duration::from_millis(200);
/// A database that has gone silent is given up after this long.
const LONGEST_TURN: Duration = Duration::from_secs(120);
pub const MOST_TASKS: usize = 1024;

/// Gives how to answer once the turn has ended, well or badly.
pub type Task = Box<dyn for<'t> FnOnce(Result<&'t mut Turn>) -> BoxFuture<'t, Result<Answer>> + Send>;
type Answer = Box<dyn FnOnce(Result<()>) + Send + Sync>;

impl Coordinator {
    /// Has `work` done in the next turn, and gives its result once that is stored. If `work` refuses, with any error
    /// but the database's, it must have changed nothing.
    pub(crate) async fn ask<T: Send + Sync + 'static>(
        &self,
        work: impl for<'t> FnOnce(&'t mut Turn) -> BoxFuture<'t, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let task: Task = Box::new(move |turn| {
            Box::pin(async move {
                let result = match turn {
                    Ok(turn) => work(turn).await,
                    Err(error) => Err(error),
                };
                if let Err(Error::Database(why)) = result {
                    let _ = reply.send(Err(Error::Database(why.clone())));
                    return Err(Error::Database(why));
                }
                Ok(Box::new(move |stored: Result<()>| drop(reply.send(stored.and(result)))) as Answer)
            })
        });
        let _ = self.tasks.send(task).await;
        answer.await.unwrap_or_else(|_| Err(self.trouble()))
    }

    /// As `ask`, for work that reads nothing from the database.
    pub(crate) async fn tell<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce(&mut Turn) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.ask(|turn| Box::pin(std::future::ready(work(turn)))).await
    }

    /// Why the last turn failed.
    pub(crate) fn trouble(&self) -> Error {
        self.health.borrow().clone().err().unwrap_or_else(|| Error::Database("a transaction was given up".into()))
    }

    pub(crate) async fn take_turns(self, mut inbox: mpsc::Receiver<Task>) {
        let (mut memory, mut due) = (Memory::default(), Instant::now());
        loop {
            let mut tasks = Vec::new();
            tokio::select! {
                _ = inbox.recv_many(&mut tasks, MOST_TASKS) => {}
                () = self.nudge.notified() => {}
                () = sleep_until(due) => {}
            }
            let (began, mut answers) = (Instant::now(), Vec::new());
            let turn = timeout(LONGEST_TURN, self.take_turn(std::mem::take(&mut memory), tasks, &mut answers)).await;
            let stored =
                turn.unwrap_or_else(|_| Err(Error::Database("it does not answer".into()))).map(|kept| memory = kept);
            self.metrics.turns.observe(began.elapsed().as_secs_f64());
            self.health.send_if_modified(|health| {
                match (&*health, &stored) {
                    (Ok(()), Err(error)) => tracing::warn!("{error}"),
                    (Err(_), Ok(())) => tracing::info!("the database is back"),
                    _ => {}
                }
                std::mem::replace(health, stored.clone()).is_ok() != stored.is_ok()
            });
            answers.into_iter().for_each(|answer| answer(stored.clone()));
            due = Instant::now() + memory.rest();
            match stored {
                Err(_) => sleep(AFTER_A_FAILURE).await,
                Ok(()) if self.is_server() => sleep_until(began + PACE).await,
                Ok(()) => {}
            }
        }
    }

    async fn take_turn(&self, memory: Memory, tasks: Vec<Task>, answers: &mut Vec<Answer>) -> Result<Memory> {
        let mut turn = Turn::begin(self.clone(), memory).await;
        for task in tasks {
            match task(turn.as_mut().map_err(|error| error.clone())).await {
                Ok(answer) => answers.push(answer),
                Err(error) => turn = Err(error),
            }
        }
        let mut turn = turn?;
        turn.sweep().await?;
        turn.settle();
        turn.assign();
        turn.begin_reviews();
        turn.commit().await
    }
}
