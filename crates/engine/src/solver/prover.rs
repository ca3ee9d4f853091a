//! Depth-first search for the answer to one question: can the attacker force a win within so many plies?

use uttt_core::{Cell, Game, Outcome, Player};

use crate::{
    budget::{NodeCounter, SearchAborted},
    state::{MoveFilter, NEVER, ScoredMove, SearchState, pick_best},
    transposition::TranspositionTable,
};

/// More plies than any game has.
pub(super) const UNLIMITED: u16 = 10_000;

const NODES_PER_REPORT: u64 = 1 << 16;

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

    const fn exactly(plies: u16) -> Self {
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
    fn before(self) -> Self {
        Self { lower: self.lower.saturating_add(1), upper: self.upper.saturating_add(1) }
    }

    /// Whether the attacker wins within `limit` plies, if that is known.
    #[inline]
    fn wins_within(self, limit: u16) -> Option<bool> {
        (self.upper <= limit || self.lower > limit).then_some(self.upper <= limit)
    }
}

pub(super) struct Prover<'a, S> {
    pub(super) state: S,
    pub(super) attacker: Player,
    pub(super) table: &'a mut TranspositionTable,
    pub(super) counter: NodeCounter<'a>,
    pub(super) progress: &'a mut dyn FnMut(Progress),
    /// The open moves of all the nodes on the path, end to end.
    pub(super) moves: Vec<ScoredMove>,
}

impl<S: SearchState> Prover<'_, S> {
    #[inline]
    fn key(&self) -> u64 {
        self.state.symmetric_key() ^ (self.attacker.index() as u64) << 63
    }

    /// What is known with no search. The table is asked only if the position itself does not answer for `limit`.
    #[inline]
    pub(super) fn static_bounds(&self, limit: u16) -> Bounds {
        let game = self.state.game();
        if let Some(outcome) = game.outcome() {
            return Bounds::exactly(if outcome == Outcome::Win(self.attacker) { 0 } else { NEVER });
        }
        if self.state.winning_move().is_some() {
            return Bounds::exactly(if game.to_move() == self.attacker { 1 } else { NEVER });
        }
        let bounds = Bounds { lower: self.state.min_plies_to_win(self.attacker), upper: NEVER };
        if bounds.lower > limit {
            return bounds;
        }
        self.probe(self.key()).intersect(bounds)
    }

    #[inline]
    fn probe(&self, key: u64) -> Bounds {
        let unpack = |payload| Bounds { lower: payload as u16, upper: (payload >> 16) as u16 };
        self.table.probe(key).map_or(Bounds::UNKNOWN, unpack)
    }

    /// Bounds that answer for `limit`, which is at least 1, in a game that is not over. The move is the one
    /// that gave the side to move its best bound.
    pub(super) fn search(&mut self, limit: u16) -> Result<(Bounds, Option<Cell>), SearchAborted> {
        self.counter.tick()?;
        // On a large board a node is slow, so the clock is read at every one.
        if self.state.is_large() && self.counter.budget.is_spent() {
            return Err(SearchAborted);
        }
        if self.counter.nodes.is_multiple_of(NODES_PER_REPORT) {
            (self.progress)(Progress { nodes: self.counter.nodes });
            self.table.reserve(2 * self.counter.nodes, self.counter.budget);
        }
        let first = self.moves.len();
        let nodes_before = self.counter.nodes;
        let found = self.try_moves(limit);
        self.moves.truncate(first);
        let (bounds, cell) = found?;

        let key = self.key();
        let kept = bounds.intersect(self.probe(key));
        let work = (self.counter.nodes - nodes_before + 1).ilog2() as u8;
        self.table.store(key, u64::from(kept.lower) | u64::from(kept.upper) << 16, work);
        Ok((bounds, cell))
    }

    #[inline]
    fn try_moves(&mut self, limit: u16) -> Result<(Bounds, Option<Cell>), SearchAborted> {
        let attacking = self.state.game().to_move() == self.attacker;
        // A cut-off gives only one bound: the upper for the attacker, the lower for the defender.
        let decided_by = |after: Bounds, cell| {
            let bounds =
                if attacking { Bounds { lower: 0, ..after } } else { Bounds { upper: NEVER, ..after } };
            Ok((bounds.before(), Some(cell)))
        };
        let mut all = Bounds::exactly(if attacking { NEVER } else { 0 });
        let mut best = None;
        let mut add = |after: Bounds, cell| {
            if after.favours(attacking, all) {
                best = Some(cell);
            }
            let pick = if attacking { u16::min } else { u16::max };
            all = Bounds { lower: pick(all.lower, after.lower), upper: pick(all.upper, after.upper) };
        };

        // Checking every move without a search often finds a cut-off, and gives the order for the rest.
        let first = self.moves.len();
        self.state.moves(MoveFilter::Sound, &mut self.moves);
        let mut open = first;
        for index in first..self.moves.len() {
            let cell = self.moves[index].cell;
            let undo = self.state.play(cell);
            let after = self.static_bounds(limit - 1);
            let answer = after.wins_within(limit - 1);
            if answer.is_none() {
                let proof_score = self.state.proof_score(self.attacker);
                self.moves[open] =
                    ScoredMove { cell, score: if attacking { proof_score } else { -proof_score } };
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
            let cell = pick_best(&mut self.moves[index..]).cell;
            let undo = self.state.play(cell);
            let known = if index == first { Bounds::UNKNOWN } else { self.probe(self.key()) };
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
