//! One player outside a run, which is asked for its moves with no referee of the arena's.

mod ask;
mod connect;
mod examiner;
mod puzzles;
mod visit;

pub use ask::{Answer, Question, ask};
pub use connect::connect;
pub use puzzles::{Attempt, solve_puzzles};
