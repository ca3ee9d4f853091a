//! Best-first search guided by the value net: no rollouts, and every child is scored when its parent is expanded.
//!
//! The items here are public for the trainer.

mod grower;
mod node;
mod tree;
mod trunk;

use std::thread;

use grower::Grower;
use node::{Node, WIN};
use tree::Tree;
use trunk::Trunk;
use uttt_core::{Cell, Ultimate};

use crate::{Budget, Scope, Value, net::Net};

/// A move's value is taken with a margin of this, over the root of its visits.
const CAUTION: f32 = 0.85;

/// How much to search.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Whether to find the best move, or to judge every move.
    pub scope: Scope,
    /// The most iterations.
    pub iterations: u64,
    /// How many threads to search on.
    pub threads: usize,
}

impl Effort {
    /// The best move, on one thread. With no deadline, the same calls give the same moves on any machine.
    pub const fn iterations(iterations: u64) -> Self {
        Self { scope: Scope::Position, iterations, threads: 1 }
    }
}

/// What the search thinks of a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rated {
    /// The move.
    pub cell: Cell,
    /// Its value for the mover.
    pub value: Value,
}

/// A search that keeps its tree from move to move.
pub struct Guided<'a> {
    net: &'a Net,
    tree: Tree,
}

/// What a search found.
pub struct View<'a> {
    tree: &'a Tree,
    iterations: u64,
}

impl<'a> Guided<'a> {
    /// A search whose tree never holds more than `bytes`, however long it thinks.
    pub fn new(net: &'a Net, bytes: usize) -> Self {
        Self { net, tree: Tree::new(bytes) }
    }

    /// Searches a game that is not over, until all in scope is proven or the effort or the budget is spent.
    pub fn think(&mut self, game: &Ultimate, effort: Effort, budget: &Budget) -> View<'_> {
        let mut iterations = effort.iterations;
        self.tree.move_to(game, budget);
        if self.tree.root().children().is_empty() {
            Grower::new(self.net, &self.tree).iterate(self.tree.root(), *game).expect("a new tree has room");
        }
        loop {
            let trunk = Trunk::new(&self.tree, *game, Effort { iterations, ..effort });
            let work = || trunk.work(self.net, budget);
            thread::scope(|scope| {
                for _ in (1..effort.threads).take_while(|_| !budget.is_spent()) {
                    // A thread that the system refuses is only help forgone.
                    let _ = thread::Builder::new().spawn_scoped(scope, work);
                }
                work();
            });
            iterations = trunk.iterations_left();
            if iterations == 0 || trunk.is_settled() || budget.is_spent() {
                return View { tree: &self.tree, iterations: effort.iterations - iterations };
            }
            self.tree.make_room(budget);
        }
    }
}

impl View<'_> {
    /// How many iterations it took.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The position's expected result for the side to move.
    pub fn value(&self) -> f32 {
        -self.tree.root().value().clamp(-1.0, 1.0)
    }

    /// Every move, best first.
    pub fn moves(&self) -> Vec<Rated> {
        let mut children: Vec<_> = self.tree.children(self.tree.root()).iter().collect();
        children.sort_by(|a, b| {
            merit(b).total_cmp(&merit(a)).then_with(|| self.traps(b).total_cmp(&self.traps(a)))
        });
        let value = |child: &Node| match child.value() {
            value if !child.is_proven() => Value::estimate(value),
            0.0 => Value::Draw,
            0.0.. => Value::Win { plies: None },
            _ => Value::Loss { plies: None },
        };
        children.into_iter().map(|child| Rated { cell: child.step().cell(), value: value(child) }).collect()
    }

    /// `first`, and the play expected after it, as far as it has been searched.
    pub fn line(&self, first: Cell) -> Vec<Cell> {
        let start = self.tree.children(self.tree.root()).iter().find(|child| child.step().cell() == first);
        let best_child =
            |node: &&Node| self.tree.children(node).iter().max_by(|a, b| merit(a).total_cmp(&merit(b)));
        std::iter::successors(start, best_child).map(|node| node.step().cell()).collect()
    }

    /// Of two moves that are proven alike, the better leaves more replies that lose, and less plainly.
    fn traps(&self, node: &Node) -> f32 {
        let replies = self.tree.children(node);
        let lost_in =
            replies.iter().filter(|reply| reply.value() < -1.0).map(|reply| 1.0 + WIN + reply.value());
        lost_in.map(|plies| plies.min(10.0)).sum::<f32>() / replies.len().max(1) as f32
    }
}

/// Its value, less a margin for how little it has been searched.
fn merit(node: &Node) -> f32 {
    let margin = if node.is_proven() { 0.0 } else { CAUTION / (node.visits() as f32 + 1.0).sqrt() };
    node.value() - margin
}
