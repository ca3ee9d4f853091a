//! Long work that leaves the GIL free and answers Ctrl-C.

use std::{
    iter,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use engine::Budget;
use parking_lot::Mutex;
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

/// Runs `search` for each number below `count`, on up to `threads` threads, and returns the results in that order.
pub fn search_each<T: Send>(
    py: Python<'_>,
    count: usize,
    threads: usize,
    search: impl Fn(usize, &Budget) -> PyResult<T> + Sync,
) -> PyResult<Vec<T>> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::new());
    let work = |budget: &Budget| {
        let numbers = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| number < count && !budget.is_spent()) {
            let result = search(number, budget);
            results.lock().push((number, result));
        }
    };
    self::search(py, Budget::default(), |budget| {
        thread::scope(|scope| {
            for _ in 1..threads.min(count) {
                // If a helper cannot be started, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || work(budget));
            }
            work(budget);
        });
    })?;
    let mut results = results.into_inner();
    results.sort_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, result)| result).collect()
}
