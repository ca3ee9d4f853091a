//! A node of the tree, with the rules for selection and backup.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU8, AtomicU32,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use uttt_core::{Board, Cell, Ultimate};

use super::params::PARAMS;

/// The value of a move that ends the game with a win. Each further ply to the end takes 1 off.
pub(super) const WIN: f32 = 1000.0;

/// The stored prior that stands for a probability of 1.
pub(super) const MAX_PRIOR: f32 = 255.0;

/// A move, as its board and the index of its cell there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PackedMove(u8);

impl PackedMove {
    #[inline]
    pub(super) fn new(board: Board, cell: u8) -> Self {
        Self((board.index() as u8) << 4 | cell)
    }

    #[inline]
    pub(super) fn board(self) -> Board {
        Board::ALL[usize::from(self.0 >> 4)]
    }

    #[inline]
    pub(super) fn index(self) -> u8 {
        self.0 & 15
    }

    pub(super) fn cell(self) -> Cell {
        self.board().cell(self.index())
    }

    #[inline(always)]
    pub(super) fn play(self, game: &mut Ultimate) {
        game.play_in_unchecked(self.board(), Board::ALL[usize::from(self.index())]);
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
    action: AtomicU8,
}

impl Node {
    /// Makes it a leaf. A `prior` of 0 says that `value` is proven.
    #[inline]
    pub(super) fn reset(&self, action: PackedMove, value: f32, prior: u8, visits: u32) {
        self.value.store(value.to_bits(), Relaxed);
        self.visits.store(visits, Relaxed);
        self.set_children(0..0);
        self.prior.store(prior, Relaxed);
        self.action.store(action.0, Relaxed);
    }

    /// Copies `other` into this node, without its children.
    #[inline]
    pub(super) fn copy_as_leaf(&self, other: &Self) {
        self.reset(other.action(), other.value(), other.prior(), other.visits());
        self.next.store(other.next.load(Relaxed), Relaxed);
    }

    #[inline]
    pub(super) fn action(&self) -> PackedMove {
        PackedMove(self.action.load(Relaxed))
    }

    /// The value for the player who moved into this node: from -1 to 1, or near ±[`WIN`] if it is proven won or lost.
    #[inline]
    pub(super) fn value(&self) -> f32 {
        f32::from_bits(self.value.load(Relaxed))
    }

    /// The acquiring load ensures that a thread which reads a prior of 0 also reads the proven value.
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
    pub(super) fn set_children(&self, children: Range<usize>) {
        self.first_child.store(children.start as u32, Relaxed);
        self.child_count.store(children.len() as u8, Relaxed);
    }

    /// The child with the highest PUCT score at the last `backup`.
    #[inline]
    pub(super) fn next_child(&self) -> usize {
        self.children().start + usize::from(self.next.load(Relaxed))
    }

    /// How many iterations it gets at a time.
    #[inline]
    pub(super) fn batch(&self) -> u32 {
        1 + (self.visits() as f32 * PARAMS.batch_per_visit) as u32
    }

    /// The factor on its children's priors: the exploration constant times the square root of its visits.
    #[inline]
    pub(super) fn cpuct(&self) -> f32 {
        let visits = self.visits() | 1;
        let doublings = visits.ilog2();
        let late_doublings = doublings.saturating_sub(PARAMS.cpuct_early_doublings);
        let constant = PARAMS.cpuct_base
            + PARAMS.cpuct_per_doubling * doublings as f32
            + PARAMS.cpuct_per_late_doubling * late_doublings as f32;
        let value = self.value().clamp(-1.0, 1.0);
        constant
            * (1.0 - PARAMS.cpuct_value_damping * value * value)
            * (1.0 / MAX_PRIOR)
            * (visits as f32).sqrt()
    }

    /// The value plus the exploration bonus, given the parent's `cpuct`.
    #[inline]
    pub(super) fn puct_score(&self, cpuct: f32) -> f32 {
        self.value() + cpuct * f32::from(self.prior()) / (self.visits() as f32 + PARAMS.visit_offset)
    }

    /// Recomputes the value from `children`, and selects the unproven child to visit next.
    #[inline(always)]
    pub(super) fn backup(&self, children: &[Self]) {
        let cpuct = self.cpuct();
        let mut best = -WIN;
        let mut best_proven = -WIN;
        let mut best_score = f32::MIN;
        let mut next = 0;
        let mut total = 0.0;
        let mut weights = 0.0;
        for (number, child) in children.iter().enumerate() {
            let prior = child.prior();
            let value = child.value();
            let visits = child.visits() as f32;
            if prior == 0 {
                best_proven = if value > best_proven { value } else { best_proven };
                continue;
            }
            let puct_score = value + cpuct * f32::from(prior) / (visits + PARAMS.visit_offset);
            next = std::hint::select_unpredictable(puct_score > best_score, number, next);
            best_score = if puct_score > best_score { puct_score } else { best_score };
            best = if value > best { value } else { best };
            total += visits * value;
            weights += visits;
        }
        self.next.store(next as u8, Relaxed);
        // A move is worth the opposite of the best reply.
        if best_proven > 1.0 || best == -WIN {
            self.value.store(
                if best_proven == 0.0 { 0.0 } else { best_proven.signum() - best_proven }.to_bits(),
                Relaxed,
            );
            self.prior.store(0, Release);
        } else {
            let mean =
                (total + best * PARAMS.best_child_bonus_visits) / (weights + PARAMS.best_child_bonus_visits);
            let value = (mean + PARAMS.minimax_weight * (best - mean)).clamp(best_proven.max(-1.0), 1.0);
            self.value.store((-value).to_bits(), Relaxed);
        }
    }
}
