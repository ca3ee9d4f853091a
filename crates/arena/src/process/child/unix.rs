//! A program under its supervisor.

use std::{ffi::OsString, io, path::Path, process::ExitStatus};

use tokio::process::{self, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::process::supervisor;

pub fn command(words: &[OsString], _folder: &Path, is_attached: bool) -> io::Result<Command> {
    supervisor::command(words, is_attached).map(Command::from)
}

pub struct Child(process::Child);

impl Child {
    pub fn spawn(mut command: Command, _is_attached: bool) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub fn id(&self) -> Option<u32> {
        self.0.id()
    }

    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.0.stdin.take()
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.0.stdout.take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.0.stderr.take()
    }

    /// Waits until the program has exited, and ends what it leaves behind.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }

    pub async fn terminate(&mut self) -> io::Result<ExitStatus> {
        self.id().into_iter().for_each(supervisor::terminate);
        self.wait().await
    }
}
