//! What a search may spend.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// Caps on a player, whatever its spec asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most that its tables and trees may hold together, in MiB. They start small and grow with use.
    pub memory_mb: usize,
    /// The most threads that it may think on.
    pub threads: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_mb: 256, threads: std::thread::available_parallelism().map_or(1, usize::from) }
    }
}

/// A hard cap on one search, over the spec's own limit. The default is no cap.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// Answer by this time.
    pub deadline: Option<Instant>,
    /// Answer as soon as this is set.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// This budget, cut to at most `ms` from now.
    #[must_use]
    pub fn within_ms(&self, ms: Option<u32>) -> Self {
        let own = ms.and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms.into())));
        Self { deadline: self.deadline.into_iter().chain(own).min(), stop: self.stop.clone() }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
