//! The nodes' upper confidence bounds, laid out so that vector instructions find the highest.

use std::{array::from_fn, collections::TryReserveError, ops::Range};

use fearless_simd::{Level, f32x4, prelude::*};

const EXPLORATION: f32 = 0.4;

/// Bounds are compared this many at a time, which covers the moves in a small board with no branch.
const BLOCK: usize = 12;

type Block<S> = [f32x4<S>; BLOCK / 4];

/// A bound is `exploitation + exploration * uncertainty`, where `exploration` comes from the node's parent.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub(super) exploitation: f32,
    pub(super) uncertainty: f32,
}

impl Bound {
    pub(super) const UNVISITED: Self = Self { exploitation: f32::MAX, uncertainty: 0.0 };
}

/// There is a spare block after the last bound, so that a block can be read from any of them.
#[derive(Default)]
pub(super) struct Bounds {
    exploitation: Vec<f32>,
    uncertainty: Vec<f32>,
}

impl Bounds {
    pub(super) fn new(bounds: impl ExactSizeIterator<Item = Bound>) -> Self {
        let mut all = Self::default();
        all.resize(bounds.len());
        bounds.enumerate().for_each(|(index, bound)| all.set(index, bound));
        all
    }

    /// Makes room for `count` in all.
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), TryReserveError> {
        [&mut self.exploitation, &mut self.uncertainty]
            .into_iter()
            .try_for_each(|column| column.try_reserve_exact(count + BLOCK - column.len()))
    }

    /// Adds unvisited bounds up to `count`.
    pub(super) fn resize(&mut self, count: usize) {
        self.exploitation.resize(count + BLOCK, Bound::UNVISITED.exploitation);
        self.uncertainty.resize(count + BLOCK, Bound::UNVISITED.uncertainty);
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, bound: Bound) {
        self.exploitation[index] = bound.exploitation;
        self.uncertainty[index] = bound.uncertainty;
    }

    /// Which of `children` is the first with the highest bound, counted from their start.
    #[inline]
    pub(super) fn highest(&self, children: Range<usize>, parent_visits: u32) -> usize {
        let exploration = EXPLORATION * approx_ln(parent_visits).sqrt();
        // The instructions that every such processor has need no check, so this can be inlined into the search.
        let level = const { Level::baseline() };
        cfg_select! {
            target_arch = "x86_64" => {
                self.highest_with(level.as_sse2().expect("x86-64 has SSE2"), children, exploration)
            }
            _ => { fearless_simd::dispatch!(level, simd => self.highest_with(simd, children, exploration)) }
        }
    }

    #[inline(always)]
    fn highest_with<S: Simd>(&self, simd: S, children: Range<usize>, exploration: f32) -> usize {
        let mut block = self.block(simd, children.clone(), exploration);
        if children.len() <= BLOCK {
            return first_equal(block, highest(block));
        }
        let blocks = (0..children.len()).step_by(BLOCK);
        let at = |skipped| self.block(simd, children.start + skipped..children.end, exploration);
        // Each lane keeps its highest bound, and the first block that had it.
        let mut firsts = [f32x4::splat(simd, 0.0); BLOCK / 4];
        for skipped in blocks.skip(1) {
            for ((highest, first), bounds) in block.iter_mut().zip(&mut firsts).zip(at(skipped)) {
                *first = bounds.simd_gt(*highest).select(f32x4::splat(simd, skipped as i32 as f32), *first);
                *highest = highest.max(bounds);
            }
        }
        let bound = highest(block);
        // The lowest number is the highest of the negated ones.
        let numbers: Block<S> = from_fn(|i| {
            let number = firsts[i] + f32x4::from_fn(simd, |lane| (4 * i + lane) as f32);
            block[i].simd_eq(bound).select(-number, f32x4::splat(simd, f32::MIN))
        });
        -highest(numbers).to_array()[0] as usize
    }

    /// The bounds of the first of `children`. Lanes past the last of them hold less than any bound.
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, children: Range<usize>, exploration: f32) -> Block<S> {
        static CAPS: [[f32; BLOCK]; 2] = [[f32::INFINITY; BLOCK], [f32::NEG_INFINITY; BLOCK]];
        let read = |floats: &[f32], first: usize| -> Block<S> {
            let fours = floats[first..][..BLOCK].as_chunks::<4>().0;
            from_fn(|i| f32x4::load_array_ref(simd, &fours[i]))
        };
        let exploitation = read(&self.exploitation, children.start);
        let uncertainty = read(&self.uncertainty, children.start);
        let caps = read(CAPS.as_flattened(), BLOCK.saturating_sub(children.len()));
        from_fn(|i| (exploitation[i] + uncertainty[i] * exploration).min(caps[i]))
    }
}

/// The highest of the block, in every lane.
#[inline(always)]
fn highest<S: Simd>([a, b, c]: Block<S>) -> f32x4<S> {
    f32x4::splat(a.simd, a.max(b).max(c).reduce_max())
}

#[inline(always)]
fn first_equal<S: Simd>(block: Block<S>, value: f32x4<S>) -> usize {
    block.iter().rfold(0, |mask, four| mask << 4 | four.simd_eq(value).to_bitmask()).trailing_zeros() as usize
}

/// The natural logarithm to within 0.06, from the float's bits. Unlike `ln`, it is the same on every machine.
fn approx_ln(count: u32) -> f32 {
    ((count.max(1) as f32).to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn the_highest_is_the_first_that_a_scan_finds() {
        let mut rng = Rng::new(1);
        let mut random = |_| Bound {
            exploitation: [f32::MIN, 0.25, 0.5, 0.75][rng.below(4)],
            uncertainty: rng.below(5) as f32 / 4.0,
        };
        let all: Vec<_> = (0..60).map(&mut random).chain([Bound::UNVISITED; 2]).collect();
        let bounds = Bounds::new(all.iter().copied());
        let ucb = |bound: &Bound| bound.exploitation + EXPLORATION * approx_ln(50).sqrt() * bound.uncertainty;
        for children in (1..=all.len()).flat_map(|end| (0..end).map(move |start| start..end)) {
            let scan =
                all[children.clone()].iter().map(ucb).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(bounds.highest(children.clone(), 50), scan.unwrap().0, "{children:?}");
        }
    }
}
