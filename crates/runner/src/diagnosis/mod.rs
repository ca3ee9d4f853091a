//! The true cause of a bot's failure to start or to answer, in words for its author.

mod exception;
mod exit;
mod lateness;
mod program;

pub use exception::exception_line;
pub use exit::Stage;
pub(crate) use exit::{describe_exit, explain_exit, sandbox_hint};
pub use lateness::{Lateness, more_time};
pub(crate) use program::{explain_program, explain_script};
