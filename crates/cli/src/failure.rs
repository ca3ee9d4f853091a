//! From an error to a message and an exit status.

use std::{
    fmt::{self, Display},
    io::{self, Write},
    process::ExitCode,
};

/// Wrong arguments. It exits with 2 where any other failure exits with 1.
#[derive(Debug)]
struct UsageError(String);

impl Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// The error for arguments that make no sense.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    UsageError(message.to_string()).into()
}

/// The arena's error, with the exit status that its kind calls for.
pub fn arena_failure(error: arena::Error) -> anyhow::Error {
    if matches!(error, arena::Error::Usage(_)) { usage_error(error) } else { error.into() }
}

pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    // `uttt … | head` has all that it asked for.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}
