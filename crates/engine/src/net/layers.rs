//! The net's layers and their portable arithmetic, which every faster path must match.
//!
//! Sums wrap, so that every path gives the same value for any weights.

use super::weights::{HeadWeights, L1, L2, L2_SCALE, OUTPUTS};

/// The largest first-layer sum that counts: its square still comes to 127, so two products fit in 16 bits.
pub(super) const L1_MAX: i16 = 1020;

/// A value for each unit of the first layer.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub(super) [i16; L1]);

impl Row {
    pub(super) const ZERO: Self = Self([0; L1]);

    #[inline]
    pub(super) fn add(&mut self, other: &[i16; L1]) {
        self.0.iter_mut().zip(other).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
    }
}

/// The layers after the first.
#[repr(C, align(64))]
pub(super) struct Head {
    /// For each four units of the first layer, their four weights to each unit of the second.
    pub(super) l2: [[[i8; 4]; L2]; L1 / 4],
    pub(super) l2_bias: [i32; L2],
    pub(super) output: [[i32; L2]; OUTPUTS],
    pub(super) output_bias: [i32; OUTPUTS],
}

impl Head {
    pub(super) fn new(weights: &HeadWeights) -> Self {
        use std::array::from_fn;
        Self {
            l2: from_fn(|four| from_fn(|to| from_fn(|i| weights.l2[(4 * four + i) * L2 + to]))),
            l2_bias: from_fn(|unit| weights.l2_bias[unit]),
            output: from_fn(|output| from_fn(|unit| weights.output[output * L2 + unit].into())),
            output_bias: from_fn(|output| weights.output_bias[output]),
        }
    }

    pub(super) fn score(&self, sums: &Row) -> [i32; OUTPUTS] {
        let squares = sums.0.map(|sum| ((i32::from(sum.clamp(0, L1_MAX)).pow(2) + (1 << 12)) >> 13) as i16);
        let mut l2 = self.l2_bias;
        for (four, weights) in squares.as_chunks::<4>().0.iter().zip(&self.l2) {
            for (sum, weights) in l2.iter_mut().zip(weights) {
                let terms =
                    four.iter().zip(weights).map(|(&unit, &weight)| i32::from(unit * i16::from(weight)));
                *sum = sum.wrapping_add(terms.sum());
            }
        }
        std::array::from_fn(|output| {
            let terms =
                l2.iter().zip(self.output[output]).map(|(&sum, weight)| sum.clamp(0, L2_SCALE) * weight);
            terms.fold(self.output_bias[output], i32::wrapping_add)
        })
    }
}

/// What one position of a batch adds to the shared accumulator, and the head that scores it.
#[derive(Clone, Copy)]
pub(super) struct BatchItem<'a> {
    pub(super) added: [&'a Row; 2],
    pub(super) head: &'a Head,
}
