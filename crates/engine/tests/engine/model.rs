//! Exact values the slow way: every legal move, no pruning, whole positions as keys.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use engine::Value;
use uttt_core::{Cell, Game, Outcome, Player, Position};

#[derive(Default)]
struct Model(HashMap<Position, (Outcome, u32)>);

fn value(outcome: Outcome, plies: u32, player: Player) -> Value {
    match outcome.winner() {
        Some(winner) if winner == player => Value::Win { plies: Some(plies) },
        Some(_) => Value::Loss { plies: Some(plies) },
        None => Value::Draw,
    }
}

impl Model {
    fn end(&mut self, position: &Position) -> (Outcome, u32) {
        if let Some(known) = position.outcome().map(|outcome| (outcome, 0)).or(self.0.get(position).copied())
        {
            return known;
        }
        let ends = position.moves().map(|cell| self.end(&position.after(cell)));
        let (outcome, plies) = ends
            .max_by_key(|&(outcome, plies)| match outcome.winner() {
                Some(winner) if winner == position.to_move() => 1000 - plies as i32,
                Some(_) => plies as i32 - 1000,
                None => 0,
            })
            .unwrap();
        self.0.insert(*position, (outcome, plies + 1));
        (outcome, plies + 1)
    }

    fn truth(&mut self, position: Position) -> Truth {
        let mut value = |at: Position, plies_to_it| {
            let (outcome, plies) = self.end(&at);
            value(outcome, plies + plies_to_it, position.to_move())
        };
        let moves = position.moves().map(|cell| (cell, value(position.after(cell), 1))).collect();
        Truth { position, value: value(position, 0), moves }
    }
}

pub struct Truth {
    pub position: Position,
    pub value: Value,
    pub moves: Vec<(Cell, Value)>,
}

impl Truth {
    pub fn of_move(&self, cell: Cell) -> Value {
        self.moves.iter().find(|(at, _)| *at == cell).unwrap().1
    }
}

pub static CLASSIC: LazyLock<Vec<Truth>> = LazyLock::new(|| {
    let mut model = Model::default();
    reachable(crate::empty("classic")).into_iter().map(|position| model.truth(position)).collect()
});

pub static ENDINGS: LazyLock<Vec<Truth>> =
    LazyLock::new(|| endings().into_iter().map(|position| Model::default().truth(position)).collect());

/// Every position that play can reach from `start`, in a game that cannot cycle.
fn reachable(start: Position) -> Vec<Position> {
    let mut all = vec![start];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(&position) = all.get(next) {
        all.extend(position.moves().map(|cell| position.after(cell)).filter(|next| seen.insert(*next)));
        next += 1;
    }
    all
}

/// Positions near enough to the end for the model, from every variant that cannot cycle.
fn endings() -> Vec<Position> {
    let playable = |position: &Position| match position.as_ultimate() {
        Some(game) => {
            let open = uttt_core::Board::ALL.into_iter().filter(|&board| game.board_outcome(board).is_none());
            open.map(|board| 9 - (game.marks(Player::X, board) | game.marks(Player::O, board)).count_ones())
                .sum()
        }
        None => position.moves().len() as u32,
    };
    let mut endings = Vec::new();
    for variant in [
        "ultimate",
        "ultimate-count",
        "ultimate-sender",
        "grid:4",
        "grid:4:3",
        "grid:5x3:3",
        "grid:5:4",
        "grid:7x6:5",
    ] {
        let most = if variant.starts_with("grid") { 9 } else { 12 };
        for seed in 0..60 {
            let (sheet, _) = crate::play(crate::empty(variant), ["random"; 2], seed);
            endings.extend(
                sheet.positions().find(|position| position.outcome().is_none() && playable(position) <= most),
            );
        }
    }
    assert!(endings.len() > 200);
    endings
}
