//! The threads that search and replay, kept apart from those that carry messages.

use std::{sync::Arc, time::Instant};

use engine::{Budget, Limits, StopOnDrop};
use tokio::{
    runtime::{Builder, Runtime},
    sync::{OwnedSemaphorePermit, Semaphore},
};

/// A thread for each seat of a built-in player and each analysis, so that none waits with its clock
/// running. They share the cores at a lower priority than the games between agents.
pub struct Pool {
    runtime: Option<Runtime>,
    analyses: Arc<Semaphore>,
    chores: Arc<Semaphore>,
}

impl Pool {
    /// What one search may use, whatever its spec asks for.
    pub const LIMITS: Limits = Limits { memory_mb: 16, threads: 1 };
    const ANALYSES: usize = 4;
    const CHORES: usize = 2;

    pub fn new(bots: usize) -> Self {
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(bots + Self::ANALYSES + Self::CHORES)
            .thread_name("search")
            .on_thread_start(lower_priority)
            .build();
        let [analyses, chores] =
            [Self::ANALYSES, Self::CHORES].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { runtime: runtime.ok(), analyses, chores }
    }

    /// Leave to run one analysis, unless too many are running.
    pub fn admit_analysis(&self) -> Option<OwnedSemaphorePermit> {
        self.analyses.clone().try_acquire_owned().ok()
    }

    /// Runs a short piece of work, after those that came before it. `None` if it panicked.
    pub async fn chore<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let turn = self.chores.clone().acquire_owned().await.ok()?;
        let work = move || {
            let _until_the_work_ends = turn;
            work()
        };
        self.runtime.as_ref()?.spawn_blocking(work).await.ok()
    }

    /// Runs a search, which is stopped if this future is dropped. `None` if it panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        deadline: Instant,
        search: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Option<T> {
        let stop = StopOnDrop::default();
        let budget = stop.budget(Some(deadline));
        self.runtime.as_ref()?.spawn_blocking(move || search(&budget)).await.ok()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A plain drop would block, which tokio forbids inside another runtime.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// Only on Linux is a priority the thread's own.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
