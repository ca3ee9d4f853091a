//! A bot's program: starting it, watching it, and ending it with all that it started.

mod child;
mod family;
mod meter;
mod output;
mod running;
mod spawner;
mod streams;
#[cfg(unix)]
mod supervisor;

pub(crate) use family::Family;
pub(crate) use output::{LogFile, Output};
pub(crate) use running::Process;
pub(crate) use spawner::{Program, Spawner, Transport};
pub(crate) use streams::{OutputKind, Streams};
#[cfg(unix)]
pub use supervisor::{SUPERVISOR_COMMAND, supervise};
