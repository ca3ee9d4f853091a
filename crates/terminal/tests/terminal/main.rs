//! Boards and typed moves, through the crate's interface.

mod board;
mod input;

use uttt_core::{Cell, Game, Player, Position, Variant};

const VARIANTS: [&str; 8] = [
    "ultimate",
    "ultimate-count",
    "ultimate-sender",
    "classic",
    "grid:3",
    "grid:7x6:4",
    "grid:19:5",
    "odds-evens",
];

fn after(variant: &str, moves: &str) -> Position {
    let mut position = Position::new(variant.parse().unwrap(), Player::X);
    for cell in Cell::parse_list(moves).unwrap() {
        position.play(cell).unwrap();
    }
    position
}

/// The positions of a few scattered games of every variant.
fn samples() -> impl Iterator<Item = Position> {
    VARIANTS.into_iter().flat_map(|variant| {
        let start = Position::new(variant.parse::<Variant>().unwrap(), Player::X);
        [7, 11].into_iter().flat_map(move |stride: usize| {
            let mut ply = 0;
            let next = move |position: &Position| {
                ply += 1;
                let index = (ply * ply * stride).checked_rem(position.moves().len())?;
                position.moves().nth(index).map(|cell| position.after(cell))
            };
            std::iter::successors(Some(start), next).take(if start.variant().width() > 9 { 6 } else { 120 })
        })
    })
}

/// X has won the middle board, and O's last cell names it.
const MIDDLE_WON: &str = "3,3 1,1 4,3 4,1 5,3 7,1";
