//! What is asked of a review.

use runner::Entrant;

/// Whose moves to review, and in which games.
#[derive(Clone, Debug)]
pub struct ReviewOptions {
    /// The player's name. It may be left out if the games have only one that is not built in.
    pub player: Option<String>,
    /// Only this game: an id, a number from 1, or `last`.
    pub game: Option<String>,
    /// Only this many of the player's latest games.
    pub last: Option<usize>,
    /// The bot for the `ask` commands, in place of the one that the records name.
    pub bot: Option<Entrant>,
    /// The effort for each move.
    pub ms: u32,
}
