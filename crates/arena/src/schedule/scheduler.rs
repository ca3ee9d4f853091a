//! What a run asks of a way of scheduling.

use records::PlayedGame;
use uttt_core::{Seats, stable_hash};

use crate::{plan::Method, progress::Progress, standings::Scorebook};

/// Games that are computed as they are read, and never stored.
pub type Games = Box<dyn Iterator<Item = ScheduledGame>>;

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    /// The number of its opening.
    pub round: u64,
    pub pair: u64,
    pub leg: u8,
    /// Indices of entrants. X always starts.
    pub seats: Seats<usize>,
}

impl ScheduledGame {
    /// One leg of a pair between entrants `a` and `b`, of whom `a` starts the first.
    pub fn new(round: u64, pair: u64, leg: u8, (a, b): (usize, usize)) -> Self {
        Self { round, pair, leg, seats: if leg == 0 { Seats::new(a, b) } else { Seats::new(b, a) } }
    }

    /// The seed of a built-in player, or of a CodinGame bot's shuffled moves. It depends on no earlier game.
    pub fn seed(&self, run_seed: u64, entrant: usize) -> u64 {
        stable_hash([run_seed, self.pair, self.leg.into(), entrant as u64].map(u64::to_le_bytes))
    }
}

/// Decides the games of a run. The run leaves out those that its folder holds, and those of other shards.
pub trait Scheduler {
    /// What sets it apart from other ways of scheduling.
    fn method(&self) -> Method;

    /// The most pairs of games that it has. They are numbered from 0.
    fn pair_count(&self) -> u64;

    /// The number of the pair in which the entrants in `seats` meet in this `round`, if it has that pair.
    fn pair_of(&self, round: u64, seats: Seats<usize>) -> Option<u64>;

    /// The games to play next, of which `concurrency` run at once. It is asked again when all have ended.
    fn next_games(&self, concurrency: usize) -> Games;

    /// Whether it needs no further pair. One that has begun is still completed.
    fn is_settled(&self, _scorebook: &Scorebook) -> bool {
        false
    }

    /// Takes in a game between two entrants that has just ended, or that the folder holds.
    fn add(&mut self, _game: &PlayedGame) {}

    /// Does its slow work, at the start and whenever no game runs. `notify` tells the user.
    fn take_stock(&mut self, _notify: &dyn Fn(&str)) {}

    /// Whether this entrant is a built-in player that others are measured by. Such a one plays at its published
    /// strength whatever the clock says, and joins the standings only if it plays.
    fn is_yardstick(&self, _entrant: usize) -> bool {
        false
    }

    /// Adds what it makes of the games so far.
    fn annotate(&self, _progress: &mut Progress) {}
}
