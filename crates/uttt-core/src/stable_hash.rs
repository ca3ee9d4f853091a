//! A hash and a random stream that are the same on every machine and in every release.
//!
//! An arena's folders depend on both, and the database on the hash: neither may ever change.

/// FNV-1a over the parts, each followed by a byte that UTF-8 lacks, and then mixed.
pub fn stable_hash<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> u64 {
    let add = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    mix(parts
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, part| part.as_ref().iter().chain(&[0xff]).fold(hash, add)))
}

fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// The SplitMix64 generator.
pub struct StableRng(u64);

impl StableRng {
    /// The stream that `seed` starts.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from 0 up to, but not including, `end`.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mix(self.0)) * end as u128) >> 64) as usize
    }
}
