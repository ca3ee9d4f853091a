//! One position's value, proven a little at a time.

use uttt_core::{Cell, Game, Outcome, Player};

use super::prover::{Bounds, Prover, UNLIMITED};
use crate::{
    Value,
    budget::Spent,
    state::{NEVER, State},
};

/// What is proven so far of the root, or of the position after one of its moves.
pub(super) struct Case {
    /// The move from the root, if this is not the root.
    pub(super) after: Option<Cell>,
    /// For each player as the attacker.
    bounds: [Bounds; 2],
    /// For each player as the attacker, the move behind the best bound for the side to move.
    moves: [Option<Cell>; 2],
}

impl Case {
    pub(super) fn new<S: State>(after: Option<Cell>, prover: &mut Prover<'_, S>) -> Self {
        let mut case = Self { after, bounds: [Bounds::UNKNOWN; 2], moves: [None; 2] };
        // The root is always searched, since that is what finds its move.
        if let Some(cell) = after {
            let undo = prover.state.play(cell);
            for player in Player::BOTH {
                prover.attacker = player;
                case.bounds[player.index()] = prover.glance(UNLIMITED);
            }
            prover.state.undo(undo);
        }
        case
    }

    fn of(&self, player: Player) -> Bounds {
        self.bounds[player.index()]
    }

    pub(super) fn may_win(&self, player: Player) -> bool {
        self.of(player).soonest != NEVER && self.of(player.opponent()).latest == NEVER
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        let winner = Player::BOTH.into_iter().find(|&player| self.of(player).latest != NEVER);
        let is_drawn = !Player::BOTH.into_iter().any(|player| self.may_win(player));
        winner.map(Outcome::Win).or(is_drawn.then_some(Outcome::Draw))
    }

    fn distance(&self) -> Option<u16> {
        let bounds = self.of(self.outcome()?.winner()?);
        (bounds.soonest == bounds.latest).then_some(bounds.latest)
    }

    /// Whether the outcome is proven, and the distance too unless it is a draw.
    pub(super) fn is_closed(&self) -> bool {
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

    fn ask<S: State>(
        &mut self,
        prover: &mut Prover<'_, S>,
        attacker: Player,
        limit: u16,
    ) -> Result<(), Spent> {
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
        *known = known.and(bounds);
        Ok(())
    }

    /// Searches to the end of the game for whether `attacker` wins, unless that is known.
    pub(super) fn decide<S: State>(
        &mut self,
        prover: &mut Prover<'_, S>,
        attacker: Player,
    ) -> Result<(), Spent> {
        if self.outcome().is_none() && self.may_win(attacker) {
            self.ask(prover, attacker, UNLIMITED)
        } else {
            Ok(())
        }
    }

    /// Looks for ever longer wins, which finds a short one quickly and proves its distance.
    pub(super) fn deepen<S: State>(&mut self, prover: &mut Prover<'_, S>) -> Result<(), Spent> {
        while !self.is_closed() {
            let hopeful = Player::BOTH.into_iter().filter(|&player| self.may_win(player));
            let Some(attacker) = hopeful.min_by_key(|&player| self.of(player).soonest) else { break };
            let soonest = self.of(attacker).soonest;
            let limit = if soonest > prover.state.plies_left() { UNLIMITED } else { soonest.max(1) };
            self.ask(prover, attacker, limit)?;
        }
        Ok(())
    }
}
