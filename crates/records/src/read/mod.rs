//! Reading games: from places to files, and from a file to its games.

mod json;
mod places;
mod stream;

pub use json::JsonRecords;
pub use places::{FileError, GAMES_FILE, PickError, Reader};
pub use stream::{FoundGame, Games, Texts};
