//! What some games add up to: results, ratings and a verdict.

mod fingerprints;
mod json;
mod notes;
mod ranking;
mod results;
mod table;
mod tally;
mod times;
mod usage;
mod verdict;

pub use json::{match_json, tournament_json};
pub use results::Results;
pub(crate) use results::is_broken;
pub use table::{HeadToHead, Section, SprtStatus, Standing, Standings};
pub(crate) use tally::Tally;
pub use times::MoveTimes;
pub use usage::TotalUsage;
pub use verdict::verdict;
