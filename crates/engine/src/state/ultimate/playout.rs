//! Random games of the ultimate variants, with no move lists.

use uttt_core::{Board, Game, Outcome, Ultimate};

use super::moves::{vacant, winning_move};
use crate::{
    bitboard::{self, FULL},
    rng::Rng,
};

/// The result of uniformly random actions. With `TAKES_WINS`, a player who can make a line of boards does.
#[inline]
pub(crate) fn playout<const TAKES_WINS: bool>(game: &mut Ultimate, rng: &mut Rng) -> Outcome {
    let mut vacancies = Vacancies::of(game);
    loop {
        let me = game.to_move();
        let (board, cell) = if let Some(board) = game.forced_board() {
            let cells = vacant(game, board);
            // One branch, taken once a game, costs less than two that are each hard to predict.
            let if_deciding =
                (bitboard::completions(game.won_boards(me)) >> board.index() & 1).wrapping_neg();
            if TAKES_WINS && bitboard::completions(game.marks(me, board)) & cells & if_deciding != 0 {
                return Outcome::Win(me);
            }
            (board, bitboard::nth(cells, rng.below(vacancies.count(board))))
        } else if let Some(outcome) = game.outcome() {
            return outcome;
        } else if game.is_picking() {
            let open = FULL & !game.closed_boards();
            game.play_unchecked(bitboard::nth(open, rng.below(bitboard::count(open))).centre());
            continue;
        } else if TAKES_WINS && winning_move(game).is_some() {
            return Outcome::Win(me);
        } else {
            vacancies.free_move(game, rng)
        };
        vacancies.fill(board);
        game.play_in_unchecked(board, cell);
    }
}

/// 1 in every byte.
const BYTES: u64 = u64::MAX / 255;

/// For a set of the first eight boards, the bits that hold their counts.
static BYTE_MASKS: [u64; 256] = {
    let mut masks = [0; 256];
    let mut set = 1;
    while set < 256 {
        masks[set] = masks[set >> 1] << 8 | (15 * (set & 1)) as u64;
        set += 1;
    }
    masks
};

/// How many cells have no mark in each board, kept in a register: each move waits for the count of the next.
/// The first eight boards have the low half of a byte each, and the last has the high half of the first byte.
struct Vacancies(u64);

impl Vacancies {
    #[inline]
    fn of(game: &Ultimate) -> Self {
        let field = |board| (bitboard::count(vacant(game, board)) as u64) << Self::shift(board);
        Self(Board::ALL.into_iter().map(field).sum())
    }

    #[inline]
    fn shift(board: Board) -> usize {
        (8 * board.index() + (board.index() >> 1 & 4)) % 64
    }

    #[inline]
    fn count(&self, board: Board) -> usize {
        (self.0 >> Self::shift(board) & 15) as usize
    }

    #[inline]
    fn fill(&mut self, board: Board) {
        self.0 -= 1 << Self::shift(board);
    }

    /// A uniform choice among the vacant cells of all open boards, with no branch on the position.
    #[inline]
    fn free_move(&self, game: &Ultimate, rng: &mut Rng) -> (Board, Board) {
        let open = !game.closed_boards();
        // Byte `i` counts the moves in boards 0 to `i`.
        let running = (self.0 & BYTE_MASKS[usize::from(open & 255)]).wrapping_mul(BYTES);
        let in_last = self.count(Board::ALL[8]) * usize::from(open >> 8 & 1);
        let choice = rng.below((running >> 56) as usize + in_last);
        let passed = ((choice as u64 + 128) * BYTES - running) >> 7 & BYTES;
        let board = Board::ALL[(passed.wrapping_mul(BYTES) >> 56) as usize];
        (board, bitboard::nth(vacant(game, board), rng.below(self.count(board))))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use uttt_core::{Player, Position, Variant};

    use super::*;

    fn start(variant: Variant) -> Ultimate {
        *Position::new(variant, Player::X).as_ultimate().unwrap()
    }

    #[test]
    fn a_free_move_is_any_legal_move_with_equal_chance() {
        let mut game = start(Variant::Ultimate);
        let mut rng = Rng::new(3);
        let mut vacancies = Vacancies::of(&game);
        while let Some(cell) = rng.pick(game.moves()) {
            if game.forced_board().is_none() {
                let mut counts = HashMap::new();
                for _ in 0..1000 * game.moves().len() {
                    let (board, cell) = vacancies.free_move(&game, &mut rng);
                    *counts.entry(board.cell(cell.index() as u8)).or_insert(0) += 1;
                }
                assert!(
                    game.moves().all(|cell| (850..1150).contains(&counts[&cell])),
                    "{counts:?} in {game}"
                );
                assert_eq!(counts.len(), game.moves().len());
            }
            vacancies.fill(Board::containing(cell));
            game.play_unchecked(cell);
        }
    }

    #[test]
    fn playouts_end_as_games_of_listed_moves_do() {
        const GAMES: i32 = 10_000;
        for variant in [Variant::Ultimate, Variant::UltimateCount, Variant::UltimateSender] {
            let mut rng = Rng::new(4);
            let mut gaps = HashMap::new();
            for _ in 0..GAMES {
                let mut listed = start(variant);
                let mut fast = start(variant);
                while let Some(cell) = rng.pick(listed.moves()) {
                    listed.play_unchecked(cell);
                }
                *gaps.entry(listed.outcome().unwrap()).or_insert(0) += 1;
                *gaps.entry(playout::<false>(&mut fast, &mut rng)).or_insert(0) -= 1;
                assert_eq!(Position::parse(variant, &fast.to_string()).unwrap().outcome(), fast.outcome());
            }
            assert!(gaps.values().all(|gap: &i32| gap.abs() < GAMES / 40), "{gaps:?} in {variant}");
        }
    }
}
