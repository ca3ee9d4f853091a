//! The log of `uttt play`: a move to a line, under headers that start with `#`.

mod line;
mod read;
mod records;
mod write;

pub(crate) use line::MoveLine;
pub(crate) use read::SQLITE_MAGIC;
pub use read::{Log, LogError, LoggedGame};
pub use write::LogFile;
