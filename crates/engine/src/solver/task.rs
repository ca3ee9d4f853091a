//! The proof of one position's value, which can be paused and resumed.

use uttt_core::{Cell, Outcome, Player};

use super::question::{Bounds, Prove, UNLIMITED};
use crate::{Value, budget::SearchAborted, state::NEVER};

/// What is proven so far of the root, or of the position after one of its moves.
pub(super) struct ProofTask {
    /// The move from the root, if this is not the root.
    pub(super) after: Option<Cell>,
    to_move: Player,
    /// The bounds with each player as the attacker.
    bounds: [Bounds; 2],
    /// With each player as the attacker, the move that gave the side to move its best bound.
    moves: [Option<Cell>; 2],
}

impl ProofTask {
    /// `to_move` is the side to move in the task's own position.
    pub(super) fn new<'a>(after: Option<Cell>, to_move: Player, prover: &mut impl Prove<'a>) -> Self {
        // The root is always searched, since that is what finds its move.
        let known = |attacker| if after.is_some() { prover.known(after, attacker) } else { Bounds::UNKNOWN };
        Self { after, to_move, bounds: Player::BOTH.map(known), moves: [None; 2] }
    }

    fn of(&self, player: Player) -> Bounds {
        self.bounds[player.index()]
    }

    fn may_win(&self, player: Player) -> bool {
        self.of(player).lower != NEVER && self.of(player.opponent()).upper == NEVER
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        let winner = Player::BOTH.into_iter().find(|&player| self.of(player).upper != NEVER);
        let is_drawn = !Player::BOTH.into_iter().any(|player| self.may_win(player));
        winner.map(Outcome::Win).or(is_drawn.then_some(Outcome::Draw))
    }

    fn distance(&self) -> Option<u16> {
        let bounds = self.of(self.outcome()?.winner()?);
        (bounds.lower == bounds.upper).then_some(bounds.upper)
    }

    /// Whether the outcome is proven, and the distance too unless it is a draw.
    pub(super) fn is_complete(&self) -> bool {
        self.outcome() == Some(Outcome::Draw) || self.distance().is_some()
    }

    /// The value for `me`, who is to move at the root.
    pub(super) fn value(&self, me: Player) -> Option<Value> {
        let plies = self.distance().map(|plies| u32::from(plies) + u32::from(self.after.is_some()));
        self.outcome().map(|outcome| Value::of(outcome, me, plies))
    }

    /// The fastest known win, a move that holds the draw, or the longest known resistance.
    pub(super) fn best_move(&self) -> Option<Cell> {
        let me = self.to_move;
        let attacker = if self.outcome()? == Outcome::Win(me) { me } else { me.opponent() };
        self.moves[attacker.index()]
    }

    fn search<'a>(
        &mut self,
        prover: &mut impl Prove<'a>,
        attacker: Player,
        limit: u16,
    ) -> Result<(), SearchAborted> {
        let (bounds, cell) = prover.search(self.after, attacker, limit)?;
        let known = &mut self.bounds[attacker.index()];
        if bounds.favours(self.to_move == attacker, *known) {
            self.moves[attacker.index()] = cell;
        }
        *known = known.intersect(bounds);
        Ok(())
    }

    /// Searches to the end of the game for whether `attacker` wins, unless that is known.
    pub(super) fn decide<'a>(
        &mut self,
        prover: &mut impl Prove<'a>,
        attacker: Player,
    ) -> Result<(), SearchAborted> {
        if self.outcome().is_none() && self.may_win(attacker) {
            self.search(prover, attacker, UNLIMITED)
        } else {
            Ok(())
        }
    }

    /// Looks for ever longer wins, which finds a short one quickly and proves its distance.
    pub(super) fn deepen<'a>(&mut self, prover: &mut impl Prove<'a>) -> Result<(), SearchAborted> {
        while !self.is_complete() {
            let possible_winners = Player::BOTH.into_iter().filter(|&player| self.may_win(player));
            let Some(attacker) = possible_winners.min_by_key(|&player| self.of(player).lower) else { break };
            self.search(prover, attacker, self.of(attacker).lower.max(1))?;
        }
        Ok(())
    }
}
