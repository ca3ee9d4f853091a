//! Counts of results, for a player and for a pairing.

use ratings::{Estimate, Pairs, Trial};
use uttt_core::{Outcome, Player};

/// Games, as one player counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Results {
    /// Those it won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those it lost, by faults too.
    pub losses: u64,
}

impl Results {
    /// Counts a game of the player in `seat`.
    pub(crate) fn add(&mut self, outcome: Outcome, seat: Player) {
        match outcome.winner() {
            None => self.draws += 1,
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    /// How many there are.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 100.
    pub fn percent(&self) -> f64 {
        (100 * self.wins + 50 * self.draws) as f64 / self.games().max(1) as f64
    }
}

/// Whether three quarters of a player's games or more were lost by faults, so that its results say little of its play.
pub(crate) fn is_broken(faults: u64, games: u64) -> bool {
    faults > 0 && 4 * faults >= 3 * games
}

/// Trials, and those among them that repeat no other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trials {
    pub all: Pairs,
    pub distinct: Pairs,
}

impl Trials {
    pub fn add(&mut self, half_points: usize, is_new: bool) {
        self.all.0[half_points] += 1;
        self.distinct.0[half_points] += u64::from(is_new);
    }

    pub fn reversed(self) -> Self {
        Self { all: self.all.reversed(), distinct: self.distinct.reversed() }
    }
}

/// The first player's results against the second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pairing {
    pub games: Trials,
    pub pairs: Trials,
}

impl Pairing {
    pub fn reversed(self) -> Self {
        Self { games: self.games.reversed(), pairs: self.pairs.reversed() }
    }

    pub fn trials(&self, trial: Trial) -> Trials {
        if trial == Trial::Pair { self.pairs } else { self.games }
    }

    pub fn estimate(&self, trial: Trial) -> Estimate {
        let Trials { all, distinct } = self.trials(trial);
        Estimate::with_repeats(all, distinct, trial)
    }

    pub fn results(&self) -> Results {
        let [losses, _, draws, _, wins] = self.games.all.0;
        Results { wins, draws, losses }
    }
}
