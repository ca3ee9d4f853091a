//! What some games add up to: results, ratings and a verdict.

mod encounter;
mod fault;
mod json;
mod notes;
mod scorebook;
mod seen;
mod table;
mod times;
mod usage;
mod verdict;

pub use fault::Fault;
pub(crate) use fault::fault_details;
pub use json::{match_json, tournament_json};
pub(crate) use scorebook::{MAX_FAULT_EXAMPLES, Scorebook, level_of};
pub(crate) use seen::SeenSet;
pub use table::{Participant, Section, SprtStatus, Standings};
pub use times::MoveTimes;
pub use usage::TotalUsage;
pub use verdict::verdict;
