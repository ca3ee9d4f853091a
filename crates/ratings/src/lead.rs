//! Whether the first of a ranking is stronger than the second.

use crate::{Estimate, Rating};

/// What shows that the first of a ranking is stronger than the runner-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// The intervals of their ratings do not overlap.
    ByRating,
    /// Their own games show it. Two players far above the rest have wide intervals, however clear those are.
    HeadToHead,
}

impl Lead {
    /// `direct` is the lead of `first` in its games against `second`.
    pub fn of(first: Rating, second: Rating, direct: &Estimate) -> Option<Self> {
        if first.low > second.high {
            Some(Self::ByRating)
        } else {
            (direct.low > 0.0).then_some(Self::HeadToHead)
        }
    }
}
