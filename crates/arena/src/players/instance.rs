//! One instance of a player, which plays one game at a time.

use std::{process::ExitStatus, sync::Arc, time::Duration};

use engine::Bot;
use parking_lot::{Mutex, MutexGuard};
use server::{Presence, Ticket};
use tokio_util::task::AbortOnDropHandle;

use super::stdio::{Driver, Session};
use crate::{codingame, diagnosis::Lateness, inspect::Activity, process::Process, timer::timeout};

/// How long a program that has left a game is given to exit, so that its status can be reported.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// How long an answer may take from a bot that has written it to the referee.
const TRANSIT_TIMEOUT: Duration = Duration::from_millis(100);

/// Dropping it disconnects the player and ends its process.
pub(crate) struct BotInstance {
    ticket: Ticket,
    process: Option<Process>,
    games_finished: u64,
    session: Arc<Mutex<Session>>,
    /// What carries its messages: the driver of its streams, or the listeners in its sandbox.
    tasks: Vec<AbortOnDropHandle<()>>,
    is_built_in: bool,
    startup: Duration,
}

impl BotInstance {
    /// A player that connects by itself.
    pub fn new(ticket: Ticket, process: Option<Process>) -> Self {
        if let Some(output) = process.as_ref().map(|process| process.output().clone()) {
            ticket.on_answer(move |ply| output.answered(ply));
        }
        Self {
            ticket,
            process,
            games_finished: 0,
            session: Arc::default(),
            tasks: Vec::new(),
            is_built_in: false,
            startup: Duration::ZERO,
        }
    }

    /// A player that plays through the streams of `process`. A turn is held back from it for up to `max_hold`.
    pub fn stdio(ticket: Ticket, process: Process, max_hold: Duration) -> Self {
        let streams = process.streams().cloned();
        let output = process.output().clone();
        let mut bot = Self::new(ticket, Some(process));
        if let Some(streams) = streams {
            let driver = Driver { output, session: bot.session.clone(), max_hold };
            bot.add_task(driver.run(bot.ticket.connect_local(), streams));
        }
        bot
    }

    /// A player that the server drives. It is ready at once.
    pub fn built_in(ticket: Ticket, bot: Box<dyn Bot>, uses_clock: bool) -> Self {
        ticket.connect_builtin(bot, uses_clock);
        Self { is_built_in: true, ..Self::new(ticket, None) }
    }

    /// Runs `task` for as long as this instance lasts.
    pub(super) fn add_task(&mut self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.push(AbortOnDropHandle::new(tokio::spawn(task)));
    }

    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    pub fn is_stdio(&self) -> bool {
        self.process().is_some_and(|process| process.streams().is_some())
    }

    /// Whether it plays from inside this process, with no socket. Such an instance plays one game only.
    pub fn is_local(&self) -> bool {
        self.is_stdio() || self.is_built_in
    }

    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    pub fn process(&self) -> Option<&Process> {
        self.process.as_ref()
    }

    /// What a CodinGame bot has been told and has done. For other players it stays empty.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock()
    }

    /// How long it took to be ready.
    pub fn startup(&self) -> Duration {
        self.startup
    }

    pub(super) fn set_startup(&mut self, startup: Duration) {
        self.startup = startup;
    }

    pub fn games_finished(&self) -> u64 {
        self.games_finished
    }

    pub fn count_finished_game(&mut self) {
        self.games_finished += 1;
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

    /// Why it has not answered in the game that it has just lost on time.
    pub async fn lateness(&self) -> Lateness {
        let activity = self.process().and_then(Process::activity);
        match activity {
            _ if self.presence() == Presence::Ready => return Lateness::Answered,
            Some(Activity { is_running: true, .. }) => return Lateness::Computing,
            _ => {}
        }
        if self.wait_for_late_move(TRANSIT_TIMEOUT).await == Presence::Ready {
            return Lateness::Answered;
        }
        let is_stdio = self.is_stdio();
        let last_line = self.last_output().and_then(|output| Some(output.lines().last()?.to_owned()));
        let session = self.session();
        let unfinished = String::from_utf8_lossy(&session.unfinished);
        match activity {
            _ if !unfinished.trim().is_empty() => Lateness::UnfinishedLine(unfinished.into()),
            None => Lateness::Unseen { is_stdio },
            Some(Activity { reader: Some(_), .. }) => last_line
                .filter(|line| session.dropped_lines == 0 && codingame::is_bare_move(line))
                .map_or(Lateness::AwaitingInput, Lateness::WrongStream),
            Some(_) if self.process().is_some_and(Process::has_unread_input) => Lateness::NotReading,
            Some(Activity { is_sleeping: true, .. }) => Lateness::Sleeping,
            Some(_) if !is_stdio => Lateness::AwaitingMessage,
            Some(_) => Lateness::Unseen { is_stdio },
        }
    }

    /// How its program ended, if it does so soon.
    pub async fn exit_status(&self) -> Option<ExitStatus> {
        timeout(EXIT_TIMEOUT, self.process.as_ref()?.exited()).await?
    }

    /// How it went over its memory limit, if it has.
    pub fn overrun(&self) -> Option<String> {
        self.process()?.overrun()
    }

    /// The last few lines that its program wrote.
    pub fn last_output(&self) -> Option<String> {
        self.process.as_ref()?.output().tail()
    }
}
