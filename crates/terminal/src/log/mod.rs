//! The log of `uttt play`: a move to a line, under headers that start with `#`.

mod line;
mod read;
mod write;

pub(crate) use line::MoveLine;
pub use read::{Log, LogError, LoggedGame};
pub use write::LogFile;
