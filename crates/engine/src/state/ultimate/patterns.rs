//! A table of every arrangement of marks on a small board, computed once.

use std::sync::LazyLock;

use crate::{
    bitboard::{self, FULL, LINES},
    rng::splitmix64,
};

/// The `needs` of a board that can no longer be won. Three of them still fit in a `u8`.
pub(crate) const UNWINNABLE: u8 = 64;

/// What is known of one arrangement of marks. Each pair is X's and then O's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pattern {
    /// Equal for boards with the same vacant cells, in which the same sets of them win.
    pub(crate) key: u64,
    /// The chance to win the board if random marks fall on random cells.
    pub(crate) chance: [f32; 2],
    /// The fewest marks that win the board.
    pub(crate) needs: [u8; 2],
    /// The cells that win the board at once.
    pub(crate) threats: [u16; 2],
    /// The cells that can be played: none once the board is won.
    pub(crate) vacant: u16,
}

pub(crate) struct Patterns {
    all: Vec<Pattern>,
}

pub(crate) static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns { all: vec![Pattern::default(); bitboard::TERNARY_INDICES] };
    // In descending order, every board comes after those that it can become.
    for x in (0..=FULL).rev() {
        for o in (0..=FULL).rev().filter(|o| o & x == 0) {
            patterns.all[bitboard::ternary_index(x, o)] = patterns.compute([x, o]);
        }
    }
    patterns
});

impl Patterns {
    #[inline]
    pub(crate) fn get(&self, [x, o]: [u16; 2]) -> &Pattern {
        &self.all[bitboard::ternary_index(x, o)]
    }

    fn compute(&self, [x, o]: [u16; 2]) -> Pattern {
        let min_marks =
            |ways: [i32; 4]| ways.iter().position(|&lines| lines > 0).map_or(UNWINNABLE, |n| n as u8);
        let needs = [bitboard::ways(x, o), bitboard::ways(o, x)].map(min_marks);
        if let Some(winner) = needs.iter().position(|&needs| needs == 0) {
            let mut won = Pattern {
                key: splitmix64(u64::MAX - winner as u64),
                needs: [UNWINNABLE; 2],
                ..Pattern::default()
            };
            won.chance[winner] = 1.0;
            won.needs[winner] = 0;
            return won;
        }

        let vacant = FULL & !(x | o);
        let threats = [x, o].map(|marks| bitboard::completions(marks) & vacant);
        // A line through a cell that wins at once adds no way to win.
        let lines = |blocked| {
            LINES.iter().fold(0, |set, &line| set << 1 | u64::from(bitboard::mask(line) & blocked == 0))
        };
        let [for_x, for_o] = [(threats[0], o), (threats[1], x)]
            .map(|(threats, enemy)| lines(threats | enemy) << 9 | u64::from(threats));

        let cells = bitboard::squares(vacant);
        let mut chance = [0.0; 2];
        for next in cells.iter().flat_map(|cell| [[x | 1 << cell, o], [x, o | 1 << cell]]) {
            for (chance, next) in chance.iter_mut().zip(self.get(next).chance) {
                *chance += next / (2 * cells.len()) as f32;
            }
        }
        Pattern {
            key: splitmix64(for_x << 26 | for_o << 9 | u64::from(vacant)),
            chance,
            needs,
            threats,
            vacant,
        }
    }
}
