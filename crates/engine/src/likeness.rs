//! Whether a bot's moves look like those of `best`, which anyone can call from a bot.

use std::fmt;

use uttt_core::{Cell, Game, Position};

use crate::{
    Budget,
    net::Net,
    puct::{Puct, SearchLimits},
};

/// A position tells something if it has at least this many moves, and is worth less than this to either side.
const MIN_MOVES: usize = 5;
const DECIDED: f32 = 0.7;
/// Fewer such positions than this prove nothing, and more than this add little.
const MIN_POSITIONS: u32 = 100;
const MAX_POSITIONS: u32 = 200;
/// `best` agrees in 59% to 76% of the positions, by the length of its search, and levels 6 to 8 in 37% to 51%.
const SUSPICIOUS_PERCENT: u32 = 56;

const ITERATIONS: u64 = 2000;
const MEMORY_BYTES: usize = 8 << 20;

/// How often a bot chose the move that `best` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Likeness {
    positions: u32,
    alike: u32,
}

impl Likeness {
    /// That of a bot which made these moves, if enough of them tell. Only a variant with a net has a style to match.
    pub fn of(moves: &[(Position, Cell)]) -> Option<Self> {
        let mut likeness = Self::default();
        for (position, played) in moves.iter().filter(|(position, _)| position.moves().len() >= MIN_MOVES) {
            let (net, game) = Net::with_game(position)?;
            let limits = SearchLimits::iterations(ITERATIONS);
            let best = Puct::new(net, MEMORY_BYTES).search(game, limits, &Budget::default()).moves()[0];
            if !best.value.is_exact() && best.value.expected().abs() < DECIDED {
                likeness.positions += 1;
                likeness.alike += u32::from(best.cell == *played);
            }
            if likeness.positions == MAX_POSITIONS {
                break;
            }
        }
        (likeness.positions >= MIN_POSITIONS).then_some(likeness)
    }

    /// Whether a person should look at the bot's code. It is no proof.
    pub fn is_suspicious(&self) -> bool {
        100 * self.alike >= SUSPICIOUS_PERCENT * self.positions
    }
}

impl fmt::Display for Likeness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chose the move of `best` in {} of {} open positions", self.alike, self.positions)
    }
}
