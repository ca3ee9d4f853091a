//! A program under its supervisor.

use std::{ffi::OsString, io, path::Path, process::ExitStatus};

use tokio::process::{self, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::process::supervisor::{self, SUPERVISOR_COMMAND};

/// A command that runs `words` under a supervisor. If `is_attached`, both stay in this process's group, which is the
/// one that may read the terminal.
pub fn command(
    words: &[OsString],
    _folder: &Path,
    is_attached: bool,
    uttt: Option<&Path>,
) -> io::Result<Command> {
    // This path still leads to the running program after a rebuild has replaced its file.
    let own = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(uttt.unwrap_or(&own));
    // Its own name and group keep it clear of `killall uttt` and of the terminal's Ctrl-C.
    command.arg0("bot-supervisor").args([SUPERVISOR_COMMAND, &std::process::id().to_string()]);
    if is_attached {
        command.arg("--attached");
    } else {
        command.process_group(0);
    }
    command.arg("--").args(words);
    Ok(command)
}

pub struct Child(process::Child);

impl Child {
    pub fn spawn(mut command: Command, _is_attached: bool) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub fn id(&self) -> Option<u32> {
        self.0.id()
    }

    pub fn take_pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.0.stdin.take(), self.0.stdout.take(), self.0.stderr.take())
    }

    /// Waits until the program has exited, and ends what it leaves behind.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }

    pub async fn terminate(&mut self) -> io::Result<ExitStatus> {
        if let Some(id) = self.id() {
            supervisor::terminate(id);
        }
        self.wait().await
    }
}
