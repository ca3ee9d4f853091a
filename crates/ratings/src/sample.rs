//! Results counted by score.

use uttt_core::Wdl;

/// Game pairs, counted by one player's points in them: 0, ½, 1, 1½ and 2.
///
/// A pair is one opening played from both sides. Its two games share their luck, so it is one trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    /// How many pairs there are.
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs as the opponent counts them.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }
}

impl From<Wdl> for Pairs {
    /// Single games, each counted as a [`Trial::Game`].
    fn from(Wdl { wins, draws, losses }: Wdl) -> Self {
        Self([losses, 0, draws, 0, wins])
    }
}

/// Trials of which some may repeat others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trials {
    /// Every trial, which gives the score.
    pub all: Pairs,
    /// The trials that repeat no other, which give the score its weight.
    pub distinct: Pairs,
}

impl From<Pairs> for Trials {
    fn from(pairs: Pairs) -> Self {
        Self::independent(pairs)
    }
}

impl Trials {
    /// Trials that all differ.
    pub fn independent(pairs: Pairs) -> Self {
        Self { all: pairs, distinct: pairs }
    }

    /// Counts a trial in which the player scored `half_points`, from 0 to 4.
    pub fn add(&mut self, half_points: usize, is_distinct: bool) {
        self.all.0[half_points] += 1;
        self.distinct.0[half_points] += u64::from(is_distinct);
    }

    /// Whether at least half of them are repeats, so that more would add little.
    pub fn mostly_repeat(&self) -> bool {
        self.all.count() >= 2 * self.distinct.count().max(1)
    }

    /// The same trials as the opponent counts them.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { all: self.all.reversed(), distinct: self.distinct.reversed() }
    }
}

/// What one count in a [`Pairs`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// A single game, counted as a pair that went the same way twice.
    Game = 1,
    /// One opening, played from both sides.
    Pair = 2,
}

impl Trial {
    pub(crate) fn games(self) -> f64 {
        f64::from(self as u8)
    }
}

/// Estimating the variance costs as much as this many trials: for `n` of them, Student's t has the variance `n / (n − 3)`.
pub(crate) const STUDENT_TRIALS: f64 = 3.0;

/// The score of each slot of a [`Sample`].
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The weight of independent trials at each score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample(pub [f64; 5]);

impl From<Pairs> for Sample {
    fn from(pairs: Pairs) -> Self {
        Self(pairs.0.map(|count| count as f64))
    }
}

impl Sample {
    pub fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.average(|score| score)
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.average(|score| (score - mean).powi(2))
    }

    /// From 0 to 1: how far the variance of so few trials can be trusted.
    pub fn reliability(&self) -> f64 {
        (1.0 - STUDENT_TRIALS / self.size()).max(0.0)
    }

    /// `variance` over that of coin flips with this mean, one for each game. Draws and paired openings lower it.
    pub fn dispersion(&self, variance: f64, trial: Trial) -> f64 {
        // One trial of fair coin flips is added to both, so that a few alike results do not claim certainty.
        let fair = 0.25 / trial.games();
        let mean = self.mean();
        (self.size() * variance + fair) / (self.size() * mean * (1.0 - mean) / trial.games() + fair)
    }

    fn average(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(weight, score)| weight * value(score)).sum::<f64>() / self.size()
    }

    /// The same proportions in `size` trials.
    pub fn resized(self, size: f64) -> Self {
        let scale = size / self.size().max(f64::MIN_POSITIVE);
        Self(self.0.map(|weight| if weight > 0.0 { weight * scale } else { 0.0 }))
    }

    /// Adds half a won and half a lost trial if all are alike, so that a clean sweep is a finite lead.
    pub fn regularized(mut self) -> Self {
        if self.0.iter().filter(|&&weight| weight > 0.0).count() < 2 {
            self.0[0] += 0.5;
            self.0[4] += 0.5;
        }
        self
    }
}
