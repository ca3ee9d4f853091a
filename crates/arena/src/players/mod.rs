//! Having an instance of each player ready when a game needs one.

mod instance;
mod launcher;
mod pool;
mod stdio;

pub(crate) use instance::BotInstance;
pub(crate) use launcher::{LaunchError, Launcher, StartFailure};
pub(crate) use pool::{BotPool, prepare_all};
pub(crate) use stdio::{Driver, NoMove, Reply, Session};
