//! What a proof needs to know of a small board.

use std::sync::LazyLock;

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

/// What ranks the moves of an ending, as bytes: three rows with one for each cell, and two pairs for the whole board.
/// The rest is there so that the last row can be read as a whole vector.
#[derive(Clone, Copy)]
pub(super) struct BoardTraits([u8; 2 * 9 + 16]);

impl Default for BoardTraits {
    fn default() -> Self {
        Self([0; _])
    }
}

/// How often 1 must be divided by √2 to come to `chance`. So rarities add where chances multiply.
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
    fn new(all: &[SmallBoard], index: usize) -> Self {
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

    /// By cell, how much a mark of `side`'s changes the chances to win the board, as two rarities of four bits. The
    /// high one is what `side` gains, and the low one is what the opponent loses.
    #[inline(always)]
    pub(super) fn changes(&self, side: usize) -> &[u8; 16] {
        self.row(side)
    }

    /// By cell, the kind of the attacker's mark in the low four bits, and of the defender's in the high ones.
    #[inline(always)]
    pub(super) fn kinds(&self) -> &[u8; 16] {
        self.row(2)
    }

    /// By side, the rarity of winning the board.
    #[inline(always)]
    pub(super) fn rarities(&self) -> [u8; 2] {
        [self.0[3 * 9], self.0[3 * 9 + 1]]
    }

    /// Which of the first eight cells are vacant, and the status.
    #[inline(always)]
    pub(super) fn contents(&self) -> [u8; 2] {
        [self.0[3 * 9 + 2], self.0[3 * 9 + 3]]
    }

    #[inline(always)]
    fn row(&self, number: usize) -> &[u8; 16] {
        self.0[9 * number..].first_chunk().expect("each row is followed by enough bytes")
    }
}
