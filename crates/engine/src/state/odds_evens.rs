//! `odds-evens` for a search.

use uttt_core::{Cell, Game, OddsEvens, Outcome};

use super::traits::{MoveFilter, NEVER, ScoredMove, SearchState};
use crate::{
    bitboard,
    rng::{Rng, splitmix64},
};

/// How many values [`index`] can take: the ways to put up to six numbers on nine squares.
pub(crate) const INDICES: usize = 1 + 9 * (1 + 8 * (1 + 7 * (1 + 6 * (1 + 5 * (1 + 4)))));

/// A number for the squares in their order of age, which is all that decides the future for the side to move.
pub(crate) fn index(game: &OddsEvens) -> usize {
    let mut index = 0;
    let mut vacant = bitboard::FULL;
    let mut stride = 1;
    for (_, cell) in game.numbers() {
        let bit = 1 << (cell.y * 3 + cell.x);
        index += stride * (1 + bitboard::count(vacant & (bit - 1)));
        stride *= bitboard::count(vacant);
        vacant &= !bit;
    }
    index
}

#[derive(Clone)]
pub(crate) struct OddsEvensState(pub(crate) OddsEvens);

impl SearchState for OddsEvensState {
    type Game = OddsEvens;
    type Undo = OddsEvens;

    fn game(&self) -> &OddsEvens {
        &self.0
    }

    fn play(&mut self, cell: Cell) -> OddsEvens {
        let after = self.0.after(cell);
        std::mem::replace(&mut self.0, after)
    }

    fn undo(&mut self, before: OddsEvens) {
        self.0 = before;
    }

    fn key(&self) -> u64 {
        splitmix64((2 * index(&self.0) + self.0.to_move().index()) as u64)
    }

    fn evaluate(&self) -> i32 {
        // Each side's two newest numbers are the only ones that can still be part of its line.
        let mut lasting = [0; 2];
        for (number, cell) in self.0.numbers() {
            let age = self.0.next_number() - number;
            lasting[age as usize % 2] |= u16::from(age <= 4) << (cell.y * 3 + cell.x);
        }
        let [mine, theirs] = lasting;
        let value = |[_, one, two, _]: [i32; 4]| 100 * one + 20 * two;
        value(bitboard::ways(mine, theirs)) - value(bitboard::ways(theirs, mine))
    }

    fn winning_move(&self) -> Option<Cell> {
        self.0.moves().find(|&cell| self.0.after(cell).outcome().is_some())
    }

    fn moves(&self, filter: MoveFilter, out: &mut Vec<ScoredMove>) {
        if filter != MoveFilter::Noisy {
            let score = |cell| -i32::from(Self(self.0.after(cell)).winning_move().is_some());
            out.extend(self.0.moves().map(|cell| ScoredMove { cell, score: score(cell) }));
        }
    }

    fn max_plies_left(&self) -> u16 {
        NEVER
    }

    fn is_endgame(&self) -> bool {
        true
    }

    fn rollout(&self, rng: &mut Rng) -> Outcome {
        let mut game = self.0;
        for _ in 0..game.variant().move_limit().unwrap_or(0) {
            let Some(cell) = rng.pick(game.moves()) else { break };
            game.play_unchecked(cell);
        }
        game.outcome().unwrap_or(Outcome::Draw)
    }
}
