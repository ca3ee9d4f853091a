//! Secrets, game ids and made-up names, all from one generator so that a test can seed them.

use std::time::{SystemTime, UNIX_EPOCH};

use protocol::Name;
use rand::{RngExt, rngs::StdRng};

/// Digits and letters in sorting order, without those that are easily taken for others.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

const QUALITIES: [&str; 16] = [
    "amber", "bold", "brisk", "calm", "coral", "deft", "eager", "jade", "keen", "lucky", "merry", "nimble",
    "quiet", "silver", "swift", "witty",
];
const ANIMALS: [&str; 16] = [
    "badger", "crane", "finch", "fox", "gecko", "hare", "heron", "ibis", "lynx", "moth", "newt", "otter",
    "owl", "puffin", "seal", "wren",
];

#[derive(Debug)]
pub struct Mint {
    /// A cryptographic generator: what viewers see of its output tells nothing of the secrets.
    rng: StdRng,
    last_id: u128,
}

fn base32(bits: u128, digits: u32) -> String {
    (0..digits).rev().map(|digit| char::from(ALPHABET[(bits >> (5 * digit)) as usize % 32])).collect()
}

impl Mint {
    pub fn new(rng: StdRng) -> Self {
        Self { rng, last_id: 0 }
    }

    pub fn secret(&mut self) -> String {
        base32(self.rng.random(), 26)
    }

    pub fn seed(&mut self) -> u64 {
        self.rng.random()
    }

    /// Ids rise with time, so they never repeat and the store's index on them grows at one end.
    pub fn game_id(&mut self, now: SystemTime) -> String {
        let ms = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        self.last_id = (self.last_id + 1).max(ms << 16 | u128::from(self.rng.random::<u16>()));
        base32(self.last_id, 12)
    }

    pub fn name(&mut self) -> Name {
        let (quality, animal) =
            (QUALITIES[self.rng.random_range(0..16)], ANIMALS[self.rng.random_range(0..16)]);
        format!("{quality}-{animal}-{}", self.rng.random_range(10..100)).parse().expect("a short, plain name")
    }
}
