//! Starting an instance of a player, and saying why one did not start.

use std::time::Duration;

use engine::{Bot, Limits, Spec};
use protocol::Name;
use tokio::{select, time::sleep};

use super::instance::BotInstance;
use crate::{
    embedded_server::EmbeddedServer,
    entrant::{CommandLine, Entrant, PlayerKind},
    error::{Error, Result},
    plan::{Plan, Settings},
    process::{LogFile, Process, Transport, describe_exit},
    text::indent,
};

/// How long a program has to connect, unless `--first-move-ms` is longer.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Why a bot's program did not come to play.
#[derive(Debug)]
pub(crate) struct StartFailure {
    /// What it did, as in "exited with status 1".
    pub why: String,
    pub output: Option<String>,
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
    server: &'a EmbeddedServer,
    settings: &'a Settings,
    entrant: &'a Entrant,
    name: &'a Name,
    log: LogFile,
}

impl<'a> Launcher<'a> {
    /// The launcher of entrant `index` of `plan`, whose output goes to `log`.
    pub fn new(server: &'a EmbeddedServer, plan: &'a Plan, index: usize, log: LogFile) -> Self {
        Self {
            server,
            settings: plan.settings(),
            entrant: &plan.entrants()[index],
            name: &plan.names()[index],
            log,
        }
    }

    pub fn entrant(&self) -> &'a Entrant {
        self.entrant
    }

    pub fn name(&self) -> &'a Name {
        self.name
    }

    /// An instance that waits for a remote player to connect.
    pub fn remote(&self) -> BotInstance {
        BotInstance::new(self.server.issue_ticket(self.name), None)
    }

    /// A notice that says where the remote player of `bot` is to connect.
    pub fn invitation(&self, bot: &BotInstance) -> String {
        self.server.invitation(self.name, bot.ticket())
    }

    /// A new instance that is ready to play. `seed` is for a built-in player.
    pub async fn launch(&self, seed: u64) -> Result<BotInstance, LaunchError> {
        let ticket = self.server.issue_ticket(self.name);
        if let Some(folder) = self.entrant.directory().filter(|folder| !folder.is_dir()) {
            let why = format!("is to run in {}, which is not a folder", folder.display());
            return Err(LaunchError::Bot(StartFailure { why, output: None }));
        }
        let mut _plain_start = None;
        let bot = match &self.entrant.kind {
            PlayerKind::BuiltIn(spec) => {
                return Ok(BotInstance::built_in(ticket, self.build(spec, seed)?, spec.uses_clock()));
            }
            PlayerKind::Run(command) => {
                let process = self.spawn(command, Transport::Url(&self.server.local_url(&ticket)))?;
                BotInstance::new(ticket, Some(process))
            }
            PlayerKind::Plain(command) => {
                _plain_start = Some(self.server.expect_plain(&ticket).await);
                BotInstance::new(ticket, Some(self.spawn(command, Transport::Plain)?))
            }
            PlayerKind::Stdio(command) => {
                BotInstance::new(ticket, Some(self.spawn(command, Transport::Pipes)?))
            }
            PlayerKind::Remote => {
                return Err(Error::Failed(format!("the connection of {} was given up", self.name)).into());
            }
        };
        match self.wait_for_connection(&bot).await {
            Ok(()) => Ok(bot),
            Err(why) => Err(LaunchError::Bot(StartFailure { why, output: bot.last_output() })),
        }
    }

    /// Describes `failure` in full, with the bot's name and output.
    pub fn describe(&self, failure: &StartFailure) -> String {
        let output =
            failure.output.as_ref().map_or(String::new(), |output| format!("\n{}", indent(output, "  | ")));
        format!("{} ({}) cannot start: it {}{output}", self.name, self.entrant.kind, failure.why)
    }

    fn build(&self, spec: &Spec, seed: u64) -> Result<Box<dyn Bot>> {
        let spec = spec.clone().with_bank(self.settings.time_control.bank_ms > 0);
        spec.build(self.settings.variant, seed, Limits::default())
            .map_err(|error| Error::Usage(error.to_string()))
    }

    fn spawn(&self, command: &CommandLine, transport: Transport<'_>) -> Result<Process> {
        let folder = self.entrant.directory();
        Process::start(
            command.words(),
            folder.as_deref(),
            transport,
            self.log.clone(),
            self.server.processes(),
        )
        .map_err(|error| {
            Error::Failed(format!("cannot start {} ({}): {error}", self.name, self.entrant.kind))
        })
    }

    /// The error says what the program did instead of connecting.
    async fn wait_for_connection(&self, bot: &BotInstance) -> Result<(), String> {
        let Some(process) = bot.process().filter(|_| !bot.is_local()) else {
            bot.wait_until_ready().await;
            return Ok(());
        };
        let limit =
            CONNECT_TIMEOUT.max(Duration::from_millis(self.settings.time_control.first_move_ms.into()));
        let (why, status) = select! {
            () = bot.wait_until_ready() => return Ok(()),
            status = process.exited() => (format!("{} before it connected", describe_exit(status)), status),
            () = sleep(limit) => (format!("did not connect and say hello within {} s", limit.as_secs()), None),
        };
        let output = bot.last_output().unwrap_or_default();
        let may_have_wrong_address = status.is_none_or(|status| status.success()) || output.contains("8765");
        Err(match self.entrant.kind {
            PlayerKind::Run(_) if may_have_wrong_address => format!(
                "{why}. A run: bot connects to the address in UTTT_SERVER. For one that knows only ws://localhost:8765 \
                 write plain:, and for a CodinGame bot stdio:"
            ),
            PlayerKind::Plain(_) if may_have_wrong_address => {
                format!("{why}. A plain: bot connects to ws://localhost:8765")
            }
            _ => why,
        })
    }
}
