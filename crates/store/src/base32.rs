//! Ids and secrets as text that people can copy.

use rand::{CryptoRng, RngExt};

/// Digits and letters in sorting order, without those that are easily taken for others.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// How many characters a secret has.
pub(crate) const SECRET_LENGTH: usize = 26;

pub(crate) fn is_digit(byte: u8) -> bool {
    ALPHABET.contains(&byte)
}

/// The lowest `digits` digits of `bits`.
pub fn encode(bits: u128, digits: usize) -> String {
    (0..digits).rev().map(|digit| char::from(ALPHABET[(bits >> (5 * digit)) as usize % 32])).collect()
}

/// 128 random bits.
pub fn secret(rng: &mut impl CryptoRng) -> String {
    encode(rng.random(), SECRET_LENGTH)
}
