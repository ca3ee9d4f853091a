//! The choice between the portable arithmetic and a faster one.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::{
    layers::{BatchItem, Row},
    weights::OUTPUTS,
};

/// An implementation of the arithmetic.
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
    pub(super) fn score(
        self,
        sums: &Row,
        removed: &Row,
        batch: &[BatchItem<'_>],
        out: &mut [[i32; OUTPUTS]; 9],
    ) {
        match self {
            Self::Portable => {
                let shared = Row(std::array::from_fn(|unit| sums.0[unit].wrapping_sub(removed.0[unit])));
                for (out, BatchItem { added, head }) in out.iter_mut().zip(batch) {
                    let mut sums = shared;
                    added.iter().for_each(|row| sums.add(&row.0));
                    *out = head.score(&sums);
                }
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.score(sums, removed, batch, out),
        }
    }
}
