//! Who plays a mark.

use engine::{Bot, Limits, SpecError};
use uttt_core::{Game, Player};

use super::{options::PlayOptions, player_spec::PlayerSpecKind};

pub(super) enum Mover {
    Person,
    /// `ended` once the keyboard has taken over, for the rest of a game.
    Replay {
        ended: bool,
    },
    Bot(Box<dyn Bot>),
}

impl Mover {
    pub(super) fn new(options: &PlayOptions, mark: Player) -> Result<Self, SpecError> {
        Ok(match &options.players[mark].kind {
            PlayerSpecKind::Person => Self::Person,
            PlayerSpecKind::Replay => Self::Replay { ended: false },
            PlayerSpecKind::BuiltIn(spec) => {
                // `-delay 0` asks for no waiting, not for a bot that cannot think.
                let spec = if options.delay_ms > 0 {
                    spec.clone().with_default_ms(options.delay_ms)
                } else {
                    spec.clone()
                };
                let seed = if mark == Player::X { options.seed } else { !options.seed };
                Self::Bot(spec.build(options.opening.start().variant(), seed, Limits::default())?)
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
