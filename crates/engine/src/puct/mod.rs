//! PUCT search with the value net: no rollouts, and every child is scored when its parent is expanded.
//!
//! The items here are public for the trainer.

mod corrections;
mod limits;
mod node;
mod outline;
mod params;
mod scheduler;
mod tree;
mod worker;

use std::thread;

use corrections::Corrections;
use fearless_simd::{Level, dispatch};
pub use limits::SearchLimits;
use node::{Node, PackedMove, WIN};
use outline::Outline;
use params::PARAMS;
use scheduler::Scheduler;
use tree::Tree;
use uttt_core::{Cell, Ultimate};
use worker::Worker;

use crate::{Budget, Scope, Value, net::Evaluator, symmetry::Symmetries};

/// A move from the root, with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RootMove {
    /// The move.
    pub cell: Cell,
    /// Its value for the mover.
    pub value: Value,
}

/// A search that keeps its tree from move to move.
pub struct Puct<'a> {
    net: &'a dyn Evaluator,
    tree: Tree,
    /// One for each thread. They last as long as the game.
    corrections: Vec<Corrections>,
    bytes_for_corrections: usize,
}

/// What a search found.
pub struct SearchResult<'a> {
    tree: &'a Tree,
    iterations: u64,
}

impl<'a> Puct<'a> {
    /// A search that never holds more than `bytes`, however long it thinks.
    pub fn new(net: &'a dyn Evaluator, bytes: usize) -> Self {
        let bytes_for_corrections = bytes / 16;
        Self {
            net,
            tree: Tree::new(bytes - bytes_for_corrections),
            corrections: Vec::new(),
            bytes_for_corrections,
        }
    }

    /// Searches a game that is not over, until all in scope is proven or a limit or the budget is reached.
    pub fn search(&mut self, game: &Ultimate, limits: SearchLimits, budget: &Budget) -> SearchResult<'_> {
        let mut iterations = limits.iterations;
        let threads = limits.threads.max(1);
        if !self.tree.leads_to(game) || self.corrections.len() != threads {
            self.corrections.clear();
            self.corrections.resize_with(threads, || Corrections::new(self.bytes_for_corrections / threads));
        }
        self.tree.set_root(game, budget);
        if self.tree.root().children().is_empty() {
            self.tree.root().reset(PackedMove::default(), -self.net.score(game).value, 1, 0);
            let no_limit = &Budget::default();
            let mut worker = Worker::new(self.net, &self.tree, &mut self.corrections[0], no_limit);
            dispatch!(Level::new(), simd => worker.search(simd, self.tree.root(), game, &Outline::of(game), 1));
            if limits.scope == Scope::EveryMove {
                let symmetries = Symmetries::of(game);
                self.tree.retain_moves(|cell| symmetries.first_image(cell) == cell);
            }
        }
        loop {
            let scheduler = Scheduler::new(&self.tree, *game, SearchLimits { iterations, ..limits });
            let work = &|corrections| scheduler.work(self.net, corrections, budget);
            let (own, helpers) = self.corrections.split_at_mut(1);
            thread::scope(|scope| {
                for corrections in helpers.iter_mut().take_while(|_| !budget.is_spent()) {
                    // If a helper cannot be started, the search goes on without it.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || work(corrections));
                }
                work(&mut own[0]);
            });
            iterations = scheduler.iterations_left();
            if iterations == 0 || scheduler.is_finished() || budget.is_spent() {
                return SearchResult { tree: &self.tree, iterations: limits.iterations - iterations };
            }
            self.tree.free_space(budget);
        }
    }
}

impl SearchResult<'_> {
    /// How many iterations it took.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The position's expected result for the side to move.
    pub fn value(&self) -> f32 {
        -self.tree.root().value().clamp(-1.0, 1.0)
    }

    /// Every move, best first. A search of [`Scope::EveryMove`] may have only one of several mirror images.
    pub fn moves(&self) -> Vec<RootMove> {
        let mut children: Vec<_> = self.tree.children(self.tree.root()).iter().collect();
        children.sort_by(|a, b| {
            lower_confidence_bound(b)
                .total_cmp(&lower_confidence_bound(a))
                .then_with(|| self.trap_score(b).total_cmp(&self.trap_score(a)))
        });
        let value = |child: &Node| match child.value() {
            value if !child.is_proven() => Value::estimate(value),
            0.0 => Value::Draw,
            0.0.. => Value::Win { plies: None },
            _ => Value::Loss { plies: None },
        };
        children
            .into_iter()
            .map(|child| RootMove { cell: child.action().cell(), value: value(child) })
            .collect()
    }

    /// `first`, and the play expected after it, as far as it has been searched.
    pub fn line(&self, first: Cell) -> Vec<Cell> {
        let start = self.tree.children(self.tree.root()).iter().find(|child| child.action().cell() == first);
        let best_child = |node: &&Node| {
            self.tree
                .children(node)
                .iter()
                .max_by(|a, b| lower_confidence_bound(a).total_cmp(&lower_confidence_bound(b)))
        };
        std::iter::successors(start, best_child).map(|node| node.action().cell()).collect()
    }

    /// Breaks ties between proven moves: it is higher where more replies lose, and where they lose later.
    fn trap_score(&self, node: &Node) -> f32 {
        let replies = self.tree.children(node);
        let lost_in =
            replies.iter().filter(|reply| reply.value() < -1.0).map(|reply| 1.0 + WIN + reply.value());
        lost_in.map(|plies| plies.min(10.0)).sum::<f32>() / replies.len().max(1) as f32
    }
}

/// The node's value, less a margin that shrinks as it is visited.
fn lower_confidence_bound(node: &Node) -> f32 {
    let margin = if node.is_proven() { 0.0 } else { PARAMS.lcb_margin / (node.visits() as f32 + 1.0).sqrt() };
    node.value() - margin
}
