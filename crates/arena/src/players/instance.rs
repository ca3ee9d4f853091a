//! One instance of a player, which plays one game at a time.

use std::{process::ExitStatus, time::Duration};

use engine::Bot;
use server::{Presence, Ticket};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::local::{self, Remark};
use crate::process::Process;

/// How long a program that has left a game is given to exit, so that its status can be reported.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// Dropping it disconnects the player and ends its process.
pub(crate) struct BotInstance {
    ticket: Ticket,
    process: Option<Process>,
    games_finished: u64,
    remark: Remark,
    driver: Option<AbortOnDropHandle<()>>,
    is_built_in: bool,
}

impl BotInstance {
    /// A player that connects by itself, or through the pipes of its `process` if that has them.
    pub fn new(ticket: Ticket, process: Option<Process>) -> Self {
        let remark = Remark::default();
        let drive = |process: &Process| {
            let pipes = process.pipes()?.clone();
            let output = process.output().clone();
            Some(tokio::spawn(local::stdio(ticket.connect_local(), pipes, output, remark.clone())))
        };
        let driver = process.as_ref().and_then(drive).map(AbortOnDropHandle::new);
        Self { ticket, process, games_finished: 0, remark, driver, is_built_in: false }
    }

    /// A player that the server drives. It is ready at once.
    pub fn built_in(ticket: Ticket, bot: Box<dyn Bot>, uses_clock: bool) -> Self {
        ticket.connect_builtin(bot, uses_clock);
        Self { is_built_in: true, ..Self::new(ticket, None) }
    }

    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    pub fn process(&self) -> Option<&Process> {
        self.process.as_ref()
    }

    pub fn games_finished(&self) -> u64 {
        self.games_finished
    }

    pub fn count_finished_game(&mut self) {
        self.games_finished += 1;
    }

    /// Whether it plays from inside this process, with no socket. Such an instance plays one game only.
    pub fn is_local(&self) -> bool {
        self.driver.is_some() || self.is_built_in
    }

    /// What was wrong with a CodinGame bot's answer.
    pub fn remark(&self) -> Option<&str> {
        self.remark.get().map(String::as_str)
    }

    pub fn presence(&self) -> Presence {
        *self.ticket.presence().borrow()
    }

    pub async fn wait_until_ready(&self) {
        self.wait_for(|presence| presence == Presence::Ready).await;
    }

    /// Waits up to `limit` for the answer that it may still owe. `AwaitingLateMove` means that none came.
    pub async fn wait_for_late_move(&self, limit: Duration) -> Presence {
        let settled = self.wait_for(|presence| matches!(presence, Presence::Ready | Presence::Absent));
        timeout(limit, settled).await.unwrap_or(Presence::AwaitingLateMove)
    }

    async fn wait_for(&self, wanted: impl Fn(Presence) -> bool) -> Presence {
        self.ticket
            .presence()
            .wait_for(|&presence| wanted(presence))
            .await
            .map_or(Presence::Absent, |presence| *presence)
    }

    /// How its program ended, if it does so soon.
    pub async fn exit_status(&self) -> Option<ExitStatus> {
        timeout(EXIT_TIMEOUT, self.process.as_ref()?.exited()).await.ok()?
    }

    /// The last few lines that its program wrote.
    pub fn last_output(&self) -> Option<String> {
        self.process.as_ref()?.output().tail()
    }
}
