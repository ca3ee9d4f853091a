//! `--sandbox`: each bot in namespaces of its own, which bubblewrap makes.
//!
//! A bot's supervisor runs `bwrap`, which runs `uttt` again as the first process inside. That one opens the
//! bot's link to the referee, and then supervises the bot.

mod bubblewrap;
mod layout;
#[cfg(target_os = "linux")]
mod link;
mod mounts;
mod toolchain;

pub use bubblewrap::SANDBOX_COMMAND;
pub(crate) use bubblewrap::{PORT, Sandbox};
pub(crate) use layout::Sandboxes;
#[cfg(target_os = "linux")]
pub(crate) use link::Link;
#[cfg(target_os = "linux")]
pub use link::prepare_sandbox;
