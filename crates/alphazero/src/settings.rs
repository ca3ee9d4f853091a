//! How a search is set up.

use serde::{Deserialize, Serialize};
use uttt_core::{Variant, stable_hash};

use crate::node::Node;

/// The most positions that are searched together.
pub const MAX_TREES: usize = 1 << 16;

/// How the root's moves share the simulations. Below the root it is always PUCT.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// AlphaZero's rule, with Dirichlet noise in the priors.
    Puct,
    /// Sequential halving among moves that are drawn with Gumbel noise (Danihelka and others, 2022).
    Gumbel,
}

/// What all the trees of a search have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The rule at the root.
    pub selection: Selection,
    /// The noise at the root, from 0 for none to 4. The usual amount is 1.
    pub noise: f32,
    /// PUCT's constant, for values from -1 to 1.
    pub exploration: f32,
    /// Fixes the noise and the moves that are drawn.
    pub seed: u64,
    /// The most that all the trees may hold together, in MiB.
    pub memory_mb: usize,
    /// The most threads to use. They change no result.
    pub threads: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            selection: Selection::Puct,
            noise: 0.0,
            exploration: 1.0,
            seed: 0,
            memory_mb: 2048,
            threads: 1,
        }
    }
}

/// Positions that cannot be searched together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// There are none, or too many.
    #[error("a search takes from 1 to {MAX_TREES} positions, not {0}")]
    Trees(usize),
    /// One net cannot read them all.
    #[error("all the positions of a search must be of one variant, but there are {0} and {1}")]
    Variants(Variant, Variant),
    /// Not even their moves fit.
    #[error("{trees} trees of {variant} need memory_mb={needed_mb} at the least")]
    Memory {
        /// How many there are.
        trees: usize,
        /// Their variant.
        variant: Variant,
        /// The least that would do.
        needed_mb: usize,
    },
}

impl Settings {
    /// How many nodes each of `trees` may have.
    pub(crate) fn capacity(&self, trees: usize, variant: Variant) -> Result<usize, SizeError> {
        if !(1..=MAX_TREES).contains(&trees) {
            return Err(SizeError::Trees(trees));
        }
        let bytes_per_node = trees * size_of::<Node>();
        let needed_mb = ((1 + variant.area() as usize) * bytes_per_node).div_ceil(1 << 20);
        if self.memory_mb < needed_mb {
            return Err(SizeError::Memory { trees, variant, needed_mb });
        }
        Ok((self.memory_mb.saturating_mul(1 << 20) / bytes_per_node).min(u32::MAX as usize))
    }

    /// Those of tree or game number `index`, which has a seed of its own.
    pub(crate) fn of(self, index: usize) -> Self {
        Self { seed: stable_hash([self.seed, index as u64].map(u64::to_le_bytes)), ..self }
    }
}
