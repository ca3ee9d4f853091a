//! The proof of one position's value, which can be paused and resumed.

use uttt_core::{Cell, Game, Outcome, Player};

use super::prover::{Bounds, Prover, UNLIMITED};
use crate::{
    Value,
    budget::SearchAborted,
    state::{NEVER, SearchState},
};

/// What is proven so far of the root, or of the position after one of its moves.
pub(super) struct ProofTask {
    /// The move from the root, if this is not the root.
    pub(super) after: Option<Cell>,
    /// The bounds with each player as the attacker.
    bounds: [Bounds; 2],
    /// With each player as the attacker, the move that gave the side to move its best bound.
    moves: [Option<Cell>; 2],
}

impl ProofTask {
    pub(super) fn new<S: SearchState>(after: Option<Cell>, prover: &mut Prover<'_, S>) -> Self {
        let mut task = Self { after, bounds: [Bounds::UNKNOWN; 2], moves: [None; 2] };
        // The root is always searched, since that is what finds its move.
        if let Some(cell) = after {
            let undo = prover.state.play(cell);
            for player in Player::BOTH {
                prover.attacker = player;
                task.bounds[player.index()] = prover.static_bounds(UNLIMITED);
            }
            prover.state.undo(undo);
        }
        task
    }

    fn of(&self, player: Player) -> Bounds {
        self.bounds[player.index()]
    }

    pub(super) fn may_win(&self, player: Player) -> bool {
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
    pub(super) fn best_move(&self, to_move: Player) -> Option<Cell> {
        let attacker = if self.outcome()? == Outcome::Win(to_move) { to_move } else { to_move.opponent() };
        self.moves[attacker.index()]
    }

    fn search<S: SearchState>(
        &mut self,
        prover: &mut Prover<'_, S>,
        attacker: Player,
        limit: u16,
    ) -> Result<(), SearchAborted> {
        prover.attacker = attacker;
        let undo = self.after.map(|cell| prover.state.play(cell));
        let attacking = prover.state.game().to_move() == attacker;
        let found = prover.search(limit);
        undo.into_iter().for_each(|undo| prover.state.undo(undo));
        let (bounds, cell) = found?;
        let known = &mut self.bounds[attacker.index()];
        if bounds.favours(attacking, *known) {
            self.moves[attacker.index()] = cell;
        }
        *known = known.intersect(bounds);
        Ok(())
    }

    /// Searches to the end of the game for whether `attacker` wins, unless that is known.
    pub(super) fn decide<S: SearchState>(
        &mut self,
        prover: &mut Prover<'_, S>,
        attacker: Player,
    ) -> Result<(), SearchAborted> {
        if self.outcome().is_none() && self.may_win(attacker) {
            self.search(prover, attacker, UNLIMITED)
        } else {
            Ok(())
        }
    }

    /// Looks for ever longer wins, which finds a short one quickly and proves its distance.
    pub(super) fn deepen<S: SearchState>(&mut self, prover: &mut Prover<'_, S>) -> Result<(), SearchAborted> {
        while !self.is_complete() {
            let possible_winners = Player::BOTH.into_iter().filter(|&player| self.may_win(player));
            let Some(attacker) = possible_winners.min_by_key(|&player| self.of(player).lower) else { break };
            let lower = self.of(attacker).lower;
            let limit = if lower > prover.state.max_plies_left() { UNLIMITED } else { lower.max(1) };
            self.search(prover, attacker, limit)?;
        }
        Ok(())
    }
}
