//! A running estimate of a bot's strength, by which it is paired between two fits.

use std::time::Duration;

use crate::{
    Rating,
    elo::{ELO_PER_LOGIT, Z_95, score_of_elo},
};

/// After this many games a bot is paired once a second. The interval grows with the eighth power of its games.
const GAMES_AT_ONE_SECOND: f64 = 900.0;

/// What is known of one version of a bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    /// In Elo, on the level scale.
    pub rating: f64,
    /// The standard error of `rating`.
    pub deviation: f64,
    /// The games that it has played, repeats included.
    pub games: u64,
}

impl Skill {
    /// A bot that has not played: somewhere in the middle of the levels.
    pub const NEW: Self = Self { rating: 920.0, deviation: 500.0, games: 0 };

    /// What a fit of `games` games has found.
    pub fn fitted(rating: Rating, games: u64) -> Self {
        let deviation = (rating.high - rating.rating) / Z_95;
        Self { rating: rating.rating, deviation: deviation.min(Self::NEW.deviation), games }
    }

    /// A level's rating, which no game changes.
    pub const fn exact(rating: f64) -> Self {
        Self { rating, deviation: 0.0, games: 0 }
    }

    /// The estimate after one more game, in which the bot scored from 0 to 1. This is Glicko's update.
    #[must_use]
    pub fn after(self, opponent: Self, score: f64) -> Self {
        let blur = (opponent.deviation / ELO_PER_LOGIT / std::f64::consts::PI).powi(2);
        let weight = (1.0 + 3.0 * blur).sqrt().recip();
        let expected = score_of_elo(weight * (self.rating - opponent.rating));
        let information = (weight / ELO_PER_LOGIT).powi(2) * expected * (1.0 - expected);
        let variance = (self.deviation.powi(-2) + information).recip();
        Self {
            rating: self.rating + variance * weight / ELO_PER_LOGIT * (score - expected),
            deviation: variance.sqrt(),
            games: self.games + 1,
        }
    }

    /// The time from the start of one pair to that of the next. Each game teaches less than the one before.
    pub fn interval(self) -> Duration {
        const LONGEST: f64 = 86_400.0;
        Duration::from_secs_f64((self.games as f64 / GAMES_AT_ONE_SECOND).powi(8).min(LONGEST))
    }
}
