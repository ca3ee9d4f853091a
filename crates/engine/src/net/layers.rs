//! The net's layers and their portable arithmetic, which every faster path must match.
//!
//! Sums wrap, so that every path gives the same value for any weights.

use std::array::from_fn;

use super::{
    views::{VIEWS, View},
    weights::{HeadWeights, L1, L1_SCALE, L2, L2_SCALE, OUTPUT_SCALE, OUTPUTS, WEIGHT_SCALE},
};

/// The largest first-layer sum that counts.
pub(super) const L1_MAX: i16 = L1_SCALE as i16 - 1;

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

/// What one part of a position adds to the first layer.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub(super) rows: &'a [Row; VIEWS],
    pub(super) views: &'a [View; VIEWS],
}

impl Term<'_> {
    #[inline(always)]
    pub(super) fn row(&self, view: usize) -> &Row {
        &self.rows[self.views[view] as usize]
    }
}

/// The layers after the first.
#[repr(C, align(64))]
pub(super) struct Head {
    /// For each two units of the first layer, their two weights to each unit of the second.
    pub(super) l2: [[[i16; 2]; L2]; L1 / 2],
    pub(super) l2_bias: [i32; L2],
    output: [[i16; L2]; OUTPUTS],
    output_bias: [i32; OUTPUTS],
}

impl Head {
    pub(super) fn new(weights: &HeadWeights) -> Self {
        Self {
            l2: from_fn(|pair| from_fn(|to| from_fn(|i| weights.l2[(2 * pair + i) * L2 + to]))),
            l2_bias: from_fn(|unit| weights.l2_bias[unit]),
            output: from_fn(|output| from_fn(|unit| weights.output[output * L2 + unit])),
            output_bias: from_fn(|output| weights.output_bias[output]),
        }
    }

    /// The outputs for the second layer's sums. It is inlined, so that each path compiles it for its own vectors.
    #[inline(always)]
    pub(super) fn outputs(&self, l2: &[i32; L2]) -> [i32; OUTPUTS] {
        const SHIFT: u32 = (L2_SCALE / (OUTPUT_SCALE / WEIGHT_SCALE)).ilog2();
        let mut outputs = self.output_bias;
        for (output, weights) in outputs.iter_mut().zip(&self.output) {
            for (sum, &weight) in l2.iter().zip(weights) {
                *output = output.wrapping_add(((*sum).clamp(0, L2_SCALE) >> SHIFT) * i32::from(weight));
            }
        }
        outputs
    }
}

/// The two parts that one position of a batch adds to the eight boards that all share, and the head that scores it.
#[derive(Clone, Copy)]
pub(super) struct BatchItem<'a> {
    pub(super) added: [Term<'a>; 2],
    pub(super) head: &'a Head,
}

/// The outputs for each position of a batch.
pub(super) type Outputs = [[i32; OUTPUTS]; 9];

/// The first layer's sums in each view.
pub(super) type Sums = [Row; VIEWS];

fn add(mut sums: Sums, term: &Term<'_>) -> Sums {
    sums.iter_mut().enumerate().for_each(|(view, sum)| sum.add(&term.row(view).0));
    sums
}

/// What the nine boards add to the first layer.
pub(super) fn sum(boards: &[Term<'_>; 9]) -> Sums {
    boards.iter().fold([Row::ZERO; VIEWS], add)
}

/// Scores up to nine positions, which have the `boards` but for the one that is `removed`.
pub(super) fn score(boards: &Sums, removed: &Term<'_>, batch: &[BatchItem<'_>], out: &mut Outputs) {
    let mut shared = *boards;
    for (view, sum) in shared.iter_mut().enumerate() {
        sum.add(&removed.row(view).0.map(i16::wrapping_neg));
    }
    for (out, BatchItem { added, head }) in out.iter_mut().zip(batch) {
        let mut pooled = Row::ZERO;
        for sums in added.iter().fold(shared, add) {
            pooled.add(
                &sums
                    .0
                    .map(|sum| ((i32::from(sum.clamp(0, L1_MAX)).pow(2) + L1_SCALE / 2) / L1_SCALE) as i16),
            );
        }
        let mut l2 = head.l2_bias;
        for (pair, weights) in pooled.0.as_chunks::<2>().0.iter().zip(&head.l2) {
            for (sum, weights) in l2.iter_mut().zip(weights) {
                let term = |i: usize| i32::from(pair[i]) * i32::from(weights[i]);
                *sum = sum.wrapping_add(term(0) + term(1));
            }
        }
        *out = head.outputs(&l2);
    }
}
