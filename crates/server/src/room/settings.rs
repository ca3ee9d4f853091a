//! A room's settings, checked and complete.

use std::time::Duration;

use engine::Spec;
use protocol::{ErrorCode, Refusal, RoomOptions, RoomSettings};
use uttt_core::{Game, NextStarter, Player, Position, Variant};

use crate::referee::Clock;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub variant: Variant,
    pub position: Option<Position>,
    pub move_ms: u32,
    pub pause_ms: u32,
    pub games: Option<u32>,
    pub first_to: Option<u32>,
    pub starter: Player,
    pub next_starter: NextStarter,
    /// The canonical spec of a built-in player that can play `variant`.
    pub opponent: Option<String>,
    pub record: bool,
}

/// The built-in player that `text` names, if it can play `variant`.
pub fn builtin(text: &str, variant: Variant) -> Result<Spec, engine::SpecError> {
    let spec: Spec = text.parse()?;
    spec.check(variant)?;
    Ok(spec)
}

impl Settings {
    pub fn new(move_ms: u32, pause_ms: u32) -> Self {
        Self {
            variant: Variant::default(),
            position: None,
            move_ms,
            pause_ms,
            games: None,
            first_to: None,
            starter: Player::X,
            next_starter: NextStarter::default(),
            opponent: None,
            record: true,
        }
    }

    /// These settings, overridden by those that a client gave.
    pub fn with(&self, given: &RoomOptions) -> Result<Self, Refusal> {
        let refuse = |why: String| Refusal::new(ErrorCode::BadHello, why);
        let variant = given.variant.unwrap_or(self.variant);
        let starter = given.starter.unwrap_or(self.starter);
        let position = match &given.position {
            Some(notation) => Some(
                Position::start(variant, Some(notation), Some(starter))
                    .map_err(|why| refuse(format!("position is refused: {why}.")))?,
            ),
            None => self.position.filter(|position| position.variant() == variant),
        };
        if position.is_some_and(|position| position.outcome().is_some()) {
            return Err(refuse("position is refused: that game is already over.".into()));
        }
        let opponent = given.opponent.as_ref().or(self.opponent.as_ref()).map(|text| builtin(text, variant));
        let opponent = opponent.transpose().map_err(|why| refuse(format!("opponent is refused: {why}")))?;
        Ok(Self {
            variant,
            position,
            move_ms: given.move_ms.unwrap_or(self.move_ms),
            pause_ms: given.pause_ms.unwrap_or(self.pause_ms),
            games: given.games.or(self.games),
            first_to: given.first_to.or(self.first_to),
            starter,
            next_starter: given.next_starter.unwrap_or(self.next_starter),
            opponent: opponent.map(|spec| spec.to_string()),
            record: given.record.unwrap_or(self.record),
        })
    }

    /// Refuses a client that gave any setting other than these.
    pub fn confirm(&self, given: &RoomOptions) -> Result<(), Refusal> {
        let mismatch = |key: &str, ours: &str, theirs: &str| {
            let why =
                format!("This room has {key} {ours}, not {theirs}. Leave {key} out, or use another room.");
            Err(Refusal::new(ErrorCode::RoomMismatch, why))
        };
        // Checked first, because it decides how the other settings are read.
        if let Some(variant) = given.variant.filter(|variant| *variant != self.variant) {
            return mismatch("variant", &self.variant.to_string(), &variant.to_string());
        }
        let mut both = self.spelt_out().into_iter().zip(self.with(given)?.spelt_out());
        both.find(|(ours, theirs)| ours != theirs)
            .map_or(Ok(()), |((key, ours), (_, theirs))| mismatch(key, &ours, &theirs))
    }

    fn spelt_out(&self) -> [(&'static str, String); 9] {
        fn or_none(value: Option<impl ToString>) -> String {
            value.map_or("none".into(), |value| value.to_string())
        }
        [
            ("position", or_none(self.position)),
            ("move_ms", self.move_ms.to_string()),
            ("pause_ms", self.pause_ms.to_string()),
            ("games", or_none(self.games)),
            ("first_to", or_none(self.first_to)),
            ("starter", self.starter.number().to_string()),
            ("next_starter", format!("{:?}", self.next_starter).to_lowercase()),
            ("opponent", or_none(self.opponent.as_ref())),
            ("record", self.record.to_string()),
        ]
    }

    /// Where a game starts if `starter` is due to begin it.
    pub fn start(&self, starter: Player) -> Position {
        self.position.unwrap_or_else(|| Position::new(self.variant, starter))
    }

    pub fn first_starter(&self) -> Player {
        self.start(self.starter).to_move()
    }

    pub fn clock(&self) -> Option<Clock> {
        let per_move = Duration::from_millis(self.move_ms.into());
        (self.move_ms > 0).then_some(Clock { per_move, first_move: per_move, margin: Duration::ZERO })
    }

    pub fn for_viewers(&self) -> RoomSettings {
        let mut shown = RoomSettings::default();
        shown.position = self.position.map(|position| position.to_string());
        (shown.move_ms, shown.pause_ms) = (self.move_ms, self.pause_ms);
        (shown.games, shown.first_to, shown.next_starter) = (self.games, self.first_to, self.next_starter);
        (shown.opponent, shown.record) = (self.opponent.clone(), self.record);
        shown
    }
}
