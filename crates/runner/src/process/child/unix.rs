//! A program under its supervisor.

use std::{ffi::OsString, io, path::Path, process::ExitStatus};

use tokio::process::{self, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::process::supervisor;

pub fn command(
    words: &[OsString],
    _folder: &Path,
    is_attached: bool,
    uttt: Option<&Path>,
) -> io::Result<Command> {
    supervisor::command(words, is_attached, uttt).map(Command::from)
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
