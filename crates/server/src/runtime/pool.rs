//! The threads that search and replay, kept apart from those that carry messages.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::Instant,
};

use engine::{Budget, Limits, StopOnDrop};
use tokio::sync::{Semaphore, oneshot};

use super::health::Health;

/// What one search on a public server may use, whatever its spec asks for.
pub const LIMITS: Limits = Limits { memory_mb: 16, threads: 1 };

const MAX_ANALYSES: usize = 4;
const MAX_REPLAYS: usize = 2;

/// Why work on a thread gave no result.
#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    #[error("too many analyses are running")]
    Busy,
    #[error("a thread cannot be started: {0}")]
    Spawn(#[from] io::Error),
    #[error("a thread panicked")]
    Panicked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Normal,
    /// Below the games between agents. Only on Linux is a priority the thread's own.
    Low,
}

/// Runs `work` on a new thread, and then `done` with its result.
pub fn spawn<T>(
    priority: Priority,
    work: impl FnOnce() -> T + Send + 'static,
    done: impl FnOnce(Result<T, WorkError>) + Send + 'static,
) -> Result<(), WorkError> {
    thread::Builder::new().name("search".into()).spawn(move || {
        if priority == Priority::Low {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(10);
        }
        done(catch_unwind(AssertUnwindSafe(work)).or(Err(WorkError::Panicked)));
    })?;
    Ok(())
}

/// Permits for the work that HTTP requests ask for. Work that fails is reported to `health`.
pub struct Pool {
    analyses: Arc<Semaphore>,
    replays: Arc<Semaphore>,
    health: Arc<Health>,
}

impl Pool {
    pub fn new(health: Arc<Health>) -> Self {
        Self {
            analyses: Arc::new(Semaphore::new(MAX_ANALYSES)),
            replays: Arc::new(Semaphore::new(MAX_REPLAYS)),
            health,
        }
    }

    /// Runs a search, which is stopped if this future is dropped.
    pub async fn analyze<T: Send + 'static>(
        &self,
        deadline: Instant,
        search: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Result<T, WorkError> {
        let permit = self.analyses.clone().try_acquire_owned().or(Err(WorkError::Busy))?;
        let stop = StopOnDrop::default();
        let budget = stop.budget(Some(deadline));
        run(permit, move || search(&budget)).await.inspect_err(|error| self.health.report(error.to_string()))
    }

    /// Runs a short piece of work, after those that came before it.
    pub async fn replay<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, WorkError> {
        let permit = self.replays.clone().acquire_owned().await;
        run(permit, work).await.inspect_err(|error| self.health.report(error.to_string()))
    }
}

/// The permit is kept until the work ends, even if nobody waits for it any more.
pub(super) async fn run<T: Send + 'static>(
    permit: impl Send + 'static,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, WorkError> {
    let (sender, result) = oneshot::channel();
    spawn(Priority::Low, work, move |outcome| {
        drop(permit);
        let _ = sender.send(outcome);
    })?;
    result.await.unwrap_or(Err(WorkError::Panicked))
}
