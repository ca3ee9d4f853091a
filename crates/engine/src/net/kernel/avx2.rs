//! The net's arithmetic in AVX2.

use std::arch::x86_64::{
    __m256i as Ints, __m256i as Shorts, _mm256_add_epi16 as add, _mm256_sub_epi16 as subtract, *,
};

use super::vector::define_score;
use crate::net::layers::L1_MAX;

#[inline]
#[target_feature(enable = "avx2")]
fn clipped_square(sums: Shorts) -> Shorts {
    let clipped = _mm256_min_epi16(_mm256_max_epi16(sums, _mm256_setzero_si256()), _mm256_set1_epi16(L1_MAX));
    _mm256_mulhrs_epi16(_mm256_slli_epi16::<5>(clipped), clipped)
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
    _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights))
}

define_score!("avx2");
