//! How long a player's moves took.

use std::collections::BTreeMap;

/// Move times in milliseconds, counted by their first two digits.
#[derive(Clone, Debug, Default)]
pub struct MoveTimes {
    counts: BTreeMap<u32, u64>,
    total: u64,
    /// How many moves were timed.
    pub moves: u64,
    /// The time of the slowest move.
    pub longest: u32,
}

impl MoveTimes {
    pub(crate) fn add(&mut self, ms: u32) {
        let step = 10_u32.pow(ms.max(10).ilog10() - 1);
        *self.counts.entry(ms / step * step).or_default() += 1;
        self.total += u64::from(ms);
        self.moves += 1;
        self.longest = self.longest.max(ms);
    }

    /// The average.
    pub fn mean(&self) -> f64 {
        self.total as f64 / self.moves.max(1) as f64
    }

    /// The time that `percent` of the moves did not exceed, cut to two digits.
    pub fn percentile(&self, percent: u64) -> u32 {
        let mut so_far = 0;
        let reached = self.counts.iter().find(|&(_, count)| {
            so_far += count;
            so_far * 100 >= self.moves * percent
        });
        reached.map_or(0, |(&ms, _)| ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_keep_two_digits() {
        let mut times = MoveTimes::default();
        for ms in 1..=1234 {
            times.add(ms);
        }
        assert_eq!([1, 50, 95].map(|percent| times.percentile(percent)), [13, 610, 1100]);
        assert_eq!((times.mean(), times.longest), (617.5, 1234));
    }
}
