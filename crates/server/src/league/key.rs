//! Members' keys. Only their hashes are kept.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::ids::{IdGenerator, SECRET_LENGTH, is_base32};

/// Every key starts with this, so that one in the wrong place can be recognised and kept out of sight.
const PREFIX: &str = "uttt_";

/// A key has 128 random bits, so a fast hash is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyHash(pub(crate) [u8; 32]);

impl KeyHash {
    pub(crate) fn of(key: &str) -> Self {
        Self(Sha256::digest(key.trim().to_lowercase()).into())
    }
}

pub fn new_key(ids: &mut IdGenerator) -> String {
    format!("{PREFIX}{}", ids.secret())
}

/// Where `text` has at least `length` characters of a key's secret part.
fn secrets(text: &str, length: usize) -> Vec<Range<usize>> {
    let text = text.to_ascii_lowercase();
    let secret = |(at, _)| {
        let start = at + PREFIX.len();
        start..start + text[start..].bytes().take_while(|&byte| is_base32(byte)).count()
    };
    text.match_indices(PREFIX).map(secret).filter(|secret| secret.len() >= length).collect()
}

pub fn has_key(text: &str) -> bool {
    !secrets(text, SECRET_LENGTH).is_empty()
}

/// `text` without the keys in it, even those that a quotation has cut short.
pub fn mask_keys(text: &str) -> String {
    let mut masked = text.to_owned();
    secrets(text, SECRET_LENGTH / 2).into_iter().rev().for_each(|secret| masked.replace_range(secret, "…"));
    masked
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_key_is_found_in_any_text_and_a_name_that_starts_alike_is_not() {
        let key = new_key(&mut IdGenerator::new(SeedableRng::seed_from_u64(1)));
        assert_eq!(KeyHash::of(&format!(" {}\r\n", key.to_uppercase())), KeyHash::of(&key));
        assert!(has_key(&format!("é?key={key}")) && !has_key("uttt_agent_2026"));
        let text = format!("é {key} and {}, by uttt_agent", &key[..20]);
        assert_eq!(mask_keys(&text), "é uttt_… and uttt_…, by uttt_agent");
    }
}
