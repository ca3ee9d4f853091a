//! Boards drawn as text, typed moves and the terminal game.
//!
//! This crate is internal to uttt: its API may change in any release.
//!
//! ```
//! use terminal::{Entry, Picture, Style};
//! use uttt_core::{Cell, Position, Variant};
//!
//! let position = Position::parse(Variant::Classic, "X../.O./...")?;
//! print!("{}", Picture::new(&position, Style::for_stdout()));
//! assert_eq!(Entry::new(position).read("9")?, Some(Cell::new(2, 2)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod encoding;
mod entry;
mod game;
mod log;
mod style;
mod text;

pub use board::Picture;
pub use encoding::{decode, decode_stream};
pub use entry::{Entry, Slip, how_to_type, is_quit, move_name};
pub use game::{Console, Plan, PlayError, PlayerSpec, first_mark, play};
pub use log::{Log, LogError, LogFile, LoggedGame};
pub use style::Style;
pub use text::{printable, read_line};
