//! Starting and describe_exit a bot's program.

mod output;
#[cfg(unix)]
mod supervisor;
mod tree;

use std::{
    env,
    ffi::OsString,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    sync::Arc,
    time::Duration,
};

pub(crate) use output::{LogFile, Output};
#[cfg(unix)]
pub use supervisor::{SUPERVISOR_COMMAND, supervise};
use tokio::{
    io::BufReader,
    process::{Child, ChildStdin, ChildStdout, Command},
    sync::{Mutex, watch},
    time::{sleep, timeout},
};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

/// The longest wait for a program to start up. Only on Linux can the wait end sooner.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(if cfg!(target_os = "linux") { 10 } else { 1 });

/// How a program reaches the arena.
#[derive(Clone, Copy)]
pub(crate) enum Transport<'a> {
    /// By a WebSocket at this address.
    Url(&'a str),
    /// By a WebSocket at the address that it knows.
    Plain,
    /// By its standard input and output.
    Pipes,
}

/// A program's standard input and output.
pub(crate) type Pipes = Arc<Mutex<(ChildStdin, BufReader<ChildStdout>)>>;

/// A bot's program. Dropping it ends the program and all that it started.
pub(crate) struct Process {
    id: Option<u32>,
    output: Output,
    pipes: Option<Pipes>,
    exit: watch::Receiver<Option<ExitStatus>>,
    _end: DropGuard,
}

impl Process {
    /// Starts the program, with a task in `tracker` that lasts until it is gone.
    pub fn start(
        words: &[String],
        folder: Option<&Path>,
        transport: Transport<'_>,
        log: LogFile,
        tracker: &TaskTracker,
    ) -> io::Result<Self> {
        let mut child = command(words, folder, transport)?.spawn()?;
        let output = Output::new(log);
        let pipes = child.stdin.take().and_then(|input| Some((input, BufReader::new(child.stdout.take()?))));
        let pipes = pipes.map(|pipes| Arc::new(Mutex::new(pipes)));
        let drains = [
            child.stdout.take().map(|pipe| tokio::spawn(output.clone().drain(pipe))),
            child.stderr.take().map(|pipe| tokio::spawn(output.clone().drain(pipe))),
        ];
        let id = child.id();
        let end = CancellationToken::new();
        let (exited, exit) = watch::channel(None);
        let end_requested = end.clone();
        let held_open = pipes.clone();
        tracker.spawn(async move {
            let status = wait_or_end(&mut child, end_requested).await;
            // Closed any sooner, the input would make most bots end each game with an error message.
            drop(held_open);
            for mut drain in drains.into_iter().flatten() {
                // A process that escaped may hold the pipe open.
                let _ = timeout(Duration::from_secs(1), &mut drain).await;
                drain.abort();
            }
            exited.send_replace(status.ok());
        });
        Ok(Self { id, output, pipes, exit, _end: end.drop_guard() })
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Its standard input and output, if it plays through them.
    pub fn pipes(&self) -> Option<&Pipes> {
        self.pipes.as_ref()
    }

    /// Waits until it has exited and its output is read.
    pub async fn exited(&self) -> Option<ExitStatus> {
        *self.exit.clone().wait_for(Option::is_some).await.ok()?
    }

    /// Waits until it has finished starting up and waits for input, or for as long as that may take.
    pub async fn wait_until_idle(&self) {
        let becomes_idle = async {
            // One sample can fall between two children of a wrapper script, so three must agree.
            let mut samples: [Option<Vec<u32>>; 3] = Default::default();
            while samples.iter().any(|sample| sample.is_none() || *sample != samples[0]) {
                sleep(Duration::from_millis(20)).await;
                samples.rotate_left(1);
                samples[2] = self.id.and_then(tree::sleeping_tree);
            }
        };
        let _ = timeout(STARTUP_TIMEOUT, becomes_idle).await;
    }
}

fn command(words: &[String], folder: Option<&Path>, transport: Transport<'_>) -> io::Result<Command> {
    let expand = |word: &String| match (word.strip_prefix("~/").zip(env::home_dir()), transport) {
        (Some((rest, home)), _) => home.join(rest).into_os_string(),
        (None, Transport::Url(url)) => word.replace("{url}", url).into(),
        (None, _) => word.into(),
    };
    let words: Vec<OsString> = words.iter().map(expand).collect();
    #[cfg(unix)]
    let mut command = Command::from(supervisor::command(&words)?);
    #[cfg(not(unix))]
    let mut command = Command::new(&words[0]);
    #[cfg(not(unix))]
    command.args(&words[1..]).kill_on_drop(true);
    // CREATE_NEW_PROCESS_GROUP keeps the console's Ctrl-C from the bot.
    #[cfg(windows)]
    command.creation_flags(0x200);

    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).env_remove("UTTT_SERVER");
    if let Transport::Url(url) = transport {
        command.env("UTTT_SERVER", url);
    }
    if let Transport::Pipes = transport {
        command.stdin(Stdio::piped());
    } else {
        // Python would hold back what a bot prints, and send even a local WebSocket through a proxy.
        let exempt = env::var("no_proxy").or_else(|_| env::var("NO_PROXY")).unwrap_or_default();
        command.env("PYTHONUNBUFFERED", "1");
        if exempt != "*" {
            command.env("no_proxy", format!("localhost,127.0.0.1,::1,{exempt}").trim_end_matches(','));
        }
    }
    Ok(command)
}

async fn wait_or_end(child: &mut Child, end: CancellationToken) -> io::Result<ExitStatus> {
    if let Some(status) = end.run_until_cancelled(child.wait()).await {
        return status;
    }
    #[cfg(unix)]
    child.id().into_iter().for_each(supervisor::terminate);
    #[cfg(not(unix))]
    child.start_kill()?;
    child.wait().await
}

/// How a program ended, as in "it exited with status 1".
pub(crate) fn describe_exit(status: Option<ExitStatus>) -> String {
    let code = status.and_then(|status| status.code());
    #[cfg(unix)]
    if let Some(signal) = code.and_then(|code| nix::sys::signal::Signal::try_from(code - 128).ok()) {
        return format!("was ended by {signal}");
    }
    code.map_or("was ended".into(), |code| format!("exited with status {code}"))
}
