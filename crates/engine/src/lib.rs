//! The built-in players and the exact solver of uttt.
//!
//! ```
//! use engine::{Budget, Limits, Spec};
//! use uttt_core::{Cell, Position, Variant};
//!
//! let spec: Spec = "minimax:depth=2".parse()?;
//! let mut bot = spec.build(Variant::Classic, 7, Limits::default())?;
//! let position = Position::parse(Variant::Classic, "XX./OO./...")?;
//! assert_eq!(bot.choose(&position, &Budget::default()), Some(Cell::new(2, 0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabeta;
mod analysis;
mod bitboard;
pub mod book;
mod bot;
mod budget;
mod cpu_clock;
mod defeat;
mod findings;
mod level;
mod likeness;
mod mcts;
pub mod net;
mod openings;
mod players;
mod playouts;
pub mod puct;
pub mod puzzles;
mod reports;
mod review;
mod rng;
mod solver;
mod spec;
mod state;
mod symmetry;
mod transposition;
mod value;
mod withheld;
mod workload;

pub use analysis::{analyze, glance};
pub use bot::Bot;
pub use budget::{Budget, Limits, StopOnDrop, TurnClock};
pub use cpu_clock::CpuClock;
pub use defeat::{Defeat, DefeatCause, Explanation};
pub use findings::Analysis;
pub use level::Level;
pub use likeness::Likeness;
pub use openings::Openings;
pub use players::ways::{MoveWays, Ways};
pub use playouts::Playouts;
pub use reports::{AnalysisReport, SolutionReport};
pub use review::{MoveReview, review_move, stands_lost, winning_move};
pub use solver::{Progress, Scope, Solution, solve};
pub use spec::{Spec, SpecError};
pub use state::ultimate::evaluation::features;
pub use value::Value;
pub use withheld::{NO_ENGINE_FILE, NO_ENGINE_VARIABLE, Withheld, ensure_available};
pub use workload::Workload;
