//! The net's arithmetic in AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{
    layers::{BatchItem, Head, L1_MAX, Row},
    weights::{L1, L2, L2_SCALE, OUTPUTS},
};

type Vectors = [__m256i; L1 / 16];

/// A token that exists only if the processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

#[expect(unsafe_code, reason = "calls code that is compiled for a feature found at run time")]
impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub(super) fn sum(self, rows: &[&Row; 9], out: &mut Row) {
        // SAFETY: only `detect` makes a `self`, and only where there is AVX2.
        unsafe { sum(rows, out) }
    }

    #[inline]
    pub(super) fn score(
        self,
        sums: &Row,
        removed: &Row,
        batch: &[BatchItem<'_>],
        out: &mut [[i32; OUTPUTS]; 9],
    ) {
        // SAFETY: only `detect` makes a `self`, and only where there is AVX2.
        unsafe { score(sums, removed, batch, out) }
    }
}

#[inline]
fn vectors(row: &Row) -> &Vectors {
    cast_ref(row)
}

#[target_feature(enable = "avx2")]
fn sum(rows: &[&Row; 9], out: &mut Row) {
    let mut sums = *vectors(rows[0]);
    for row in &rows[1..] {
        for (sum, term) in sums.iter_mut().zip(vectors(row)) {
            *sum = _mm256_add_epi16(*sum, *term);
        }
    }
    *cast_mut(out) = sums;
}

#[target_feature(enable = "avx2")]
fn score(sums: &Row, removed: &Row, batch: &[BatchItem<'_>], out: &mut [[i32; OUTPUTS]; 9]) {
    let zero = _mm256_setzero_si256();
    let max = _mm256_set1_epi16(L1_MAX);
    let sums = vectors(sums);
    let removed = vectors(removed);
    // All the rows are read before any head is run, so that their cache misses overlap.
    let mut squares = [[zero; L1 / 32]; 9];
    for (squares, BatchItem { added: [first, second], .. }) in squares.iter_mut().zip(batch) {
        let square = |i: usize| {
            let own = _mm256_add_epi16(vectors(first)[i], vectors(second)[i]);
            let sum = _mm256_add_epi16(_mm256_sub_epi16(sums[i], removed[i]), own);
            let clipped = _mm256_min_epi16(_mm256_max_epi16(sum, zero), max);
            _mm256_mulhrs_epi16(_mm256_slli_epi16::<2>(clipped), clipped)
        };
        for (i, bytes) in squares.iter_mut().enumerate() {
            // Packing interleaves the halves of its two vectors.
            *bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(
                square(2 * i),
                square(2 * i + 1),
            ));
        }
    }
    for ((out, squares), item) in out.iter_mut().zip(&squares).zip(batch) {
        *out = run_head(item.head, cast_ref(squares));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn run_head(head: &Head, squares: &[i32; L1 / 4]) -> [i32; OUTPUTS] {
    let mut l2: [__m256i; L2 / 8] = cast(head.l2_bias);
    for (&four, &weights) in squares.iter().zip(&head.l2) {
        let weights: [__m256i; L2 / 8] = cast(weights);
        for (sum, weights) in l2.iter_mut().zip(weights) {
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights);
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    let zero = _mm256_setzero_si256();
    let one = _mm256_set1_epi32(L2_SCALE);
    let mut totals = [zero; OUTPUTS];
    for (i, sum) in l2.into_iter().enumerate() {
        let clipped = _mm256_min_epi32(_mm256_max_epi32(sum, zero), one);
        for (total, weights) in totals.iter_mut().zip(&head.output) {
            // Both factors fit in their low halves, and the high half of `clipped` is 0.
            *total =
                _mm256_add_epi32(*total, _mm256_madd_epi16(clipped, cast(weights.as_chunks::<8>().0[i])));
        }
    }
    let mixed = _mm256_add_epi32(
        _mm256_unpacklo_epi32(totals[0], totals[1]),
        _mm256_unpackhi_epi32(totals[0], totals[1]),
    );
    let half = _mm_add_epi32(_mm256_castsi256_si128(mixed), _mm256_extracti128_si256::<1>(mixed));
    let both = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
    cast(_mm_cvtsi128_si64(_mm_add_epi32(both, _mm_cvtsi64_si128(cast(head.output_bias)))))
}
