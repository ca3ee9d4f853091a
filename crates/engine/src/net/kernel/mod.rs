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

use super::layers::{self, BatchItem, Outputs, Term};

/// It is unsafe to call only on a processor that lacks the instructions that it was compiled for.
type Score = unsafe fn(&[Term<'_>; 8], &[BatchItem<'_>], &mut Outputs);

/// An implementation of [`layers::score`] that this processor runs.
#[derive(Clone, Copy)]
pub(super) struct Kernel(Score);

impl Kernel {
    pub(super) const PORTABLE: Self = Self(layers::score);

    /// Those that use this processor's vector instructions, fastest first.
    pub(super) fn vectorised() -> impl Iterator<Item = Self> {
        let candidates: [(bool, Score); _] = [
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"), vnni::score),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw"), avx512::score),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), avx2::score),
            #[cfg(target_arch = "aarch64")]
            (std::arch::is_aarch64_feature_detected!("neon"), neon::score),
        ];
        candidates.into_iter().filter_map(|(runs_here, score)| runs_here.then_some(Self(score)))
    }

    pub(super) fn fastest() -> Self {
        Self::vectorised().next().unwrap_or(Self::PORTABLE)
    }

    #[inline]
    #[expect(unsafe_code, reason = "calls code that is compiled for a feature found at run time")]
    pub(super) fn score(self, shared: &[Term<'_>; 8], batch: &[BatchItem<'_>], out: &mut Outputs) {
        // SAFETY: a `Kernel` is the portable function, or one whose features `vectorised` found here.
        unsafe { self.0(shared, batch, out) }
    }
}
