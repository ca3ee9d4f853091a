//! The first layer's sums for a batch of positions, and its gradient.
//!
//! The positions share most of their parts, so each part is summed once and handed to all that have it. Memory sets
//! the pace, and the units are taken a tile at a time so that a pass stays in the second-level cache.

use std::{array::from_fn, sync::LazyLock};

use bytemuck::Zeroable;
use engine::net::{
    VIEWS,
    parts::{Encoding, SHAPES},
};
use fearless_simd::Simd;

use crate::{
    codes::Codes,
    model::{Model, TILE, TILES},
    vectors::{Vectors, add_to, load},
};

/// A value for each unit of a tile, in each view.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub(crate) [[f32; TILE]; VIEWS]);

/// By part, each input that it turns on, in each view.
static PART_INPUTS: LazyLock<Vec<Vec<[u16; VIEWS]>>> = LazyLock::new(|| {
    let transpose = |views: [Vec<usize>; VIEWS]| {
        (0..views[0].len()).map(|i| from_fn(|view| views[view][i] as u16)).collect()
    };
    SHAPES.inputs_by_part().map(transpose).collect()
});

/// A part of one position.
#[derive(Clone, Copy, Default)]
struct Use {
    position: u16,
    /// For each view of the part, the view of the position that shows it.
    shown_in: [u8; VIEWS],
}

/// A part that the batch has, with its ends in [`FirstLayer::inputs`] and [`FirstLayer::uses`].
#[derive(Default)]
struct PartEnds {
    number: usize,
    inputs: usize,
    uses: usize,
}

#[derive(Default)]
pub(crate) struct FirstLayer {
    parts: Vec<PartEnds>,
    inputs: Vec<[u16; VIEWS]>,
    uses: Vec<Use>,
    codes: Codes,
    /// By tile and position: the sums after `forward`, which the caller turns into derivatives for `backward`.
    pub(crate) values: [Vec<Tile>; TILES],
}

impl FirstLayer {
    /// Groups the positions by part, with a counting sort.
    fn index(&mut self, positions: &[Encoding]) {
        let all: Vec<_> = positions.iter().map(Encoding::parts).collect();
        let mut places = vec![0_u32; PART_INPUTS.len()];
        all.iter().flatten().for_each(|part| places[part.number()] += 1);
        self.parts.clear();
        self.inputs.clear();
        let mut end = 0;
        for (number, place) in places.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            end += std::mem::replace(place, end);
            self.inputs.extend_from_slice(&PART_INPUTS[number]);
            self.parts.push(PartEnds { number, inputs: self.inputs.len(), uses: end as usize });
        }
        self.uses.resize(end as usize, Use::default());
        for (position, parts) in (0..).zip(&all) {
            for part in parts {
                let slot = &mut self.uses[places[part.number()] as usize];
                places[part.number()] += 1;
                slot.position = position;
                (0..).zip(part.views).for_each(|(view, &own)| slot.shown_in[own as usize] = view);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn forward<S: Simd>(&mut self, simd: S, model: &Model, positions: &[Encoding]) {
        self.index(positions);
        self.codes.forward(simd, &model.encoder, self.parts.iter().map(|part| part.number));
        for (tile, (values, weights)) in self.values.iter_mut().zip(&model.l1).enumerate() {
            values.clear();
            values.resize(positions.len(), Tile::zeroed());
            let mut start = &PartEnds::default();
            for end in &self.parts {
                let mut sums = Vectors::<S, VIEWS>::zero(simd);
                for inputs in &self.inputs[start.inputs..end.inputs] {
                    for (sum, &input) in sums.0.iter_mut().zip(inputs) {
                        *sum += load(simd, &weights[usize::from(input)]);
                    }
                }
                self.codes.project(&model.encoder, tile, end.number, &mut sums);
                for Use { position, shown_in } in &self.uses[start.uses..end.uses] {
                    let values = &mut values[usize::from(*position)];
                    for (sum, &view) in sums.0.iter().zip(shown_in) {
                        add_to(&mut values.0[usize::from(view) % VIEWS], *sum);
                    }
                }
                start = end;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn backward<S: Simd>(&mut self, simd: S, model: &Model, gradient: &mut Model) {
        let Model { l1, encoder, .. } = gradient;
        for (tile, (values, gradient)) in self.values.iter().zip(l1).enumerate() {
            let mut start = &PartEnds::default();
            for end in &self.parts {
                let mut sums = Vectors::<S, VIEWS>::zero(simd);
                for Use { position, shown_in } in &self.uses[start.uses..end.uses] {
                    let values = &values[usize::from(*position)];
                    for (sum, &view) in sums.0.iter_mut().zip(shown_in) {
                        *sum += load(simd, &values.0[usize::from(view) % VIEWS]);
                    }
                }
                for inputs in &self.inputs[start.inputs..end.inputs] {
                    for (sum, &input) in sums.0.iter().zip(inputs) {
                        add_to(&mut gradient[usize::from(input)], *sum);
                    }
                }
                self.codes.backward_part(encoder, tile, end.number, &sums);
                start = end;
            }
        }
        self.codes.backward(simd, &model.encoder, encoder);
    }
}
