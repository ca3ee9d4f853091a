//! The true cause of a bot's failure to start or to answer, in words for its author.

mod exit;
mod lateness;
mod program;

pub(crate) use exit::{Stage, explain_exit, sandbox_hint};
pub(crate) use lateness::{Lateness, more_time};
pub(crate) use program::explain_program;
