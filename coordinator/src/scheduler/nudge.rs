//! Coordinators tell each other over Redis that the journal has grown. Without Redis they find out a little later, in
//! their next transaction.

use super::Scheduler;
use crate::names::random_name;
use futures::StreamExt;
use redis::{AsyncCommands, Client, RedisResult};
use std::sync::Arc;
use std::time::Duration;

impl Scheduler {
    pub async fn exchange_nudges(self: Arc<Self>, client: Client, fleet: String) {
        let channel = format!("reprise:{fleet}:journal");
        let me = random_name(12);
        loop {
            let _ = self.nudge_until_cut_off(&client, &channel, &me).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn nudge_until_cut_off(&self, client: &Client, channel: &str, me: &str) -> RedisResult<()> {
        let mut out = client.get_multiplexed_async_connection().await?;
        let mut subscription = client.get_async_pubsub().await?;
        subscription.subscribe(channel).await?;
        let mut heard = subscription.into_on_message();
        let mut written = self.written.subscribe();
        loop {
            tokio::select! {
                _ = written.changed() => out.publish::<_, _, ()>(channel, me).await?,
                message = heard.next() => match message {
                    Some(message) if message.get_payload_bytes() == me.as_bytes() => {}
                    Some(_) => self.nudge.notify_one(),
                    None => return Ok(()),
                },
            }
        }
    }
}
