//! The encoder's codes for the shapes of a batch, and its gradient.

use std::{array::from_fn, sync::LazyLock};

use engine::net::{
    VIEWS,
    parts::{PARTS_PER_SHAPE, SHAPES, place_in_view},
    weights::{CODE, ENCODER_HIDDEN},
};
use fearless_simd::{f32x16, prelude::*};

use crate::{
    model::{Encoder, TILE},
    vectors::{LANES, Vectors, load},
};

type Code<S> = Vectors<S, { CODE / LANES }>;

/// The hidden layer is taken in blocks that fit the registers.
const BLOCK: usize = 64;
type Block<S> = Vectors<S, { BLOCK / LANES }>;

static INPUTS: LazyLock<Vec<[Vec<usize>; VIEWS]>> =
    LazyLock::new(|| SHAPES.encoder_inputs_by_shape().collect());

/// One shape in one view.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Activations {
    hidden: [f32; ENCODER_HIDDEN],
    code: [f32; CODE],
    d_code: [f32; CODE],
}

#[derive(Default)]
pub(crate) struct Codes {
    /// The shapes that the batch has.
    shapes: Vec<usize>,
    by_shape: Vec<[Activations; VIEWS]>,
    /// The projections, by tile and place, and then by the unit in the tile.
    transposed: Vec<[[f32; CODE]; TILE]>,
}

/// The sum of `rows` times their `factors`. Two sums halve the wait for each product.
#[inline(always)]
fn code_of<S: Simd>(simd: S, rows: &[[f32; CODE]], factors: &[f32]) -> Code<S> {
    let [mut even, mut odd] = [Code::zero(simd); 2];
    for (rows, factors) in rows.as_chunks::<2>().0.iter().zip(factors.as_chunks::<2>().0) {
        even.add_scaled(&rows[0], factors[0]);
        odd.add_scaled(&rows[1], factors[1]);
    }
    Vectors(from_fn(|i| even.0[i] + odd.0[i]))
}

impl Codes {
    /// `parts` are the numbers of the batch's parts, in order.
    #[inline(always)]
    pub(crate) fn forward<S: Simd>(
        &mut self,
        simd: S,
        encoder: &Encoder,
        parts: impl Iterator<Item = usize>,
    ) {
        self.shapes = parts.map(|part| part / PARTS_PER_SHAPE).collect();
        self.shapes.dedup();
        let zero = Activations { hidden: [0.0; _], code: [0.0; _], d_code: [0.0; _] };
        self.by_shape.resize(INPUTS.len(), [zero; VIEWS]);
        let by_place = encoder.projections.as_flattened().as_chunks::<CODE>().0;
        self.transposed = by_place.iter().map(|rows| from_fn(|to| from_fn(|from| rows[from][to]))).collect();
        for &shape in &self.shapes {
            for (own, inputs) in self.by_shape[shape].iter_mut().zip(&INPUTS[shape]) {
                for (block, units) in own.hidden.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                    let mut sums = Block::zero(simd);
                    for &input in inputs {
                        sums.add_scaled(&encoder.hidden[input].as_chunks::<BLOCK>().0[block], 1.0);
                    }
                    for sum in &mut sums.0 {
                        *sum = sum.max(0.0);
                    }
                    *units = sums.to_array();
                }
                own.code = code_of(simd, &encoder.code, &own.hidden).to_array();
                own.d_code = [0.0; CODE];
            }
        }
    }

    /// Adds a part's projections to its `sums` in each view, for one tile of the first layer.
    #[inline(always)]
    pub(crate) fn project<S: Simd>(
        &self,
        encoder: &Encoder,
        tile: usize,
        part: usize,
        sums: &mut Vectors<S, VIEWS>,
    ) {
        let own = &self.by_shape[part / PARTS_PER_SHAPE];
        let by_place = encoder.projections[tile].as_chunks::<CODE>().0;
        for (view, (sum, own)) in sums.0.iter_mut().zip(own).enumerate() {
            let rows = &by_place[place_in_view(part % PARTS_PER_SHAPE, view)];
            // Several sums shorten the wait for each product.
            let mut terms = Vectors::<S, 4>::zero(sum.simd).0;
            for (rows, numbers) in rows.as_chunks::<4>().0.iter().zip(own.code.as_chunks::<4>().0) {
                for i in 0..4 {
                    terms[i] = load(sum.simd, &rows[i]).mul_add(numbers[i], terms[i]);
                }
            }
            *sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
        }
    }

    /// Takes the derivatives in what `project` added.
    #[inline(always)]
    pub(crate) fn backward_part<S: Simd>(
        &mut self,
        gradient: &mut Encoder,
        tile: usize,
        part: usize,
        derivatives: &Vectors<S, VIEWS>,
    ) {
        for (view, (own, derivative)) in
            self.by_shape[part / PARTS_PER_SHAPE].iter_mut().zip(derivatives.0).enumerate()
        {
            let simd = derivative.simd;
            let place = place_in_view(part % PARTS_PER_SHAPE, view);
            for (row, &number) in
                gradient.projections[tile].as_chunks_mut::<CODE>().0[place].iter_mut().zip(&own.code)
            {
                derivative.mul_add(number, load(simd, row)).store_array(row);
            }
            let rows = &self.transposed[tile * PARTS_PER_SHAPE + place];
            code_of(simd, rows, &Vectors([derivative]).to_array::<TILE>())
                .add_scaled_to(&mut own.d_code, 1.0);
        }
    }

    /// Ends the gradient, once every part has been taken.
    #[inline(always)]
    pub(crate) fn backward<S: Simd>(&self, simd: S, encoder: &Encoder, gradient: &mut Encoder) {
        let by_number: Vec<[f32; ENCODER_HIDDEN]> =
            (0..CODE).map(|to| from_fn(|from| encoder.code[from][to])).collect();
        for &shape in &self.shapes {
            for (own, inputs) in self.by_shape[shape].iter().zip(&INPUTS[shape]) {
                let mut d_code = Code::zero(simd);
                d_code.add_scaled(&own.d_code, 1.0);
                for (row, &unit) in gradient.code.iter_mut().zip(&own.hidden) {
                    d_code.add_scaled_to(row, unit);
                }
                for (block, units) in own.hidden.as_chunks::<BLOCK>().0.iter().enumerate() {
                    let mut d_hidden = Block::zero(simd);
                    for (weights, &derivative) in by_number.iter().zip(&own.d_code) {
                        d_hidden.add_scaled(&weights.as_chunks::<BLOCK>().0[block], derivative);
                    }
                    for (derivative, units) in d_hidden.0.iter_mut().zip(units.as_chunks().0) {
                        *derivative =
                            load(simd, units).simd_gt(0.0).select(*derivative, f32x16::splat(simd, 0.0));
                    }
                    for &input in inputs {
                        d_hidden.add_scaled_to(
                            &mut gradient.hidden[input].as_chunks_mut::<BLOCK>().0[block],
                            1.0,
                        );
                    }
                }
            }
        }
    }
}
