//! The prover of the variants that have no net: a depth-first search with a table.

use uttt_core::{Cell, Game, Outcome, Player};

use super::question::{Answer, Bounds, NODES_PER_REPORT, Progress, Prove, Slice, UNLIMITED};
use crate::{
    budget::{NodeCounter, SearchAborted},
    state::{MoveFilter, NEVER, ScoredMove, SearchState, pick_best},
    transposition::TranspositionTable,
};

pub(super) struct Prover<'a, S> {
    pub(super) state: S,
    pub(super) attacker: Player,
    pub(super) table: &'a mut TranspositionTable,
    pub(super) counter: NodeCounter<'a>,
    pub(super) progress: &'a mut dyn FnMut(Progress),
    /// The open moves of all the nodes on the path, end to end.
    pub(super) moves: Vec<ScoredMove>,
}

impl<'a, S: SearchState> Prove<'a> for Prover<'a, S> {
    fn counter(&mut self) -> &mut NodeCounter<'a> {
        &mut self.counter
    }

    fn begin_slice(&mut self, nodes: u64) -> Slice {
        self.table.reserve(2 * (self.counter.nodes + nodes.min(1 << 16)), self.counter.budget);
        // On a large board most nodes go to finding short wins; elsewhere, to searching to the end.
        if self.state.is_large() {
            Slice { for_short_wins: nodes, for_the_end: nodes / 8 }
        } else {
            Slice { for_short_wins: nodes / 16, for_the_end: nodes }
        }
    }

    fn known(&mut self, after: Option<Cell>, attacker: Player) -> Bounds {
        self.asking(after, attacker, |prover| prover.static_bounds(UNLIMITED))
    }

    fn search(&mut self, after: Option<Cell>, attacker: Player, limit: u16) -> Result<Answer, SearchAborted> {
        let limit = if limit > self.state.max_plies_left() { UNLIMITED } else { limit };
        self.asking(after, attacker, |prover| prover.search_here(limit))
    }
}

impl<S: SearchState> Prover<'_, S> {
    fn asking<T>(&mut self, after: Option<Cell>, attacker: Player, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.attacker = attacker;
        let undo = after.map(|cell| self.state.play(cell));
        let answer = ask(self);
        if let Some(undo) = undo {
            self.state.undo(undo);
        }
        answer
    }

    #[inline]
    fn key(&self) -> u64 {
        self.state.symmetric_key() ^ (self.attacker.index() as u64) << 63
    }

    /// What is known with no search. The table is asked only if the position itself does not answer for `limit`.
    #[inline]
    fn static_bounds(&self, limit: u16) -> Bounds {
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

    fn search_here(&mut self, limit: u16) -> Result<Answer, SearchAborted> {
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
    fn try_moves(&mut self, limit: u16) -> Result<Answer, SearchAborted> {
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
                self.search_here(limit - 1)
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
