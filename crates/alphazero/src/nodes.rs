//! The nodes of one tree, in one vector that never outgrows its capacity.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    hint,
    ops::{Index, IndexMut, Range},
};

use serde::{Deserialize, Serialize};
use uttt_core::{Cell, Game, Outcome, Player, Position};

use crate::node::{Node, NodeState, Proof};

pub(crate) const ROOT: usize = 0;

/// A node's children lie together, and after it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Nodes {
    nodes: Vec<Node>,
    capacity: usize,
}

impl Index<usize> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

impl IndexMut<usize> for Nodes {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index]
    }
}

impl Nodes {
    /// `capacity` must hold the root and its children.
    pub(crate) fn new(capacity: usize) -> Self {
        Self { nodes: vec![Node::new(Cell::new(0, 0))], capacity }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    #[inline]
    pub(crate) fn children(&self, index: usize) -> &[Node] {
        &self.nodes[self.nodes[index].children()]
    }

    #[inline]
    pub(crate) fn children_mut(&mut self, index: usize) -> &mut [Node] {
        let range = self.nodes[index].children();
        &mut self.nodes[range]
    }

    /// Makes room for `count` more nodes, as far as the capacity allows.
    #[inline]
    pub(crate) fn reserve(&mut self, count: usize) {
        let len = self.nodes.len();
        if len + count > self.nodes.capacity() {
            self.nodes.reserve_exact((len + count.max(len)).min(self.capacity) - len);
        }
    }

    /// Reads from nearly every cache line of these nodes.
    #[inline]
    pub(crate) fn prefetch(&self, range: Range<usize>) {
        hint::black_box(self.nodes[range].chunks(3).fold(0, |sum, nodes| sum ^ nodes[0].visits));
    }

    /// Gives a leaf its children if there is room, and proves those that end the game. `plies` have led to it.
    pub(crate) fn expand(&mut self, index: usize, position: &Position, plies: usize) {
        match position.as_ultimate() {
            // It takes three closed boards to end the game, and a move closes at most one.
            Some(game) if game.closed_boards().count_ones() < 2 => self.add_children(index, game, |_| None),
            Some(game) => self.add_children(index, game, |cell| game.after(cell).outcome()),
            None => self.add_children(index, position, |cell| position.after(cell).outcome_at(plies + 1)),
        }
    }

    fn add_children(&mut self, index: usize, game: &impl Game, outcome: impl Fn(Cell) -> Option<Outcome>) {
        let moves = game.moves();
        let (first, count) = (self.nodes.len(), moves.len());
        if self.nodes[index].child_count > 0 || first + count > self.capacity {
            return;
        }
        self.reserve(count);
        let mut any_ends = false;
        for cell in moves {
            let mut child = Node::new(cell);
            if let Some(outcome) = outcome(cell) {
                child.prove(Proof { outcome, plies: 0 });
                any_ends = true;
            }
            self.nodes.push(child);
        }
        (self.nodes[index].first_child, self.nodes[index].child_count) = (first as u32, count as u16);
        if any_ends {
            self.try_to_prove(index, game.to_move());
        }
    }

    /// Proves a node in which `mover` has a winning move, or only proven ones, and says whether it is proven.
    pub(crate) fn try_to_prove(&mut self, index: usize, mover: Player) -> bool {
        let children = self.children(index);
        let best = children.iter().filter_map(Node::proof).max_by_key(|proof| proof.rank(mover));
        let is_settled =
            |best: &Proof| best.rank(mover) > 0 || children.iter().all(|it| it.proof().is_some());
        let Some(best) = best.filter(is_settled) else { return false };
        self.nodes[index].prove(Proof { plies: best.plies.saturating_add(1), ..best });
        true
    }

    /// Makes a leaf an inner node. `weight` gives each move's prior, on any scale.
    pub(crate) fn set_priors(&mut self, index: usize, weight: impl Fn(Cell) -> f32) {
        let children = self.children_mut(index);
        if children.is_empty() {
            return;
        }
        let mut total = 0.0;
        for child in &mut *children {
            child.prior = weight(child.cell);
            total += f64::from(child.prior);
        }
        let (scale, uniform) = (total.recip(), (children.len() as f32).recip());
        for child in children {
            child.prior = if total.is_normal() { (f64::from(child.prior) * scale) as f32 } else { uniform };
        }
        self.nodes[index].state = NodeState::Inner;
    }

    /// Makes the root's child for `cell` the root, and drops all that is not below it.
    pub(crate) fn keep(&mut self, cell: Cell) {
        let kept = self.children(ROOT).iter().find(|child| child.cell == cell);
        self.nodes[ROOT] = kept.copied().unwrap_or(Node::new(cell));
        // Taken in the order in which they lie, the groups of children only ever move towards the front.
        let mut parents = BinaryHeap::from([Reverse((self.nodes[ROOT].first_child, ROOT))]);
        let mut end = ROOT + 1;
        while let Some(Reverse((_, parent))) = parents.pop() {
            let children = self.nodes[parent].children();
            self.nodes.copy_within(children.clone(), end);
            self.nodes[parent].first_child = end as u32;
            let moved = (end..).zip(&self.nodes[end..end + children.len()]);
            parents.extend(
                moved
                    .filter(|(_, node)| node.child_count > 0)
                    .map(|(at, node)| Reverse((node.first_child, at))),
            );
            end += children.len();
        }
        self.nodes.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
    use uttt_core::Variant;

    use super::*;

    /// Each node's visits and number of children, depth first.
    fn outline(nodes: &Nodes, index: usize) -> Vec<(u32, u16)> {
        let below = nodes[index].children().flat_map(|child| outline(nodes, child));
        [(nodes[index].visits, nodes[index].child_count)].into_iter().chain(below).collect()
    }

    #[test]
    fn keeping_a_subtree_keeps_all_of_it_and_nothing_else() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut root = Position::new(Variant::Ultimate, Player::X);
        let mut nodes = Nodes::new(3000);
        while root.outcome().is_none() {
            for _ in 0..300 {
                let (mut index, mut position) = (ROOT, root);
                while nodes[index].child_count > 0 {
                    let children = nodes[index].children();
                    index = children.start + rng.random_range(0..children.len().min(3));
                    position.play_unchecked(nodes[index].cell);
                }
                nodes[index].visits = rng.random();
                nodes.expand(index, &position, 0);
            }
            let child = nodes[ROOT].children().start;
            let (cell, expected) = (nodes[child].cell, outline(&nodes, child));
            nodes.keep(cell);
            root.play_unchecked(cell);
            assert_eq!(outline(&nodes, ROOT), expected);
            assert_eq!(nodes.nodes.len(), expected.len());
            assert!(nodes.nodes.capacity() <= 3000);
        }
    }
}
