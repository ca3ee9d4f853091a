//! Who meets whom, in which order, and until when. Each way of scheduling is a module with a [`Scheduler`].

mod gauntlet;
mod rate;
mod round_robin;
mod scheduler;
mod sequential_test;
mod shard;

pub use gauntlet::Gauntlet;
pub use rate::{LevelRating, LevelResults, Rater};
pub use round_robin::RoundRobin;
pub(crate) use scheduler::ScheduledGame;
pub use scheduler::Scheduler;
pub use sequential_test::SequentialTest;
pub use shard::Shard;
