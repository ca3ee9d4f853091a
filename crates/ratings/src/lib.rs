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

mod bradley_terry;
mod elo;
mod estimate;
mod sample;
mod sprt;

pub use bradley_terry::{PairTally, Rating, Tally, Trial, bradley_terry, bradley_terry_with_repeats};
pub use estimate::Estimate;
pub use sample::Pairs;
pub use sprt::{Decision, Sprt, SprtError};
