//! Random games of the ultimate variants, with no move lists.
//!
//! A playout's speed is set by its count of instructions and of mispredicted branches. So in place of an
//! [`Ultimate`] it keeps one word for each small board, and a table gives the word after a move.

use std::{cmp::Ordering, convert::Infallible, ops::ControlFlow, sync::LazyLock};

use uttt_core::{Board, Game, Outcome, Player, Ultimate, Variant};

use super::moves::boards;
use crate::{
    bitboard::{self, FULL, TERNARY_INDICES},
    rng::Rng,
};

/// 1 in every byte.
const BYTES: u64 = u64::MAX / 255;

/// A small board. From the lowest bit: how many cells can be played (a byte), those cells (four bits each),
/// whether each player can win it at once, whether each has won it, and its ternary index.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct PackedBoard(u64);

impl PackedBoard {
    const CELLS: usize = 8;
    const THREATS: usize = 44;
    const WON: usize = 46;
    const INDEX: usize = 48;

    fn new(marks: [u16; 2]) -> Self {
        let won = marks.map(|marks| bitboard::ways(marks, 0)[0] > 0);
        let playable = if won.contains(&true) { 0 } else { FULL & !(marks[0] | marks[1]) };
        let threats = marks.map(|marks| bitboard::completions(marks) & playable != 0);
        let cells = bitboard::squares(playable).iter().rfold(0, |cells, &cell| cells << 4 | u64::from(cell));
        let bits = |[x, o]: [bool; 2]| u64::from(x) | u64::from(o) << 1;
        Self(
            bitboard::count(playable) as u64
                | cells << Self::CELLS
                | bits(threats) << Self::THREATS
                | bits(won) << Self::WON
                | (bitboard::ternary_index(marks[0], marks[1]) as u64) << Self::INDEX,
        )
    }

    #[inline]
    fn count(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    fn cell(self, number: usize) -> usize {
        (self.0 >> Self::CELLS >> (4 * number) & 15) as usize
    }

    /// 1 or 0.
    #[inline]
    fn is_threatened_by(self, side: usize) -> u32 {
        (self.0 >> (Self::THREATS + side) & 1) as u32
    }

    /// 1 or 0.
    #[inline]
    fn is_won_by(self, side: usize) -> u32 {
        (self.0 >> (Self::WON + side) & 1) as u32
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 >> Self::INDEX) as usize
    }
}

/// Sizes are powers of two, so that a mask stands in for each bounds check.
#[derive(bytemuck::Zeroable)]
struct Tables {
    /// By ternary index.
    boards: [PackedBoard; TERNARY_INDICES.next_power_of_two()],
    /// What a mark of X on each cell adds to that index. One of O adds twice as much.
    steps: [u16; 16],
}

static TABLES: LazyLock<Box<Tables>> = LazyLock::new(|| {
    let mut tables: Box<Tables> = bytemuck::zeroed_box();
    for x in 0..=FULL {
        for o in (0..=FULL).filter(|o| o & x == 0) {
            tables.boards[bitboard::ternary_index(x, o)] = PackedBoard::new([x, o]);
        }
    }
    (0..9).for_each(|cell| tables.steps[cell] = bitboard::ternary_index(1 << cell, 0) as u16);
    tables
});

/// A game under way. A side is a player's index.
struct Playout<'a> {
    tables: &'a Tables,
    boards: &'a mut [PackedBoard; 16],
    /// The counts of `boards`, side by side.
    counts: &'a mut [u8; 16],
    won: [u32; 2],
    variant: Variant,
    rng: Rng,
}

/// The result of uniformly random actions. With `TAKES_WINS`, a player who can make a line of boards does.
#[inline]
pub(crate) fn playout<const TAKES_WINS: bool>(game: &Ultimate, rng: &mut Rng) -> Outcome {
    let mut playout = Playout {
        tables: &TABLES,
        boards: &mut Default::default(),
        counts: &mut Default::default(),
        won: Player::BOTH.map(|player| game.won_boards(player).into()),
        variant: game.variant(),
        // A copy stays in registers.
        rng: rng.clone(),
    };
    for board in Board::ALL {
        let [x, o] = Player::BOTH.map(|player| game.marks(player, board));
        playout.set(board.index(), bitboard::ternary_index(x, o));
    }
    let ControlFlow::Break(outcome) = playout.play_on::<TAKES_WINS>(game);
    *rng = playout.rng;
    outcome
}

impl Playout<'_> {
    #[inline(always)]
    fn play_on<const TAKES_WINS: bool>(&mut self, game: &Ultimate) -> ControlFlow<Outcome, Infallible> {
        game.outcome().map_or(ControlFlow::Continue(()), ControlFlow::Break)?;
        let marker = if game.is_picking() { game.to_move().opponent() } else { game.to_move() };
        let mut board = match game.forced_board() {
            Some(board) => board.index(),
            None if game.is_picking() => self.picked_board()?,
            None => self.board_of_free_move::<TAKES_WINS>(marker.index())?,
        };
        if marker == Player::O {
            board = self.mark::<TAKES_WINS>(1, board)?;
        }
        loop {
            board = self.mark::<TAKES_WINS>(0, board)?;
            board = self.mark::<TAKES_WINS>(1, board)?;
        }
    }

    #[inline(always)]
    fn set(&mut self, board: usize, index: usize) -> PackedBoard {
        let packed = self.tables.boards[index % self.tables.boards.len()];
        self.boards[board % 16] = packed;
        self.counts[board % 16] = packed.count();
        packed
    }

    /// The boards that would give `side` a line.
    #[inline(always)]
    fn deciding(&self, side: usize) -> u32 {
        bitboard::completions(self.won[side] as u16).into()
    }

    /// Marks a cell of `board`, and gives the board of the next mark.
    #[inline(always)]
    fn mark<const TAKES_WINS: bool>(&mut self, side: usize, board: usize) -> ControlFlow<Outcome, usize> {
        let win = ControlFlow::Break(Outcome::Win(Player::BOTH[side]));
        let before = self.boards[board % 16];
        // One branch, taken once a game, costs less than two that are each hard to predict.
        if TAKES_WINS && before.is_threatened_by(side) & self.deciding(side) >> board != 0 {
            return win;
        }
        let cell = before.cell(self.rng.below(before.count().into()));
        let after = self.set(board, before.index() + (usize::from(self.tables.steps[cell]) << side));
        if !TAKES_WINS && after.is_won_by(side) & self.deciding(side) >> board != 0 {
            return win;
        }
        self.won[side] |= after.is_won_by(side) << board;
        if self.boards[cell].count() > 0 {
            ControlFlow::Continue(cell)
        } else if self.variant == Variant::UltimateSender {
            self.picked_board()
        } else {
            self.board_of_free_move::<TAKES_WINS>(1 - side)
        }
    }

    /// A uniform choice among the open boards.
    #[inline(always)]
    fn picked_board(&mut self) -> ControlFlow<Outcome, usize> {
        match (0..9).fold(0, |open, board| open | u16::from(self.counts[board] > 0) << board) {
            0 => ControlFlow::Break(self.outcome_with_no_line()),
            open => {
                ControlFlow::Continue(bitboard::squares(open)[self.rng.below(bitboard::count(open))].into())
            }
        }
    }

    /// The board of a uniform choice among all the cells that can be played.
    #[inline(always)]
    fn board_of_free_move<const TAKES_WINS: bool>(&mut self, side: usize) -> ControlFlow<Outcome, usize> {
        let is_threatened = |board: Board| self.boards[board.index()].is_threatened_by(side) != 0;
        if TAKES_WINS && boards((self.deciding(side) & !self.won[1 - side]) as u16).any(is_threatened) {
            return ControlFlow::Break(Outcome::Win(Player::BOTH[side]));
        }
        // Byte `i` counts the moves in boards 0 to `i`.
        let running = u64::from_le_bytes(self.counts.as_chunks().0[0]).wrapping_mul(BYTES);
        let total = (running >> 56) as usize + usize::from(self.counts[8]);
        if total == 0 {
            return ControlFlow::Break(self.outcome_with_no_line());
        }
        let passed = ((self.rng.below(total) as u64 + 128) * BYTES - running) >> 7 & BYTES;
        ControlFlow::Continue((passed.wrapping_mul(BYTES) >> 56) as usize)
    }

    #[inline(always)]
    fn outcome_with_no_line(&self) -> Outcome {
        match bitboard::count(self.won[0] as u16).cmp(&bitboard::count(self.won[1] as u16)) {
            Ordering::Greater if self.variant == Variant::UltimateCount => Outcome::Win(Player::X),
            Ordering::Less if self.variant == Variant::UltimateCount => Outcome::Win(Player::O),
            _ => Outcome::Draw,
        }
    }
}

#[cfg(test)]
mod tests {
    use uttt_core::{Cell, Position};

    use super::{super::moves::winning_move, *};

    /// A uniform choice from the rules' own list of moves, made as a playout makes it: a board, and then a cell.
    fn random_move(game: &Ultimate, rng: &mut Rng) -> Cell {
        let mut moves: Vec<_> = game.moves().collect();
        moves.sort_by_key(|&cell| Board::containing(cell).index());
        if game.forced_board().is_none() && !game.is_picking() {
            let board = Board::containing(moves[rng.below(moves.len())]);
            moves.retain(|&cell| Board::containing(cell) == board);
        }
        moves[rng.below(moves.len())]
    }

    fn by_the_rules(mut game: Ultimate, takes_wins: bool, rng: &mut Rng) -> Outcome {
        while game.outcome().is_none() {
            let win = winning_move(&game).filter(|_| takes_wins);
            game.play(win.unwrap_or_else(|| random_move(&game, rng))).unwrap();
        }
        game.outcome().unwrap()
    }

    #[test]
    fn a_playout_from_any_position_is_the_game_that_the_rules_give_for_its_seed() {
        let mut rng = Rng::new(4);
        for variant in [Variant::Ultimate, Variant::UltimateCount, Variant::UltimateSender].repeat(40) {
            let mut game = *Position::new(variant, Player::X).as_ultimate().unwrap();
            loop {
                let mut twin = rng.clone();
                assert_eq!(playout::<false>(&game, &mut rng), by_the_rules(game, false, &mut twin), "{game}");
                assert_eq!(playout::<true>(&game, &mut rng), by_the_rules(game, true, &mut twin), "{game}");
                assert_eq!(rng.below(1 << 30), twin.below(1 << 30), "{game}");
                if game.outcome().is_some() {
                    break;
                }
                game.play_unchecked(random_move(&game, &mut rng));
            }
        }
    }
}
