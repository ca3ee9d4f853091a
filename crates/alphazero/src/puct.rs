//! AlphaZero's rule for choosing a child, and its noise.

use std::hint::select_unpredictable;

use rand::Rng;
use rand_distr::{Distribution, Gamma};
use uttt_core::{Outcome, Player};

use crate::node::{Node, sign};

/// What a pending visit is taken to find, below the node's value. It spreads a batch over the tree.
const VIRTUAL_LOSS: f32 = 0.3;

/// With the usual noise, this share of the priors is random.
const NOISE_SHARE: f32 = 0.25;
/// The noise is spread over about this many moves.
const NOISE_CONCENTRATION: f32 = 10.0;

/// The number of the child to visit. `parent` is not proven, so it has one that is not lost.
#[inline]
pub(crate) fn select(parent: &Node, children: &[Node], mover: Player, exploration: f32) -> usize {
    let sign = sign(mover);
    let first_play = parent.value.to_bits();
    let bonus = exploration * (parent.visits as f32 + f32::from(parent.pending) - 1.0).sqrt();
    let lost = Outcome::Win(mover.opponent());
    let key = |(number, child): (u32, &Node)| {
        // A move with no visits has its parent's value. Any less would keep flat priors on the first move tried.
        let value =
            sign * f32::from_bits(select_unpredictable(child.has_value(), child.value.to_bits(), first_play));
        let pending = f32::from(child.pending);
        let score =
            value + (bonus * child.prior - VIRTUAL_LOSS * pending) / (1.0 + child.visits as f32 + pending);
        // Floats above 0 sort as their bits do, and the greatest of whole numbers is found without a branch.
        let is_lost = child.proof().map(|proof| proof.outcome) == Some(lost);
        u64::from(select_unpredictable(is_lost, 0, (score + 2.0).to_bits())) << 32 | u64::from(!number)
    };
    !((0..).zip(children).map(key).fold(0, u64::max) as u32) as usize
}

/// Mixes Dirichlet noise into the priors.
pub(crate) fn add_noise(children: &mut [Node], amount: f32, rng: &mut impl Rng) {
    let alpha = (NOISE_CONCENTRATION / children.len() as f32).min(1.0);
    let gamma = Gamma::new(alpha, 1.0).expect("alpha is positive");
    let draws: Vec<f32> = children.iter().map(|_| gamma.sample(rng) + f32::MIN_POSITIVE).collect();
    let total: f32 = draws.iter().sum();
    for (child, draw) in children.iter_mut().zip(draws) {
        child.prior += NOISE_SHARE * amount * (draw / total - child.prior);
    }
}
