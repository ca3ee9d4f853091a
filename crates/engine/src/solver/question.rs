//! The one question that a prover answers: can the attacker force a win within so many plies?

use uttt_core::{Cell, Player};

use crate::{
    budget::{NodeCounter, SearchAborted},
    state::NEVER,
};

/// More plies than any game has.
pub(super) const UNLIMITED: u16 = 10_000;

pub(super) const NODES_PER_REPORT: u64 = 1 << 16;

/// How far [`solve`](crate::solve) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Positions searched so far.
    pub nodes: u64,
}

/// What is proven of the number of plies in which the attacker can force a win. Either end may be [`NEVER`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: u16,
    pub(super) upper: u16,
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { lower: 0, upper: NEVER };

    pub(super) const fn exactly(plies: u16) -> Self {
        Self { lower: plies, upper: plies }
    }

    pub(super) fn intersect(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// Whether this proves more than `other` for the attacker, or else for the defender.
    pub(super) fn favours(self, attacker: bool, other: Self) -> bool {
        if attacker { self.upper < other.upper } else { self.lower > other.lower }
    }

    /// These bounds as seen from one ply earlier.
    pub(super) fn before(self) -> Self {
        Self { lower: self.lower.saturating_add(1), upper: self.upper.saturating_add(1) }
    }

    /// Whether the attacker wins within `limit` plies, if that is known.
    #[inline]
    pub(super) fn wins_within(self, limit: u16) -> Option<bool> {
        (self.upper <= limit || self.lower > limit).then_some(self.upper <= limit)
    }
}

/// Bounds that answer the question, and the move that gave the side to move its best bound.
pub(super) type Answer = (Bounds, Option<Cell>);

/// The nodes that each open task gets in one turn.
pub(super) struct Slice {
    pub(super) for_short_wins: u64,
    /// This is for each attacker.
    pub(super) for_the_end: u64,
}

/// A search of one position. `after` asks about the position after that move instead.
pub(super) trait Prove<'a> {
    fn counter(&mut self) -> &mut NodeCounter<'a>;

    /// Makes room for about `nodes` more, and says how to spend them.
    fn begin_slice(&mut self, nodes: u64) -> Slice;

    /// What is known with no search.
    fn known(&mut self, after: Option<Cell>, attacker: Player) -> Bounds;

    /// `limit` is at least 1, and the game is not over.
    fn search(&mut self, after: Option<Cell>, attacker: Player, limit: u16) -> Result<Answer, SearchAborted>;
}
