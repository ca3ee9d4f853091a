//! A position drawn as text.

mod diagram;
mod flat;
mod ultimate;

use std::fmt;

pub use diagram::Diagram;
use uttt_core::{Game, Position};

use crate::input::has_nine_cells;

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match &self.position {
            Position::Ultimate(game) => ultimate::lines(self, game),
            Position::OddsEvens(_) => flat::three_by_three(self),
            Position::Grid(game) if has_nine_cells(game.variant()) => flat::three_by_three(self),
            Position::Grid(_) => flat::grid(self),
        };
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}
