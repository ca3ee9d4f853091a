//! Walks the shared top of the tree, and hands each thread a subtree to search.
//!
//! A subtree gets a batch of iterations, so the path from the root is walked once for all of them. The top of
//! the tree is under a lock, and no two threads search the same subtree.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use uttt_core::Ultimate;

use super::{
    corrections::Corrections, limits::SearchLimits, node::Node, outline::Outline, params::PARAMS, tree::Tree,
    worker::Worker,
};
use crate::{Budget, Scope, net::Evaluator};

/// Visits are counted in 32 bits.
const MAX_VISITS: u32 = 1 << 31;

pub(super) struct Scheduler<'a> {
    tree: &'a Tree,
    game: Ultimate,
    scope: Scope,
    threads: u32,
    state: Mutex<SchedulerState<'a>>,
}

struct SchedulerState<'a> {
    /// The subtrees that threads are searching.
    busy: Vec<&'a Node>,
    iterations_left: u64,
}

impl<'a> Scheduler<'a> {
    /// The root must have its children.
    pub(super) fn new(
        tree: &'a Tree,
        game: Ultimate,
        SearchLimits { scope, iterations, threads }: SearchLimits,
    ) -> Self {
        Self {
            tree,
            game,
            scope,
            threads: threads as u32,
            state: Mutex::new(SchedulerState { busy: Vec::new(), iterations_left: iterations }),
        }
    }

    fn lock(&self) -> MutexGuard<'_, SchedulerState<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn iterations_left(&self) -> u64 {
        self.lock().iterations_left
    }

    /// Whether everything in scope is proven, or the visit counts are at their limit.
    pub(super) fn is_finished(&self) -> bool {
        let root = self.tree.root();
        root.visits() >= MAX_VISITS
            || root.is_proven()
                && (self.scope == Scope::Position || self.tree.children(root).iter().all(Node::is_proven))
    }

    /// The visits that put a node in the shared top of the tree.
    fn shared_visits(&self) -> u32 {
        if self.threads <= 1 {
            return PARAMS.min_shared_visits;
        }
        let even_share = self.tree.root().visits() / (PARAMS.subtrees_per_thread * self.threads);
        even_share.clamp(PARAMS.min_shared_visits, PARAMS.max_shared_visits)
    }

    /// Searches subtrees until the search is finished, the tree is full, or the iterations or the budget are spent.
    pub(super) fn work(&self, net: &dyn Evaluator, corrections: &mut Corrections, budget: &Budget) {
        dispatch!(Level::new(), simd => self.search_subtrees(simd, net, corrections, budget));
    }

    #[inline(always)]
    fn search_subtrees(
        &self,
        simd: impl Simd,
        net: &dyn Evaluator,
        corrections: &mut Corrections,
        budget: &Budget,
    ) {
        let mut worker = Worker::new(net, self.tree, corrections, budget);
        let mut path = Vec::new();
        let mut has_time = !budget.is_spent();
        let mut state = self.lock();
        while has_time && state.iterations_left > 0 && !self.is_finished() && !self.tree.is_full() {
            let shared_visits = self.shared_visits();
            let Some((subtree, game)) = self.select_subtree(shared_visits, &state.busy, &mut path) else {
                drop(state);
                std::thread::yield_now();
                has_time = !budget.is_spent();
                state = self.lock();
                continue;
            };
            let batch = subtree.batch().min(shared_visits);
            let iterations = u64::from(batch).min(state.iterations_left) as u32;
            // Virtual visits: counting them in advance steers other threads to other subtrees.
            path.iter().for_each(|node| node.set_visits(node.visits() + iterations));
            state.iterations_left -= u64::from(iterations);
            state.busy.push(subtree);
            drop(state);

            let unused = iterations - worker.search(simd, subtree, &game, &Outline::of(&game), iterations);
            has_time = !worker.is_stopped;

            state = self.lock();
            state.iterations_left += u64::from(unused);
            state.busy.retain(|&busy| !std::ptr::eq(busy, subtree));
            while let Some(node) = path.pop() {
                node.set_visits(node.visits() - unused);
                node.backup(self.tree.children(node));
            }
        }
    }

    /// The subtree to search next and its position, unless other threads hold them all. `path` gets the nodes above it.
    #[inline(always)]
    fn select_subtree(
        &self,
        shared_visits: u32,
        busy: &[&'a Node],
        path: &mut Vec<&'a Node>,
    ) -> Option<(&'a Node, Ultimate)> {
        let mut node = self.tree.root();
        let mut game = self.game;
        let is_free = |child: &&Node| !busy.iter().any(|&subtree| std::ptr::eq(subtree, *child));
        path.clear();
        loop {
            let children = self.tree.children(node).iter().filter(is_free);
            let underexplored = (path.is_empty() && self.scope == Scope::EveryMove)
                .then(|| self.underexplored_move(children.clone()))
                .flatten();
            path.push(node);
            node = match underexplored {
                Some(child) => child,
                None if busy.is_empty() => &self.tree.nodes[node.next_child()],
                None => {
                    let cpuct = node.cpuct();
                    let scores = children
                        .filter(|child| !child.is_proven())
                        .map(|child| (child, child.puct_score(cpuct)));
                    scores.max_by(|a, b| a.1.total_cmp(&b.1))?.0
                }
            };
            node.action().play(&mut game);
            if node.visits() < shared_visits || node.is_proven() || node.children().is_empty() {
                return Some((node, game));
            }
        }
    }

    /// The least visited unproven move, if it has under half an even share of the visits or the root is proven.
    fn underexplored_move(&self, moves: impl Iterator<Item = &'a Node>) -> Option<&'a Node> {
        let root = self.tree.root();
        let share = root.visits() / (2 * root.children().len() as u32);
        moves
            .filter(|child| !child.is_proven())
            .min_by_key(|child| child.visits())
            .filter(|child| root.is_proven() || child.visits() < share)
    }
}
