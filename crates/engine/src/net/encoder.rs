//! The encoder of a small board. It runs once for each shape, so it costs a search nothing.
//!
//! Its floats are only multiplied and added, in a fixed order, which gives the same rows on every machine.

use super::weights::{CODE, ENCODER_HIDDEN, ENCODER_SCALE, EncoderWeights, L1, L1_SCALE};

pub(super) struct Encoder {
    hidden: Vec<f32>,
    code: Vec<f32>,
    projections: Vec<f32>,
}

/// The sum of some of `rows`, each of `N` weights, times their factors.
fn product<const N: usize>(rows: &[f32], factors: impl Iterator<Item = (usize, f32)>) -> [f32; N] {
    let rows = rows.as_chunks::<N>().0;
    let mut sums = [0.0; N];
    for (row, factor) in factors {
        sums.iter_mut().zip(&rows[row]).for_each(|(sum, weight)| *sum += factor * weight);
    }
    sums
}

impl Encoder {
    pub(super) fn new(weights: &EncoderWeights) -> Self {
        let floats =
            |weights: &[i16]| weights.iter().map(|&it| f32::from(it) / ENCODER_SCALE as f32).collect();
        Self {
            hidden: floats(&weights.hidden),
            code: floats(&weights.code),
            projections: floats(&weights.projections),
        }
    }

    /// The code of a board that turns these inputs on.
    pub(super) fn code(&self, inputs: &[usize]) -> [f32; CODE] {
        let hidden: [f32; ENCODER_HIDDEN] = product(&self.hidden, inputs.iter().map(|&input| (input, 1.0)));
        product(&self.code, hidden.into_iter().enumerate().filter(|&(_, unit)| unit > 0.0))
    }

    /// What a board with this code adds to the first layer as the part at `place`.
    pub(super) fn row(&self, code: &[f32; CODE], place: usize) -> [i16; L1] {
        let sums: [f32; L1] =
            product(&self.projections[place * CODE * L1..], code.iter().copied().enumerate());
        sums.map(|sum| (sum * L1_SCALE as f32 + 0.5_f32.copysign(sum)) as i16)
    }
}
