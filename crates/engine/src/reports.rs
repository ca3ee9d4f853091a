//! Solutions and analyses as the JSON of `uttt solve` and `uttt analyze`.

use serde::Serialize;
use uttt_core::{Cell, Game, Player, Position};

use crate::{
    Spec, Value,
    findings::Analysis,
    players::ways::{MoveWays, Ways},
    solver::{Scope, Solution},
};

/// A [`Solution`] as JSON.
#[derive(Serialize)]
pub struct SolutionReport {
    outcome: &'static str,
    plies: Option<u32>,
    #[serde(rename = "move")]
    cell: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<SolutionReport>>,
}

impl SolutionReport {
    /// It lists the moves if they were all to be solved.
    pub fn new(solution: &Solution, scope: Scope) -> Self {
        let moves = || solution.moves.iter().map(|&(cell, value)| Self::of_move(Some(cell), value)).collect();
        Self {
            moves: (scope == Scope::EveryMove).then(moves),
            ..Self::of_move(solution.best, solution.value)
        }
    }

    fn of_move(cell: Option<Cell>, value: Option<Value>) -> Self {
        Self {
            outcome: value.map_or("unknown", Value::outcome),
            plies: value.and_then(Value::plies),
            cell,
            moves: None,
        }
    }
}

/// An [`Analysis`] as JSON.
#[derive(Serialize)]
pub struct AnalysisReport<'a> {
    player: String,
    position: String,
    current_turn: Player,
    #[serde(flatten)]
    best: MoveReport<'a>,
    line: &'a [Cell],
    moves: Vec<MoveReport<'a>>,
}

impl<'a> AnalysisReport<'a> {
    /// `ways` is what [`Spec::ways`] gives.
    pub fn new(position: &Position, player: &Spec, analysis: &'a Analysis, ways: &'a [MoveWays]) -> Self {
        let moves = analysis.moves.iter().enumerate();
        Self {
            player: player.to_string(),
            position: position.to_string(),
            current_turn: position.to_move(),
            best: MoveReport::new(analysis.line.first().copied(), analysis.value, None),
            line: &analysis.line,
            moves: moves
                .map(|(index, &(cell, value))| MoveReport::new(Some(cell), value, ways.get(index)))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct MoveReport<'a> {
    #[serde(rename = "move")]
    cell: Option<Cell>,
    value: f32,
    outcome: &'static str,
    plies: Option<u32>,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    ways_to_win: Option<&'a [i32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ways_to_lose: Option<&'a [i32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board_ways_to_win: Option<&'a [i32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board_ways_to_lose: Option<&'a [i32]>,
}

impl<'a> MoveReport<'a> {
    fn new(cell: Option<Cell>, value: Value, ways: Option<&'a MoveWays>) -> Self {
        let arrays = |ways: Option<&'a Ways>| ways.map(|ways| (&ways.win[..], &ways.lose[..])).unzip();
        let (ways_to_win, ways_to_lose) = arrays(ways.map(|ways| &ways.cells));
        let (board_ways_to_win, board_ways_to_lose) = arrays(ways.and_then(|ways| ways.boards.as_ref()));
        Self {
            cell,
            value: value.expected(),
            outcome: value.outcome(),
            plies: value.plies(),
            exact: value.is_exact(),
            ways_to_win,
            ways_to_lose,
            board_ways_to_win,
            board_ways_to_lose,
        }
    }
}
