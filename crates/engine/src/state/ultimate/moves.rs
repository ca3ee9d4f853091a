//! Move generation on the bitboards of the ultimate variants.

use uttt_core::{Board, Cell, Game, Player, Ultimate};

use crate::bitboard::{self, FULL};

pub(crate) fn boards(set: u16) -> impl ExactSizeIterator<Item = Board> {
    bitboard::squares(set).iter().map(|&index| Board::ALL[usize::from(index)])
}

/// The boards that the next action may be in.
#[inline]
pub(crate) fn playable(game: &Ultimate) -> u16 {
    game.forced_board().map_or(FULL & !game.closed_boards(), |board| 1 << board.index())
}

#[inline]
pub(crate) fn vacant(game: &Ultimate, board: Board) -> u16 {
    FULL & !(game.marks(Player::X, board) | game.marks(Player::O, board))
}

#[inline]
pub(crate) fn winning_move(game: &Ultimate) -> Option<Cell> {
    let me = game.to_move();
    let deciding = bitboard::completions(game.won_boards(me)) & playable(game);
    if deciding == 0 || game.is_picking() {
        return None;
    }
    boards(deciding).find_map(|board| {
        let cells = bitboard::completions(game.marks(me, board)) & vacant(game, board);
        bitboard::squares(cells).first().map(|&index| board.cell(index))
    })
}
