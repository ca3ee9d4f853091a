//! Running the arena until it is done or a signal stops it.

use std::{io, process, time::Duration};

use arena::Stop;
use tokio::{runtime::Runtime, sync::mpsc};

use super::progress::Screen;

/// After this long, a stop at once no longer waits for anything. The bots' keepers end them regardless.
const LAST_CALL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    CtrlC,
    #[cfg_attr(not(unix), expect(dead_code))]
    Terminate,
}

/// Runs `work`. If there is a `warning` to give, the first Ctrl-C lets the running games finish.
pub fn run<T>(
    screen: &Screen,
    warning: Option<&'static str>,
    work: impl AsyncFnOnce(&Stop) -> T,
) -> io::Result<T> {
    let (runtime, stop) = (Runtime::new()?, Stop::default());
    let result = runtime.block_on(async {
        let (mut signals, say, stopper) = (listen()?, screen.speaker(), stop.clone());
        tokio::spawn(async move {
            if let (Some(Signal::CtrlC), Some(warning)) = (signals.recv().await, warning) {
                stopper.after_these_games();
                say(warning);
                signals.recv().await;
            }
            stopper.now();
            tokio::time::sleep(LAST_CALL).await;
            process::exit(1);
        });
        Ok(work(&stop).await)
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
        let (mut signal, sender) = (signal(kind)?, sender.clone());
        tokio::spawn(async move { while signal.recv().await.is_some() && sender.send(meaning).is_ok() {} });
    }
    Ok(receiver)
}

#[cfg(not(unix))]
fn listen() -> io::Result<mpsc::UnboundedReceiver<Signal>> {
    let (mut signal, (sender, receiver)) = (tokio::signal::windows::ctrl_c()?, mpsc::unbounded_channel());
    tokio::spawn(async move { while signal.recv().await.is_some() && sender.send(Signal::CtrlC).is_ok() {} });
    Ok(receiver)
}
