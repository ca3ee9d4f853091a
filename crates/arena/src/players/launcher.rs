//! Starting an instance of a player, and saying why one did not start.

use std::{
    io,
    path::Path,
    process::ExitStatus,
    time::{Duration, Instant},
};

use engine::{Bot, Budget, Limits, Spec};
use protocol::Name;
use server::Ticket;
use tokio::select;
use uttt_core::{Cell, Position, text::indent};

use super::instance::BotInstance;
use crate::{
    command_line::CommandLine,
    diagnosis::{Stage, explain_exit, explain_program, sandbox_hint},
    entrant::{Entrant, PlayerKind},
    error::{Error, Result},
    host::Host,
    inspect,
    plan::{Plan, Settings},
    process::{LogFile, OutputKind, Process, Program, Transport},
    sandbox::{Link, PORT, Sandbox},
    timer::timeout,
};

/// How long a program has to connect, unless `--first-move-ms` is longer.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a CodinGame bot may take to start up before its game begins without it.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);

/// A turn is held back from a busy CodinGame bot for half its margin, within these bounds.
const MIN_HOLD: Duration = Duration::from_millis(5);
const MAX_HOLD: Duration = Duration::from_millis(25);

/// Why a bot's program did not come to play.
#[derive(Clone, Debug)]
pub(crate) struct StartFailure {
    /// A clause, as in "it exited with status 1".
    pub why: String,
    pub output: Option<String>,
    /// Whether it went over its memory limit, which loses one game but does not make it a broken entry.
    pub is_overrun: bool,
}

impl StartFailure {
    pub fn new(why: String) -> Self {
        Self { why, output: None, is_overrun: false }
    }
}

/// Why there is no instance to play with.
#[derive(Debug)]
pub(crate) enum LaunchError {
    /// The bot is to blame.
    Bot(StartFailure),
    /// The arena is to blame, and the run ends.
    Arena(Error),
}

impl From<Error> for LaunchError {
    fn from(error: Error) -> Self {
        Self::Arena(error)
    }
}

/// Starts instances of one entrant.
pub(crate) struct Launcher<'a> {
    host: &'a Host,
    settings: &'a Settings,
    entrant: &'a Entrant,
    name: &'a Name,
    sandbox: Option<&'a Sandbox>,
    log: LogFile,
    is_untimed: bool,
}

/// A built-in player that takes the time that it needs, whatever the clock says.
struct Untimed(Box<dyn Bot>);

impl Bot for Untimed {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        self.0.choose(position, &Budget { deadline: None, stop: budget.stop.clone() })
    }
}

impl<'a> Launcher<'a> {
    /// The launcher of entrant `index` of `plan`, whose output goes to `log`.
    pub fn new(host: &'a Host, plan: &'a Plan, index: usize, log: LogFile) -> Self {
        Self {
            host,
            settings: plan.settings(),
            entrant: &plan.entrants()[index],
            name: &plan.names()[index],
            sandbox: host.sandbox(index),
            log,
            is_untimed: index > 0 && plan.settings().rating_interval.is_some(),
        }
    }

    /// Whether it is a level that a bot is rated against, which must play at its published strength.
    pub fn is_untimed(&self) -> bool {
        self.is_untimed
    }

    pub fn entrant(&self) -> &'a Entrant {
        self.entrant
    }

    pub fn name(&self) -> &'a Name {
        self.name
    }

    /// An instance that waits for a remote player to connect.
    pub fn remote(&self) -> BotInstance {
        BotInstance::new(self.host.server().issue_ticket(self.name), None)
    }

    /// A notice that says where the remote player of `bot` is to connect.
    pub fn invitation(&self, bot: &BotInstance) -> String {
        self.host.server().invitation(self.name, bot.ticket())
    }

    /// A new instance that is ready to play. `seed` is for a built-in player.
    pub async fn launch(&self, seed: u64) -> Result<BotInstance, LaunchError> {
        let ticket = self.host.server().issue_ticket(self.name);
        if let Some(folder) = self.entrant.directory().filter(|folder| !folder.is_dir()) {
            let why = format!("it is to run in {}, which is not a folder", folder.display());
            return Err(LaunchError::Bot(StartFailure::new(why)));
        }
        match &self.entrant.kind {
            PlayerKind::BuiltIn(spec) => {
                Ok(BotInstance::built_in(ticket, self.build(spec, seed)?, spec.uses_clock()))
            }
            PlayerKind::Run(command) | PlayerKind::Plain(command) => self.launch_agent(command, ticket).await,
            PlayerKind::Stdio(command) => self.launch_stdio(command, ticket, OutputKind::Terminal).await,
            PlayerKind::Remote => {
                Err(Error::Failed(format!("the connection of {} was given up", self.name)).into())
            }
        }
    }

    /// A CodinGame bot whose output is a pipe, as it is under most other referees.
    pub async fn launch_with_pipe(&self) -> Option<BotInstance> {
        let PlayerKind::Stdio(command) = &self.entrant.kind else { return None };
        self.launch_stdio(command, self.host.server().issue_ticket(self.name), OutputKind::Pipe).await.ok()
    }

    /// Describes `failure` in full, with the bot's name and output.
    pub fn describe(&self, failure: &StartFailure) -> String {
        let output =
            failure.output.as_ref().map_or(String::new(), |output| format!("\n{}", indent(output, "  | ")));
        format!("{} ({}) cannot start: {}{output}", self.name, self.entrant.kind, failure.why)
    }

    /// How the program of `bot` ended, as in "exited with status 1 before it connected", with any advice.
    pub fn explain_exit(&self, bot: &BotInstance, stage: Stage, status: Option<ExitStatus>) -> String {
        let output = bot.last_output().unwrap_or_default();
        let ending = explain_exit(&self.entrant.kind, stage, status, &output);
        match self.sandbox.and_then(|_| sandbox_hint(&output)) {
            Some(hint) => format!("{ending}. {hint}"),
            None => ending,
        }
    }

    fn build(&self, spec: &Spec, seed: u64) -> Result<Box<dyn Bot>> {
        let spec = spec.clone().with_bank(self.settings.time_control.bank_ms > 0);
        let bot = spec.build(self.settings.variant, seed, Limits::default());
        let bot = bot.map_err(|error| Error::Usage(error.to_string()))?;
        Ok(if self.is_untimed { Box::new(Untimed(bot)) } else { bot })
    }

    fn spawn(&self, command: &CommandLine, transport: Transport<'_>) -> Result<Process, LaunchError> {
        let folder = self.entrant.directory();
        let program = Program {
            words: command.words(),
            folder: folder.as_deref(),
            sandbox: self.sandbox,
            log: self.log.clone(),
            attachment: None,
        };
        let blame_bot = |error: io::Error| {
            let why = explain_program(command, folder.as_deref().unwrap_or(Path::new(".")), None);
            LaunchError::Bot(StartFailure::new(why.unwrap_or_else(|| error.to_string())))
        };
        self.host.spawner().spawn(program, transport).map_err(|error| match error.kind() {
            // On Unix the supervisor has started, and it is its exit that tells of a bad program.
            io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied if folder.is_some() => blame_bot(error),
            _ if cfg!(windows) => blame_bot(error),
            _ => self.arena_error(&error),
        })
    }

    fn arena_error(&self, error: &io::Error) -> LaunchError {
        Error::Failed(format!("cannot start {} ({}): {error}", self.name, self.entrant.kind)).into()
    }

    /// Start-up is off the clock: the instance is ready once it waits for its input.
    async fn launch_stdio(
        &self,
        command: &CommandLine,
        ticket: Ticket,
        output: OutputKind,
    ) -> Result<BotInstance, LaunchError> {
        let start = Instant::now();
        let margin = Duration::from_millis(self.settings.time_control.margin_ms.into());
        let mut bot = BotInstance::stdio(
            ticket,
            self.spawn(command, Transport::Streams(output))?,
            (margin / 2).clamp(MIN_HOLD, MAX_HOLD),
        );
        if let Some(process) = bot.process().filter(|_| inspect::IS_AVAILABLE) {
            select! {
                status = process.exited() => return Err(LaunchError::Bot(self.failure_by_exit(&bot, status))),
                reader = timeout(STARTUP_TIMEOUT, process.until_waiting()) => bot.session().reader = reader.flatten(),
            }
        }
        bot.set_startup(start.elapsed());
        Ok(bot)
    }

    async fn launch_agent(&self, command: &CommandLine, ticket: Ticket) -> Result<BotInstance, LaunchError> {
        let server = self.host.server();
        let is_plain = matches!(self.entrant.kind, PlayerKind::Plain(_));
        let mut expectation = None;
        let bot = if self.sandbox.is_some() {
            let url = format!("ws://127.0.0.1:{PORT}/?ticket={}", ticket.secret());
            self.start_in_sandbox(command, ticket, (!is_plain).then_some(&url)).await?
        } else if is_plain {
            let spawn = || self.spawn(command, Transport::Socket { url: None, link: None });
            let (process, expected) = server.plain_agents().expect(&ticket, spawn).await?;
            expectation = Some(expected);
            BotInstance::new(ticket, Some(process))
        } else {
            let process =
                self.spawn(command, Transport::Socket { url: Some(&server.local_url(&ticket)), link: None })?;
            BotInstance::new(ticket, Some(process))
        };
        match self.wait_for_connection(&bot).await {
            Ok(()) => Ok(bot),
            Err(mut failure) => {
                if expectation.is_some_and(|expected| expected.saw_a_stranger()) {
                    failure.why += &format!(
                        ". A program that it did not start dialled port {PORT}, and was turned away"
                    );
                }
                Err(LaunchError::Bot(failure))
            }
        }
    }

    async fn start_in_sandbox(
        &self,
        command: &CommandLine,
        ticket: Ticket,
        url: Option<&str>,
    ) -> Result<BotInstance, LaunchError> {
        let (link, input) = Link::new().map_err(|error| self.arena_error(&error))?;
        let process = self.spawn(command, Transport::Socket { url, link: Some(input) })?;
        let mut bot = BotInstance::new(ticket, Some(process));
        for listener in link.listeners().await.map_err(|error| self.arena_error(&error))? {
            bot.add_task(self.host.server().serve_holder(listener, bot.ticket()));
        }
        Ok(bot)
    }

    async fn wait_for_connection(&self, bot: &BotInstance) -> Result<(), StartFailure> {
        let Some(process) = bot.process() else { return Ok(()) };
        let limit =
            CONNECT_TIMEOUT.max(Duration::from_millis(self.settings.time_control.first_move_ms.into()));
        select! {
            connected = timeout(limit, bot.wait_until_ready()) => if connected.is_some() { return Ok(()) },
            status = process.exited() => return Err(self.failure_by_exit(bot, status)),
        }
        let late = format!("it did not connect and say hello within {} s", limit.as_secs());
        let why = match (refused_hello(bot), self.entrant.kind.address_advice()) {
            (Some(refused), _) => refused,
            _ if process.activity().is_some_and(|activity| activity.is_running) => {
                format!(
                    "{late}, and was still computing. A longer --first-move-ms gives it more time to start"
                )
            }
            (None, advice) => format!("{late}. {}", advice.unwrap_or_default()),
        };
        Err(StartFailure { output: bot.last_output(), ..StartFailure::new(why) })
    }

    /// Why `bot` ended before it was ready.
    pub fn failure_by_exit(&self, bot: &BotInstance, status: Option<ExitStatus>) -> StartFailure {
        let output = bot.last_output();
        if let Some(overrun) = bot.overrun() {
            return StartFailure { why: overrun, output, is_overrun: true };
        }
        let folder = self.entrant.directory().unwrap_or(".".into());
        let code = status.and_then(|status| status.code());
        if let Some(why) =
            self.entrant.kind.command().and_then(|command| explain_program(command, &folder, code))
        {
            // The supervisor knows less of the cause, and its line would only mislead.
            let output = output.filter(|output| !output.starts_with("cannot run "));
            return StartFailure { why, output, is_overrun: false };
        }
        let why = refused_hello(bot)
            .unwrap_or_else(|| format!("it {}", self.explain_exit(bot, Stage::Starting, status)));
        StartFailure { why, output, is_overrun: false }
    }
}

fn refused_hello(bot: &BotInstance) -> Option<String> {
    Some(format!("it connected, but was turned away: {}", bot.ticket().refusal()?.trim_end_matches('.')))
}
