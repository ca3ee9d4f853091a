//! The playable cells of a small ending, each in one lane of a vector.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use crate::{
    bitboard::{self, FULL},
    solver::ultimate::outline::{Boards, Move},
};

pub(crate) const LANES: usize = 32;

/// A bit for each lane.
pub(super) type LaneSet = u32;

pub(super) struct Lanes {
    /// Each lane's board.
    pub(super) boards: [u8; LANES],
    /// Its cell there, which is also the board that it sends the opponent to.
    pub(super) cells: [u8; LANES],
    /// For each set of boards, the lanes within them and the lanes that send the opponent to them.
    by_set: [[LaneSet; 2]; 512],
}

impl Lanes {
    pub(super) fn new() -> Self {
        Self { boards: [0; _], cells: [0; _], by_set: [[0; 2]; _] }
    }

    /// Gives each playable cell a lane, and returns those lanes.
    pub(super) fn assign(&mut self, boards: &Boards) -> LaneSet {
        let mut by_board = [[0; 2]; 9];
        let mut lane = 0;
        for board in 0..9 {
            for &cell in bitboard::squares(boards.get(board).vacant) {
                (self.boards[lane], self.cells[lane]) = (board, cell);
                by_board[usize::from(board)][0] |= 1 << lane;
                by_board[usize::from(cell)][1] |= 1 << lane;
                lane += 1;
            }
        }
        for (board, [within, sending]) in by_board.into_iter().enumerate() {
            let (without, with) = self.by_set.split_at_mut(1 << board);
            for (with, without) in with.iter_mut().zip(without) {
                *with = [without[0] | within, without[1] | sending];
            }
        }
        self.within(FULL)
    }

    #[inline(always)]
    pub(super) fn action(&self, lane: u8) -> Move {
        let lane = usize::from(lane) % LANES;
        (self.boards[lane], self.cells[lane])
    }

    #[inline(always)]
    pub(super) fn within(&self, boards: u16) -> LaneSet {
        self.by_set[usize::from(boards & FULL)][0]
    }

    #[inline(always)]
    pub(super) fn sending_to(&self, boards: u16) -> LaneSet {
        self.by_set[usize::from(boards & FULL)][1]
    }

    #[inline(always)]
    pub(super) fn mask_within<S: Simd>(&self, simd: S, boards: u16) -> mask8x32<S> {
        mask8x32::from_bitmask(simd, self.within(boards).into())
    }
}

/// The first of `lanes` that has the lowest rank.
#[inline(always)]
pub(super) fn lowest<S: Simd>(ranks: u8x32<S>, lanes: LaneSet) -> u8 {
    let simd = ranks.simd;
    let ranks = mask8x32::from_bitmask(simd, lanes.into()).select(ranks, u8x32::splat(simd, u8::MAX));
    (ranks.simd_eq(ranks.reduce_min()).to_bitmask() as LaneSet & lanes).trailing_zeros() as u8
}

/// `bytes` in both halves of a vector, as a table for [`look_up`].
#[inline(always)]
pub(super) fn table<S: Simd>(simd: S, bytes: &[u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array_ref(simd, bytes))
}

/// Each half of `vector` as a table.
#[inline(always)]
pub(super) fn halves<S: Simd>(vector: u8x32<S>) -> [u8x32<S>; 2] {
    let (low, high) = vector.split();
    [u8x32::block_splat(low), u8x32::block_splat(high)]
}

/// Each lane's entry in its own half of `table`. The indices must be below 16.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: u8x32<S>, indices: u8x32<S>) -> u8x32<S> {
    table.swizzle_dyn_within_blocks(indices)
}
