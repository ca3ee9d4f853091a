//! Gumbel selection at the root: a few moves are drawn, and the worse half of them is dropped in each round.

use rand::Rng;
use rand_distr::{Distribution, Gumbel};
use serde::{Deserialize, Serialize};
use uttt_core::Player;

use crate::node::{Node, sign};

const MAX_CANDIDATES: usize = 16;
/// A value counts as `(VISIT_OFFSET + the most visits of any move) * VALUE_SCALE` logits.
const VISIT_OFFSET: f32 = 50.0;
const VALUE_SCALE: f32 = 0.4;
/// It gives a prior of 0 a logit.
const MIN_PRIOR: f32 = 1e-12;

/// Each move's logit, raised by its value. Their softmax is the improved policy. A lost move gets minus infinity.
pub(crate) fn improved_logits(root: &Node, children: &[Node], mover: Player) -> impl Iterator<Item = f32> {
    let known = || children.iter().filter(|child| child.has_value());
    let prior = |child: &Node| child.prior.max(MIN_PRIOR);
    // A move with no visits gets what the net's own policy is worth.
    let expected = match known().map(prior).sum::<f32>() {
        0.0 => root.value,
        total => known().map(|child| prior(child) * child.value).sum::<f32>() / total,
    };
    let most_visits = children.iter().map(|child| child.visits).max().unwrap_or(0);
    let scale = sign(mover) * (VISIT_OFFSET + most_visits as f32) * VALUE_SCALE;
    children.iter().map(move |child| {
        let value = if child.has_value() { child.value } else { expected };
        if child.is_lost_for(mover) { f32::NEG_INFINITY } else { prior(child).ln() + scale * value }
    })
}

/// The rounds of one run. Moves are the numbers of the root's children.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Halving {
    noise: Vec<f32>,
    candidates: Vec<usize>,
    visits_per_round: usize,
    /// The visits that have begun in this round.
    begun: usize,
}

impl Halving {
    pub(crate) fn new(
        children: &[Node],
        mover: Player,
        simulations: u32,
        amount: f32,
        rng: &mut impl Rng,
    ) -> Self {
        let gumbel = Gumbel::new(0.0_f32, 1.0).expect("the scale is positive");
        // An infinite draw is possible, though very rare.
        let noise: Vec<_> = children.iter().map(|_| amount * gumbel.sample(rng).clamp(-20.0, 20.0)).collect();
        let mut candidates: Vec<_> =
            (0..children.len()).filter(|&it| !children[it].is_lost_for(mover)).collect();
        let draw = |number: usize| noise[number] + children[number].prior.max(MIN_PRIOR).ln();
        candidates.sort_by(|&a, &b| draw(b).total_cmp(&draw(a)));
        candidates.truncate(MAX_CANDIDATES.min(simulations as usize));
        let rounds = candidates.len().next_power_of_two().ilog2().max(1);
        Self { noise, candidates, visits_per_round: (simulations / rounds) as usize, begun: 0 }
    }

    /// The move to visit, or `None` if a round has ended and its visits are still pending.
    pub(crate) fn next(&mut self, root: &Node, children: &[Node], mover: Player) -> Option<usize> {
        self.candidates.retain(|&number| !children[number].is_lost_for(mover));
        if self.candidates.is_empty() {
            self.candidates = self.ranked((0..children.len()).collect(), root, children, mover);
            self.candidates.truncate(1);
        }
        let count = self.candidates.len();
        if count > 2 && self.begun >= (self.visits_per_round / count).max(1) * count {
            if root.pending > 0 {
                return None;
            }
            self.candidates = self.ranked(self.candidates.clone(), root, children, mover);
            self.candidates.truncate(count.div_ceil(2));
            self.begun = 0;
        }
        Some(self.candidates[self.begun % self.candidates.len()])
    }

    /// Counts a visit to the move that `next` gave.
    pub(crate) fn begin_visit(&mut self) {
        self.begun += 1;
    }

    /// The move to play, unless every candidate has turned out to be lost.
    pub(crate) fn winner(&self, root: &Node, children: &[Node], mover: Player) -> Option<usize> {
        let best = *self.ranked(self.candidates.clone(), root, children, mover).first()?;
        (!children[best].is_lost_for(mover)).then_some(best)
    }

    fn ranked(&self, mut moves: Vec<usize>, root: &Node, children: &[Node], mover: Player) -> Vec<usize> {
        let logits = improved_logits(root, children, mover);
        let scores: Vec<_> = logits.zip(&self.noise).map(|(logit, noise)| logit + noise).collect();
        moves.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        moves
    }
}
