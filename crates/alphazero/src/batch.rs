//! Many trees that fill one batch.

use std::thread;

use uttt_core::{Game, Position, Variant};

use crate::{Evaluations, Tree};

/// So many leaves of one tree, with their collisions, still fit a node's count of pending visits.
pub(crate) const MAX_LEAVES_PER_TREE: usize = 4096;

/// Starting a thread takes about as long as finding half this many leaves.
const LEAVES_PER_THREAD: usize = 256;

/// The paths of so many trees fit the fastest cache together.
const PREFETCHED_TREES: usize = 16;

/// Work that goes on one batch at a time.
pub trait Job {
    /// The variant of every leaf.
    fn variant(&self) -> Variant;

    /// The positions that the net is to evaluate next. There may be none, though the work is not done.
    fn leaves(&self) -> impl Iterator<Item = &Position>;

    /// Takes the evaluations of the leaves, finds at most `size` new ones, and says whether any work is left.
    ///
    /// # Panics
    ///
    /// If there are fewer evaluations than leaves.
    fn step(&mut self, evaluations: Evaluations<'_>, size: usize) -> bool;
}

/// A tree, and whatever its owner does between its searches.
pub(crate) trait Gatherer: Send {
    fn tree(&mut self) -> &mut Tree;

    fn gather(&mut self, wanted: usize);
}

impl Gatherer for Tree {
    fn tree(&mut self) -> &mut Tree {
        self
    }

    fn gather(&mut self, wanted: usize) {
        Tree::gather(self, wanted);
    }
}

/// Hands each tree its evaluations, and shares `size` new leaves among those that have work. A tree does both in
/// one go, while it is in the cache.
pub(crate) fn step<T: Gatherer>(
    trees: &mut [T],
    mut evaluations: Evaluations<'_>,
    size: usize,
    threads: usize,
) {
    let busy = trees.iter_mut().map(|each| usize::from(each.tree().has_work())).sum::<usize>().max(1);
    let mut shares =
        (0..).map(|number| (size / busy + usize::from(number < size % busy)).min(MAX_LEAVES_PER_TREE));
    let mut tasks = Vec::with_capacity(busy);
    for each in trees {
        let tree = each.tree();
        if tree.has_work() {
            let own = evaluations.split_off(tree.leaves().len(), tree.position().variant());
            tasks.push((each, own, shares.next().unwrap_or(0)));
        }
    }
    let threads = threads.min(size / LEAVES_PER_THREAD).max(1);
    let mut parts = tasks.chunks_mut(busy.div_ceil(threads));
    let work = |part: &mut [(&mut T, Evaluations<'_>, usize)]| {
        for group in part.chunks_mut(PREFETCHED_TREES) {
            for (each, ..) in &mut *group {
                each.tree().prefetch();
            }
            for (each, evaluations, wanted) in group {
                each.tree().back_up(*evaluations);
                each.gather(*wanted);
            }
        }
    };
    // A pool would be quicker to start, but its threads would be missing in a forked process.
    thread::scope(|scope| {
        let own = parts.next();
        for part in parts {
            scope.spawn(|| work(part));
        }
        if let Some(part) = own {
            work(part);
        }
    });
}
