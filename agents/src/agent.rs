//! What a bot implements, and what it is handed.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use uttt_core::{Cell, Position};

/// A bot. A closure that takes a `&Turn` and returns a `Cell` is one too.
pub trait Agent {
    /// Picks one of `turn.position.moves()`, of which there is at least one.
    ///
    /// It may block for as long as the room's clock allows: the connection is looked after meanwhile.
    /// An illegal move is explained on standard error and asked for again; the third in a turn loses.
    fn choose(&mut self, turn: &Turn) -> Cell;
}

impl<F: FnMut(&Turn) -> Cell> Agent for F {
    fn choose(&mut self, turn: &Turn) -> Cell {
        self(turn)
    }
}

/// A request for a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The position, with the agent to move. The agent's side may change between games.
    pub position: Position,
    /// The action that led here, where there is one and the server tells it.
    pub last_move: Option<Cell>,
    /// What the server's clock showed when it asked, or `None` with no clock.
    pub time_left: Option<Duration>,
    /// When to answer by, or `None` with no clock. It leaves a margin for the way to the server.
    pub deadline: Option<Instant>,
    /// For random choices. It differs from turn to turn, and `--seed` fixes the sequence.
    pub seed: u64,
    pub(crate) cancelled: Arc<AtomicBool>,
}

impl Turn {
    /// A turn with no clock, to try an agent without a server.
    ///
    /// ```
    /// use agents::{Agent, Turn, uttt_core::{Cell, Game, Position, Variant}};
    ///
    /// let mut last = |turn: &Turn| turn.position.moves().last().unwrap();
    /// let turn = Turn::new(Position::parse(Variant::Classic, ".../.../..X")?);
    /// assert_eq!(last.choose(&turn), Cell::new(1, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(position: Position) -> Self {
        Self {
            position,
            last_move: None,
            time_left: None,
            deadline: None,
            seed: 0,
            cancelled: Arc::default(),
        }
    }

    /// Whether to return now: the deadline has passed, the game has ended, or the client is stopping.
    /// A long search should ask every millisecond or so.
    pub fn should_stop(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn start_clock(&mut self, left: Duration) {
        self.time_left = Some(left);
        self.deadline = Some(Instant::now() + usable(left));
    }
}

/// The part of `left` to think for. A busy machine can hold a thread back for a few time slices.
fn usable(left: Duration) -> Duration {
    left - (Duration::from_millis(15) + left / 10).min(left / 2).min(Duration::from_millis(250))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_grows_with_the_clock_and_never_takes_more_than_half() {
        let usable_ms = [0, 20, 100, 1000, 60_000].map(|ms| usable(Duration::from_millis(ms)).as_millis());
        assert_eq!(usable_ms, [0, 10, 75, 885, 59_750]);
    }
}
