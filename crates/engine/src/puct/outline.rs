//! A position in a form that tells what a move changes on the large board, without playing it.

use uttt_core::{Board, Game, Player, Ultimate};

use crate::bitboard::{self, FULL, TERNARY_INDICES};

/// Five sets of boards in one word: the closed ones, those that X and O have won, and those that X and O can win with
/// one mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LargeBoard(u64);

/// By ternary index with X's marks first, a bit for each of the sets that a small board is in.
static STATUSES: [u8; TERNARY_INDICES] = {
    let mut statuses = [0; TERNARY_INDICES];
    let mut x = 0;
    while x <= FULL {
        let mut o = FULL & !x;
        loop {
            let won = [bitboard::has_line(x), bitboard::has_line(o)];
            let vacant = if won[0] || won[1] { 0 } else { FULL & !(x | o) };
            statuses[bitboard::ternary_index(x, o)] = (vacant == 0) as u8
                | (won[0] as u8) << 1
                | (won[1] as u8) << 2
                | ((bitboard::completions(x) & vacant != 0) as u8) << 3
                | ((bitboard::completions(o) & vacant != 0) as u8) << 4;
            if o == 0 {
                break;
            }
            o = (o - 1) & !x;
        }
        x += 1;
    }
    statuses
};

impl LargeBoard {
    /// The same with the small board of this ternary index as `board`.
    #[inline(always)]
    fn with(self, board: Board, index: u16) -> Self {
        const FIRST_OF_EACH_SET: u64 = 0o001_001_001_001_001;
        // The product has a copy of the status in each byte, and so bit `k` of it in bit `9k`.
        let sets = (u64::from(STATUSES[usize::from(index)]) * 0x01_0101_0101) & FIRST_OF_EACH_SET;
        Self(self.0 & !(FIRST_OF_EACH_SET << board.index()) | sets << board.index())
    }

    #[inline(always)]
    fn set(self, number: usize) -> u16 {
        (self.0 >> (9 * number)) as u16 & FULL
    }

    #[inline(always)]
    pub(super) fn closed(self) -> u16 {
        self.set(0)
    }

    #[inline(always)]
    pub(super) fn won(self, player: Player) -> u16 {
        self.set(1 + player.index())
    }

    #[inline(always)]
    pub(super) fn threats(self, player: Player) -> u16 {
        self.set(3 + player.index())
    }

    /// Equal only for equal large boards, and below 2⁴⁵.
    #[inline(always)]
    pub(super) fn key(self) -> u64 {
        self.0
    }

    /// The same without the threats, and below 2²⁷.
    #[inline(always)]
    pub(super) fn key_of_results(self) -> u64 {
        self.0 & 0o777_777_777
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Outline {
    pub(super) large: LargeBoard,
    /// Each small board's ternary index. The array is longer than 9 to spare checks of bounds.
    indices: [u16; 16],
    pub(super) mover: Player,
}

impl Outline {
    pub(super) fn of(game: &Ultimate) -> Self {
        let mut outline = Self { large: LargeBoard(0), indices: [0; 16], mover: game.to_move() };
        for board in Board::ALL {
            let index = bitboard::ternary_index(game.marks(Player::X, board), game.marks(Player::O, board));
            outline.set(board, index as u16);
        }
        outline
    }

    #[inline(always)]
    fn set(&mut self, board: Board, index: u16) {
        self.indices[board.index()] = index;
        self.large = self.large.with(board, index);
    }

    /// The ternary index of board number `board`.
    #[inline(always)]
    pub(super) fn index(&self, board: u8) -> u16 {
        self.indices[usize::from(board) % 16]
    }

    #[inline(always)]
    fn marked(&self, board: Board, cell: u8) -> u16 {
        self.indices[board.index()] + bitboard::ternary_mark(self.mover.index(), cell)
    }

    #[inline(always)]
    pub(super) fn large_board_after(&self, board: Board, cell: u8) -> LargeBoard {
        self.large.with(board, self.marked(board, cell))
    }

    #[inline(always)]
    pub(super) fn after(mut self, board: Board, cell: u8) -> Self {
        self.set(board, self.marked(board, cell));
        Self { mover: self.mover.opponent(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use uttt_core::{Position, Variant};

    use super::*;
    use crate::{
        rng::Rng,
        state::ultimate::moves::{boards, playable, vacant},
    };

    #[test]
    fn it_follows_a_game_as_the_rules_do() {
        let mut rng = Rng::new(1);
        for _ in 0..50 {
            let mut game = *Position::new(Variant::Ultimate, Player::X).as_ultimate().unwrap();
            let mut outline = Outline::of(&game);
            while game.outcome().is_none() {
                let board = rng.pick(boards(playable(&game))).unwrap();
                let cell = *rng.pick(bitboard::squares(vacant(&game, board)).iter()).unwrap();
                game.play(board.cell(cell)).unwrap();
                outline = outline.after(board, cell);
                assert_eq!(outline, Outline::of(&game));
                assert_eq!(outline.large.closed(), game.closed_boards());
                for player in Player::BOTH {
                    let wins = |&board: &Board| {
                        bitboard::completions(game.marks(player, board)) & vacant(&game, board) != 0
                    };
                    let threats = boards(FULL & !game.closed_boards()).filter(wins);
                    assert!(threats.eq(boards(outline.large.threats(player))), "{game}");
                    assert_eq!(outline.large.won(player), game.won_boards(player));
                }
            }
        }
    }
}
