//! One copy of a player, able to play one game at a time.

use std::time::Duration;

use engine::Bot;
use server::{Presence, Ticket};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::local::{self, Remark};
use crate::process::Process;

/// Dropping it disconnects the player and ends its process.
pub(crate) struct Contender {
    pub ticket: Ticket,
    pub process: Option<Process>,
    /// The games it has finished.
    pub games: u64,
    remark: Remark,
    driver: Option<AbortOnDropHandle<()>>,
}

impl Contender {
    /// A player that connects by itself, or through the pipes of its `process` if that has them.
    pub fn new(ticket: Ticket, process: Option<Process>) -> Self {
        let remark = Remark::default();
        let drive = |process: &Process| {
            let pipes = process.pipes.clone()?;
            Some(tokio::spawn(local::stdio(
                ticket.connect_local(),
                pipes,
                process.output.clone(),
                remark.clone(),
            )))
        };
        let driver = process.as_ref().and_then(drive).map(AbortOnDropHandle::new);
        Self { ticket, process, games: 0, remark, driver }
    }

    pub fn built_in(ticket: Ticket, bot: Box<dyn Bot>, margin_ms: u32) -> Self {
        let remark = Remark::default();
        let driver = tokio::spawn(local::built_in(ticket.connect_local(), bot, margin_ms, remark.clone()));
        Self { ticket, process: None, games: 0, remark, driver: Some(AbortOnDropHandle::new(driver)) }
    }

    /// Whether it is good for one game only.
    pub fn is_local(&self) -> bool {
        self.driver.is_some()
    }

    /// What was wrong with a CodinGame bot's answer, or that a built-in player was cut short.
    pub fn remark(&self) -> Option<&str> {
        self.remark.get().map(String::as_str)
    }

    pub async fn reaches(&self, wanted: impl Fn(Presence) -> bool) -> Presence {
        self.ticket
            .presence()
            .wait_for(|&presence| wanted(presence))
            .await
            .map_or(Presence::Absent, |presence| *presence)
    }

    /// Waits for the answer that it may still owe. `AwaitingLateMove` means that none came.
    pub async fn catch_up(&self, patience: Duration) -> Presence {
        let caught_up = self.reaches(|presence| matches!(presence, Presence::Ready | Presence::Absent));
        timeout(patience, caught_up).await.unwrap_or(Presence::AwaitingLateMove)
    }

    pub fn output(&self) -> Option<String> {
        self.process.as_ref()?.output.tail()
    }
}
