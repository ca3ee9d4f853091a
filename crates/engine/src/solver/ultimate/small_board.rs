//! What a proof needs to know of a small board.

use std::sync::LazyLock;

use super::ending::BoardTraits;
use crate::{
    bitboard::{self, FULL},
    state::ultimate::patterns::{PATTERNS, UNWINNABLE},
};

/// A side's place in each pair. The attacker needs a win, and the defender is content with a draw.
pub(super) const ATTACKER: usize = 0;
pub(super) const DEFENDER: usize = 1;

/// Seven sets of boards in one word, so that a move changes them all at once.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardSets(u64);

impl BoardSets {
    #[inline(always)]
    fn set(self, number: usize) -> u16 {
        (self.0 >> (9 * number)) as u16 & FULL
    }

    #[inline(always)]
    pub(super) fn won(self, side: usize) -> u16 {
        self.set(side)
    }

    /// The boards that `side` has won or still can.
    #[inline(always)]
    pub(super) fn winnable(self, side: usize) -> u16 {
        self.set(2 + side)
    }

    /// The boards that `side` can win with one mark.
    #[inline(always)]
    pub(super) fn threats(self, side: usize) -> u16 {
        self.set(4 + side)
    }

    #[inline(always)]
    pub(super) fn open(self) -> u16 {
        self.set(6)
    }

    /// These sets once `board` has turned from `old` into `new`.
    #[inline(always)]
    pub(super) fn with(self, board: u8, old: &SmallBoard, new: &SmallBoard) -> Self {
        Self(self.0 ^ (old.sets.0 ^ new.sets.0) << board)
    }
}

/// One arrangement of the attacker's and the defender's marks. The default is a full board. It fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct SmallBoard {
    /// Equal for open boards that play alike, and 0 for a closed one.
    pub(super) key: u64,
    /// The sets that it is in, as if it were board 0.
    pub(super) sets: BoardSets,
    /// The chance to win it if random marks fall on random cells.
    pub(super) chance: [f32; 2],
    /// The cells that can be played, and how many those are.
    pub(super) vacant: u16,
    pub(super) cells: u8,
    /// Whether one mark of the defender's can end the attacker's hope of it.
    pub(super) is_blockable: bool,
    /// The fewest marks with which the attacker wins it.
    pub(super) needs: u8,
    pub(super) traits: BoardTraits,
}

/// By ternary index, with the attacker's marks first.
pub(super) static SMALL_BOARDS: LazyLock<Vec<SmallBoard>> = LazyLock::new(|| {
    let mut all = vec![SmallBoard::default(); bitboard::TERNARY_INDICES];
    for attacker in 0..=FULL {
        for defender in (0..=FULL).filter(|defender| defender & attacker == 0) {
            all[bitboard::ternary_index(attacker, defender)] = SmallBoard::new(attacker, defender);
        }
    }
    for index in 0..all.len() {
        all[index].traits = BoardTraits::new(&all, index);
    }
    all
});

impl SmallBoard {
    fn new(attacker: u16, defender: u16) -> Self {
        let pattern = PATTERNS.get([attacker, defender]);
        let is_open = pattern.vacant != 0;
        let won = pattern.needs.map(|needs| needs == 0);
        let winnable = pattern.needs.map(|needs| needs < UNWINNABLE);
        let threats = pattern.threats.map(|cells| cells != 0);
        let sets = [won, winnable, threats].into_iter().flatten().chain([is_open]);
        let blocks = |cell: &u8| PATTERNS.get([attacker, defender | 1 << cell]).needs[ATTACKER] == UNWINNABLE;
        Self {
            key: if is_open { pattern.key } else { 0 },
            sets: BoardSets(sets.rev().fold(0, |sets, is_in| sets << 9 | u64::from(is_in))),
            chance: pattern.chance,
            vacant: pattern.vacant,
            cells: bitboard::count(pattern.vacant) as u8,
            is_blockable: winnable[ATTACKER] && bitboard::squares(pattern.vacant).iter().any(blocks),
            needs: pattern.needs[ATTACKER],
            traits: BoardTraits::default(),
        }
    }
}
