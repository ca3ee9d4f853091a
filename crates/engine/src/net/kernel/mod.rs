//! The choice between the portable arithmetic and a faster one.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod vnni;

use super::layers::{self, BatchItem, Outputs, Sums, Term};

/// An implementation of [`layers::sum`] and [`layers::score`] that this processor runs.
///
/// They are unsafe to call only on a processor that lacks the instructions that they were compiled for.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    sum: unsafe fn(&[Term<'_>; 9]) -> Sums,
    score: unsafe fn(&Sums, &Term<'_>, &[BatchItem<'_>], &mut Outputs),
}

#[expect(unsafe_code, reason = "calls code that is compiled for a feature found at run time")]
impl Kernel {
    pub(super) const PORTABLE: Self = Self { sum: layers::sum, score: layers::score };

    /// Those that use this processor's vector instructions, fastest first.
    pub(super) fn vectorised() -> impl Iterator<Item = Self> {
        let candidates: [(bool, Self); _] = [
            #[cfg(target_arch = "x86_64")]
            (
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"),
                Self { sum: vnni::sum, score: vnni::score },
            ),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw"), Self { sum: avx512::sum, score: avx512::score }),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), Self { sum: avx2::sum, score: avx2::score }),
            #[cfg(target_arch = "aarch64")]
            (std::arch::is_aarch64_feature_detected!("neon"), Self { sum: neon::sum, score: neon::score }),
        ];
        candidates.into_iter().filter_map(|(runs_here, kernel)| runs_here.then_some(kernel))
    }

    pub(super) fn fastest() -> Self {
        Self::vectorised().next().unwrap_or(Self::PORTABLE)
    }

    #[inline]
    pub(super) fn sum(self, boards: &[Term<'_>; 9]) -> Sums {
        // SAFETY: a `Kernel` has the portable functions, or ones whose features `vectorised` found here.
        unsafe { (self.sum)(boards) }
    }

    #[inline]
    pub(super) fn score(self, boards: &Sums, removed: &Term<'_>, batch: &[BatchItem<'_>], out: &mut Outputs) {
        // SAFETY: as in `sum`.
        unsafe { (self.score)(boards, removed, batch, out) }
    }
}
