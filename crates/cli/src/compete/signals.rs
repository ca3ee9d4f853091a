//! Running the arena until it is done or a signal stops it.

use std::{io, process, time::Duration};

use arena::Stop;
use indicatif::ProgressBar;
use tokio::{runtime::Runtime, sync::mpsc, time::timeout};

use super::progress::notify;

/// The process exits this long after an abort, whatever is left. The bots' supervisors still end them.
const ABORT_TIMEOUT: Duration = Duration::from_secs(2);

const DOUBLE_PRESS_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    CtrlC,
    Terminate,
}

/// What the first Ctrl-C does.
pub enum OnCtrlC {
    Abort,
    /// Lets the running games finish, and says so above this bar.
    FinishGames(ProgressBar),
    /// Nothing, since the bot has the terminal and gets it too. Two in quick succession abort.
    LeaveToBot,
}

/// Runs `work`.
pub fn run<T>(
    on_ctrl_c: OnCtrlC,
    work: impl AsyncFnOnce(&Stop) -> Result<T, arena::Error>,
) -> anyhow::Result<T> {
    let runtime = Runtime::new()?;
    let stop = Stop::default();
    let result = runtime.block_on(async {
        let mut signals = listen()?;
        let stopper = stop.clone();
        tokio::spawn(async move {
            while signals.recv().await == Some(Signal::CtrlC) {
                match &on_ctrl_c {
                    OnCtrlC::Abort => {}
                    OnCtrlC::FinishGames(bar) => {
                        stopper.after_running_games();
                        bar.suspend(|| {
                            notify("Finishing the running games. Press Ctrl-C again to stop at once.")
                        });
                        signals.recv().await;
                    }
                    OnCtrlC::LeaveToBot if timeout(DOUBLE_PRESS_TIMEOUT, signals.recv()).await.is_err() => {
                        continue;
                    }
                    OnCtrlC::LeaveToBot => {}
                }
                break;
            }
            stopper.abort();
            tokio::time::sleep(ABORT_TIMEOUT).await;
            process::exit(1);
        });
        Ok(work(&stop).await?)
    });
    // A built-in player's search has been told to stop, and nothing needs its answer.
    runtime.shutdown_background();
    result
}

#[cfg(unix)]
fn listen() -> io::Result<mpsc::UnboundedReceiver<Signal>> {
    use tokio::signal::unix::{SignalKind, signal};

    // SIGHUP is left alone, so that `nohup` works.
    let (sender, receiver) = mpsc::unbounded_channel();
    for (kind, meaning) in
        [(SignalKind::interrupt(), Signal::CtrlC), (SignalKind::terminate(), Signal::Terminate)]
    {
        let mut signal = signal(kind)?;
        let sender = sender.clone();
        tokio::spawn(async move { while signal.recv().await.is_some() && sender.send(meaning).is_ok() {} });
    }
    Ok(receiver)
}

#[cfg(not(unix))]
fn listen() -> io::Result<mpsc::UnboundedReceiver<Signal>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    let mut ctrl_break = tokio::signal::windows::ctrl_break()?;
    let (sender, receiver) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Some(signal) = tokio::select! {
            pressed = ctrl_c.recv() => pressed.map(|()| Signal::CtrlC),
            pressed = ctrl_break.recv() => pressed.map(|()| Signal::Terminate),
        } && sender.send(signal).is_ok()
        {}
    });
    Ok(receiver)
}
