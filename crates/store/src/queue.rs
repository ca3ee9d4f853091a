//! The games that are not yet on disk. Each stays here until it is, so none goes down with the writer.

use std::{sync::Arc, time::Instant};

use parking_lot::{Condvar, Mutex};

use crate::{league::stored::OnlineBots, rows::GameRow};

/// The most games kept in memory.
pub(crate) const CAPACITY: usize = 16_384;

/// While more games than this are waiting, further ones lose their notes, which can be far larger than a game.
const MAX_GAMES_WITH_NOTES: usize = 1024;

/// When to commit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    /// Commit it at once.
    Now,
    /// Other games are likely to end soon, so wait a moment for them.
    Wait,
}

#[derive(Default)]
struct Backlog {
    games: Vec<Arc<GameRow>>,
    /// How the first game since the writer last looked is to be committed.
    arrival: Option<Batch>,
    /// Who is connected, if the database does not have that yet.
    online: Option<OnlineBots>,
    dropped: u64,
    is_closed: bool,
}

#[derive(Default)]
pub(crate) struct Queue {
    state: Mutex<Backlog>,
    changed: Condvar,
}

impl Queue {
    /// Adds a game, unless the queue is full or closed.
    pub fn push(&self, mut game: GameRow, batch: Batch) -> bool {
        let mut state = self.state.lock();
        if state.games.len() >= CAPACITY || state.is_closed {
            state.dropped += 1;
            if state.dropped.is_power_of_two() {
                tracing::error!(
                    games = state.dropped,
                    "the store has no room to keep games waiting; they are lost"
                );
            }
            return false;
        }
        if state.games.len() >= MAX_GAMES_WITH_NOTES {
            game.record.notes = None;
        }
        state.games.push(Arc::new(game));
        state.arrival.get_or_insert(batch);
        drop(state);
        self.changed.notify_one();
        true
    }

    /// Waits for a new game, the closing of the queue or the deadline.
    pub fn wait(&self, deadline: Instant) -> Option<Batch> {
        let mut state = self.state.lock();
        self.changed.wait_while_until(
            &mut state,
            |state| state.arrival.is_none() && !state.is_closed,
            deadline,
        );
        state.arrival
    }

    /// The games, oldest first. They stay in the queue.
    pub fn snapshot(&self) -> Vec<Arc<GameRow>> {
        let mut state = self.state.lock();
        state.arrival = None;
        state.games.clone()
    }

    pub fn remove_oldest(&self, count: usize) {
        self.state.lock().games.drain(..count);
    }

    pub fn set_online(&self, online: OnlineBots) {
        self.state.lock().online = Some(online);
    }

    pub fn take_online(&self) -> Option<OnlineBots> {
        self.state.lock().online.take()
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// How many games were turned away.
    pub fn dropped(&self) -> u64 {
        self.state.lock().dropped
    }
}
