//! Puzzles of `ultimate`: positions with exactly one winning move at every step of the best defence.

mod file;
mod miner;
mod puzzle;

pub use file::{PuzzleFileError, read_puzzles, write_puzzles};
pub use miner::{MAX_LENGTH_CLASS, mine_game};
pub use puzzle::Puzzle;
