//! What can stop a run or a report.

use std::{io, path::Path};

use records::{FileError, PickError};
use uttt_core::text::printable;

/// Why a run or a report failed. The text is ready to show, with anything that a user wrote made printable.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The players or settings make no sense.
    #[error("{}", printable(.0))]
    Usage(String),
    /// Anything else.
    #[error("{}", printable(.0))]
    Failed(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<PickError> for Error {
    fn from(error: PickError) -> Self {
        if error.is_wrong_choice() { Self::Usage(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}

impl Error {
    /// For `map_err`: a failure to read or write `path`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Failed(format!("{}: {error}", path.display()))
    }
}
