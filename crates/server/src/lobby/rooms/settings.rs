//! A room's settings, checked and complete.

use engine::Spec;
use protocol::{ErrorCode, Refusal, RoomOptions, RoomSettings};
use uttt_core::{Game, NextStarter, Player, Position, TimeControl, Variant};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub variant: Variant,
    pub position: Option<Position>,
    pub time_control: TimeControl,
    pub pause_ms: u32,
    /// The operator's floor, to which a shorter `pause_ms` is raised.
    min_pause_ms: u32,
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
    pub fn new(time_control: TimeControl, pause_ms: u32, min_pause_ms: u32) -> Self {
        Self {
            variant: Variant::default(),
            position: None,
            time_control,
            pause_ms: pause_ms.max(min_pause_ms),
            min_pause_ms,
            games: None,
            first_to: None,
            starter: Player::X,
            next_starter: NextStarter::default(),
            opponent: None,
            record: true,
        }
    }

    /// The settings that viewers see for a single game from `start`.
    pub fn of_one_game(start: Position, time_control: TimeControl) -> Self {
        let variant = start.variant();
        let starter = start.to_move();
        let position = Some(start).filter(|start| *start != Position::new(variant, starter));
        Self { variant, position, starter, record: false, ..Self::new(time_control, 0, 0) }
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
        let ours = self.time_control;
        let bank_ms = given.bank_ms.unwrap_or(ours.bank_ms);
        let increment_ms = given.increment_ms.unwrap_or(if bank_ms > 0 { ours.increment_ms } else { 0 });
        if bank_ms == 0 && increment_ms > 0 {
            return Err(refuse("increment_ms adds to a bank: give bank_ms too.".into()));
        }
        Ok(Self {
            variant,
            position,
            time_control: TimeControl::per_move(given.move_ms.unwrap_or(ours.move_ms))
                .with_bank(bank_ms, increment_ms),
            pause_ms: given.pause_ms.unwrap_or(self.pause_ms).max(self.min_pause_ms),
            min_pause_ms: self.min_pause_ms,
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
        let mut both = self.as_text().into_iter().zip(self.with(given)?.as_text());
        both.find(|(ours, theirs)| ours != theirs)
            .map_or(Ok(()), |((key, ours), (_, theirs))| mismatch(key, &ours, &theirs))
    }

    fn as_text(&self) -> [(&'static str, String); 11] {
        fn or_none(value: Option<impl ToString>) -> String {
            value.map_or("none".into(), |value| value.to_string())
        }
        [
            ("position", or_none(self.position)),
            ("move_ms", self.time_control.move_ms.to_string()),
            ("bank_ms", self.time_control.bank_ms.to_string()),
            ("increment_ms", self.time_control.increment_ms.to_string()),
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

    pub fn for_viewers(&self) -> RoomSettings {
        RoomSettings {
            position: self.position.map(|position| position.to_string()),
            move_ms: self.time_control.move_ms,
            bank_ms: self.time_control.bank_ms,
            increment_ms: self.time_control.increment_ms,
            pause_ms: self.pause_ms,
            games: self.games,
            first_to: self.first_to,
            starter: Some(self.starter),
            next_starter: self.next_starter,
            opponent: self.opponent.clone(),
            record: self.record,
        }
    }
}
