//! Arrays of floats as vectors. All that uses them is inlined into one function for each kind of processor.

use fearless_simd::{f32x16, prelude::*};

pub(crate) const LANES: usize = 16;

/// `N` vectors, which stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd, const N: usize>(pub(crate) [f32x16<S>; N]);

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, floats: &[f32; LANES]) -> f32x16<S> {
    f32x16::load_array_ref(simd, floats)
}

#[inline(always)]
pub(crate) fn add_to<S: Simd>(sums: &mut [f32; LANES], terms: f32x16<S>) {
    (load(terms.simd, sums) + terms).store_array(sums);
}

#[inline(always)]
pub(crate) fn clip<S: Simd>(sums: f32x16<S>) -> f32x16<S> {
    sums.max(0.0).min(1.0)
}

impl<S: Simd, const N: usize> Vectors<S, N> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); N])
    }

    #[inline(always)]
    pub(crate) fn add_scaled(&mut self, terms: &[f32], scale: f32) {
        for (sum, terms) in self.0.iter_mut().zip(terms.as_chunks().0) {
            *sum = load(sum.simd, terms).mul_add(scale, *sum);
        }
    }

    #[inline(always)]
    pub(crate) fn add_scaled_to(&self, sums: &mut [f32], scale: f32) {
        for (terms, sums) in self.0.iter().zip(sums.as_chunks_mut().0) {
            terms.mul_add(scale, load(terms.simd, sums)).store_array(sums);
        }
    }

    #[inline(always)]
    pub(crate) fn dot(&self, weights: &[f32]) -> f32 {
        let mut total = f32x16::splat(self.0[0].simd, 0.0);
        for (terms, weights) in self.0.iter().zip(weights.as_chunks().0) {
            total = terms.mul_add(load(terms.simd, weights), total);
        }
        total.reduce_sum()
    }

    #[inline(always)]
    pub(crate) fn to_array<const FLOATS: usize>(self) -> [f32; FLOATS] {
        let mut floats = [0.0; FLOATS];
        for (vector, out) in self.0.iter().zip(floats.as_chunks_mut().0) {
            vector.store_array(out);
        }
        floats
    }
}
