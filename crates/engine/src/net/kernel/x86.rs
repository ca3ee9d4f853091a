//! The net's arithmetic in AVX2 and AVX-512.

pub(super) mod avx2 {
    use std::arch::x86_64::{__m256i as Ints, __m256i as Shorts, _mm256_add_epi16 as add, *};

    use crate::net::{kernel::vector::define_score, layers::L1_MAX};

    #[inline]
    #[target_feature(enable = "avx2")]
    fn clipped_square(sums: Shorts) -> Shorts {
        let clipped =
            _mm256_min_epi16(_mm256_max_epi16(sums, _mm256_setzero_si256()), _mm256_set1_epi16(L1_MAX));
        _mm256_mulhrs_epi16(_mm256_slli_epi16::<5>(clipped), clipped)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
        _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights))
    }

    define_score!("avx2");
}

pub(super) mod avx512 {
    use std::arch::x86_64::{__m512i as Ints, __m512i as Shorts, _mm512_add_epi16 as add, *};

    use crate::net::{kernel::vector::define_score, layers::L1_MAX};

    #[inline]
    #[target_feature(enable = "avx512bw")]
    pub(super) fn clipped_square(sums: Shorts) -> Shorts {
        let clipped =
            _mm512_min_epi16(_mm512_max_epi16(sums, _mm512_setzero_si512()), _mm512_set1_epi16(L1_MAX));
        _mm512_mulhrs_epi16(_mm512_slli_epi16::<5>(clipped), clipped)
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
        _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_set1_epi32(pair), weights))
    }

    define_score!("avx512bw");
}

pub(super) mod vnni {
    use std::arch::x86_64::{__m512i as Ints, __m512i as Shorts, _mm512_add_epi16 as add, *};

    use super::avx512::clipped_square;
    use crate::net::kernel::vector::define_score;

    #[inline]
    #[target_feature(enable = "avx512vnni")]
    fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
        _mm512_dpwssd_epi32(sums, _mm512_set1_epi32(pair), weights)
    }

    define_score!("avx512bw,avx512vnni");
}
