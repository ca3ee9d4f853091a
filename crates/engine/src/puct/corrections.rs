//! Correction history: what the search has found of the net's errors in the game at hand.
//!
//! The positions of one tree have much in common, and the net misjudges the same things in them again and again. So
//! whenever a move's value changes, the change is credited to three patterns that the move is part of. Other moves
//! with any of those patterns then start from a value that is moved the same way.

use std::{array::from_fn, hint::select_unpredictable};

use uttt_core::Board;

use super::{
    outline::{LargeBoard, Outline},
    params::PARAMS,
};

/// The correction that stands for 1.
const SCALE: f32 = 8192.0;

/// The rate that stands for 1.
const RATE_SCALE: i32 = 1 << 15;

/// More would not stay in the processor's own cache.
const MAX_ENTRIES: usize = 1 << 16;
const MIN_ENTRIES: usize = 1 << 8;

/// The hashes of the patterns that a move is part of. The low bits of each are its place in the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Patterns([u32; 3]);

impl Patterns {
    /// Those of a move that leaves the large board as `after`.
    #[inline(always)]
    pub(super) fn of(before: &Outline, board: Board, cell: u8, after: LargeBoard) -> Self {
        let small = |board: u8| (u64::from(before.index(board)) << 4 | u64::from(board)) << 27;
        let hash = |kind: u64, pattern: u64| {
            let key = pattern << 3 | kind << 1 | before.mover.index() as u64;
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32
        };
        let is_free = after.closed() & 1 << cell != 0;
        // Adding the cell last keeps the entries for the moves of one position side by side.
        Self([
            // The small board that is played in, and the cell.
            hash(0, small(board.index() as u8) | before.large.key_of_results()) + u32::from(cell),
            // The small board that the opponent is sent to.
            hash(1, select_unpredictable(is_free, 1 << 46, small(cell)) | after.key_of_results()),
            // Every board's threats, and where the opponent is sent.
            hash(2, after.key()) + select_unpredictable(is_free, 9, cell.into()),
        ])
    }
}

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
#[repr(align(4))]
struct Entry {
    correction: i16,
    /// How many moves it has learnt from.
    moves: u8,
    /// The top of its pattern's hash.
    tag: u8,
}

/// One thread's table.
pub(super) struct Corrections {
    entries: Box<[Entry]>,
    /// The share of a change that an entry takes, by how many moves it has learnt from.
    rates: [u16; 256],
}

impl Corrections {
    pub(super) fn new(bytes: usize) -> Self {
        let entries = 1 << (bytes / size_of::<Entry>()).clamp(MIN_ENTRIES, MAX_ENTRIES).ilog2();
        let rate = |moves| (RATE_SCALE as f32 / PARAMS.correction_inertia.at(moves as f32)) as u16;
        Self { entries: bytemuck::zeroed_slice_box(entries), rates: from_fn(rate) }
    }

    #[inline(always)]
    fn place(&self, hash: u32) -> (usize, u8) {
        (hash as usize & (self.entries.len() - 1), (hash >> 16) as u8)
    }

    /// What to add to the net's value of a move.
    #[inline(always)]
    pub(super) fn get(&self, patterns: Patterns) -> f32 {
        let correction = |hash| {
            let (index, tag) = self.place(hash);
            let entry = self.entries[index];
            select_unpredictable(entry.tag == tag, i32::from(entry.correction), 0)
        };
        patterns.0.into_iter().map(correction).sum::<i32>() as f32 * (PARAMS.correction_weight / SCALE)
    }

    /// Takes in a `change` of a move's value. `is_first` says that the move has had no visit before.
    #[inline(always)]
    pub(super) fn learn(&mut self, patterns: Patterns, change: f32, is_first: bool) {
        let change = (change * SCALE) as i32;
        for hash in patterns.0 {
            let (index, tag) = self.place(hash);
            let entry = &mut self.entries[index];
            let known = select_unpredictable(entry.tag == tag, *entry, Entry::default());
            let step = change * i32::from(self.rates[usize::from(known.moves)]) / RATE_SCALE;
            *entry = Entry {
                correction: known.correction.saturating_add(step as i16),
                moves: known.moves.saturating_add(is_first.into()),
                tag,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use uttt_core::{Player, Position, Variant};

    use super::*;

    /// The patterns of a first move of a game.
    fn patterns(mover: Player, board: usize, cell: u8) -> Patterns {
        let outline = Outline::of(Position::new(Variant::Ultimate, mover).as_ultimate().unwrap());
        let board = Board::ALL[board];
        Patterns::of(&outline, board, cell, outline.large_board_after(board, cell))
    }

    #[test]
    fn a_change_moves_other_moves_as_far_as_they_share_its_patterns() {
        let mut corrections = Corrections::new(usize::MAX);
        corrections.learn(patterns(Player::X, 0, 4), -0.5, true);
        let get = |mover, board, cell| corrections.get(patterns(mover, board, cell));
        let [same, same_target] = [get(Player::X, 0, 4), get(Player::X, 1, 4)];
        assert!(-0.5 < same && same < same_target && same_target < 0.0, "{same} {same_target}");
        assert_eq!([get(Player::X, 1, 5), get(Player::O, 0, 4)], [0.0; 2]);
    }

    #[test]
    fn it_settles_on_an_error_that_the_net_always_makes() {
        for bytes in [0, usize::MAX] {
            let mut corrections = Corrections::new(bytes);
            let patterns = patterns(Player::O, 4, 2);
            for _ in 0..1000 {
                corrections.learn(patterns, 0.3 - corrections.get(patterns), true);
            }
            assert!((corrections.get(patterns) - 0.3).abs() < 0.02, "{}", corrections.get(patterns));
        }
    }
}
