//! Depth-first search for the answer to one question: can the attacker force a win within so many plies?

use uttt_core::{Cell, Game, Outcome, Player};

use super::Progress;
use crate::{
    budget::{Meter, Spent},
    state::{Breadth, NEVER, Ranked, State, take_best},
    table::Table,
};

/// More plies than any game has.
pub(super) const UNLIMITED: u16 = 10_000;

const NODES_PER_REPORT: u64 = 1 << 16;

/// What is proven of the number of plies in which the attacker can force a win. Either end may be [`NEVER`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) soonest: u16,
    pub(super) latest: u16,
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { soonest: 0, latest: NEVER };

    const fn exactly(plies: u16) -> Self {
        Self { soonest: plies, latest: plies }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { soonest: self.soonest.max(other.soonest), latest: self.latest.min(other.latest) }
    }

    /// Whether this proves more than `other` for the attacker, or else for the defender.
    pub(super) fn favours(self, attacker: bool, other: Self) -> bool {
        if attacker { self.latest < other.latest } else { self.soonest > other.soonest }
    }

    /// As seen from one ply earlier.
    fn before(self) -> Self {
        Self { soonest: self.soonest.saturating_add(1), latest: self.latest.saturating_add(1) }
    }

    /// Whether the attacker wins within `limit` plies, if that is known.
    #[inline]
    fn wins_within(self, limit: u16) -> Option<bool> {
        (self.latest <= limit || self.soonest > limit).then_some(self.latest <= limit)
    }
}

pub(super) struct Prover<'a, S> {
    pub(super) state: S,
    pub(super) attacker: Player,
    pub(super) table: &'a mut Table,
    pub(super) meter: Meter<'a>,
    pub(super) progress: &'a mut dyn FnMut(Progress),
    /// The open moves of all the nodes on the path, end to end.
    pub(super) moves: Vec<Ranked>,
}

impl<S: State> Prover<'_, S> {
    #[inline]
    fn key(&self) -> u64 {
        self.state.symmetric_key() ^ (self.attacker.index() as u64) << 63
    }

    /// What is known with no search. The table is asked only if the position itself does not answer for `limit`.
    #[inline]
    pub(super) fn glance(&self, limit: u16) -> Bounds {
        let game = self.state.game();
        if let Some(outcome) = game.outcome() {
            return Bounds::exactly(if outcome == Outcome::Win(self.attacker) { 0 } else { NEVER });
        }
        if self.state.winning_move().is_some() {
            return Bounds::exactly(if game.to_move() == self.attacker { 1 } else { NEVER });
        }
        let bounds = Bounds { soonest: self.state.soonest_win(self.attacker), latest: NEVER };
        if bounds.soonest > limit {
            return bounds;
        }
        self.recall(self.key()).and(bounds)
    }

    #[inline]
    fn recall(&self, key: u64) -> Bounds {
        let unpack = |payload| Bounds { soonest: payload as u16, latest: (payload >> 16) as u16 };
        self.table.get(key).map_or(Bounds::UNKNOWN, unpack)
    }

    /// Bounds that answer for `limit`, which is at least 1, in a game that is not over. The move is the one
    /// behind the end that favours the side to move.
    pub(super) fn search(&mut self, limit: u16) -> Result<(Bounds, Option<Cell>), Spent> {
        self.meter.tick()?;
        // A node here tries every cell, which on a large board is too slow for the meter's pace.
        if self.state.is_large() && self.meter.budget.is_spent() {
            return Err(Spent);
        }
        if self.meter.nodes.is_multiple_of(NODES_PER_REPORT) {
            (self.progress)(Progress { nodes: self.meter.nodes });
            self.table.reserve(2 * self.meter.nodes, self.meter.budget);
        }
        let (first, nodes_before) = (self.moves.len(), self.meter.nodes);
        let found = self.try_moves(limit);
        self.moves.truncate(first);
        let (bounds, cell) = found?;

        let key = self.key();
        let kept = bounds.and(self.recall(key));
        let work = (self.meter.nodes - nodes_before + 1).ilog2() as u8;
        self.table.put(key, u64::from(kept.soonest) | u64::from(kept.latest) << 16, work);
        Ok((bounds, cell))
    }

    #[inline]
    fn try_moves(&mut self, limit: u16) -> Result<(Bounds, Option<Cell>), Spent> {
        let attacking = self.state.game().to_move() == self.attacker;
        // One good move bounds only the end that favours the side to move.
        let decided_by = |after: Bounds, cell| {
            let bounds =
                if attacking { Bounds { soonest: 0, ..after } } else { Bounds { latest: NEVER, ..after } };
            Ok((bounds.before(), Some(cell)))
        };
        let (mut all, mut best) = (Bounds::exactly(if attacking { NEVER } else { 0 }), None);
        let mut add = |after: Bounds, cell| {
            if after.favours(attacking, all) {
                best = Some(cell);
            }
            let pick = if attacking { u16::min } else { u16::max };
            all =
                Bounds { soonest: pick(all.soonest, after.soonest), latest: pick(all.latest, after.latest) };
        };

        // A glance at every move often finds a cut-off, and gives the order for the rest.
        let first = self.moves.len();
        self.state.moves(Breadth::Sound, &mut self.moves);
        let mut open = first;
        for index in first..self.moves.len() {
            let cell = self.moves[index].cell;
            let undo = self.state.play(cell);
            let after = self.glance(limit - 1);
            let answer = after.wins_within(limit - 1);
            if answer.is_none() {
                let promise = self.state.promise(self.attacker);
                self.moves[open] = Ranked { cell, rank: if attacking { promise } else { -promise } };
                open += 1;
            }
            self.state.undo(undo);
            match answer {
                Some(wins) if wins == attacking => return decided_by(after, cell),
                Some(_) => add(after, cell),
                None => {}
            }
        }
        self.moves.truncate(open);

        for index in first..open {
            let cell = take_best(&mut self.moves[index..]).cell;
            let undo = self.state.play(cell);
            let known = if index == first { Bounds::UNKNOWN } else { self.recall(self.key()) };
            let after = if known.wins_within(limit - 1).is_some() {
                Ok((known, None))
            } else {
                self.search(limit - 1)
            };
            self.state.undo(undo);
            let (after, _) = after?;
            if after.wins_within(limit - 1) == Some(attacking) {
                return decided_by(after, cell);
            }
            add(after, cell);
        }
        Ok((all.before(), best))
    }
}
