//! Ctrl-C, and the signal with which CI or an orchestrator stops a process.

use crate::exit::CommandError;
use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Interrupts {
    signals: [Signal; 2],
    pub count: u32,
}

impl Interrupts {
    pub fn listen() -> Result<Self, CommandError> {
        let listen = |kind| signal(kind).map_err(CommandError::unable);
        Ok(Self { signals: [listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?], count: 0 })
    }

    pub async fn next(&mut self) -> u32 {
        let [interrupt, terminate] = &mut self.signals;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        self.count += 1;
        self.count
    }
}
