//! AlphaZero's tree search and self-play, for a net that the caller runs.
//!
//! Nothing here calls the net. The caller takes a batch of [leaves](Job::leaves), evaluates them as it likes, and
//! hands back the [`Evaluations`].
//!
//! ```
//! use alphazero::{Evaluations, Job, Search, Settings};
//! use uttt_core::{Cell, Position, Variant};
//!
//! let position = Position::parse(Variant::Classic, "XX./O../...")?;
//! let mut search = Search::new(&[(position, 0)], Settings::default())?;
//! search.start(100);
//! let (mut priors, mut values) = (Vec::new(), Vec::new());
//! while search.step(Evaluations { priors: &priors, values: &values }, 8) {
//!     values = vec![0.0; search.leaves().count()];
//!     priors = vec![1.0; 9 * values.len()];
//! }
//! assert_eq!(search.trees()[0].report().best(), Some(Cell::new(2, 0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod evaluations;
mod game;
mod gumbel;
mod node;
mod nodes;
mod puct;
mod report;
mod search;
mod self_play;
mod settings;
mod tree;

pub use batch::Job;
pub use evaluations::Evaluations;
pub use game::{Ply, TrainingGame};
pub use report::Report;
pub use search::Search;
pub use self_play::{Plan, SelfPlay};
pub use settings::{MAX_TREES, Selection, Settings, SizeError};
pub use tree::Tree;
