//! A move, and what is known of the position after it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use uttt_core::{Cell, Outcome, Player};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) prior: f32,
    /// The mean of the visits' values, or the exact value once proven. It is always X's, so nothing has to
    /// assume that the players alternate.
    pub(crate) value: f32,
    pub(crate) visits: u32,
    pub(crate) first_child: u32,
    pub(crate) child_count: u16,
    /// The visits on their way through here, whose leaves the net has yet to evaluate.
    pub(crate) pending: u16,
    pub(crate) cell: Cell,
    pub(crate) state: NodeState,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum NodeState {
    /// Its children, if it has any, have no priors yet.
    Leaf,
    Inner,
    Proven(Proof),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proof {
    pub(crate) outcome: Outcome,
    /// The length of the proof. Playing for the shortest keeps a winner from going in circles.
    pub(crate) plies: u8,
}

/// What turns a value of X's into one of `player`'s, and back.
#[inline]
pub(crate) fn sign(player: Player) -> f32 {
    if player == Player::X { 1.0 } else { -1.0 }
}

impl Proof {
    /// Orders proofs from worst to best for `player`: a fast win over a slow one, and a slow loss over a fast one.
    pub(crate) fn rank(self, player: Player) -> i32 {
        let margin = 1 + i32::from(u8::MAX - self.plies);
        self.outcome.winner().map_or(0, |winner| if winner == player { margin } else { -margin })
    }
}

impl Node {
    pub(crate) fn new(cell: Cell) -> Self {
        let state = NodeState::Leaf;
        Self { prior: 0.0, value: 0.0, visits: 0, first_child: 0, child_count: 0, pending: 0, cell, state }
    }

    #[inline]
    pub(crate) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    #[inline]
    pub(crate) fn proof(&self) -> Option<Proof> {
        match self.state {
            NodeState::Proven(proof) => Some(proof),
            NodeState::Leaf | NodeState::Inner => None,
        }
    }

    #[inline]
    pub(crate) fn is_lost_for(&self, player: Player) -> bool {
        self.proof().is_some_and(|proof| proof.outcome == Outcome::Win(player.opponent()))
    }

    /// Whether `value` says anything.
    #[inline]
    pub(crate) fn has_value(&self) -> bool {
        (self.visits > 0) | self.proof().is_some()
    }

    pub(crate) fn prove(&mut self, proof: Proof) {
        self.state = NodeState::Proven(proof);
        self.value = proof.outcome.winner().map_or(0.0, sign);
    }

    /// Counts a visit that found `value`, and returns the value to pass up.
    #[inline]
    pub(crate) fn visit(&mut self, value: f32) -> f32 {
        self.pending -= 1;
        self.visits = self.visits.saturating_add(1);
        if self.proof().is_some() {
            return self.value;
        }
        self.value += (value - self.value) / self.visits as f32;
        value
    }
}
