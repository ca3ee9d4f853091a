//! A program in a Job Object. The system ends the job's processes when its handle closes, so also if the arena
//! is killed. `unix.rs` has the same methods.

use std::{env, ffi::OsString, io, path::Path, process::ExitStatus};

use bot_code::words::locate;
use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

use crate::shell;

/// Keeps the console's Ctrl-C from the bot.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn command(
    words: &[OsString],
    folder: &Path,
    is_attached: bool,
    _uttt: Option<&Path>,
) -> io::Result<Command> {
    // Left to itself, `Command` would look in the arena's folder and not in the bot's.
    let program = locate(Path::new(&words[0]), folder).map_or(words[0].clone(), OsString::from);
    let mut command = Command::new(program);
    match shell::cmd_arguments(words) {
        Some(arguments) => command.raw_arg(arguments),
        None => command.args(&words[1..]),
    };
    // Python would write to a pipe in the system's code page, and fail on a character that is not in it.
    if !is_attached && env::var_os("PYTHONIOENCODING").is_none() {
        command.env("PYTHONIOENCODING", "utf-8");
    }
    Ok(command)
}

pub struct Child(Box<dyn ChildWrapper>);

impl Child {
    pub fn spawn(command: Command, is_attached: bool) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        let flags = if is_attached { 0 } else { CREATE_NEW_PROCESS_GROUP };
        command.wrap(CreationFlags(flags)).wrap(KillOnDrop).wrap(JobObject);
        command.spawn().map(Self)
    }

    pub fn id(&self) -> Option<u32> {
        self.0.id()
    }

    pub fn take_pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.0.stdin().take(), self.0.stdout().take(), self.0.stderr().take())
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await?;
        self.terminate().await
    }

    pub async fn terminate(&mut self) -> io::Result<ExitStatus> {
        self.0.start_kill()?;
        self.0.wait().await
    }
}
