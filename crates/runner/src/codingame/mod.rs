//! The CodinGame protocol, from both ends. A cell is `row col`, the other way round from everywhere else.

mod driver;
mod lines;
mod player;

pub(crate) use driver::Driver;
pub use driver::{Dialogue, Reply};
pub(crate) use lines::is_bare_move;
pub use lines::{Quirk, WrongAnswer};
pub use player::StdioPlayer;
