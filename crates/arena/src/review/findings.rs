//! What a review finds.

use engine::MoveReview;
use uttt_core::{Cell, Position};

use super::patterns::Patterns;

/// A move that gave much away.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The id of the first game that it was made in.
    pub game: String,
    /// The other player there.
    pub opponent: String,
    /// Its place in the record's moves, from 0.
    pub ply: usize,
    /// The position before it.
    pub position: Position,
    /// The move that led to that position.
    pub last_move: Option<Cell>,
    /// The move.
    pub played: Cell,
    /// How it compares with the best.
    pub review: MoveReview,
    /// How often the player made this move in this position.
    pub times: u64,
    /// The bot's note on it.
    pub note: Option<String>,
    /// What the bot printed during it.
    pub output: Option<String>,
    /// The command that puts the position to the bot.
    pub ask: String,
}

/// What a review found. Its texts are not yet safe to print.
#[derive(Clone, Debug)]
pub struct Review {
    /// Whose moves these are.
    pub player: String,
    /// The worst comes first.
    pub mistakes: Vec<Mistake>,
    /// The counts over all its games.
    pub patterns: Patterns,
    /// What a reader should know.
    pub notes: Vec<String>,
}
