//! The explorer's answer, and its JSON.

use serde::Serialize;
use uttt_core::{Cell, Wdl, text::rounded};

/// The moves that were played in a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Continuations(
    /// Each stands for its mirror images too, and has the results for the side that played it. The most played is first.
    pub Vec<(Cell, Wdl)>,
);

#[derive(Serialize)]
struct MoveReport {
    #[serde(rename = "move")]
    cell: Cell,
    games: u64,
    #[serde(flatten)]
    results: Wdl,
    value: Option<f64>,
}

/// The JSON of `uttt openings` and `/api/explorer`.
#[derive(Serialize)]
pub struct ExplorerReport {
    games: u64,
    moves: Vec<MoveReport>,
}

impl Continuations {
    /// How many games went on from the position.
    pub fn games(&self) -> u64 {
        self.0.iter().map(|(_, results)| results.games()).sum()
    }

    /// The report, with the engine's `value` of each move.
    pub fn report(&self, value: impl Fn(Cell) -> Option<f32>) -> ExplorerReport {
        let report = |&(cell, results): &(Cell, Wdl)| MoveReport {
            cell,
            games: results.games(),
            results,
            value: value(cell).map(|value| rounded(value.into(), 3)),
        };
        ExplorerReport { games: self.games(), moves: self.0.iter().map(report).collect() }
    }
}
