//! One bot's program: its spec, its launch, its sandbox and meter, the CodinGame protocol, and why it failed.
//!
//! A [`Host`] has a [`Launcher`] for each [`Entrant`]. What a launcher starts is a [`BotInstance`] if a referee is
//! at the other end of its connection, and a [`Guest`] if the caller is. Both fail with a [`Failure`].

mod codingame;
mod command_line;
mod cpu;
mod diagnosis;
mod embedded_server;
mod entrant;
mod error;
mod failure;
mod guest;
mod host;
mod inspect;
mod instance;
mod job;
mod launcher;
mod leading;
mod plain_agents;
mod process;
mod sandbox;
pub mod shell;
pub mod submission;
mod timer;

pub use bot_code::{Code, DataFiles};
pub use codingame::{Quirk, Reply, StdioPlayer};
pub use cpu::Core;
pub use diagnosis::{Lateness, Stage, exception_line, more_time};
pub use embedded_server::EmbeddedServer;
pub use entrant::{Entrant, PlayerKind, SpelledName, assign_names};
pub use error::{Error, SpecError};
pub use failure::{BotFailure, Cause, Failure};
pub use guest::Guest;
pub use host::{Conditions, Host};
pub use inspect::CAN_INSPECT;
pub use instance::{BotInstance, Crash};
pub use job::{Job, JobFailure};
pub use launcher::Launcher;
pub use leading::{Opening, explain_no_openings};
pub use process::{Attachment, LogFile};
#[cfg(unix)]
pub use process::{SUPERVISOR_COMMAND, supervise};
#[cfg(target_os = "linux")]
pub use sandbox::prepare_sandbox;
pub use sandbox::{Confinement, SANDBOX_COMMAND, Variable};
pub use timer::timeout;
