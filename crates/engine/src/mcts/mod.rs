//! Monte Carlo tree search with random rollouts, proven results and a tree that lasts from move to move.

mod tree;

use tree::{Node, Tree, points};
use uttt_core::{Cell, Game, Outcome, Position};

use crate::{
    Budget, Value,
    budget::Meter,
    dice::Dice,
    state::{Breadth, Ranked, State, with_state},
};

const EXPLORATION: f32 = 0.4;

/// A proven draw would take all the visits from a move that looks worse but wins. One in this many goes past it.
const VISITS_PER_SECOND_LOOK: u32 = 8;

/// Twice this many points still fit in a node.
const MOST_VISITS: u32 = 1 << 30;

pub(crate) struct Mcts {
    tree: Tree,
    dice: Dice,
    moves: Vec<Ranked>,
    path: Vec<usize>,
}

/// The natural logarithm to within 0.06, from the float's bits. Unlike `ln`, it is the same on every machine.
fn rough_ln(count: u32) -> f32 {
    ((count.max(1) as f32).to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

impl Mcts {
    pub(crate) fn new(bytes: usize, dice: Dice) -> Self {
        Self { tree: Tree::new(bytes), dice, moves: Vec::new(), path: Vec::new() }
    }

    pub(crate) fn choose(&mut self, position: &Position, iterations: u64, budget: &Budget) -> Option<Cell> {
        with_state!(position, state => {
            let moves = state.candidates(&mut self.dice);
            if moves.len() <= 1 {
                return moves.first().copied();
            }
            self.plant(position, &moves, budget);
            self.grow(state, iterations, budget, |tree| tree.nodes[0].proof.is_some());
        });
        self.best_child(0).map(|child| self.tree.nodes[child].cell)
    }

    /// The value of every legal move, and the best line.
    pub(crate) fn rate(
        mut self,
        position: &Position,
        iterations: u64,
        budget: &Budget,
    ) -> (Vec<(Cell, Value)>, Vec<Cell>) {
        self.plant(position, &position.moves().collect::<Vec<_>>(), budget);
        let is_sound = with_state!(position, state => {
            let is_sound = !state.is_large();
            let all_proven = |tree: &Tree| tree.nodes[tree.nodes[0].children()].iter().all(|child| child.proof.is_some());
            self.grow(state, iterations, budget, all_proven);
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

    fn plant(&mut self, position: &Position, moves: &[Cell], budget: &Budget) {
        self.tree.move_to(position, budget);
        if self.tree.nodes[0].children().is_empty() {
            self.tree.expand(0, position.to_move(), moves.iter().copied());
        }
    }

    fn grow<S: State>(
        &mut self,
        mut state: S,
        iterations: u64,
        budget: &Budget,
        is_done: impl Fn(&Tree) -> bool,
    ) {
        let mut meter = Meter::new(budget, iterations);
        let mut undos = Vec::new();
        while !is_done(&self.tree) && self.tree.nodes[0].visits < MOST_VISITS && meter.tick().is_ok() {
            let mut index = 0;
            self.path.clear();
            self.path.push(index);
            let outcome = loop {
                index = self.select(index);
                self.path.push(index);
                undos.push(state.play(self.tree.nodes[index].cell));
                if let Some(outcome) = self.enter(index, &state) {
                    break outcome;
                }
            };
            self.back_up(outcome);
            undos.drain(..).rev().for_each(|undo| state.undo(undo));
        }
    }

    /// The result that this iteration takes from a node, or `None` to go on to a child.
    #[inline]
    fn enter<S: State>(&mut self, index: usize, state: &S) -> Option<Outcome> {
        let (node, me) = (&mut self.tree.nodes[index], state.game().to_move());
        if node.visits == 0 {
            node.proof = state.game().outcome().or_else(|| state.winning_move().map(|_| Outcome::Win(me)));
            return node.proof.or_else(|| Some(state.rollout(&mut self.dice)));
        }
        if node.proof.is_some() || !node.children().is_empty() {
            return node.proof;
        }
        self.moves.clear();
        state.moves(Breadth::Near, &mut self.moves);
        self.moves.sort_by_key(|ranked| -ranked.rank);
        let has_room = self.tree.expand(index, me, self.moves.iter().map(|ranked| ranked.cell));
        (!has_room).then(|| state.rollout(&mut self.dice))
    }

    /// The first child not yet visited, or else the one with the highest upper confidence bound.
    #[inline]
    fn select(&self, parent: usize) -> usize {
        let parent = &self.tree.nodes[parent];
        let reach = EXPLORATION * rough_ln(parent.visits).sqrt();
        let (mut best, mut highest) = (parent.children().start, f32::MIN);
        for (index, child) in parent.children().zip(&self.tree.nodes[parent.children()]) {
            let bound = child.bound(reach);
            best = std::hint::select_unpredictable(bound > highest, index, best);
            highest = if bound > highest { bound } else { highest };
        }
        if self.tree.nodes[best].proof.is_some() && parent.visits.is_multiple_of(VISITS_PER_SECOND_LOOK) {
            let open = parent.children().filter(|&index| self.tree.nodes[index].proof.is_none());
            return open.min_by_key(|&index| self.tree.nodes[index].visits).unwrap_or(best);
        }
        best
    }

    fn back_up(&mut self, outcome: Outcome) {
        let nodes = &mut self.tree.nodes;
        let mut child_is_proven = false;
        for &index in self.path.iter().rev() {
            if child_is_proven {
                nodes[index].proof = proof_from(&nodes[nodes[index].children()]);
            }
            let node = &mut nodes[index];
            node.visit(outcome);
            child_is_proven = node.proof.is_some();
        }
    }

    /// A proven win, or else the move that is most surely good. Of proven losses, the one that took longest to refute.
    fn best_child(&self, parent: usize) -> Option<usize> {
        let merit = |&index: &usize| {
            let child = &self.tree.nodes[index];
            let doubt = if child.proof.is_some() { 0.0 } else { 0.5 / (child.visits as f32 + 1.0).sqrt() };
            let is_lost = child.proof == Some(Outcome::Win(child.mover.opponent()));
            (!is_lost, ((child.mean() - doubt) * 1e6) as i32, child.visits)
        };
        self.tree.nodes[parent].children().rev().max_by_key(merit)
    }
}

/// A node is proven by one winning move, or once all its moves are proven.
fn proof_from(children: &[Node]) -> Option<Outcome> {
    let me = children.first()?.mover;
    let best = children.iter().filter_map(|child| child.proof).max_by_key(|&proof| points(proof, me))?;
    (best == Outcome::Win(me) || children.iter().all(|child| child.proof.is_some())).then_some(best)
}
