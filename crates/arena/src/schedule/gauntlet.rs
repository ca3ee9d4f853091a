//! `--gauntlet`.

use protocol::Name;
use uttt_core::names::normalize;

use super::{
    round_robin::RoundRobin,
    scheduler::{Games, Scheduler},
};
use crate::{
    error::{Result, UsageError},
    plan::{Method, Plan},
};

/// In each round, one entrant meets each of the others.
pub struct Gauntlet {
    tested: usize,
    rounds: RoundRobin,
}

impl Gauntlet {
    /// The gauntlet of the entrant called `wanted`.
    pub fn new(plan: &Plan, wanted: &str) -> Result<Self> {
        let names: Vec<&str> = plan.names.iter().map(Name::as_str).collect();
        let unknown = || UsageError::NoSuchPlayer { wanted: wanted.into(), known: names.join(", ") };
        let tested = names.iter().position(|name| *name == normalize(wanted.trim())).ok_or_else(unknown)?;
        let batches = (0..names.len()).filter(|&other| other != tested).map(|other| vec![(tested, other)]);
        Ok(Self { tested, rounds: RoundRobin { batches: batches.collect(), rounds: plan.rounds() } })
    }
}

impl Scheduler for Gauntlet {
    fn method(&self) -> Method {
        Method { tested: Some(self.tested), ..Method::default() }
    }

    fn pair_count(&self) -> u64 {
        self.rounds.pair_count()
    }

    fn next_games(&self, concurrency: usize) -> Games {
        self.rounds.next_games(concurrency)
    }
}
