//! The levels as a scale of ratings.

use uttt_core::Variant;

use crate::spec::{Spec, SpecKind};

/// The ratings that `docs/players.md` publishes. Leagues are pinned to them, so they never change.
const ULTIMATE: [f64; 8] = [0.0, 310.0, 610.0, 920.0, 1250.0, 1530.0, 1790.0, 2060.0];
const ULTIMATE_COUNT: [f64; 8] = [0.0, 370.0, 670.0, 970.0, 1330.0, 1630.0, 1930.0, 2330.0];
const ULTIMATE_SENDER: [f64; 8] = [0.0, 220.0, 460.0, 920.0, 1240.0, 1580.0, 1790.0, 2040.0];

/// One of `level:1` to `level:8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    /// Weakest first.
    pub const ALL: [Self; 8] = [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8)];

    /// The level that plays under this name.
    pub fn named(name: &str) -> Option<Self> {
        let number: u8 = name.strip_prefix("level:")?.parse().ok()?;
        Self::ALL.into_iter().find(|level| level.0 == number)
    }

    /// The player.
    pub fn spec(self) -> Spec {
        Spec(SpecKind::Level(self.0))
    }

    /// Its rating in `variant`, if one is published. That of level 1, which plays at random, is always 0.
    pub fn published_rating(self, variant: Variant) -> Option<f64> {
        let ratings: &[f64] = match variant {
            Variant::Ultimate => &ULTIMATE,
            Variant::UltimateCount => &ULTIMATE_COUNT,
            Variant::UltimateSender => &ULTIMATE_SENDER,
            Variant::Classic | Variant::Grid(_) | Variant::OddsEvens => &[0.0],
        };
        ratings.get(usize::from(self.0) - 1).copied()
    }

    /// Its rating in `ultimate`, which is a first guess for any other variant.
    pub fn nominal_rating(self) -> f64 {
        ULTIMATE[usize::from(self.0) - 1]
    }
}
