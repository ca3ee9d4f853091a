//! The much-visited top of the tree, which hands out branches to grow.
//!
//! A branch gets several iterations in a row, so the long way from the root is walked once for all of them.
//! Threads take turns in the trunk, and each has its branch to itself.

use std::sync::{Mutex, MutexGuard, PoisonError};

use uttt_core::Ultimate;

use super::{Effort, grower::Grower, node::Node, tree::Tree};
use crate::{Budget, Scope, net::Net};

/// A node with this many visits belongs to the trunk.
const TRUNK_VISITS: u32 = 48;

/// How many more it needs for each further thread: larger branches keep the threads from queueing in the trunk.
const TRUNK_VISITS_PER_HELPER: u32 = 250;

/// A branch gets one iteration, and one more for each this many visits that it has had.
const VISITS_PER_ITERATION: u32 = 6;

/// Visits are counted in 32 bits.
const MOST_VISITS: u32 = 1 << 31;

/// The clock is read about once in this many iterations.
const ITERATIONS_PER_CHECK: u32 = 16;

pub(super) struct Trunk<'a> {
    tree: &'a Tree,
    game: Ultimate,
    scope: Scope,
    trunk_visits: u32,
    turn: Mutex<Turn<'a>>,
}

struct Turn<'a> {
    /// The branches that threads are growing.
    taken: Vec<&'a Node>,
    iterations_left: u64,
}

impl<'a> Trunk<'a> {
    /// The root must have its children.
    pub(super) fn new(tree: &'a Tree, game: Ultimate, Effort { scope, iterations, threads }: Effort) -> Self {
        let trunk_visits = TRUNK_VISITS + TRUNK_VISITS_PER_HELPER * threads.saturating_sub(1).min(16) as u32;
        Self {
            tree,
            game,
            scope,
            trunk_visits,
            turn: Mutex::new(Turn { taken: Vec::new(), iterations_left: iterations }),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Turn<'a>> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn iterations_left(&self) -> u64 {
        self.lock().iterations_left
    }

    /// Whether more search can tell no more.
    pub(super) fn is_settled(&self) -> bool {
        let root = self.tree.root();
        root.visits() >= MOST_VISITS
            || root.is_proven()
                && (self.scope == Scope::Position || self.tree.children(root).iter().all(Node::is_proven))
    }

    /// Grows branches until the search is settled, the tree is full, or the iterations or the budget are spent.
    pub(super) fn work(&self, net: &'a Net, budget: &Budget) {
        let (mut grower, mut path) = (Grower::new(net, self.tree), Vec::new());
        let mut unchecked = ITERATIONS_PER_CHECK;
        let mut turn = self.lock();
        while turn.iterations_left > 0 && !self.is_settled() && !self.tree.is_full() {
            if unchecked >= ITERATIONS_PER_CHECK {
                if budget.is_spent() {
                    return;
                }
                unchecked = 0;
            }
            let Some((branch, game)) = self.find_branch(&turn.taken, &mut path) else {
                drop(turn);
                std::thread::yield_now();
                (turn, unchecked) = (self.lock(), ITERATIONS_PER_CHECK);
                continue;
            };
            let iterations = u64::from(1 + branch.visits().min(self.trunk_visits) / VISITS_PER_ITERATION)
                .min(turn.iterations_left) as u32;
            // Counting the visits in advance sends other threads elsewhere.
            path.iter().for_each(|node| node.set_visits(node.visits() + iterations));
            turn.iterations_left -= u64::from(iterations);
            turn.taken.push(branch);
            drop(turn);

            let _ = (0..iterations)
                .take_while(|_| !branch.is_proven())
                .try_for_each(|_| grower.iterate(branch, game));
            unchecked += iterations;

            turn = self.lock();
            turn.taken.retain(|&taken| !std::ptr::eq(taken, branch));
            path.drain(..).rev().for_each(|node| node.revise(self.tree.children(node)));
        }
    }

    /// The branch to grow next and its position, unless other threads are in the way. `path` gets the nodes above it.
    fn find_branch(&self, taken: &[&'a Node], path: &mut Vec<&'a Node>) -> Option<(&'a Node, Ultimate)> {
        let (mut node, mut game) = (self.tree.root(), self.game);
        let is_free = |child: &&Node| !taken.iter().any(|&taken| std::ptr::eq(taken, *child));
        path.clear();
        loop {
            let children = self.tree.children(node).iter().filter(is_free);
            let neglected = (path.is_empty() && self.scope == Scope::EveryMove)
                .then(|| self.neglected_move(children.clone()))
                .flatten();
            path.push(node);
            node = match neglected {
                Some(child) => child,
                None if taken.is_empty() => &self.tree.nodes[node.next_child()],
                None => {
                    let reach = node.reach();
                    let bounds =
                        children.filter(|child| !child.is_proven()).map(|child| (child, child.bound(reach)));
                    bounds.max_by(|a, b| a.1.total_cmp(&b.1))?.0
                }
            };
            node.step().play(&mut game);
            if node.visits() < self.trunk_visits || node.is_proven() || node.children().is_empty() {
                return Some((node, game));
            }
        }
    }

    /// The least visited open move, if it has under half an even share, or the root needs no more.
    fn neglected_move(&self, moves: impl Iterator<Item = &'a Node>) -> Option<&'a Node> {
        let root = self.tree.root();
        let share = root.visits() / (2 * root.children().len() as u32);
        moves
            .filter(|child| !child.is_proven())
            .min_by_key(|child| child.visits())
            .filter(|child| root.is_proven() || child.visits() < share)
    }
}
