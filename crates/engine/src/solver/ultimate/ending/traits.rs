//! What the ranking of moves knows of a small board, as bytes, and of a position, as vectors of them.
//!
//! A chance is kept as its rarity, which is how often it must be divided by √2 to come from 1. So rarities add where
//! chances multiply.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::lanes::{Lanes, look_up, table};
use crate::{
    bitboard,
    solver::ultimate::{
        outline::Boards,
        small_board::{ATTACKER, DEFENDER, SmallBoard},
    },
};

/// The rarity of what cannot happen. Three of them still fit in a byte.
const IMPOSSIBLE: u8 = 80;
const MAX_RARITY: u8 = 26;

// A mark's kind is the sum of what it leaves the mover, and what it leaves the opponent.
pub(super) const MOVER_THREATENS: u8 = 4;
pub(super) const FILLED: u8 = 8;
pub(super) const WON: u8 = 12;
const OPPONENT_THREATENS: u8 = 1;
pub(super) const OPPONENT_BLOCKABLE: u8 = 2;
pub(super) const OPPONENT_BLOCKED: u8 = 3;

// A board's status is its number of vacant cells, and these bits.
pub(super) const LAST_CELL_VACANT: u8 = 16;
/// By side.
pub(super) const THREATENED_BY: [u8; 2] = [32, 64];

/// Three rows with a byte for each cell, and then two pairs of bytes for the board as a whole, in the order of the
/// fields of [`Traits`]. The rest is there so that the last row can be read as a whole vector.
#[derive(Clone, Copy)]
pub(in crate::solver::ultimate) struct BoardTraits([u8; 2 * 9 + 16]);

impl Default for BoardTraits {
    fn default() -> Self {
        Self([0; _])
    }
}

fn rarity(chance: f32) -> u8 {
    let exponent = ((chance * chance).to_bits() >> 23) as u8;
    if chance > 0.0 { 127_u8.saturating_sub(exponent).min(MAX_RARITY) } else { IMPOSSIBLE }
}

fn kind(side: usize, old: &SmallBoard, new: &SmallBoard) -> u8 {
    let for_mover = match new.cells {
        0 if new.sets.won(side) != 0 => WON,
        0 => FILLED,
        _ => MOVER_THREATENS * new.sets.threats(side) as u8,
    };
    let for_opponent = if new.sets.winnable(1 - side) != old.sets.winnable(1 - side) {
        OPPONENT_BLOCKED
    } else if side == DEFENDER && new.is_blockable {
        OPPONENT_BLOCKABLE
    } else {
        OPPONENT_THREATENS * new.sets.threats(1 - side) as u8
    };
    for_mover + for_opponent
}

impl BoardTraits {
    /// Those of the board at `index` in `all`, which is by ternary index.
    pub(in crate::solver::ultimate) fn new(all: &[SmallBoard], index: usize) -> Self {
        let old = &all[index];
        let mut traits = Self::default();
        let (rows, whole) = traits.0.split_at_mut(3 * 9);
        for &cell in bitboard::squares(old.vacant) {
            for side in [ATTACKER, DEFENDER] {
                let new = &all[index + usize::from(bitboard::ternary_mark(side, cell))];
                let change = |side: usize| rarity((new.chance[side] - old.chance[side]).abs()).min(15);
                rows[9 * side + usize::from(cell)] = change(side) << 4 | change(1 - side);
                rows[9 * 2 + usize::from(cell)] |= kind(side, old, new) << (4 * side);
            }
        }
        let [first_cells, last_cell] = old.vacant.to_le_bytes();
        let threat = |side: usize| THREATENED_BY[side] * old.sets.threats(side) as u8;
        let status = old.cells + LAST_CELL_VACANT * last_cell + threat(ATTACKER) + threat(DEFENDER);
        whole[..4].copy_from_slice(&[
            rarity(old.chance[ATTACKER]),
            rarity(old.chance[DEFENDER]),
            first_cells,
            status,
        ]);
        traits
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, number: usize) -> u8x32<S> {
        table(simd, self.0[9 * number..].first_chunk().expect("each row is followed by enough bytes"))
    }

    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, number: usize) -> u8x32<S> {
        let bytes = &self.0[3 * 9 + 2 * number..];
        u8x16::splat(simd, bytes[0]).combine(u8x16::splat(simd, bytes[1]))
    }
}

/// The traits of all nine boards.
#[derive(Clone, Copy)]
pub(super) struct Traits<S: Simd> {
    /// By side and lane, how much its mark changes the chances to win the board, as two rarities of four bits. The high
    /// one is what the mover gains, and the low one is what the opponent loses.
    pub(super) changes: [u8x32<S>; 2],
    /// By lane, the kind of the attacker's mark in the low four bits, and of the defender's in the high ones.
    pub(super) kinds: u8x32<S>,
    /// By board, the rarity of the attacker's winning it in the first half, and of the defender's in the second.
    pub(super) rarities: u8x32<S>,
    /// By board, which of its first eight cells are vacant in the first half, and its status in the second.
    pub(super) contents: u8x32<S>,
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
                is_within.select(look_up(new.row(simd, ATTACKER), cells), self.changes[ATTACKER]),
                is_within.select(look_up(new.row(simd, DEFENDER), cells), self.changes[DEFENDER]),
            ],
            kinds: is_within.select(look_up(new.row(simd, 2), cells), self.kinds),
            rarities: is_board.select(new.pair(simd, 0), self.rarities),
            contents: is_board.select(new.pair(simd, 1), self.contents),
        }
    }
}
