//! The net in floating point: its output, its gradient, and its integer form.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use engine::net::{
    inputs::{INPUTS, PHASES},
    squash,
    weights::{
        HeadWeights, L1, L1_SCALE, L2, L2_SCALE, L2_WEIGHT_SCALE, OUTPUT_SCALE, OUTPUT_WEIGHT_SCALE, OUTPUTS,
        Weights,
    },
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The largest second-layer weight that an `i8` holds.
const MAX_L2_WEIGHT: f32 = 127.0 / L2_WEIGHT_SCALE as f32;

/// First-layer units are summed this many at a time, which is what fits in registers.
const TILE: usize = 64;

/// The weights, or anything of the same shape, such as a gradient.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Model {
    l1: [[f32; L1]; INPUTS],
    heads: [Head; PHASES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// By the second layer's units, which is not the order of the file.
    l2: [[f32; L1]; L2],
    l2_bias: [f32; L2],
    output: [[f32; L2]; OUTPUTS],
    /// Only the first two count. The rest fill the cache line.
    output_bias: [f32; 16],
}

/// Each layer's sums for one position.
pub(crate) struct ForwardPass {
    phase: usize,
    l1: [f32; L1],
    squares: [f32; L1],
    l2: [f32; L2],
    output: [f32; OUTPUTS],
}

impl ForwardPass {
    pub(crate) fn value(&self) -> f32 {
        squash(self.output[0])
    }

    pub(crate) fn uncertainty(&self) -> f32 {
        self.output[1].exp2()
    }
}

#[inline]
fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    *sums = from_fn(|i| sums[i] + scale * terms[i]);
}

/// In eight lanes, so that it needs no reordering of floats to use vectors.
#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let pairs = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let lanes = pairs.fold([0.0; 8], |lanes, (a, b)| from_fn(|i| lanes[i] + a[i] * b[i]));
    let half: [f32; 4] = from_fn(|i| lanes[i] + lanes[i + 4]);
    (half[0] + half[2]) + (half[1] + half[3])
}

#[inline]
fn clipped(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}

/// The derivative of `clipped`.
#[inline]
fn is_active(sum: f32) -> bool {
    (sum > 0.0) & (sum < 1.0)
}

fn to_float(integer: impl Into<i32>, one: i32) -> f32 {
    integer.into() as f32 / one as f32
}

fn to_integer(float: f32, one: i32) -> f32 {
    (float * one as f32).round()
}

impl Head {
    fn from_weights(weights: &HeadWeights) -> Self {
        Self {
            l2: from_fn(|to| from_fn(|from| to_float(weights.l2[from * L2 + to], L2_WEIGHT_SCALE))),
            l2_bias: from_fn(|unit| to_float(weights.l2_bias[unit], L2_SCALE)),
            output: from_fn(|to| {
                from_fn(|from| to_float(weights.output[to * L2 + from], OUTPUT_WEIGHT_SCALE))
            }),
            output_bias: from_fn(|output| to_float(weights.output_bias[output % OUTPUTS], OUTPUT_SCALE)),
        }
    }

    fn quantised(&self) -> HeadWeights {
        let l2 = (0..L1 * L2).map(|i| self.l2[i % L2][i / L2]);
        HeadWeights {
            l2: l2.map(|weight| to_integer(weight, L2_WEIGHT_SCALE) as i8).collect(),
            l2_bias: self.l2_bias.map(|bias| to_integer(bias, L2_SCALE) as i32).to_vec(),
            output: self
                .output
                .iter()
                .flatten()
                .map(|&weight| to_integer(weight, OUTPUT_WEIGHT_SCALE) as i16)
                .collect(),
            output_bias: self.output_bias[..OUTPUTS]
                .iter()
                .map(|&bias| to_integer(bias, OUTPUT_SCALE) as i32)
                .collect(),
        }
    }
}

impl Model {
    pub(crate) fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    pub(crate) fn random() -> Box<Self> {
        let mut model = Self::zero();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut fill = |weights: &mut [f32], middle: f32, radius: f32| {
            weights.fill_with(|| middle + rng.random_range(-radius..radius));
        };
        fill(model.l1.as_flattened_mut(), 0.004, 0.04);
        let mut head = Head::zeroed();
        fill(head.l2.as_flattened_mut(), 0.0, 0.2);
        fill(&mut head.l2_bias, 0.3, 0.1);
        fill(&mut head.output[0], 0.0, 0.5);
        head.output_bias[1] = -3.0;
        model.heads.fill(head);
        model
    }

    pub(crate) fn parameters(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub(crate) fn parameters_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub(crate) fn from_weights(weights: &Weights) -> Box<Self> {
        let mut model = Self::zero();
        for (float, &integer) in model.l1.as_flattened_mut().iter_mut().zip(&weights.l1) {
            *float = to_float(integer, L1_SCALE);
        }
        model.heads = from_fn(|phase| Head::from_weights(&weights.heads[phase]));
        model
    }

    pub(crate) fn quantised(&self) -> Weights {
        Weights {
            l1: self.l1.as_flattened().iter().map(|&weight| to_integer(weight, L1_SCALE) as i16).collect(),
            heads: self.heads.iter().map(Head::quantised).collect(),
        }
    }

    /// Keeps the second layer within what its integers hold. With `round`, it is also quantised.
    pub(crate) fn constrain(&mut self, round: bool) {
        for weight in self.heads.iter_mut().flat_map(|head| head.l2.as_flattened_mut()) {
            *weight = weight.clamp(-MAX_L2_WEIGHT, MAX_L2_WEIGHT);
            if round {
                *weight = to_integer(*weight, L2_WEIGHT_SCALE) / L2_WEIGHT_SCALE as f32;
            }
        }
    }

    #[inline]
    pub(crate) fn forward(&self, inputs: &[u16], phase: u8) -> ForwardPass {
        let mut l1 = [0.0; L1];
        for (tile, out) in l1.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let mut sums = [0.0; TILE];
            for &input in inputs {
                add_scaled(&mut sums, &self.l1[usize::from(input)].as_chunks().0[tile], 1.0);
            }
            *out = sums;
        }
        let head = &self.heads[usize::from(phase)];
        let squares = l1.map(|sum| clipped(sum) * clipped(sum));
        let l2: [f32; L2] = from_fn(|unit| head.l2_bias[unit] + dot(&head.l2[unit], &squares));
        let output = from_fn(|output| head.output_bias[output] + dot(&l2.map(clipped), &head.output[output]));
        ForwardPass { phase: phase.into(), l1, squares, l2, output }
    }

    /// Adds to `gradient` that of a loss with these derivatives in the value and in the logarithm of the uncertainty.
    #[inline]
    pub(crate) fn backward(
        &self,
        inputs: &[u16],
        pass: &ForwardPass,
        derivatives: [f32; OUTPUTS],
        gradient: &mut Self,
    ) {
        let head = &self.heads[pass.phase];
        let head_gradient = &mut gradient.heads[pass.phase];
        let one_plus_square = 1.0 + pass.output[0] * pass.output[0];
        let d_output = [derivatives[0] / (one_plus_square * one_plus_square.sqrt()), derivatives[1]];
        for (output, derivative) in d_output.into_iter().enumerate() {
            head_gradient.output_bias[output] += derivative;
            add_scaled(&mut head_gradient.output[output], &pass.l2.map(clipped), derivative);
        }

        let mut d_squares = [0.0; L1];
        for unit in (0..L2).filter(|&unit| is_active(pass.l2[unit])) {
            let derivative = head.output[0][unit] * d_output[0] + head.output[1][unit] * d_output[1];
            head_gradient.l2_bias[unit] += derivative;
            add_scaled(&mut head_gradient.l2[unit], &pass.squares, derivative);
            add_scaled(&mut d_squares, &head.l2[unit], derivative);
        }

        let tiles = pass.l1.as_chunks::<TILE>().0.iter().zip(d_squares.as_chunks::<TILE>().0);
        for (tile, (sums, d_squares)) in tiles.enumerate() {
            let d_l1: [f32; TILE] =
                from_fn(|unit| d_squares[unit] * 2.0 * sums[unit] * f32::from(is_active(sums[unit])));
            for &input in inputs {
                add_scaled(&mut gradient.l1[usize::from(input)].as_chunks_mut().0[tile], &d_l1, 1.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use engine::net::Net;
    use uttt_core::{Game, Variant};

    use super::*;
    use crate::{games, samples::Sample};

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let weights =
            Weights::from_bytes(include_bytes!("../../../crates/engine/nets/ultimate-count.net")).unwrap();
        let model = Model::from_weights(&weights);
        let net = Net::new(&weights);
        assert!(model.quantised() == weights);
        let mut game = games::start(Variant::UltimateCount);
        let mut errors = Vec::new();
        while game.outcome().is_none() {
            let sample = Sample::new(&game, 0.0);
            let mut inputs = Vec::new();
            sample.inputs(0, &mut inputs);
            let pass = model.forward(&inputs, sample.phase);
            let guess = net.score(&game);
            errors.push((pass.value() - guess.value).abs());
            assert!((0.8..1.25).contains(&(guess.uncertainty / pass.uncertainty().min(1.0))), "{game}");
            game.play_unchecked(game.moves().nth(errors.len() % game.moves().len()).unwrap());
        }
        assert!(errors.iter().sum::<f32>() < 0.01 * errors.len() as f32, "{errors:?}");
    }

    #[test]
    fn the_gradient_is_the_slope() {
        let mut model = Model::random();
        let mut gradient = Model::zero();
        let inputs = Vec::from_iter((0..2000).step_by(30));
        model.heads[3].output[1] = [0.3; L2];
        let loss = |model: &Model| {
            let pass = model.forward(&inputs, 3);
            2.0 * pass.value() - pass.uncertainty().log2()
        };
        model.backward(&inputs, &model.forward(&inputs, 3), [2.0, -1.0], &mut gradient);
        let steep: Vec<_> = gradient
            .parameters()
            .iter()
            .enumerate()
            .filter(|(_, derivative)| derivative.abs() > 0.05)
            .collect();
        assert!(steep.len() > 1000);
        for (index, derivative) in steep {
            let weight = model.parameters()[index];
            let [below, above, _] = [-1e-3, 1e-3, 0.0].map(|shift| {
                model.parameters_mut()[index] = weight + shift;
                loss(&model)
            });
            assert!(((above - below) / 2e-3 - derivative).abs() < 0.01, "weight {index}");
        }
    }
}
