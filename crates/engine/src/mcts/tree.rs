//! The search tree: one bounded arena in which a node's children lie side by side.

use std::ops::Range;

use uttt_core::{Cell, Game, Outcome, Player, Position};

use super::bounds::{Bound, Bounds};
use crate::Budget;

/// How many plies below the last root the next one is looked for: a move and a pick by each side.
const REUSE_PLIES: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The move that leads here.
    pub(super) cell: Cell,
    /// Who made it.
    pub(super) mover: Player,
    /// The result with best play, once it is proven.
    pub(super) proof: Option<Outcome>,
    pub(super) visits: u32,
    /// The mover's total: 2 for a win and 1 for a draw.
    points: u32,
    first_child: u32,
    child_count: u16,
    /// Which of its children has the highest upper confidence bound.
    next: u16,
}

impl Node {
    pub(super) fn new(cell: Cell, mover: Player) -> Self {
        Self { cell, mover, proof: None, visits: 0, points: 0, first_child: 0, child_count: 0, next: 0 }
    }

    pub(super) fn children(&self) -> Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.child_count)
    }

    /// The first child not yet visited, or else the one with the highest upper confidence bound.
    #[inline]
    pub(super) fn next_child(&self) -> usize {
        self.first_child as usize + usize::from(self.next)
    }

    #[inline]
    fn bound(&self) -> Bound {
        let exploitation = if matches!(self.proof, Some(Outcome::Win(_))) { f32::MIN } else { self.mean() };
        let uncertainty = if self.proof.is_some() { 0.0 } else { 1.0 / (self.visits as f32).sqrt() };
        if self.visits == 0 { Bound::UNVISITED } else { Bound { exploitation, uncertainty } }
    }

    /// The mover's mean result, from 0 to 1.
    #[inline]
    pub(super) fn mean(&self) -> f32 {
        match self.proof {
            Some(outcome) => points(outcome, self.mover) as f32 / 2.0,
            None => (self.points as f32 + 1.0) / (2.0 * self.visits as f32 + 2.0),
        }
    }
}

#[inline]
pub(super) fn points(outcome: Outcome, player: Player) -> u32 {
    outcome.winner().map_or(1, |winner| 2 * u32::from(winner == player))
}

pub(super) struct Tree {
    /// The root is the first.
    pub(super) nodes: Vec<Node>,
    /// One for each node.
    bounds: Bounds,
    max_nodes: usize,
    position: Option<Position>,
}

impl Tree {
    /// A tree that never holds more than `bytes`, even while it is copied, but always has room for the root's children.
    pub(super) fn new(bytes: usize) -> Self {
        let max_nodes =
            (bytes / 5 * 2 / (size_of::<Node>() + size_of::<Bound>())).clamp(512, u32::MAX as usize);
        Self { nodes: Vec::new(), bounds: Bounds::default(), max_nodes, position: None }
    }

    /// Gives `parent` its children, if there is room.
    pub(super) fn expand(
        &mut self,
        parent: usize,
        mover: Player,
        cells: impl ExactSizeIterator<Item = Cell>,
    ) -> bool {
        let first = self.nodes.len();
        let count = cells.len();
        if first + count > self.nodes.capacity() {
            let capacity = (2 * (first + count)).min(self.max_nodes);
            if first + count > capacity
                || self.bounds.reserve(capacity).is_err()
                || self.nodes.try_reserve_exact(capacity - first).is_err()
            {
                return false;
            }
        }
        self.nodes.extend(cells.map(|cell| Node::new(cell, mover)));
        self.bounds.resize(self.nodes.len());
        self.nodes[parent].first_child = first as u32;
        self.nodes[parent].child_count = count as u16;
        true
    }

    /// Counts a visit that earned the players these `points`.
    #[inline]
    pub(super) fn visit(&mut self, index: usize, points: [u32; 2]) {
        let node = &mut self.nodes[index];
        node.visits += 1;
        node.points += points[node.mover.index()];
        self.bounds.set(index, node.bound());
    }

    /// Settles the [`Node::next_child`] of a node that has children.
    #[inline]
    pub(super) fn select(&mut self, index: usize) {
        let node = &mut self.nodes[index];
        node.next = self.bounds.highest(node.children(), node.visits) as u16;
    }

    /// Makes `position` the root. What is known below it is kept and the rest is freed.
    pub(super) fn set_root(&mut self, position: &Position, budget: &Budget) {
        let found =
            self.position.replace(*position).and_then(|old| self.find(0, &old, position, REUSE_PLIES));
        let kept = found.and_then(|root| self.copy_from(root, &budget.share(25)));
        self.nodes = kept.unwrap_or_else(|| vec![Node::new(Cell::new(0, 0), position.to_move().opponent())]);
        self.bounds = Bounds::new(self.nodes.iter().map(Node::bound));
    }

    fn find(&self, index: usize, at: &Position, wanted: &Position, plies: u32) -> Option<usize> {
        if at == wanted {
            // A proof with no children does not say which move to play.
            return Some(index).filter(|&index| self.nodes[index].child_count > 0);
        }
        let plies = plies.checked_sub(1)?;
        let is_picking = at.as_ultimate().is_some_and(|game| game.is_picking());
        self.nodes[index].children().find_map(|child| {
            let Node { cell, mover, .. } = self.nodes[child];
            let was_played = is_picking || wanted.mark(cell) == Some(mover);
            was_played.then(|| self.find(child, &at.after(cell), wanted, plies))?
        })
    }

    fn copy_from(&self, root: usize, budget: &Budget) -> Option<Vec<Node>> {
        let mut copy = Vec::new();
        copy.try_reserve_exact(self.nodes.len()).ok()?;
        copy.push(self.nodes[root]);
        let mut next = 0;
        while next < copy.len() {
            if next % 4096 == 4095 && budget.is_spent() {
                return None;
            }
            let children = copy[next].children();
            copy[next].first_child = copy.len() as u32;
            copy.extend_from_slice(&self.nodes[children]);
            next += 1;
        }
        copy.shrink_to_fit();
        Some(copy)
    }
}
