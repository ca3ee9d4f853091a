//! The net's arithmetic: the portable path, which defines it, and the choice of a faster one.
//!
//! Sums wrap, so that every path gives the same value for any weights.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::weights::{HeadWeights, NARROW, NARROW_ONE, OUTPUTS, WIDE};

/// The largest first-layer sum that counts: its square still comes to 127, so two products fit in 16 bits.
pub(super) const WIDE_MOST: i16 = 1020;

/// A value for each unit of the first layer.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub(super) [i16; WIDE]);

impl Row {
    pub(super) const ZERO: Self = Self([0; WIDE]);

    #[inline]
    pub(super) fn add(&mut self, other: &[i16; WIDE]) {
        self.0.iter_mut().zip(other).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
    }
}

/// The layers after the first.
#[repr(C, align(64))]
pub(super) struct Head {
    /// For each four units of the first layer, their four weights to each unit of the second.
    pub(super) narrow: [[[i8; 4]; NARROW]; WIDE / 4],
    pub(super) narrow_bias: [i32; NARROW],
    pub(super) output: [[i32; NARROW]; OUTPUTS],
    pub(super) output_bias: [i32; OUTPUTS],
}

impl Head {
    pub(super) fn new(weights: &HeadWeights) -> Self {
        use std::array::from_fn;
        Self {
            narrow: from_fn(|four| from_fn(|to| from_fn(|i| weights.narrow[(4 * four + i) * NARROW + to]))),
            narrow_bias: from_fn(|unit| weights.narrow_bias[unit]),
            output: from_fn(|output| from_fn(|unit| weights.output[output * NARROW + unit].into())),
            output_bias: from_fn(|output| weights.output_bias[output]),
        }
    }

    fn score(&self, sums: &Row) -> [i32; OUTPUTS] {
        let squares =
            sums.0.map(|sum| ((i32::from(sum.clamp(0, WIDE_MOST)).pow(2) + (1 << 12)) >> 13) as i16);
        let mut narrow = self.narrow_bias;
        for (four, weights) in squares.as_chunks::<4>().0.iter().zip(&self.narrow) {
            for (sum, weights) in narrow.iter_mut().zip(weights) {
                let terms =
                    four.iter().zip(weights).map(|(&unit, &weight)| i32::from(unit * i16::from(weight)));
                *sum = sum.wrapping_add(terms.sum());
            }
        }
        std::array::from_fn(|output| {
            let terms = narrow
                .iter()
                .zip(self.output[output])
                .map(|(&sum, weight)| sum.clamp(0, NARROW_ONE) * weight);
            terms.fold(self.output_bias[output], i32::wrapping_add)
        })
    }
}

/// One position of several that share most of their rows.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) added: [&'a Row; 2],
    pub(super) head: &'a Head,
}

/// A way to do the arithmetic.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Kernel {
    /// The fastest that this processor runs.
    pub(super) fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    #[inline]
    pub(super) fn sum(self, rows: &[&Row; 9], sum: &mut Row) {
        match self {
            Self::Portable => {
                *sum = Row::ZERO;
                rows.iter().for_each(|row| sum.add(&row.0));
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.sum(rows, sum),
        }
    }

    /// Scores up to nine positions, each of which is `sums` less `removed` and plus two rows of its own.
    #[inline]
    pub(super) fn score(self, sums: &Row, removed: &Row, jobs: &[Job<'_>], out: &mut [[i32; OUTPUTS]; 9]) {
        match self {
            Self::Portable => {
                let shared = Row(std::array::from_fn(|unit| sums.0[unit].wrapping_sub(removed.0[unit])));
                for (out, Job { added, head }) in out.iter_mut().zip(jobs) {
                    let mut sums = shared;
                    added.iter().for_each(|row| sums.add(&row.0));
                    *out = head.score(&sums);
                }
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.score(sums, removed, jobs, out),
        }
    }
}
