//! The net's weights in floating point, and their integer form.

use std::{array::from_fn, mem::offset_of, ops::Range};

use bytemuck::{Pod, Zeroable};
use engine::net::{
    inputs::{ENCODER_INPUTS, FREE_MOVE, INPUTS, PHASES},
    parts::PARTS_PER_SHAPE,
    weights::{
        CODE, ENCODER_HIDDEN, ENCODER_SCALE, EncoderWeights, HeadWeights, L1, L1_SCALE, L2, L2_SCALE,
        OUTPUT_SCALE, OUTPUTS, WEIGHT_SCALE, Weights,
    },
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::vectors::LANES;

/// The first layer is kept in tiles of this many units.
pub(crate) const TILE: usize = LANES;
pub(crate) const TILES: usize = L1 / TILE;

/// The weights, or anything of the same shape, such as a gradient.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Model {
    /// By tile, input and unit in the tile, which is not the order of the file.
    pub(crate) l1: [[[f32; TILE]; INPUTS]; TILES],
    pub(crate) heads: [Head; PHASES],
    pub(crate) encoder: Encoder,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Encoder {
    pub(crate) hidden: [[f32; ENCODER_HIDDEN]; ENCODER_INPUTS],
    pub(crate) code: [[f32; CODE]; ENCODER_HIDDEN],
    /// By tile, place, number of the code and unit in the tile, which is not the order of the file.
    pub(crate) projections: [[[f32; TILE]; PARTS_PER_SHAPE * CODE]; TILES],
}

/// The kinds of weight that learn at different rates.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Usual,
    Censuses,
    EncoderInputs,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    /// By the second layer's units, which is not the order of the file.
    pub(crate) l2: [[f32; L1]; L2],
    pub(crate) l2_bias: [f32; L2],
    pub(crate) output: [[f32; L2]; OUTPUTS],
    /// Only the first two count. The rest fill the cache line.
    pub(crate) output_bias: [f32; 16],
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
            l2: from_fn(|to| from_fn(|from| to_float(weights.l2[from * L2 + to], WEIGHT_SCALE))),
            l2_bias: from_fn(|unit| to_float(weights.l2_bias[unit], L2_SCALE)),
            output: from_fn(|to| from_fn(|from| to_float(weights.output[to * L2 + from], WEIGHT_SCALE))),
            output_bias: from_fn(|output| to_float(weights.output_bias[output % OUTPUTS], OUTPUT_SCALE)),
        }
    }

    fn quantised(&self) -> HeadWeights {
        let short = |&weight: &f32| to_integer(weight, WEIGHT_SCALE) as i16;
        HeadWeights {
            l2: (0..L1 * L2).map(|i| short(&self.l2[i % L2][i / L2])).collect(),
            l2_bias: self.l2_bias.map(|bias| to_integer(bias, L2_SCALE) as i32).to_vec(),
            output: self.output.iter().flatten().map(short).collect(),
            output_bias: self.output_bias[..OUTPUTS]
                .iter()
                .map(|&bias| to_integer(bias, OUTPUT_SCALE) as i32)
                .collect(),
        }
    }
}

impl Encoder {
    /// Random codes, of which the first layer does not yet take any notice.
    fn random() -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut encoder = Self::zeroed();
        encoder.hidden.as_flattened_mut().fill_with(|| rng.random_range(-0.25..0.25));
        encoder.code.as_flattened_mut().fill_with(|| rng.random_range(-0.025..0.025));
        encoder
    }

    fn from_weights(EncoderWeights { hidden, code, projections }: &EncoderWeights) -> Self {
        // An encoder that is all 0 has no gradient, and would never learn.
        if hidden.iter().all(|&weight| weight == 0) {
            return Self::random();
        }
        let float = |integer| to_float(integer, ENCODER_SCALE);
        Self {
            hidden: from_fn(|from| from_fn(|to| float(hidden[from * ENCODER_HIDDEN + to]))),
            code: from_fn(|from| from_fn(|to| float(code[from * CODE + to]))),
            projections: from_fn(|tile| {
                from_fn(|from| from_fn(|to| float(projections[from * L1 + tile * TILE + to])))
            }),
        }
    }

    fn quantised(&self) -> EncoderWeights {
        let short = |&weight: &f32| to_integer(weight, ENCODER_SCALE) as i16;
        let projections =
            (0..PARTS_PER_SHAPE * CODE * TILES).flat_map(|i| &self.projections[i % TILES][i / TILES]);
        EncoderWeights {
            hidden: self.hidden.iter().flatten().map(short).collect(),
            code: self.code.iter().flatten().map(short).collect(),
            projections: projections.map(short).collect(),
        }
    }
}

impl Model {
    /// The parameters in runs of one kind.
    pub(crate) fn sections() -> impl Iterator<Item = (Range<usize>, Section)> {
        let tile = |number: usize| {
            let at = |input: usize| (number * INPUTS + input) * TILE;
            [(at(0)..at(FREE_MOVE + 1), Section::Usual), (at(FREE_MOVE + 1)..at(INPUTS), Section::Censuses)]
        };
        let [encoder, code, end] =
            [offset_of!(Self, encoder), offset_of!(Self, encoder.code), size_of::<Self>()]
                .map(|bytes| bytes / size_of::<f32>());
        let rest = [
            (INPUTS * L1..encoder, Section::Usual),
            (encoder..code, Section::EncoderInputs),
            (code..end, Section::Usual),
        ];
        (0..TILES).flat_map(tile).chain(rest)
    }

    pub(crate) fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// The censuses start at 0, so that one that is never met adds no noise.
    pub(crate) fn random() -> Box<Self> {
        let mut model = Self::zero();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut fill = |weights: &mut [f32], middle: f32, radius: f32| {
            weights.fill_with(|| middle + rng.random_range(-radius..radius));
        };
        model.l1.iter_mut().for_each(|tile| fill(tile[..=FREE_MOVE].as_flattened_mut(), 0.004, 0.04));
        let mut head = Head::zeroed();
        fill(head.l2.as_flattened_mut(), 0.0, 0.39);
        fill(&mut head.l2_bias, 0.3, 0.1);
        fill(&mut head.output[0], 0.0, 0.3);
        head.output_bias[1] = -3.0;
        model.heads.fill(head);
        model.encoder = Encoder::random();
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
        for (i, integers) in weights.l1.as_chunks::<TILE>().0.iter().enumerate() {
            model.l1[i % TILES][i / TILES] = integers.map(|integer| to_float(integer, L1_SCALE));
        }
        model.heads = from_fn(|phase| Head::from_weights(&weights.heads[phase]));
        model.encoder = Encoder::from_weights(&weights.encoder);
        model
    }

    pub(crate) fn quantised(&self) -> Weights {
        Weights {
            l1: (0..INPUTS * TILES)
                .flat_map(|i| self.l1[i % TILES][i / TILES])
                .map(|weight| to_integer(weight, L1_SCALE) as i16)
                .collect(),
            heads: self.heads.iter().map(Head::quantised).collect(),
            encoder: self.encoder.quantised(),
        }
    }
}
