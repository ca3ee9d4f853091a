//! The count of move sequences that checks a move generator.

use crate::{Game, Position, position::dispatch};

/// Counts the action sequences of exactly `depth` actions.
///
/// ```
/// use uttt_core::{Player, Position, Variant, perft};
///
/// assert_eq!(perft(&Position::new(Variant::Ultimate, Player::X), 3), 6336);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    fn count<G: Game>(game: &G, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => game.moves().len() as u64,
            _ => game.moves().map(|cell| count(&game.after(cell), depth - 1)).sum(),
        }
    }
    dispatch!(position, game => count(game, depth))
}
