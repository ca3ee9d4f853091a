//! What a search may spend.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use uttt_core::{Position, TimeControl};

/// Caps on a player, whatever its spec asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most that its tables and trees may hold together, in MiB. They start small and grow with use.
    pub memory_mb: usize,
    /// The most threads that it may think on.
    pub threads: usize,
}

impl Limits {
    /// For [`solve`](crate::solve): room for a table of 512 MiB and the one that it grows from.
    pub fn for_solver() -> Self {
        Self { memory_mb: 800, ..Self::default() }
    }

    pub(crate) fn bytes(self) -> usize {
        self.memory_mb.saturating_mul(1 << 20)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_mb: 256, threads: std::thread::available_parallelism().map_or(1, usize::from) }
    }
}

/// A side's clock as its turn begins.
#[derive(Clone, Copy, Debug)]
pub struct TurnClock {
    /// The game's limits.
    pub control: TimeControl,
    /// The most that this move may take.
    pub time_left: Duration,
    /// The time for the rest of the game, if there is a bank.
    pub bank: Option<Duration>,
}

impl TurnClock {
    /// The usual share of it for one move.
    pub fn think_time(self, position: &Position) -> Duration {
        self.control.think_time(position, self.time_left, self.bank)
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
    /// This budget, with the earlier of its own deadline and `deadline`.
    #[must_use]
    pub fn ending_by(&self, deadline: Option<Instant>) -> Self {
        Self { deadline: self.deadline.into_iter().chain(deadline).min(), stop: self.stop.clone() }
    }

    /// This budget, cut to at most `ms` from now.
    #[must_use]
    pub fn within_ms(&self, ms: Option<u32>) -> Self {
        self.ending_by(ms.and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms.into()))))
    }

    /// This budget, cut to `percent` of the time that is left.
    pub(crate) fn share(&self, percent: u32) -> Self {
        let deadline = self.time_left().map(|left| Instant::now() + left / 100 * percent);
        Self { deadline, stop: self.stop.clone() }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether it is time to answer.
    pub fn is_spent(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Stops the searches that were given its budget once nobody is waiting for them.
#[derive(Debug, Default)]
pub struct StopOnDrop(Arc<AtomicBool>);

impl StopOnDrop {
    /// A budget that ends at `deadline`, or when this is dropped.
    pub fn budget(&self, deadline: Option<Instant>) -> Budget {
        Budget { deadline, stop: Some(self.0.clone()) }
    }
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A search ran out of time or of nodes, or was stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchAborted;

/// Counts a search's nodes, and aborts it when its budget or its node limit is reached.
#[derive(Clone)]
pub(crate) struct NodeCounter<'a> {
    pub(crate) budget: &'a Budget,
    pub(crate) nodes: u64,
    /// The count of nodes at which to stop.
    pub(crate) node_limit: u64,
}

impl<'a> NodeCounter<'a> {
    /// Reading the clock this often costs about 1%, and the slowest nodes (19×19) take under a millisecond in all.
    const NODES_PER_CHECK: u64 = 32;

    pub(crate) fn new(budget: &'a Budget, node_limit: u64) -> Self {
        Self { budget, nodes: 0, node_limit }
    }

    /// Moves the limit to `nodes` from now.
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.node_limit = self.nodes.saturating_add(nodes);
    }

    /// Whether there is time left, and fewer than `nodes` have been counted.
    pub(crate) fn has_room_below(&self, nodes: u64) -> bool {
        self.nodes < nodes && !self.budget.is_spent()
    }

    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), SearchAborted> {
        if self.nodes >= self.node_limit
            || self.nodes.is_multiple_of(Self::NODES_PER_CHECK) && self.budget.is_spent()
        {
            return Err(SearchAborted);
        }
        self.nodes += 1;
        Ok(())
    }
}
