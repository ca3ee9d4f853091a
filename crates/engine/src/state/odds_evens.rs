//! `odds-evens` for a search.

use uttt_core::{Cell, Game, OddsEvens, Outcome};

use super::{Breadth, NEVER, Ranked, State};
use crate::{
    dice::{Dice, mix},
    three,
};

/// How many values [`index`] can take: the ways to put up to six numbers on nine squares.
pub(crate) const INDICES: usize = 1 + 9 * (1 + 8 * (1 + 7 * (1 + 6 * (1 + 5 * (1 + 4)))));

/// A number for the squares in their order of age, which is all that decides the future for the side to move.
pub(crate) fn index(game: &OddsEvens) -> usize {
    let (mut index, mut vacant) = (0, three::FULL);
    let mut stride = 1;
    for (_, cell) in game.numbers() {
        let bit = 1 << (cell.y * 3 + cell.x);
        index += stride * (1 + three::count(vacant & (bit - 1)));
        stride *= three::count(vacant);
        vacant &= !bit;
    }
    index
}

#[derive(Clone)]
pub(crate) struct OddsEvensState(pub(crate) OddsEvens);

impl State for OddsEvensState {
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
        mix((2 * index(&self.0) + self.0.to_move().index()) as u64)
    }

    fn evaluate(&self) -> i32 {
        // Each side's two newest numbers are the only ones that can still be part of its line.
        let mut lasting = [0; 2];
        for (number, cell) in self.0.numbers() {
            let age = self.0.next_number() - number;
            lasting[age as usize % 2] |= u16::from(age <= 4) << (cell.y * 3 + cell.x);
        }
        let [mine, theirs] = lasting;
        let worth = |[_, one, two, _]: [i32; 4]| 100 * one + 20 * two;
        worth(three::ways(mine, theirs)) - worth(three::ways(theirs, mine))
    }

    fn winning_move(&self) -> Option<Cell> {
        self.0.moves().find(|&cell| self.0.after(cell).outcome().is_some())
    }

    fn moves(&self, breadth: Breadth, out: &mut Vec<Ranked>) {
        if breadth != Breadth::Noisy {
            let rank = |cell| -i32::from(Self(self.0.after(cell)).winning_move().is_some());
            out.extend(self.0.moves().map(|cell| Ranked { cell, rank: rank(cell) }));
        }
    }

    fn plies_left(&self) -> u16 {
        NEVER
    }

    fn is_ending(&self) -> bool {
        true
    }

    fn rollout(&self, dice: &mut Dice) -> Outcome {
        let mut game = self.0;
        for _ in 0..game.variant().move_limit().unwrap_or(0) {
            let Some(cell) = dice.pick(game.moves()) else { break };
            game.play_unchecked(cell);
        }
        game.outcome().unwrap_or(Outcome::Draw)
    }
}
