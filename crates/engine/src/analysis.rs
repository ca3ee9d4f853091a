//! A player's view of a position.

use uttt_core::Cell;

/// How good a position or a move is for the side to move in the analysed position.
///
/// `plies` counts the actions from that position to the end, with the fastest win against the
/// slowest loss. It is `None` where only the outcome is proven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A proven win.
    Win {
        /// The distance to the end.
        plies: Option<u32>,
    },
    /// A proven loss.
    Loss {
        /// The distance to the end.
        plies: Option<u32>,
    },
    /// A proven draw. Endless play counts as one.
    Draw,
    /// Nothing is proven. The expected result, strictly between -1 (a loss) and 1 (a win).
    Estimate(f32),
}

impl Value {
    /// The expected result: 1 for a win, 0 for a draw, -1 for a loss.
    pub fn expected(self) -> f32 {
        match self {
            Self::Win { .. } => 1.0,
            Self::Loss { .. } => -1.0,
            Self::Draw => 0.0,
            Self::Estimate(value) => value,
        }
    }

    /// `win`, `draw`, `loss`, or `unknown` for an estimate.
    pub fn outcome(self) -> &'static str {
        match self {
            Self::Win { .. } => "win",
            Self::Loss { .. } => "loss",
            Self::Draw => "draw",
            Self::Estimate(_) => "unknown",
        }
    }

    /// The distance to a win or a loss, where it is known.
    pub fn plies(self) -> Option<u32> {
        match self {
            Self::Win { plies } | Self::Loss { plies } => plies,
            Self::Draw | Self::Estimate(_) => None,
        }
    }

    /// Whether the outcome is proven.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }
}

/// What [`analyze`](crate::analyze) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The position's value.
    pub value: Value,
    /// Every legal move with its value, by `y` and then by `x`.
    pub moves: Vec<(Cell, Value)>,
    /// The best move and the play expected after it. Empty only if the game is over.
    pub line: Vec<Cell>,
}
