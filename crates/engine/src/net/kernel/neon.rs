//! The net's arithmetic in NEON.

use std::arch::aarch64::{
    int16x8_t as Shorts, int32x4_t as Ints, vaddq_s16 as add, vsubq_s16 as subtract, *,
};

use super::vector::define_score;
use crate::net::layers::L1_MAX;

#[inline]
#[target_feature(enable = "neon")]
fn clipped_square(sums: Shorts) -> Shorts {
    let clipped = vminq_s16(vmaxq_s16(sums, vdupq_n_s16(0)), vdupq_n_s16(L1_MAX));
    vqrdmulhq_s16(vshlq_n_s16::<5>(clipped), clipped)
}

#[inline]
#[target_feature(enable = "neon")]
fn add_products(sums: Ints, pair: i32, weights: Shorts) -> Ints {
    let pairs = vreinterpretq_s16_s32(vdupq_n_s32(pair));
    let low = vmull_s16(vget_low_s16(pairs), vget_low_s16(weights));
    vaddq_s32(sums, vpaddq_s32(low, vmull_high_s16(pairs, weights)))
}

define_score!("neon");
