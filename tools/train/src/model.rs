//! The net in floating point: its output, its gradient, and its integer form.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use engine::net::{
    inputs::{INPUTS, PHASES},
    squash,
    weights::{
        HeadWeights, NARROW, NARROW_ONE, NARROW_WEIGHT_ONE, OUTPUT_ONE, OUTPUT_WEIGHT_ONE, OUTPUTS, WIDE,
        WIDE_ONE, Weights,
    },
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The largest second-layer weight that an `i8` holds.
const NARROW_MOST: f32 = 127.0 / NARROW_WEIGHT_ONE as f32;

/// First-layer units are summed this many at a time, which is what fits in registers.
const STRIP: usize = 64;

/// The weights, or a number for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Model {
    wide: [[f32; WIDE]; INPUTS],
    heads: [Head; PHASES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// By the second layer's units, which is not the order of the file.
    narrow: [[f32; WIDE]; NARROW],
    narrow_bias: [f32; NARROW],
    output: [[f32; NARROW]; OUTPUTS],
    /// Only the first two count. The rest fill the cache line.
    output_bias: [f32; 16],
}

/// Each layer's sums for one position.
pub(crate) struct Pass {
    phase: usize,
    wide: [f32; WIDE],
    squares: [f32; WIDE],
    narrow: [f32; NARROW],
    output: [f32; OUTPUTS],
}

impl Pass {
    pub(crate) fn value(&self) -> f32 {
        squash(self.output[0])
    }

    pub(crate) fn doubt(&self) -> f32 {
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

/// The slope of `clipped`.
#[inline]
fn is_live(sum: f32) -> bool {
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
            narrow: from_fn(|to| {
                from_fn(|from| to_float(weights.narrow[from * NARROW + to], NARROW_WEIGHT_ONE))
            }),
            narrow_bias: from_fn(|unit| to_float(weights.narrow_bias[unit], NARROW_ONE)),
            output: from_fn(|to| {
                from_fn(|from| to_float(weights.output[to * NARROW + from], OUTPUT_WEIGHT_ONE))
            }),
            output_bias: from_fn(|output| to_float(weights.output_bias[output % OUTPUTS], OUTPUT_ONE)),
        }
    }

    fn quantised(&self) -> HeadWeights {
        let narrow = (0..WIDE * NARROW).map(|i| self.narrow[i % NARROW][i / NARROW]);
        HeadWeights {
            narrow: narrow.map(|weight| to_integer(weight, NARROW_WEIGHT_ONE) as i8).collect(),
            narrow_bias: self.narrow_bias.map(|bias| to_integer(bias, NARROW_ONE) as i32).to_vec(),
            output: self
                .output
                .iter()
                .flatten()
                .map(|&weight| to_integer(weight, OUTPUT_WEIGHT_ONE) as i16)
                .collect(),
            output_bias: self.output_bias[..OUTPUTS]
                .iter()
                .map(|&bias| to_integer(bias, OUTPUT_ONE) as i32)
                .collect(),
        }
    }
}

impl Model {
    pub(crate) fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    pub(crate) fn random() -> Box<Self> {
        let (mut model, mut rng) = (Self::zero(), Xoshiro256PlusPlus::seed_from_u64(0));
        let mut fill = |weights: &mut [f32], middle: f32, reach: f32| {
            weights.fill_with(|| middle + rng.random_range(-reach..reach));
        };
        fill(model.wide.as_flattened_mut(), 0.004, 0.04);
        let mut head = Head::zeroed();
        fill(head.narrow.as_flattened_mut(), 0.0, 0.2);
        fill(&mut head.narrow_bias, 0.3, 0.1);
        fill(&mut head.output[0], 0.0, 0.5);
        head.output_bias[1] = -3.0;
        model.heads.fill(head);
        model
    }

    pub(crate) fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub(crate) fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub(crate) fn from_weights(weights: &Weights) -> Box<Self> {
        let mut model = Self::zero();
        for (float, &integer) in model.wide.as_flattened_mut().iter_mut().zip(&weights.wide) {
            *float = to_float(integer, WIDE_ONE);
        }
        model.heads = from_fn(|phase| Head::from_weights(&weights.heads[phase]));
        model
    }

    pub(crate) fn quantised(&self) -> Weights {
        Weights {
            wide: self
                .wide
                .as_flattened()
                .iter()
                .map(|&weight| to_integer(weight, WIDE_ONE) as i16)
                .collect(),
            heads: self.heads.iter().map(Head::quantised).collect(),
        }
    }

    /// Keeps the second layer within what its integers hold. With `round`, it is put on them.
    pub(crate) fn constrain(&mut self, round: bool) {
        for weight in self.heads.iter_mut().flat_map(|head| head.narrow.as_flattened_mut()) {
            *weight = weight.clamp(-NARROW_MOST, NARROW_MOST);
            if round {
                *weight = to_integer(*weight, NARROW_WEIGHT_ONE) / NARROW_WEIGHT_ONE as f32;
            }
        }
    }

    #[inline]
    pub(crate) fn forward(&self, inputs: &[u16], phase: u8) -> Pass {
        let mut wide = [0.0; WIDE];
        for (strip, out) in wide.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
            let mut sums = [0.0; STRIP];
            for &input in inputs {
                add_scaled(&mut sums, &self.wide[usize::from(input)].as_chunks().0[strip], 1.0);
            }
            *out = sums;
        }
        let (head, squares) = (&self.heads[usize::from(phase)], wide.map(|sum| clipped(sum) * clipped(sum)));
        let narrow: [f32; NARROW] =
            from_fn(|unit| head.narrow_bias[unit] + dot(&head.narrow[unit], &squares));
        let output =
            from_fn(|output| head.output_bias[output] + dot(&narrow.map(clipped), &head.output[output]));
        Pass { phase: phase.into(), wide, squares, narrow, output }
    }

    /// Adds to `gradient` that of a loss with these slopes in the value and in the logarithm of the doubt.
    #[inline]
    pub(crate) fn backward(&self, inputs: &[u16], pass: &Pass, slopes: [f32; OUTPUTS], gradient: &mut Self) {
        let (head, of_head) = (&self.heads[pass.phase], &mut gradient.heads[pass.phase]);
        let stretch = 1.0 + pass.output[0] * pass.output[0];
        let at_output = [slopes[0] / (stretch * stretch.sqrt()), slopes[1]];
        for (output, slope) in at_output.into_iter().enumerate() {
            of_head.output_bias[output] += slope;
            add_scaled(&mut of_head.output[output], &pass.narrow.map(clipped), slope);
        }

        let mut at_squares = [0.0; WIDE];
        for unit in (0..NARROW).filter(|&unit| is_live(pass.narrow[unit])) {
            let slope = head.output[0][unit] * at_output[0] + head.output[1][unit] * at_output[1];
            of_head.narrow_bias[unit] += slope;
            add_scaled(&mut of_head.narrow[unit], &pass.squares, slope);
            add_scaled(&mut at_squares, &head.narrow[unit], slope);
        }

        let strips = pass.wide.as_chunks::<STRIP>().0.iter().zip(at_squares.as_chunks::<STRIP>().0);
        for (strip, (sums, at_squares)) in strips.enumerate() {
            let at_wide: [f32; STRIP] =
                from_fn(|unit| at_squares[unit] * 2.0 * sums[unit] * f32::from(is_live(sums[unit])));
            for &input in inputs {
                add_scaled(&mut gradient.wide[usize::from(input)].as_chunks_mut().0[strip], &at_wide, 1.0);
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
        let (model, net) = (Model::from_weights(&weights), Net::new(&weights));
        assert!(model.quantised() == weights);
        let (mut game, mut errors) = (games::start(Variant::UltimateCount), Vec::new());
        while game.outcome().is_none() {
            let (sample, mut inputs) = (Sample::new(&game, 0.0), Vec::new());
            sample.inputs(0, &mut inputs);
            let (pass, guess) = (model.forward(&inputs, sample.phase), net.score(&game));
            errors.push((pass.value() - guess.value).abs());
            assert!((0.8..1.25).contains(&(guess.doubt / pass.doubt().min(1.0))), "{game}");
            game.play_unchecked(game.moves().nth(errors.len() % game.moves().len()).unwrap());
        }
        assert!(errors.iter().sum::<f32>() < 0.01 * errors.len() as f32, "{errors:?}");
    }

    #[test]
    fn the_gradient_is_the_slope() {
        let (mut model, mut gradient, inputs) =
            (Model::random(), Model::zero(), Vec::from_iter((0..2000).step_by(30)));
        model.heads[3].output[1] = [0.3; NARROW];
        let loss = |model: &Model| {
            let pass = model.forward(&inputs, 3);
            2.0 * pass.value() - pass.doubt().log2()
        };
        model.backward(&inputs, &model.forward(&inputs, 3), [2.0, -1.0], &mut gradient);
        let steep: Vec<_> =
            gradient.numbers().iter().enumerate().filter(|(_, slope)| slope.abs() > 0.05).collect();
        assert!(steep.len() > 1000);
        for (index, slope) in steep {
            let weight = model.numbers()[index];
            let [below, above, _] = [-1e-3, 1e-3, 0.0].map(|shift| {
                model.numbers_mut()[index] = weight + shift;
                loss(&model)
            });
            assert!(((above - below) / 2e-3 - slope).abs() < 0.01, "weight {index}");
        }
    }
}
