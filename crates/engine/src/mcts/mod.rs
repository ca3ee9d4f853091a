//! Monte Carlo tree search with random rollouts, proven results and a tree that lasts from move to move.

mod bounds;
mod tree;

use tree::{Node, Tree, points};
use uttt_core::{Cell, Game, Outcome, Player, Position};

use crate::{
    Budget, Value,
    budget::NodeCounter,
    rng::Rng,
    state::{MoveFilter, ScoredMove, SearchState, with_state},
};

/// A proven draw would take all the visits from a move that looks worse but wins, so one visit in this many
/// goes to the least visited unproven move instead.
const FORCED_EXPLORATION_INTERVAL: u32 = 8;

/// A visit earns up to 2 points, which must fit in 32 bits.
const MAX_VISITS: u32 = 1 << 30;

pub(crate) struct Mcts {
    tree: Tree,
    rng: Rng,
    moves: Vec<ScoredMove>,
    path: Vec<usize>,
}

impl Mcts {
    pub(crate) fn new(bytes: usize, rng: Rng) -> Self {
        Self { tree: Tree::new(bytes), rng, moves: Vec::new(), path: Vec::new() }
    }

    pub(crate) fn choose(&mut self, position: &Position, iterations: u64, budget: &Budget) -> Option<Cell> {
        with_state!(position, state => {
            let moves = state.candidates(&mut self.rng);
            if moves.len() <= 1 {
                return moves.first().copied();
            }
            self.set_root(position, &moves, budget);
            self.run(state, iterations, budget, |tree| tree.nodes[0].proof.is_some());
        });
        self.best_child(0).map(|child| self.tree.nodes[child].cell)
    }

    /// The value of every legal move, and the best line.
    pub(crate) fn analyze(
        mut self,
        position: &Position,
        iterations: u64,
        budget: &Budget,
    ) -> (Vec<(Cell, Value)>, Vec<Cell>) {
        self.set_root(position, &position.moves().collect::<Vec<_>>(), budget);
        let is_sound = with_state!(position, state => {
            let is_sound = !state.is_large();
            let all_proven = |tree: &Tree| tree.nodes[tree.nodes[0].children()].iter().all(|child| child.proof.is_some());
            self.run(state, iterations, budget, all_proven);
            is_sound
        });
        let nodes = &self.tree.nodes;
        let value = |child: &Node| match child.proof {
            Some(outcome) if is_sound || child.children().is_empty() => Value::of(outcome, child.mover, None),
            _ => Value::estimate(2.0 * child.mean() - 1.0),
        };
        let line = std::iter::successors(self.best_child(0), |&index| {
            self.best_child(index).filter(|&child| nodes[child].visits > 0)
        });
        let values = nodes[nodes[0].children()].iter().map(|child| (child.cell, value(child)));
        (values.collect(), line.map(|index| nodes[index].cell).collect())
    }

    /// The iterations that the tree holds.
    pub(crate) fn iterations(&self) -> u64 {
        self.tree.nodes.first().map_or(0, |root| root.visits.into())
    }

    fn set_root(&mut self, position: &Position, moves: &[Cell], budget: &Budget) {
        self.tree.set_root(position, budget);
        if self.tree.nodes[0].children().is_empty() {
            self.tree.expand(0, position.to_move(), moves.iter().copied());
        }
    }

    fn run<S: SearchState>(
        &mut self,
        mut state: S,
        iterations: u64,
        budget: &Budget,
        is_done: impl Fn(&Tree) -> bool,
    ) {
        let mut counter = NodeCounter::new(budget, iterations);
        let root = state.clone();
        let mut undos = Vec::new();
        while !is_done(&self.tree) && self.tree.nodes[0].visits < MAX_VISITS && counter.tick().is_ok() {
            let mut index = 0;
            self.path.clear();
            self.path.push(index);
            let outcome = loop {
                index = self.select(index);
                self.path.push(index);
                let undo = state.play(self.tree.nodes[index].cell);
                if !S::IS_CHEAP_TO_COPY {
                    undos.push(undo);
                }
                if let Some(outcome) = self.evaluate_or_expand(index, &state) {
                    break outcome;
                }
            };
            self.backup(outcome);
            if S::IS_CHEAP_TO_COPY {
                state.clone_from(&root);
            } else {
                undos.drain(..).rev().for_each(|undo| state.undo(undo));
            }
        }
    }

    /// The result to back up from this node, or `None` to descend to a child.
    #[inline]
    fn evaluate_or_expand<S: SearchState>(&mut self, index: usize, state: &S) -> Option<Outcome> {
        let node = &mut self.tree.nodes[index];
        let me = state.game().to_move();
        if node.visits == 0 {
            node.proof = state.game().outcome().or_else(|| state.winning_move().map(|_| Outcome::Win(me)));
            return node.proof.or_else(|| Some(state.rollout(&mut self.rng)));
        }
        if node.proof.is_some() || !node.children().is_empty() {
            return node.proof;
        }
        self.moves.clear();
        state.moves(MoveFilter::Near, &mut self.moves);
        self.moves.sort_by_key(|scored| -scored.score);
        let has_room = self.tree.expand(index, me, self.moves.iter().map(|scored| scored.cell));
        (!has_room).then(|| state.rollout(&mut self.rng))
    }

    #[inline]
    fn select(&self, parent: usize) -> usize {
        let parent = &self.tree.nodes[parent];
        let best = parent.next_child();
        if self.tree.nodes[best].proof.is_some() && parent.visits.is_multiple_of(FORCED_EXPLORATION_INTERVAL)
        {
            let open = parent.children().filter(|&index| self.tree.nodes[index].proof.is_none());
            return open.min_by_key(|&index| self.tree.nodes[index].visits).unwrap_or(best);
        }
        best
    }

    fn backup(&mut self, outcome: Outcome) {
        let tree = &mut self.tree;
        let earned = Player::BOTH.map(|player| points(outcome, player));
        let mut child_is_proven = false;
        for &index in self.path.iter().rev() {
            if child_is_proven {
                tree.nodes[index].proof = proof_from(&tree.nodes[tree.nodes[index].children()]);
            }
            tree.visit(index, earned);
            child_is_proven = tree.nodes[index].proof.is_some();
        }
        // Here the choices overlap in the processor. On the way down, each would wait for the one before.
        self.path[..self.path.len() - 1].iter().for_each(|&index| tree.select(index));
    }

    /// A proven win, or else the highest lower confidence bound. Of proven losses, the one that took longest to refute.
    fn best_child(&self, parent: usize) -> Option<usize> {
        let sort_key = |&index: &usize| {
            let child = &self.tree.nodes[index];
            let uncertainty =
                if child.proof.is_some() { 0.0 } else { 0.5 / (child.visits as f32 + 1.0).sqrt() };
            let is_lost = child.proof == Some(Outcome::Win(child.mover.opponent()));
            (!is_lost, ((child.mean() - uncertainty) * 1e6) as i32, child.visits)
        };
        self.tree.nodes[parent].children().rev().max_by_key(sort_key)
    }
}

/// A node is proven by one winning move, or once all its moves are proven.
fn proof_from(children: &[Node]) -> Option<Outcome> {
    let me = children.first()?.mover;
    let best = children.iter().filter_map(|child| child.proof).max_by_key(|&proof| points(proof, me))?;
    (best == Outcome::Win(me) || children.iter().all(|child| child.proof.is_some())).then_some(best)
}
