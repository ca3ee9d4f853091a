//! The puzzles that come with the server.

use std::{collections::HashMap, sync::LazyLock};

use axum::{
    Json,
    extract::{Path, rejection::PathRejection},
};
use engine::puzzles::Puzzle;
use serde::Serialize;
use uttt_core::Cell;

use super::{failure::Failure, positions::PositionView};

static BY_ID: LazyLock<HashMap<String, &Puzzle>> =
    LazyLock::new(|| Puzzle::shipped().iter().map(|puzzle| (puzzle.id(), puzzle)).collect());

static LIST: LazyLock<PuzzleList> =
    LazyLock::new(|| PuzzleList { puzzles: Puzzle::shipped().iter().map(ListedPuzzle::new).collect() });

#[derive(Serialize)]
pub struct PuzzleList {
    puzzles: Vec<ListedPuzzle>,
}

#[derive(Serialize)]
struct ListedPuzzle {
    id: String,
    win_in: usize,
    grade: u8,
}

impl ListedPuzzle {
    fn new(puzzle: &Puzzle) -> Self {
        Self { id: puzzle.id(), win_in: puzzle.win_in(), grade: puzzle.grade() }
    }
}

#[derive(Serialize)]
pub struct PuzzleView {
    #[serde(flatten)]
    listed: ListedPuzzle,
    /// The game up to the puzzle.
    moves: &'static [Cell],
    start: PositionView,
    /// The position after each move of the solution.
    states: Vec<PositionView>,
}

pub async fn list() -> Json<&'static PuzzleList> {
    Json(&LIST)
}

pub async fn puzzle(id: Result<Path<String>, PathRejection>) -> Result<Json<PuzzleView>, Failure> {
    let found = id.ok().and_then(|Path(id)| BY_ID.get(&id.trim().to_lowercase()).copied());
    let puzzle = found.ok_or_else(|| Failure::not_found("No puzzle has that id."))?;
    Ok(Json(PuzzleView {
        listed: ListedPuzzle::new(puzzle),
        moves: puzzle.sheet().moves(),
        start: PositionView::new(puzzle.sheet()),
        states: PositionView::after_each(puzzle.sheet().clone(), puzzle.solution()),
    }))
}
