//! The game record, from which replays, standings and ratings are all computed.

use std::collections::BTreeMap;

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error as _, IgnoredAny},
};

use crate::{
    Cell, Game, GameResult, IllegalMove, NotationError, Outcome, Player, Position, Reason, Scoresheet, Seats,
    TimeControl, Variant, names,
};

/// One game. A file of records is JSON Lines; fields that a reader does not know are ignored.
///
/// ```
/// use uttt_core::{Outcome, Player, Record};
///
/// let record: Record = serde_json::from_str(
///     r#"{"format":1,"id":"k3x9q2m7","variant":"ultimate","players":{"1":"ada","2":"mcts"},
///         "starter":1,"moves":[[4,4],[3,3]],"winner":2,"reason":"timeout"}"#,
/// )?;
/// assert_eq!(record.winner, Some(Outcome::Win(Player::O)));
/// assert_eq!(record.replay()?.positions().count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The version of this format. A record newer than [`Record::FORMAT`] is refused.
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    /// Names this game among all others.
    pub id: String,
    /// The rules it was played by.
    pub variant: Variant,
    /// The start position's notation, or `None` for the empty board.
    #[serde(default)]
    pub position: Option<String>,
    /// The players' names, [normalized](names::normalize) when they are read.
    #[serde(deserialize_with = "normalized_players")]
    pub players: Seats<String>,
    /// Who moved first.
    pub starter: Player,
    /// Every action since the start position, an arena's opening moves included.
    pub moves: Vec<Cell>,
    /// How long each action took. An opening move took 0.
    #[serde(default)]
    pub times_ms: Vec<u32>,
    /// The result, or `None` for a game that was cut short.
    pub winner: Option<Outcome>,
    /// Why it ended.
    pub reason: Reason,
    /// When it began, in RFC 3339 and UTC.
    #[serde(default)]
    pub started_at: String,
    /// Where it was played.
    #[serde(default, deserialize_with = "normalized")]
    pub room: String,
    /// Whether it counts towards ratings.
    #[serde(default)]
    pub rated: bool,
    /// Whether a person had a takeback or a hint in it.
    #[serde(default, deserialize_with = "is_true", skip_serializing_if = "std::ops::Not::not")]
    pub assisted: bool,
    /// The time for each move; 0 is no clock.
    #[serde(default, deserialize_with = "null_as_zero")]
    pub move_ms: u32,
    /// Each side's time for the whole game; 0 is no bank.
    #[serde(default, deserialize_with = "null_as_zero", skip_serializing_if = "is_zero")]
    pub bank_ms: u32,
    /// What each move added to its side's bank.
    #[serde(default, deserialize_with = "null_as_zero", skip_serializing_if = "is_zero")]
    pub increment_ms: u32,
    /// In an arena or a league, how many of `moves` were the opening.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_plies: Option<u32>,
    /// In an arena or a league, what the loser sent or failed to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// In an arena, the game's place in its run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// The league that it was played in.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub league: Option<String>,
    /// Tells that league from others of its name.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub league_id: Option<String>,
    /// In a league, a number that is higher for each later pair of games, whatever the server's clock does.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub sequence: Option<i64>,
    /// In a league, each player's version.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub versions: Option<Seats<String>>,
    /// What each move's player said of it, if any move had a note.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub notes: Option<Vec<Option<String>>>,
    /// Whose notes the store has dropped for want of room.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub notes_dropped: Option<Seats<bool>>,
    /// In an arena, the end of what each move's bot printed during it, if any printed something.
    #[serde(default, deserialize_with = "unless_foreign", skip_serializing_if = "Option::is_none")]
    pub output: Option<Vec<Option<String>>>,
}

/// A game's place in an arena's run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// A hash of the run's settings and players.
    pub run: String,
    /// Which pair of games: one opening, played from both sides.
    pub pair: u64,
    /// Which game of the pair, 0 or 1.
    pub leg: u8,
    /// Which of its pairing's openings it has, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u64>,
    /// The run that began the folder, if this one has other players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extends: Option<String>,
    /// The command, and the flags that decided the game and that the record does not show otherwise.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
}

impl Schedule {
    /// The run that began its folder.
    pub fn first_run(&self) -> &str {
        self.extends.as_ref().unwrap_or(&self.run)
    }
}

/// A record that does not describe a game that could have been played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// The start position cannot be read.
    #[error("the start position is refused: {0}")]
    Position(NotationError),
    /// A move is not legal.
    #[error("move {number}: {error}")]
    Move {
        /// Which move, from 1.
        number: usize,
        /// What is wrong with it.
        error: IllegalMove,
    },
    /// The moves lead to another result than the one recorded.
    #[error("the moves do not lead to the recorded winner and reason ({0})")]
    Result(Reason),
}

impl Record {
    /// The version of the format that this crate writes.
    pub const FORMAT: u32 = 1;

    /// An unrated record of the game on `sheet`. Unless the moves ended it, it is `aborted`.
    pub fn new(id: String, players: Seats<String>, sheet: &Scoresheet) -> Self {
        let start = sheet.start();
        let result = sheet.result();
        let variant = start.variant();
        let starter = start.to_move();
        Self {
            format: Self::FORMAT,
            id,
            variant,
            position: (*start != Position::new(variant, starter)).then(|| start.to_string()),
            players,
            starter,
            moves: sheet.moves().to_vec(),
            times_ms: vec![0; sheet.moves().len()],
            winner: result.map(|(outcome, _)| outcome),
            reason: result.map_or(Reason::Aborted, |(_, reason)| reason),
            started_at: String::new(),
            room: String::new(),
            rated: false,
            assisted: false,
            move_ms: 0,
            bank_ms: 0,
            increment_ms: 0,
            opening_plies: None,
            fault: None,
            schedule: None,
            league: None,
            league_id: None,
            sequence: None,
            versions: None,
            notes: None,
            notes_dropped: None,
            output: None,
        }
    }

    /// How it ended for the player in `seat`, unless it was cut short.
    pub fn result_for(&self, seat: Player) -> Option<GameResult> {
        Some(self.winner?.result_for(seat))
    }

    /// Who lost by a [fault](Reason::is_fault), if anyone did.
    pub fn seat_at_fault(&self) -> Option<Player> {
        self.winner?.winner().filter(|_| self.reason.is_fault()).map(Player::opponent)
    }

    /// The note on `moves[ply]`.
    pub fn note_at(&self, ply: usize) -> Option<&str> {
        self.notes.as_ref()?.get(ply)?.as_deref()
    }

    /// What was printed during `moves[ply]`.
    pub fn output_at(&self, ply: usize) -> Option<&str> {
        self.output.as_ref()?.get(ply)?.as_deref()
    }

    /// Sets `notes` to what `note` gives for each ply.
    pub fn set_notes(&mut self, note: impl FnMut(usize) -> Option<String>) {
        self.notes = self.for_each_move(note);
    }

    /// Each note, with its ply and the seat that wrote it. A record that cannot be replayed has none.
    pub fn authored_notes(&self) -> Vec<(usize, Player, &str)> {
        let Some(sheet) = self.notes.as_ref().and_then(|_| self.replay().ok()) else { return Vec::new() };
        let note = |(ply, position): (usize, Position)| Some((ply, position.to_move(), self.note_at(ply)?));
        sheet.positions().enumerate().filter_map(note).collect()
    }

    /// Keeps only the notes of the seats that are `wanted`.
    pub fn retain_notes(&mut self, wanted: impl Fn(Player) -> bool) {
        let kept = self.authored_notes().into_iter().filter(|(_, seat, _)| wanted(*seat));
        let mut kept: BTreeMap<_, _> = kept.map(|(ply, _, note)| (ply, note.to_owned())).collect();
        self.set_notes(|ply| kept.remove(&ply));
    }

    /// Drops the notes of the `unwanted` seats, and says so in the record.
    pub fn drop_notes(&mut self, unwanted: impl Fn(Player) -> bool) {
        let authors: Vec<_> = self.authored_notes().into_iter().map(|(_, seat, _)| seat).collect();
        for seat in authors.into_iter().filter(|&seat| unwanted(seat)) {
            self.notes_dropped.get_or_insert_default()[seat] = true;
        }
        self.retain_notes(|seat| !unwanted(seat));
    }

    /// Sets `output` to what `output` gives for each ply.
    pub fn set_output(&mut self, output: impl FnMut(usize) -> Option<String>) {
        self.output = self.for_each_move(output);
    }

    fn for_each_move(&self, text: impl FnMut(usize) -> Option<String>) -> Option<Vec<Option<String>>> {
        let texts: Vec<_> = (0..self.moves.len()).map(text).collect();
        texts.iter().any(Option::is_some).then_some(texts)
    }

    /// Notes the limits that the game was played under.
    pub fn set_time_control(&mut self, control: TimeControl) {
        self.move_ms = control.move_ms;
        self.bank_ms = control.bank_ms;
        self.increment_ms = control.increment_ms;
    }

    /// Plays the game through, checking every move and the result.
    pub fn replay(&self) -> Result<Scoresheet, RecordError> {
        let start = Position::start(self.variant, self.position.as_deref(), Some(self.starter));
        let mut sheet = Scoresheet::new(start.map_err(RecordError::Position)?);
        for (number, &cell) in (1..).zip(&self.moves) {
            sheet.play(cell).map_err(|error| RecordError::Move { number, error })?;
        }
        let agrees = match (sheet.result(), self.winner) {
            // Equal counts may be recorded as either `full` or `count`.
            (Some((Outcome::Draw, Reason::Full)), Some(Outcome::Draw)) if self.reason == Reason::Count => {
                self.variant == Variant::UltimateCount
            }
            (Some((outcome, reason)), winner) => (Some(outcome), reason) == (winner, self.reason),
            (None, None) => self.reason == Reason::Aborted,
            (None, Some(Outcome::Win(_))) => !self.reason.is_on_the_board() && self.reason != Reason::Aborted,
            (None, Some(Outcome::Draw)) => false,
        };
        if agrees { Ok(sheet) } else { Err(RecordError::Result(self.reason)) }
    }
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        format @ 1..=Record::FORMAT => Ok(format),
        format => Err(D::Error::custom(format!(
            "this record has format {format}, but this version of uttt reads up to format {}",
            Record::FORMAT
        ))),
    }
}

fn normalized<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(names::normalize(&String::deserialize(deserializer)?))
}

fn normalized_players<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Seats<String>, D::Error> {
    let players = Seats::<String>::deserialize(deserializer)?;
    Ok(Seats::from_fn(|seat| names::normalize(&players[seat])))
}

/// Ignores a value of another shape: a stored record may use the field's name for something of its own.
fn unless_foreign<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Ours(T),
        Foreign(IgnoredAny),
    }
    Ok(match Field::deserialize(deserializer)? {
        Field::Ours(value) => Some(value),
        Field::Foreign(_) => None,
    })
}

fn is_true<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(unless_foreign(deserializer)? == Some(true))
}

fn is_zero(ms: &u32) -> bool {
    *ms == 0
}

fn null_as_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(0))
}
