//! Reading games: from places to files, from a file to the texts of its records, and from a text to a game.

mod json;
mod places;
mod stream;
mod text;

pub use json::JsonRecords;
pub use places::{FileError, GAMES_FILE, PickError, Reader};
pub use stream::{FoundGame, Games, Texts};
pub use text::{ReadError, RecordText};
