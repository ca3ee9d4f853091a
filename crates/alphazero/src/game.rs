//! A game to learn from.

use uttt_core::{Cell, Game, Outcome, Position};

/// One action, and what the player thought before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Ply {
    /// The action.
    pub cell: Cell,
    /// A share for each legal move, by row and then by column.
    pub policy: Vec<f32>,
    /// The expected result for the mover.
    pub estimate: f32,
}

/// A finished game.
#[derive(Clone, Debug, PartialEq)]
pub struct TrainingGame {
    /// Where it began.
    pub start: Position,
    /// Its actions.
    pub plies: Vec<Ply>,
    /// How it ended.
    pub outcome: Outcome,
}

impl TrainingGame {
    /// Each action, with the position in which it was played.
    pub fn positions(&self) -> impl Iterator<Item = (Position, &Ply)> {
        self.plies.iter().scan(self.start, |position, ply| {
            let next = position.after(ply.cell);
            Some((std::mem::replace(position, next), ply))
        })
    }
}
