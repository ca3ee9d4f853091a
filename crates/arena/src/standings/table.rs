//! The standings after some games.

use std::collections::BTreeMap;

use ratings::{Decision, Estimate, Pairs, Rating, Sprt, Trial};

use super::{
    results::{Pairing, Results, Trials},
    times::MoveTimes,
};
use crate::fault::Fault;

/// One player's line in the standings.
#[derive(Clone, Debug)]
pub struct Standing {
    /// Its name as in the records, which is not yet safe to print.
    pub name: String,
    /// Its games.
    pub results: Results,
    /// Its strength among these players.
    pub rating: Rating,
    /// The games it lost on time, by illegal moves or by leaving.
    pub faults: u64,
    /// The first few of those.
    pub examples: Vec<Fault>,
    /// How long it thought.
    pub times: MoveTimes,
    /// Its refused answers in games that it did not lose by a fault.
    pub(super) retries: u64,
}

impl Standing {
    pub(super) fn new(name: &str) -> Self {
        let rating = Rating { rating: 0.0, low: 0.0, high: 0.0 };
        Self {
            name: name.to_owned(),
            results: Results::default(),
            rating,
            faults: 0,
            examples: Vec::new(),
            times: MoveTimes::default(),
            retries: 0,
        }
    }
}

/// One player against another.
#[derive(Clone, Copy, Debug)]
pub struct HeadToHead {
    /// The first one's games.
    pub results: Results,
    /// Its distinct pairs.
    pub pairs: Pairs,
    /// Its lead.
    pub estimate: Estimate,
}

/// The state of a sequential test.
#[derive(Clone, Copy, Debug)]
pub struct SprtStatus {
    /// Its hypotheses.
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// What it has accepted.
    pub decision: Option<Decision>,
}

/// The standings after some games.
#[derive(Clone, Debug)]
pub struct Standings {
    /// The games that count.
    pub games: u64,
    /// Those that repeat no other, move for move.
    pub distinct_games: u64,
    /// The players, strongest first.
    pub players: Vec<Standing>,
    /// The variants played.
    pub variants: Vec<String>,
    /// What a reader should know before trusting the figures.
    pub notes: Vec<String>,
    /// The test of the first player entered against the second.
    pub test: Option<SprtStatus>,
    /// The places in `players`, in the order of entry.
    pub entered: Vec<usize>,
    pub(super) pairings: BTreeMap<(usize, usize), Pairing>,
    pub(super) trial: Trial,
}

impl Standings {
    /// The player in place `a` of `players` against the one in place `b`.
    pub fn head_to_head(&self, a: usize, b: usize) -> HeadToHead {
        let pairing = self.pairing(a, b);
        let Trials { all, distinct } = pairing.trials(self.trial);
        HeadToHead {
            results: pairing.results(),
            pairs: pairing.pairs.distinct,
            estimate: Estimate::with_repeats(all, distinct),
        }
    }

    pub(super) fn pairing(&self, a: usize, b: usize) -> Pairing {
        let reversed = || self.pairings.get(&(b, a)).map(|pairing| pairing.reversed());
        self.pairings.get(&(a, b)).copied().or_else(reversed).unwrap_or_default()
    }
}
