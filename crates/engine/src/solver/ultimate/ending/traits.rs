//! The traits of all nine boards, as vectors.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::lanes::{Lanes, look_up, table};
use crate::solver::ultimate::{
    outline::Boards,
    small_board::{ATTACKER, BoardTraits, DEFENDER},
};

/// Each field has what the method of [`BoardTraits`] with its name gives.
#[derive(Clone, Copy)]
pub(super) struct Traits<S: Simd> {
    /// By side and lane.
    pub(super) changes: [u8x32<S>; 2],
    /// By lane.
    pub(super) kinds: u8x32<S>,
    /// By board, with the first of each pair in the first half, and the second in the second.
    pub(super) rarities: u8x32<S>,
    /// In the same order.
    pub(super) contents: u8x32<S>,
}

#[inline(always)]
fn pair<S: Simd>(simd: S, [first, second]: [u8; 2]) -> u8x32<S> {
    u8x16::splat(simd, first).combine(u8x16::splat(simd, second))
}

impl<S: Simd> Traits<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, boards: &Boards, lanes: &Lanes) -> Self {
        let zero = u8x32::splat(simd, 0);
        let mut traits = Self { changes: [zero; 2], kinds: zero, rarities: zero, contents: zero };
        for board in 0..9 {
            traits = traits.with(board, &boards.get(board).traits, lanes);
        }
        traits
    }

    /// These traits once `board` has turned into `new`.
    #[inline(always)]
    pub(super) fn with(&self, board: u8, new: &BoardTraits, lanes: &Lanes) -> Self {
        let simd = self.kinds.simd;
        let cells = u8x32::load_array(simd, lanes.cells);
        let is_within = u8x32::load_array(simd, lanes.boards).simd_eq(board);
        let is_board = u8x32::from_fn(simd, |place| place as u8 % 16).simd_eq(board);
        Self {
            changes: [
                is_within.select(look_up(table(simd, new.changes(ATTACKER)), cells), self.changes[ATTACKER]),
                is_within.select(look_up(table(simd, new.changes(DEFENDER)), cells), self.changes[DEFENDER]),
            ],
            kinds: is_within.select(look_up(table(simd, new.kinds()), cells), self.kinds),
            rarities: is_board.select(pair(simd, new.rarities()), self.rarities),
            contents: is_board.select(pair(simd, new.contents()), self.contents),
        }
    }
}
