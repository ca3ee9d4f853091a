//! The log of `uttt play`: a move to a line, under headers that start with `#`.

mod line;
mod read;
mod records;
mod write;

pub use line::MoveLine;
pub use read::{Log, LogError, LoggedGame};
pub(crate) use read::{MAX_MB, SQLITE_MAGIC};
pub use write::LogFile;
