//! What each filling of a small board is worth, worked out once.

use std::sync::LazyLock;

use crate::{
    dice::mix,
    three::{self, FULL, LINES},
};

/// The `needs` of a board that can no longer be won. Three of them still fit in a `u8`.
pub(super) const HOPELESS: u8 = 64;

/// A small board's filling. Each pair is X's and then O's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pattern {
    /// Equal for fillings with the same vacant cells, in which the same sets of them win.
    pub(super) key: u64,
    /// The chance to win the board if random marks fall on random cells.
    pub(super) chance: [f32; 2],
    /// The fewest marks that win the board.
    pub(super) needs: [u8; 2],
    /// The cells that win the board at once.
    pub(super) threats: [u16; 2],
    /// The cells that can be played: none once the board is won.
    pub(super) vacant: u16,
}

pub(super) struct Patterns {
    all: Vec<Pattern>,
}

pub(super) static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns { all: vec![Pattern::default(); three::FILLINGS] };
    // In descending order, every filling comes after those that it can become.
    for x in (0..=FULL).rev() {
        for o in (0..=FULL).rev().filter(|o| o & x == 0) {
            patterns.all[three::filling(x, o)] = patterns.work_out([x, o]);
        }
    }
    patterns
});

impl Patterns {
    #[inline]
    pub(super) fn get(&self, [x, o]: [u16; 2]) -> &Pattern {
        &self.all[three::filling(x, o)]
    }

    fn work_out(&self, [x, o]: [u16; 2]) -> Pattern {
        let fewest = |ways: [i32; 4]| ways.iter().position(|&lines| lines > 0).map_or(HOPELESS, |n| n as u8);
        let needs = [three::ways(x, o), three::ways(o, x)].map(fewest);
        if let Some(winner) = needs.iter().position(|&needs| needs == 0) {
            let mut won =
                Pattern { key: mix(u64::MAX - winner as u64), needs: [HOPELESS; 2], ..Pattern::default() };
            (won.chance[winner], won.needs[winner]) = (1.0, 0);
            return won;
        }

        let vacant = FULL & !(x | o);
        let threats = [x, o].map(|marks| three::completions(marks) & vacant);
        // A line through a cell that wins at once adds no way to win.
        let lines = |blocked| {
            LINES.iter().fold(0, |set, &line| set << 1 | u64::from(three::mask(line) & blocked == 0))
        };
        let [for_x, for_o] = [(threats[0], o), (threats[1], x)]
            .map(|(threats, enemy)| lines(threats | enemy) << 9 | u64::from(threats));

        let cells = three::squares(vacant);
        let mut chance = [0.0; 2];
        for next in cells.iter().flat_map(|cell| [[x | 1 << cell, o], [x, o | 1 << cell]]) {
            for (chance, next) in chance.iter_mut().zip(self.get(next).chance) {
                *chance += next / (2 * cells.len()) as f32;
            }
        }
        Pattern { key: mix(for_x << 26 | for_o << 9 | u64::from(vacant)), chance, needs, threats, vacant }
    }
}
