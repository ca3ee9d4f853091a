//! The games between two players.

use ratings::{Trial, Trials};
use uttt_core::{Record, Wdl};

/// Where the starts of some games came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Start {
    /// No arena chose them.
    #[default]
    Unscheduled,
    /// The empty board, which the user asked for.
    Empty,
    /// The empty board, which all games of a folder of format 1 have if one player is a CodinGame bot.
    EmptyInOldFolder,
    Listed,
    Random,
}

impl Start {
    pub fn of(record: &Record) -> Self {
        let Some(schedule) = &record.schedule else { return Self::Unscheduled };
        let is_old = schedule.first_run().starts_with("1-");
        match record.opening_plies {
            _ if schedule.settings.contains_key("openings") => Self::Listed,
            Some(1..) => Self::Random,
            _ if is_old => Self::EmptyInOldFolder,
            _ => Self::Empty,
        }
    }
}

/// The first player's results against the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encounter {
    pub results: Wdl,
    /// One game for each line that they played.
    pub distinct: Wdl,
    pub pairs: Trials,
    /// The games that each of them lost by a fault.
    pub faults: [u64; 2],
    pub start: Start,
}

impl Encounter {
    pub fn reversed(self) -> Self {
        Self {
            results: self.results.reversed(),
            distinct: self.distinct.reversed(),
            pairs: self.pairs.reversed(),
            faults: [self.faults[1], self.faults[0]],
            start: self.start,
        }
    }

    pub fn trials(&self, trial: Trial) -> Trials {
        match trial {
            Trial::Pair => self.pairs,
            Trial::Game => Trials { all: self.results.into(), distinct: self.distinct.into() },
        }
    }

    /// Whether faults ended a third of the games or more, so that the score is more about them than about play.
    pub fn is_about_faults(&self) -> bool {
        let faults = self.faults[0] + self.faults[1];
        faults > 0 && 3 * faults >= self.results.games()
    }
}
