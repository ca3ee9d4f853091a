//! A player as the command line names it.

use std::{fmt, str::FromStr};

use engine::{Spec, SpecError};
use uttt_core::{Player, Variant, names::split_player, text::printable_line};

/// The mark of `-p1`.
pub fn first_mark(variant: Variant) -> Player {
    if variant == Variant::UltimateSender { Player::O } else { Player::X }
}

/// `[NAME=]KIND[:ARGS]`, where the kind is `player`, `replay` or a built-in player.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSpec {
    name: Option<String>,
    pub(super) kind: PlayerSpecKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PlayerSpecKind {
    Person,
    Replay,
    BuiltIn(Spec),
}

impl PlayerSpec {
    /// Whether it takes its moves from a log.
    pub fn is_replay(&self) -> bool {
        self.kind == PlayerSpecKind::Replay
    }

    /// Refuses a built-in player that cannot play `variant`.
    pub fn check(&self, variant: Variant) -> Result<(), SpecError> {
        match &self.kind {
            PlayerSpecKind::BuiltIn(spec) => spec.check(variant),
            PlayerSpecKind::Person | PlayerSpecKind::Replay => Ok(()),
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, spec) = split_player(text);
        let name = name.unwrap_or_default().trim();
        let lower = spec.trim().to_lowercase();
        let kind = match (lower.as_str(), lower.split(':').next()) {
            ("player", _) => PlayerSpecKind::Person,
            ("replay", _) => PlayerSpecKind::Replay,
            (_, Some(kind @ ("run" | "plain" | "stdio" | "remote"))) => {
                return Err(format!("{kind} players are for uttt match and uttt tournament"));
            }
            _ => PlayerSpecKind::BuiltIn(
                spec.parse().map_err(|error| format!("{error}. A person is player, and a log replay"))?,
            ),
        };
        Ok(Self { name: (!name.is_empty()).then(|| printable_line(name)), kind })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, &self.kind) {
            (Some(name), _) => f.write_str(name),
            (_, PlayerSpecKind::Person) => f.write_str("player"),
            (_, PlayerSpecKind::Replay) => f.write_str("replay"),
            (_, PlayerSpecKind::BuiltIn(spec)) => spec.fmt(f),
        }
    }
}
