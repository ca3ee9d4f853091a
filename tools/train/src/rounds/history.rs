//! What a training folder has done: `history.json`.

use std::fmt;

use serde::{Deserialize, Serialize};
use uttt_core::Variant;

use crate::duel::Lead;

pub(super) const FORMAT: u32 = 1;

/// The longest bar of the curve, in characters.
const BAR_WIDTH: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub(super) struct History {
    pub(super) format: u32,
    pub(super) variant: Variant,
    /// It is stored so that machines which only play keep to it too.
    pub(super) max_mb: u64,
    /// The finished rounds. The first is number 1.
    pub(super) rounds: Vec<Round>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    /// The CPU time of its self-play on all machines, its fit and its duels.
    pub(super) core_hours: f64,
    /// Those that it added.
    pub(super) positions: u64,
    /// Its net against the best before it.
    pub(super) duel: Lead,
    /// If its net was promoted, that net against the starting one, in games of their own.
    pub(super) over_start: Option<Lead>,
}

impl History {
    /// The round of the best net, which is 0 for the starting one.
    pub(super) fn best(&self) -> usize {
        self.rounds.iter().rposition(|round| round.over_start.is_some()).map_or(0, |index| index + 1)
    }
}

/// The curve of Elo against core-hours.
impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rounds.is_empty() {
            return writeln!(f, "No round has ended yet.");
        }
        let leads = self.rounds.iter().filter_map(|round| round.over_start);
        let highest = leads.map(|lead| lead.elo).fold(BAR_WIDTH, f64::max);
        writeln!(
            f,
            "Round  Core-hours  Positions  {:<26}Promoted, and over the starting net",
            "Against the best"
        )?;
        let mut core_hours = 0.0;
        let mut positions = 0;
        for (round, number) in self.rounds.iter().zip(1..) {
            core_hours += round.core_hours;
            positions += round.positions;
            let promotion = round.over_start.map_or_else(
                || "no".to_owned(),
                |lead| format!("{lead:<26}{}", "#".repeat((lead.elo / highest * BAR_WIDTH) as usize)),
            );
            let millions = positions as f64 / 1e6;
            writeln!(
                f,
                "{number:>5}  {core_hours:>10.2}  {millions:>8.1}M  {:<26}{}",
                round.duel,
                promotion.trim_end()
            )?;
        }
        Ok(())
    }
}
