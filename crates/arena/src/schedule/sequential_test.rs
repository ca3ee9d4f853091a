//! `--sprt`.

use ratings::Sprt;

use super::{
    round_robin::RoundRobin,
    scheduler::{Games, Scheduler},
};
use crate::{
    plan::{Method, Plan},
    standings::Scorebook,
};

/// A test is given up after this many pairs in a row that repeat earlier ones.
const MAX_REPEATS: u64 = 100;

/// A match that ends once a sequential test accepts a hypothesis.
pub struct SequentialTest {
    sprt: Sprt,
    rounds: RoundRobin,
}

impl SequentialTest {
    /// Tests the lead of the first entrant over the second.
    pub fn new(plan: &Plan, sprt: Sprt) -> Self {
        Self { sprt, rounds: RoundRobin::new(plan) }
    }
}

impl Scheduler for SequentialTest {
    fn method(&self) -> Method {
        Method { sprt: Some(self.sprt), ..Method::default() }
    }

    fn pair_count(&self) -> u64 {
        self.rounds.pair_count()
    }

    fn next_games(&self, concurrency: usize) -> Games {
        self.rounds.next_games(concurrency)
    }

    fn is_settled(&self, scorebook: &Scorebook) -> bool {
        scorebook.decision.is_some() || scorebook.repeats_in_a_row >= MAX_REPEATS
    }
}
