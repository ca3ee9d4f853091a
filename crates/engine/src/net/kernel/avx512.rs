//! The net's arithmetic in AVX-512.

use std::arch::x86_64::{
    __m512i as Ints, __m512i as Shorts, _mm512_add_epi16 as add, _mm512_sub_epi16 as subtract, *,
};

use super::vector::define_score;
use crate::net::layers::L1_MAX;

#[inline]
#[target_feature(enable = "avx512bw")]
pub(super) fn clipped_square(sums: Shorts) -> Shorts {
    let clipped = _mm512_min_epi16(_mm512_max_epi16(sums, _mm512_setzero_si512()), _mm512_set1_epi16(L1_MAX));
    _mm512_mulhrs_epi16(_mm512_slli_epi16::<5>(clipped), clipped)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
    _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_set1_epi32(pair), weights))
}

define_score!("avx512bw");
