//! Starting and ending a bot's program.

#[cfg(unix)]
mod keeper;
mod output;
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

#[cfg(unix)]
pub use keeper::{KEEPER_COMMAND, keep};
pub(crate) use output::{Log, Output};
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
const SETTLING: Duration = Duration::from_secs(if cfg!(target_os = "linux") { 10 } else { 1 });

/// How a program reaches the arena.
#[derive(Clone, Copy)]
pub(crate) enum Link<'a> {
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
    pub output: Output,
    pub pipes: Option<Pipes>,
    exit: watch::Receiver<Option<ExitStatus>>,
    _end: DropGuard,
}

impl Process {
    /// `tracker` knows when the program is gone.
    pub fn start(
        words: &[String],
        folder: Option<&Path>,
        link: Link<'_>,
        log: Log,
        tracker: &TaskTracker,
    ) -> io::Result<Self> {
        let mut child = command(words, folder, link)?.spawn()?;
        let output = Output::new(log);
        let pipes = child.stdin.take().and_then(|input| Some((input, BufReader::new(child.stdout.take()?))));
        let pipes = pipes.map(|pipes| Arc::new(Mutex::new(pipes)));
        let drains = [
            child.stdout.take().map(|pipe| tokio::spawn(output.clone().drain(pipe))),
            child.stderr.take().map(|pipe| tokio::spawn(output.clone().drain(pipe))),
        ];
        let (id, end, (exited, exit)) = (child.id(), CancellationToken::new(), watch::channel(None));
        let (ending, held_open) = (end.clone(), pipes.clone());
        tracker.spawn(async move {
            let status = wait_or_end(&mut child, ending).await;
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

    /// Waits until it has exited and its output is read.
    pub async fn exited(&self) -> Option<ExitStatus> {
        *self.exit.clone().wait_for(Option::is_some).await.ok()?
    }

    /// Waits until it has finished starting up and waits for input, or for as long as that may take.
    pub async fn settled(&self) {
        let falls_asleep = async {
            // One look can fall between two children of a wrapper script, so three must agree.
            let mut looks: [Option<Vec<u32>>; 3] = Default::default();
            while looks.iter().any(|look| look.is_none() || *look != looks[0]) {
                sleep(Duration::from_millis(20)).await;
                looks.rotate_left(1);
                looks[2] = self.id.and_then(tree::asleep);
            }
        };
        let _ = timeout(SETTLING, falls_asleep).await;
    }
}

fn command(words: &[String], folder: Option<&Path>, link: Link<'_>) -> io::Result<Command> {
    let expand = |word: &String| match (word.strip_prefix("~/").zip(env::home_dir()), link) {
        (Some((rest, home)), _) => home.join(rest).into_os_string(),
        (None, Link::Url(url)) => word.replace("{url}", url).into(),
        (None, _) => word.into(),
    };
    let words: Vec<OsString> = words.iter().map(expand).collect();
    #[cfg(unix)]
    let mut command = Command::from(keeper::command(&words)?);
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
    if let Link::Url(url) = link {
        command.env("UTTT_SERVER", url);
    }
    if let Link::Pipes = link {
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
    child.id().into_iter().for_each(keeper::dismiss);
    #[cfg(not(unix))]
    child.start_kill()?;
    child.wait().await
}

/// How a program ended, as in "it exited with status 1".
pub(crate) fn ending(status: Option<ExitStatus>) -> String {
    let code = status.and_then(|status| status.code());
    #[cfg(unix)]
    if let Some(signal) = code.and_then(|code| nix::sys::signal::Signal::try_from(code - 128).ok()) {
        return format!("was ended by {signal}");
    }
    code.map_or("was ended".into(), |code| format!("exited with status {code}"))
}
