//! Having a copy of each player ready when a game needs one.

mod contender;
mod local;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

pub(crate) use contender::Contender;
use protocol::Name;
use server::Presence;
use tokio::{
    select,
    sync::{Mutex, MutexGuard},
    time::{sleep, timeout},
};

use crate::{
    Entrant, Error, Event,
    entrant::{CommandLine, Kind},
    error::Result,
    process::{self, Link, Log, Process},
    run::Venue,
    text::indented,
};

/// How long a program has to connect, unless `--first-move-ms` is longer.
const START: Duration = Duration::from_secs(30);

/// How long a late bot has to finish its thought before it is taken to be stuck, and restarted.
const PATIENCE: Duration = Duration::from_secs(10);

/// The same, for a bot that has been stuck before.
const LITTLE_PATIENCE: Duration = Duration::from_millis(500);

/// How long a bot has at the end of a run to notice that it is over, and save what it learned.
const FAREWELL: Duration = Duration::from_millis(500);

/// Why a bot's program did not come to play.
#[derive(Debug)]
pub(crate) struct NoShow {
    pub why: String,
    pub output: Option<String>,
}

impl NoShow {
    pub fn explain(&self, bench: &Bench<'_>) -> String {
        let output =
            self.output.as_ref().map_or(String::new(), |output| format!("\n{}", indented(output, "  | ")));
        format!("{} ({}) cannot start: it {}{output}", bench.name, bench.entrant.kind, self.why)
    }
}

/// The copies of one entrant that are between games.
pub(crate) struct Bench<'a> {
    pub entrant: &'a Entrant,
    pub name: &'a Name,
    venue: &'a Venue<'a>,
    log: Log,
    idle: RefCell<Vec<Contender>>,
    patience: Cell<Duration>,
    /// Held through each game of a remote player, of which there is only one copy.
    turn: Mutex<()>,
    has_remarked: Cell<bool>,
}

impl<'a> Bench<'a> {
    pub fn new(venue: &'a Venue<'a>, entrant: &'a Entrant, name: &'a Name, log: Log) -> Self {
        let (idle, turn, has_remarked) = Default::default();
        let bench =
            Self { entrant, name, venue, log, idle, patience: Cell::new(PATIENCE), turn, has_remarked };
        if entrant.kind == Kind::Remote {
            bench.give_back(Contender::new(venue.server.issue_ticket(name.clone()), None));
        }
        bench
    }

    /// Starts the first copy of a program, to see that it can. Built-in and remote players need nothing.
    pub async fn prepare(&self) -> Result<Result<(), NoShow>> {
        if matches!(self.entrant.kind, Kind::BuiltIn(_) | Kind::Remote) {
            return Ok(Ok(()));
        }
        let contender = match self.take(0).await? {
            Ok(contender) => contender,
            Err(no_show) => return Ok(Err(no_show)),
        };
        // A CodinGame bot says nothing until it is asked, so all that can be seen is whether it stays.
        if let Some(process) = contender.process.as_ref().filter(|_| contender.is_local()) {
            select! {
                status = process.exited() => {
                    let why = format!("{} before it was asked for a move", process::ending(status));
                    return Ok(Err(NoShow { why, output: contender.output() }));
                }
                () = process.settled() => {}
            }
        }
        self.idle.borrow_mut().push(contender);
        Ok(Ok(()))
    }

    /// Says where a remote player is to connect, unless it has.
    pub fn invite(&self) {
        let is_absent = |contender: &&Contender| *contender.ticket.presence().borrow() == Presence::Absent;
        if let Some(contender) =
            self.idle.borrow().first().filter(|_| self.entrant.kind == Kind::Remote).filter(is_absent)
        {
            self.venue.invite(self.name, &contender.ticket);
        }
    }

    /// To be held from before `take` until after `give_back`.
    pub async fn turn(&self) -> Option<MutexGuard<'_, ()>> {
        if self.entrant.kind == Kind::Remote { Some(self.turn.lock().await) } else { None }
    }

    /// A copy that is ready to play. The outer error is the arena's own failure.
    pub async fn take(&self, seed: u64) -> Result<Result<Contender, NoShow>> {
        while let Some(contender) = self.pop() {
            let presence = contender.catch_up(self.patience.get()).await;
            if presence == Presence::Ready {
                return Ok(Ok(contender));
            }
            if presence == Presence::AwaitingLateMove {
                self.patience.set(LITTLE_PATIENCE);
            }
            if self.entrant.kind == Kind::Remote {
                if presence == Presence::AwaitingLateMove {
                    contender.ticket.kick();
                }
                if contender.games > 0 {
                    self.venue.invite(self.name, &contender.ticket);
                }
                contender.reaches(|presence| presence == Presence::Ready).await;
                return Ok(Ok(contender));
            }
        }
        self.start(seed).await
    }

    /// An idle copy, for choice one that owes no answer.
    fn pop(&self) -> Option<Contender> {
        let mut idle = self.idle.borrow_mut();
        let ready =
            idle.iter().rposition(|contender| *contender.ticket.presence().borrow() == Presence::Ready);
        ready.map(|index| idle.remove(index)).or_else(|| idle.pop())
    }

    async fn start(&self, seed: u64) -> Result<Result<Contender, NoShow>> {
        let (venue, ticket) = (self.venue, self.venue.server.issue_ticket(self.name.clone()));
        if let Some(folder) = self.entrant.directory().filter(|folder| !folder.is_dir()) {
            return Ok(Err(NoShow {
                why: format!("is to run in {}, which is not a folder", folder.display()),
                output: None,
            }));
        }
        let mut _one_at_a_time = None;
        let contender = match &self.entrant.kind {
            Kind::BuiltIn(spec) => {
                let bot = spec.build(venue.variant, seed, engine::Limits::default());
                let bot = bot.map_err(|error| Error::WrongCall(error.to_string()))?;
                Contender::built_in(ticket, bot, venue.clock.margin_ms)
            }
            Kind::Run(command) => {
                let process = self.spawn(command, Link::Url(&venue.local_url(&ticket)))?;
                Contender::new(ticket, Some(process))
            }
            Kind::Plain(command) => {
                _one_at_a_time = Some(venue.plain_door.lock().await);
                ticket.expect_plain();
                Contender::new(ticket, Some(self.spawn(command, Link::Plain)?))
            }
            Kind::Stdio(command) => Contender::new(ticket, Some(self.spawn(command, Link::Pipes)?)),
            Kind::Remote => {
                return Err(Error::Failed(format!("the connection of {} was given up", self.name)));
            }
        };
        Ok(match self.arrival(&contender).await {
            Ok(()) => Ok(contender),
            Err(why) => Err(NoShow { why, output: contender.output() }),
        })
    }

    fn spawn(&self, command: &CommandLine, link: Link<'_>) -> Result<Process> {
        let folder = self.entrant.directory();
        Process::start(&command.words, folder.as_deref(), link, self.log.clone(), &self.venue.processes)
            .map_err(|error| {
                Error::Failed(format!("cannot start {} ({}): {error}", self.name, self.entrant.kind))
            })
    }

    async fn arrival(&self, contender: &Contender) -> Result<(), String> {
        let connected = contender.reaches(|presence| presence == Presence::Ready);
        let Some(process) = contender.process.as_ref().filter(|_| !contender.is_local()) else {
            connected.await;
            return Ok(());
        };
        let limit = START.max(Duration::from_millis(self.venue.clock.first_move_ms.into()));
        let (why, status) = select! {
            _ = connected => return Ok(()),
            status = process.exited() => (format!("{} before it connected", process::ending(status)), status),
            () = sleep(limit) => (format!("did not connect and say hello within {} s", limit.as_secs()), None),
        };
        let output = contender.output().unwrap_or_default();
        let is_lost = status.is_none_or(|status| status.success()) || output.contains("8765");
        Err(match self.entrant.kind {
            Kind::Run(_) if is_lost => format!(
                "{why}. A run: bot connects to the address in UTTT_SERVER. For one that knows only ws://localhost:8765 \
                 write plain:, and for a CodinGame bot stdio:"
            ),
            Kind::Plain(_) if is_lost => format!("{why}. A plain: bot connects to ws://localhost:8765"),
            _ => why,
        })
    }

    /// Keeps a copy for another game, if it can play one.
    pub fn give_back(&self, contender: Contender) {
        if let (Kind::BuiltIn(_), Some(remark)) = (&self.entrant.kind, contender.remark())
            && !self.has_remarked.replace(true)
        {
            (self.venue.tell)(Event::Notice(&format!("{} {remark}.", self.name)));
        }
        if !contender.is_local() {
            self.idle.borrow_mut().push(contender);
        }
    }

    /// Closes each copy's connection, and gives its program a moment to exit by itself.
    pub async fn dismiss(&self) {
        let contenders = self.idle.take();
        contenders.iter().for_each(|contender| contender.ticket.kick());
        let connected = contenders.iter().filter(|contender| !contender.is_local());
        let exits = connected.filter_map(|contender| contender.process.as_ref()).map(Process::exited);
        let _ = timeout(FAREWELL, futures_util::future::join_all(exits)).await;
    }
}
