//! Elo with intervals, likelihood of superiority, SPRT and Bradley-Terry ratings. Pure arithmetic.
//!
//! This crate is internal to uttt: its API may change in any release. Every figure it returns is finite.
//!
//! ```
//! use ratings::{Estimate, Pairs};
//!
//! let estimate = Estimate::of_pairs(Pairs([34, 54, 63, 64, 75]));
//! assert_eq!(format!("{:.2} ± {:.2}", estimate.elo, estimate.error()), "55.58 ± 27.65");
//! ```

mod estimate;
mod many;
mod sample;
mod sprt;

pub use estimate::Estimate;
pub use many::{PairTally, Rating, Tally, Trial, bradley_terry, bradley_terry_with_repeats};
pub use sample::Pairs;
pub use sprt::{Decision, Sprt, SprtError};

/// How many standard errors reach from the middle of a 95% interval to its end.
const Z: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of natural log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

fn score_of_elo(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

fn elo_of_score(score: f64) -> f64 {
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}
