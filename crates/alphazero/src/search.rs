//! Searches of given positions.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use uttt_core::{Cell, Game, IllegalMove, Position, Variant};

use crate::{Evaluations, Job, Settings, SizeError, Tree, batch};

/// A tree for each of some positions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Search {
    trees: Vec<Tree>,
    threads: usize,
    /// The trees that are being searched. With more trees than a batch holds, the others wait or are done.
    window: Range<usize>,
}

impl Search {
    /// Each position comes with the number of actions that have led to it, for the variant's move limit.
    pub fn new(positions: &[(Position, usize)], settings: Settings) -> Result<Self, SizeError> {
        let mut variants = positions.iter().map(|(position, _)| position.variant());
        let variant = variants.next().unwrap_or_default();
        if let Some(other) = variants.find(|other| *other != variant) {
            return Err(SizeError::Variants(variant, other));
        }
        let capacity = settings.capacity(positions.len(), variant)?;
        let tree = |(index, &(position, plies))| Tree::new(position, plies, settings.of(index), capacity);
        Ok(Self {
            trees: positions.iter().enumerate().map(tree).collect(),
            threads: settings.threads,
            window: 0..0,
        })
    }

    /// The trees, in the order of their positions.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Asks for this many more simulations in each game that is not over. [`step`](Job::step) makes them.
    pub fn start(&mut self, simulations: u32) {
        self.window = 0..0;
        for tree in &mut self.trees {
            tree.start(simulations);
        }
    }

    /// Gives up the simulations that have not ended.
    pub fn stop(&mut self) {
        for tree in &mut self.trees {
            tree.stop();
        }
    }

    /// Plays a move in each game that is not over, and keeps the trees below them. If one is illegal, none is played.
    pub fn play(&mut self, cells: &[Cell]) -> Result<(), IllegalMove> {
        let is_running = |tree: &Tree| tree.outcome().is_none();
        for (tree, &cell) in self.trees.iter().zip(cells).filter(|(tree, _)| is_running(tree)) {
            tree.position().check(cell)?;
        }
        for (tree, &cell) in self.trees.iter_mut().zip(cells).filter(|(tree, _)| is_running(tree)) {
            tree.play(cell);
        }
        Ok(())
    }
}

impl Job for Search {
    fn variant(&self) -> Variant {
        self.trees[0].position().variant()
    }

    fn leaves(&self) -> impl Iterator<Item = &Position> {
        self.trees[self.window.clone()].iter().flat_map(Tree::leaves)
    }

    fn step(&mut self, evaluations: Evaluations<'_>, size: usize) -> bool {
        let mut busy = (self.window.start..self.trees.len()).filter(|&index| self.trees[index].has_work());
        let Some(first) = busy.next() else { return false };
        let last = busy.take(size.saturating_sub(1)).last().unwrap_or(first);
        self.window = first..self.window.end.max(last + 1);
        batch::step(&mut self.trees[self.window.clone()], evaluations, size, self.threads);
        self.trees[first..].iter().any(Tree::has_work)
    }
}
