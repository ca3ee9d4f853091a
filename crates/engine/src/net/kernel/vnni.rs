//! The net's arithmetic in AVX-512 with VNNI.

use std::arch::x86_64::{
    __m512i as Ints, __m512i as Shorts, _mm512_add_epi16 as add, _mm512_sub_epi16 as subtract, *,
};

use super::{avx512::clipped_square, vector::define_score};

#[inline]
#[target_feature(enable = "avx512vnni")]
fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
    _mm512_dpwssd_epi32(sums, _mm512_set1_epi32(pair), weights)
}

define_score!("avx512bw,avx512vnni");
