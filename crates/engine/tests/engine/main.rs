//! The players and the solver, against the test vectors and a naive model.

mod analysis;
mod banks;
mod book;
mod limits;
mod model;
mod players;
mod puct;
mod puzzles;
mod review;
mod solver;
mod specs;

use engine::{Bot, Budget, Limits, Scope, Solution, Spec};
use uttt_core::{Cell, Game, Outcome, Player, Position, Scoresheet};

const VARIANTS: [&str; 8] = [
    "ultimate",
    "ultimate-count",
    "ultimate-sender",
    "classic",
    "grid:4",
    "grid:7x6:4",
    "grid:19:5",
    "odds-evens",
];

fn empty(variant: &str) -> Position {
    Position::new(variant.parse().unwrap(), Player::X)
}

fn after(variant: &str, moves: &str) -> Position {
    let mut position = empty(variant);
    Cell::parse_list(moves).unwrap().into_iter().for_each(|cell| position.play(cell).unwrap());
    position
}

fn spec(text: &str) -> Spec {
    text.parse().unwrap()
}

fn bot(text: &str, position: &Position, seed: u64) -> Box<dyn Bot> {
    spec(text).build(position.variant(), seed, Limits::default()).unwrap()
}

fn solved(position: &Position, scope: Scope) -> Solution {
    engine::solve(position, scope, Limits::default(), &Budget::default(), &mut |_| {})
}

/// A whole game between X's spec and O's. Every move is checked.
fn play(start: Position, specs: [&str; 2], seed: u64) -> (Scoresheet, Outcome) {
    let mut bots = [bot(specs[0], &start, 2 * seed), bot(specs[1], &start, 2 * seed + 1)];
    let mut sheet = Scoresheet::new(start);
    loop {
        if let Some((outcome, _)) = sheet.result() {
            return (sheet, outcome);
        }
        let cell = bots[sheet.position().to_move().index()].choose(sheet.position(), &Budget::default());
        sheet.play(cell.unwrap()).unwrap();
    }
}

/// The position `plies` before the end of a random game.
fn before_the_end(variant: &str, plies: usize, seed: u64) -> Position {
    let positions: Vec<_> = play(empty(variant), ["random"; 2], seed).0.positions().collect();
    positions[(positions.len() - 1).saturating_sub(plies)]
}
