//! A node, and the rules by which its value and its next visit follow from its children.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU8, AtomicU32,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use uttt_core::{Board, Cell, Ultimate};

/// The value of a move that ends the game with a win. Each further ply to the end takes 1 off.
pub(super) const WIN: f32 = 1000.0;

/// The prior of a child that gets all the exploration.
pub(super) const WHOLE_PRIOR: f32 = 255.0;

/// The PUCT constant, and how much it grows as a node's visits double.
const EXPLORATION: f32 = 0.63;
const EXPLORATION_PER_DOUBLING: f32 = 0.175;

/// A node's value is the mean of its children's by their visits, moved this share of the way to the best of them.
const MINIMAX_SHARE: f32 = 0.42;

/// In that mean the best child counts as if it had this many more visits.
const VISITS_OF_THE_BEST: f32 = 1.75;

/// A move, as its board and the index of its cell there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Step(u8);

impl Step {
    #[inline]
    pub(super) fn new(board: Board, cell: u8) -> Self {
        Self((board.index() as u8) << 4 | cell)
    }

    #[inline]
    fn board(self) -> Board {
        Board::ALL[usize::from(self.0 >> 4)]
    }

    pub(super) fn cell(self) -> Cell {
        self.board().cell(self.0 & 15)
    }

    #[inline]
    pub(super) fn play(self, game: &mut Ultimate) {
        game.play_in_unchecked(self.board(), Board::ALL[usize::from(self.0 & 15)]);
    }
}

/// One thread at a time writes a node, while others may read it as a child of theirs.
#[derive(bytemuck::Zeroable)]
pub(super) struct Node {
    value: AtomicU32,
    visits: AtomicU32,
    first_child: AtomicU32,
    child_count: AtomicU8,
    next: AtomicU8,
    prior: AtomicU8,
    step: AtomicU8,
}

impl Node {
    /// Makes it a leaf. A `prior` of 0 says that `value` is proven.
    #[inline]
    pub(super) fn reset(&self, step: Step, value: f32, prior: u8, visits: u32) {
        self.value.store(value.to_bits(), Relaxed);
        self.visits.store(visits, Relaxed);
        self.adopt(0..0);
        self.prior.store(prior, Relaxed);
        self.step.store(step.0, Relaxed);
    }

    /// Makes it `other` without the children.
    #[inline]
    pub(super) fn copy_as_leaf(&self, other: &Self) {
        self.reset(other.step(), other.value(), other.prior(), other.visits());
        self.next.store(other.next.load(Relaxed), Relaxed);
    }

    #[inline]
    pub(super) fn step(&self) -> Step {
        Step(self.step.load(Relaxed))
    }

    /// For the player who made its step: from -1 to 1, or near ±[`WIN`] if it is proven won or lost.
    #[inline]
    pub(super) fn value(&self) -> f32 {
        f32::from_bits(self.value.load(Relaxed))
    }

    /// Whoever sees a prior of 0 sees the proven value too.
    #[inline]
    fn prior(&self) -> u8 {
        self.prior.load(Acquire)
    }

    #[inline]
    pub(super) fn is_proven(&self) -> bool {
        self.prior() == 0
    }

    #[inline]
    pub(super) fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub(super) fn set_visits(&self, visits: u32) {
        self.visits.store(visits, Relaxed);
    }

    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        let first = self.first_child.load(Relaxed) as usize;
        first..first + usize::from(self.child_count.load(Relaxed))
    }

    #[inline]
    pub(super) fn adopt(&self, children: Range<usize>) {
        self.first_child.store(children.start as u32, Relaxed);
        self.child_count.store(children.len() as u8, Relaxed);
    }

    /// The child with the highest bound at the last `revise`.
    #[inline]
    pub(super) fn next_child(&self) -> usize {
        self.children().start + usize::from(self.next.load(Relaxed))
    }

    /// What its children's priors are multiplied by.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        let visits = self.visits() | 1;
        (EXPLORATION + EXPLORATION_PER_DOUBLING * visits.ilog2() as f32)
            * (1.0 / WHOLE_PRIOR)
            * (visits as f32).sqrt()
    }

    /// How good it may yet turn out to be: the PUCT rule.
    #[inline]
    pub(super) fn bound(&self, reach: f32) -> f32 {
        self.value() + reach * f32::from(self.prior()) / (self.visits() as f32 + 1.0)
    }

    /// Takes its value from `children`, and picks the open one for the next visit.
    #[inline]
    pub(super) fn revise(&self, children: &[Self]) {
        let reach = self.reach();
        let (mut best, mut assured, mut highest, mut next) = (-WIN, -WIN, f32::MIN, 0);
        let (mut total, mut weights) = (0.0, 0.0);
        for (number, child) in children.iter().enumerate() {
            let (prior, value, visits) = (child.prior(), child.value(), child.visits() as f32);
            if prior == 0 {
                assured = if value > assured { value } else { assured };
                continue;
            }
            let bound = value + reach * f32::from(prior) / (visits + 1.0);
            next = std::hint::select_unpredictable(bound > highest, number, next);
            highest = if bound > highest { bound } else { highest };
            best = if value > best { value } else { best };
            total += visits * value;
            weights += visits;
        }
        self.next.store(next as u8, Relaxed);
        // A move is worth the opposite of the best reply.
        if assured > 1.0 || best == -WIN {
            self.value
                .store(if assured == 0.0 { 0.0 } else { assured.signum() - assured }.to_bits(), Relaxed);
            self.prior.store(0, Release);
        } else {
            let mean = (total + best * VISITS_OF_THE_BEST) / (weights + VISITS_OF_THE_BEST);
            let value = (mean + MINIMAX_SHARE * (best - mean)).clamp(assured.max(-1.0), 1.0);
            self.value.store((-value).to_bits(), Relaxed);
        }
    }
}
