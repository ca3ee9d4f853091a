//! The rules of Ultimate Tic-Tac-Toe and its relatives, position notation, game records and series scores.
//!
//! There is no I/O, no async and no clock here. Every variant implements [`Game`]; [`Position`] is the
//! enum over them for code that picks a variant at run time. Positions are small `Copy` values, and
//! neither listing nor playing a move allocates.
//!
//! ```
//! use uttt_core::{Cell, Game, Player, Position, Variant};
//!
//! let mut position = Position::new(Variant::Ultimate, Player::X);
//! position.play(Cell::new(3, 5))?;
//!
//! // The bottom left cell of a small board sends O to the bottom left board.
//! assert_eq!(position.to_move(), Player::O);
//! assert_eq!(position.moves().len(), 9);
//! assert_eq!(
//!     position.check(Cell::new(7, 1)).unwrap_err().to_string(),
//!     "(7, 1) is outside the active board (x 0-2, y 6-8). Did you swap x and y?",
//! );
//! # Ok::<(), uttt_core::IllegalMove>(())
//! ```

mod bitboard;
mod board;
mod cell_set;
mod game;
mod grid;
mod illegal;
pub mod names;
mod notation;
mod odds_evens;
mod perft;
mod position;
mod record;
mod scoresheet;
mod seats;
mod series;
mod stable_hash;
pub mod text;
mod time_control;
mod types;
mod ultimate;
mod variant;
mod wdl;

pub use board::Board;
pub use game::Game;
pub use grid::Grid;
pub use illegal::IllegalMove;
pub use notation::NotationError;
pub use odds_evens::OddsEvens;
pub use perft::perft;
pub use position::Position;
pub use record::{Record, RecordError, Schedule};
pub use scoresheet::Scoresheet;
pub use seats::Seats;
pub use series::{NextStarter, Score};
pub use stable_hash::{StableRng, stable_hash};
pub use time_control::TimeControl;
pub use types::{Cell, Outcome, ParseCellError, Player, Reason};
pub use ultimate::Ultimate;
pub use variant::{GridSize, Variant, VariantError};
pub use wdl::{GameResult, Wdl};
