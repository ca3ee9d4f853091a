//! What a position or a move is worth.

use uttt_core::{Game, Outcome, Player};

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

    /// The same for the other side.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Win { plies } => Self::Loss { plies },
            Self::Loss { plies } => Self::Win { plies },
            Self::Draw => Self::Draw,
            Self::Estimate(estimate) => Self::Estimate(-estimate),
        }
    }

    /// Whether the outcome is proven.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// An estimate that stays clear of the proven values.
    pub(crate) fn estimate(expected: f32) -> Self {
        Self::Estimate(expected.clamp(-0.99, 0.99))
    }

    /// The value for `player` of a game that ends in `outcome`.
    pub(crate) fn of(outcome: Outcome, player: Player, plies: Option<u32>) -> Self {
        match outcome.winner() {
            Some(winner) if winner == player => Self::Win { plies },
            Some(_) => Self::Loss { plies },
            None => Self::Draw,
        }
    }

    /// The value of a game that is over.
    pub(crate) fn finished(game: &impl Game) -> Option<Self> {
        game.outcome().map(|outcome| Self::of(outcome, game.to_move(), Some(0)))
    }

    /// A position's value from those of all its moves. It claims no more than they prove.
    pub(crate) fn best_of(values: impl Iterator<Item = Self> + Clone) -> Self {
        let best = values.clone().max_by_key(|value| value.sort_key()).unwrap_or(Self::Draw);
        let may_be_faster = |value: Self| matches!(value, Self::Estimate(_) | Self::Win { plies: None });
        match best {
            Self::Win { plies: Some(2..) } if values.clone().any(may_be_faster) => Self::Win { plies: None },
            Self::Draw if !values.clone().all(Self::is_exact) => Self::Estimate(0.0),
            _ => best,
        }
    }

    /// A key that sorts values from worst to best, with a fast win over a slow one and a slow loss over a fast one.
    pub fn sort_key(self) -> impl Ord + Copy {
        let plies = i64::from(self.plies().unwrap_or(u32::MAX));
        let within = match self {
            Self::Win { .. } => -plies,
            Self::Loss { .. } => plies,
            Self::Draw => 1,
            Self::Estimate(_) => 0,
        };
        ((self.expected() * 1e6) as i32, within)
    }
}
