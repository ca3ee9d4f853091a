//! Who plays a mark.

use std::{fmt, str::FromStr};

use engine::{Bot, Limits, Spec, SpecError};
use uttt_core::{Game, Player, Variant};

use super::Plan;
use crate::printable;

/// The mark of `-p1`.
pub fn first_mark(variant: Variant) -> Player {
    if variant == Variant::UltimateSender { Player::O } else { Player::X }
}

/// `[NAME=]KIND[:ARGS]`, where the kind is `player`, `replay` or a built-in player.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSpec {
    name: Option<String>,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Person,
    Replay,
    BuiltIn(Spec),
}

impl PlayerSpec {
    /// Whether it takes its moves from a log.
    pub fn is_replay(&self) -> bool {
        self.kind == Kind::Replay
    }

    /// Refuses a built-in player that cannot play `variant`.
    pub fn check(&self, variant: Variant) -> Result<(), SpecError> {
        match &self.kind {
            Kind::BuiltIn(spec) => spec.check(variant),
            Kind::Person | Kind::Replay => Ok(()),
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = text.split_once('=').filter(|(name, _)| !name.contains(':'));
        let (name, spec) = named.map_or(("", text), |(name, spec)| (name.trim(), spec));
        let lower = spec.trim().to_lowercase();
        let kind = match (lower.as_str(), lower.split(':').next()) {
            ("player", _) => Kind::Person,
            ("replay", _) => Kind::Replay,
            (_, Some(kind @ ("run" | "plain" | "stdio" | "remote"))) => {
                return Err(format!("{kind} players are for uttt match and uttt tournament"));
            }
            _ => Kind::BuiltIn(
                spec.parse().map_err(|error| format!("{error}. A person is player, and a log replay"))?,
            ),
        };
        Ok(Self { name: (!name.is_empty()).then(|| printable(name)), kind })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, &self.kind) {
            (Some(name), _) => f.write_str(name),
            (_, Kind::Person) => f.write_str("player"),
            (_, Kind::Replay) => f.write_str("replay"),
            (_, Kind::BuiltIn(spec)) => spec.fmt(f),
        }
    }
}

pub(super) enum Seat {
    Person,
    /// `ended` once the keyboard has taken over, for the rest of a game.
    Replay {
        ended: bool,
    },
    Bot(Box<dyn Bot>),
}

impl Seat {
    pub(super) fn new(plan: &Plan, mark: Player) -> Result<Self, SpecError> {
        Ok(match &plan.players[mark].kind {
            Kind::Person => Self::Person,
            Kind::Replay => Self::Replay { ended: false },
            Kind::BuiltIn(spec) => {
                // `-delay 0` asks for no waiting, not for a bot that cannot think.
                let spec = if plan.delay_ms > 0 {
                    spec.clone().with_default_ms(plan.delay_ms)
                } else {
                    spec.clone()
                };
                let seed = if mark == Player::X { plan.seed } else { !plan.seed };
                Self::Bot(spec.build(plan.opening.start().variant(), seed, Limits::default())?)
            }
        })
    }

    pub(super) fn is_person(&self) -> bool {
        matches!(self, Self::Person | Self::Replay { ended: true })
    }

    /// Gives a replay's seat to the keyboard, or back to the log.
    pub(super) fn set_replay_ended(&mut self, now: bool) {
        if let Self::Replay { ended } = self {
            *ended = now;
        }
    }
}
