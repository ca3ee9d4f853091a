//! The tree: one bounded arena in which a node's children lie side by side.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use uttt_core::{Board, Cell, Game, Player, Ultimate};

use super::{
    node::{Node, PackedMove},
    params::PARAMS,
};
use crate::{Budget, budget::NodeCounter};

/// Threads reserve this many nodes at a time.
const BLOCK_NODES: usize = 512;

const MIN_NODES: usize = 4 * BLOCK_NODES;
const INITIAL_NODES: usize = 1 << 15;
const MAX_NODES: usize = 1 << 27;

pub(super) struct Tree {
    /// The root is the first.
    pub(super) nodes: Box<[Node]>,
    /// The arena that the kept nodes are copied to. The two then swap.
    spare: Box<[Node]>,
    used: AtomicUsize,
    /// The most nodes that each arena may grow to.
    capacity: usize,
    /// Pruning drops the children of nodes with fewer visits than this.
    min_visits: u32,
    game: Option<Ultimate>,
}

impl Tree {
    /// A tree that never holds more than `bytes`, if that is 64 KiB or more.
    pub(super) fn new(bytes: usize) -> Self {
        let capacity = (bytes / 2 / size_of::<Node>()).clamp(MIN_NODES, MAX_NODES);
        let (nodes, spare) = Default::default();
        Self {
            nodes,
            spare,
            used: AtomicUsize::new(0),
            capacity,
            min_visits: PARAMS.min_visits_reused,
            game: None,
        }
    }

    pub(super) fn root(&self) -> &Node {
        &self.nodes[0]
    }

    #[inline]
    pub(super) fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children()]
    }

    /// Reserves a block of nodes, unless the tree is full.
    pub(super) fn reserve_block(&self) -> Option<Range<usize>> {
        let first = self.used.fetch_add(BLOCK_NODES, Relaxed);
        (first + BLOCK_NODES <= self.nodes.len()).then_some(first..first + BLOCK_NODES)
    }

    pub(super) fn is_full(&self) -> bool {
        self.used.load(Relaxed) > self.nodes.len()
    }

    /// Whether `game` has all the marks of the root, as a later position of the same game does.
    pub(super) fn leads_to(&self, game: &Ultimate) -> bool {
        let has_all = |root: Ultimate, player| {
            Board::ALL.iter().all(|&board| root.marks(player, board) & !game.marks(player, board) == 0)
        };
        self.game.is_some_and(|root| Player::BOTH.into_iter().all(|player| has_all(root, player)))
    }

    /// Makes `game` the root. What is known below it is kept and the rest is freed.
    pub(super) fn set_root(&mut self, game: &Ultimate, budget: &Budget) {
        if self.nodes.is_empty() {
            self.nodes = bytemuck::zeroed_slice_box(self.capacity.min(INITIAL_NODES));
        }
        self.min_visits = PARAMS.min_visits_reused;
        match self.game.replace(*game).and_then(|old| self.find(0, &old, game, PARAMS.reuse_plies)) {
            Some(root) => {
                let used = self.copy_to_spare(root, &budget.share(25));
                self.swap(used);
            }
            None => {
                self.root().reset(PackedMove::default(), 0.0, 1, 0);
                *self.used.get_mut() = 1;
            }
        }
    }

    /// Drops the moves from the root that are not `wanted`. None may have been searched yet.
    pub(super) fn retain_moves(&self, wanted: impl Fn(Cell) -> bool) {
        let children = self.root().children();
        let mut end = children.start;
        for child in self.nodes[children.clone()].iter().filter(|child| wanted(child.action().cell())) {
            self.nodes[end].copy_as_leaf(child);
            end += 1;
        }
        self.root().set_children(children.start..end);
        self.root().backup(self.children(self.root()));
    }

    fn find(&self, index: usize, at: &Ultimate, wanted: &Ultimate, plies: u32) -> Option<usize> {
        let mut children = self.nodes[index].children();
        if at == wanted {
            return (!children.is_empty()).then_some(index);
        }
        let plies = plies.checked_sub(1)?;
        children.find_map(|child| {
            let cell = self.nodes[child].action().cell();
            (wanted.mark(cell) == Some(at.to_move()))
                .then(|| self.find(child, &at.after(cell), wanted, plies))?
        })
    }

    /// Frees at least half the arena: by growing if it may, or else by forgetting what lies below the least
    /// visited nodes. If the time runs out first, the tree stays whole.
    pub(super) fn free_space(&mut self, budget: &Budget) {
        let larger = (4 * self.nodes.len()).min(self.capacity);
        if larger > self.nodes.len() {
            self.spare = Box::default();
            match bytemuck::try_zeroed_slice_box(larger) {
                Ok(spare) => self.spare = spare,
                Err(()) => self.capacity = self.nodes.len(),
            }
        }
        while *self.used.get_mut() > self.nodes.len() / 2 {
            let used = self.copy_to_spare(0, budget);
            if budget.is_spent() {
                return;
            }
            self.swap(used);
            if self.nodes.len() == self.capacity && used > self.capacity / 4 {
                self.min_visits = self.min_visits.saturating_mul(2);
            }
        }
    }

    fn swap(&mut self, used: usize) {
        *self.used.get_mut() = used;
        std::mem::swap(&mut self.nodes, &mut self.spare);
    }

    /// Copies `root` and its children, and below them as much as `budget` has time for. Returns how many nodes.
    fn copy_to_spare(&mut self, root: usize, budget: &Budget) -> usize {
        if self.spare.len() < self.nodes.len() {
            self.spare = Box::default();
            self.spare = bytemuck::zeroed_slice_box(self.nodes.len());
        }
        let mut counter = NodeCounter::new(budget, u64::MAX);
        let mut used = 1;
        let mut stack = vec![(root, 0)];
        self.spare[0].copy_as_leaf(&self.nodes[root]);
        while let Some((from, to)) = stack.pop().filter(|&(_, to)| to == 0 || counter.tick().is_ok()) {
            let children = self.nodes[from].children();
            self.spare[to].set_children(used..used + children.len());
            for (from, child) in children.clone().zip(&self.nodes[children]) {
                self.spare[used].copy_as_leaf(child);
                if child.visits() >= self.min_visits && !child.children().is_empty() {
                    stack.push((from, used));
                }
                used += 1;
            }
        }
        used
    }
}
