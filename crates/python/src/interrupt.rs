//! Long work that leaves the GIL free and answers Ctrl-C.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use engine::Budget;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

/// Python runs a signal's handler only when it is asked to.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Waits for a value, or for the sender to go.
pub fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<Option<T>> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            result => return Ok(result.ok()),
        }
    }
}

/// Runs `search` on a thread of its own, and stops it through its budget if a signal's handler raises.
pub fn search<T: Send>(
    py: Python<'_>,
    budget: Budget,
    search: impl FnOnce(&Budget) -> T + Send,
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let inner = Budget { deadline: budget.deadline, stop: Some(stop.clone()) };
    let is_cancelled = || budget.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed));
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let thread = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                search(&inner)
            })?;
            let mut signals = Ok(());
            while signals.is_ok() && finished.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                stop.store(signals.is_err() || is_cancelled(), Ordering::Relaxed);
            }
            let result = thread.join().map_err(|_| PyRuntimeError::new_err("the search failed"));
            signals.and(result)
        })
    })
}
