//! What a client sends after its hello.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Visitor};
use serde_json::{Value, value::RawValue};
use uttt_core::{Cell, Player};

use crate::{ErrorCode, Refusal, error::excerpt};

const EXAMPLE: &str = r#"{"action":"move","x":4,"y":4}"#;
const MAX_NOTE_CHARS: usize = 1000;

/// A message from a client that has said hello.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Plays a cell.
    Move {
        /// The column, from 0 at the left.
        x: u8,
        /// The row, from 0 at the top.
        y: u8,
        /// The `turn` of the `state` that this answers. Protocol 2 clients send it.
        #[serde(skip_serializing_if = "Option::is_none")]
        turn: Option<u64>,
        /// What the bot has to say of the move. Only the first 1,000 characters count.
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    /// Gives up the game.
    Resign,
    /// From a person, after `series_over`: asks for another series.
    Rematch,
    /// From a person who plays a built-in player: undoes their last move, and marks the game as assisted.
    Takeback,
    /// From a person who plays a built-in player: marks the game as assisted, since they are to get a hint.
    Hint,
    /// From a viewer or a person: asks for a `pong`, since a browser cannot send a WebSocket ping.
    Ping,
    /// From a viewer or a person: fills a free seat with a built-in player.
    SeatBot {
        /// Its spec, such as `minimax` or `level:3`.
        player: String,
        /// Which seat; the first free one by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<u8>")]
        seat: Option<Player>,
    },
    /// From a viewer or a person: frees a seat that `seat_bot` filled.
    UnseatBot {
        /// Which seat; every such seat by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<u8>")]
        seat: Option<Player>,
    },
}

/// A message that is not a well-formed [`Action`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{refusal}")]
pub struct BadAction {
    /// The `error` to answer with: `bad_json`, `unknown_action`, `bad_player`, or `illegal_move` for a
    /// move whose `x` or `y` names no cell.
    pub refusal: Refusal,
    /// The `turn` that it named, if any.
    pub turn: Option<u64>,
}

/// The fields of every action, with their types still unchecked so that a wrong one can be explained.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RawAction<'a> {
    action: Value,
    x: Value,
    y: Value,
    turn: Value,
    player: Value,
    seat: Value,
    /// Left unread here, so that no note can cost the move.
    #[serde(borrow)]
    note: Option<&'a RawValue>,
}

impl Action {
    /// A move, in answer to the `state` with this `turn`.
    pub fn play(cell: Cell, turn: Option<u64>) -> Self {
        Self::Move { x: cell.x, y: cell.y, turn, note: None }
    }

    /// Adds a note to a move, cut to its first 1,000 characters. Any other action stays as it is.
    #[must_use]
    pub fn with_note(mut self, text: Option<&str>) -> Self {
        if let Self::Move { note, .. } = &mut self {
            let text = text.filter(|text| !text.is_empty());
            *note = text.map(|text| text.chars().take(MAX_NOTE_CHARS).collect());
        }
        self
    }

    /// Reads a message, or says what is wrong with it. A note that is not text is left out.
    pub fn parse(message: &[u8]) -> Result<Self, BadAction> {
        usual_move(message).map_or_else(|| Self::parse_any(message), Ok)
    }

    fn parse_any(message: &[u8]) -> Result<Self, BadAction> {
        let raw: RawAction<'_> = json_object(message, EXAMPLE)
            .map_err(|why| BadAction { refusal: Refusal::new(ErrorCode::BadJson, why), turn: None })?;
        let turn = as_integer(&raw.turn).and_then(|turn| u64::try_from(turn).ok());
        raw.check(turn).map_err(|refusal| BadAction { refusal, turn })
    }
}

/// A move as JSON libraries write it, with its fields in the manual's order and no note. Most messages are such
/// moves, and reading them through serde is about a twentieth of all that the server does for one game.
fn usual_move(message: &[u8]) -> Option<Action> {
    let rest = after(after(message, br#"{"action":"#)?, br#""move""#)?;
    let (x, rest) = number_field(rest, br#""x":"#)?;
    let (y, rest) = number_field(rest, br#""y":"#)?;
    let (turn, rest) =
        number_field(rest, br#""turn":"#).map_or((None, rest), |(turn, rest)| (Some(turn), rest));
    (rest == b"}").then_some(Action::Move { x: x.try_into().ok()?, y: y.try_into().ok()?, turn, note: None })
}

/// What follows `token` and an optional space.
fn after<'a>(text: &'a [u8], token: &[u8]) -> Option<&'a [u8]> {
    let rest = text.strip_prefix(token)?;
    Some(rest.strip_prefix(b" ").unwrap_or(rest))
}

/// The number after a comma and `key`, and what follows it.
fn number_field<'a>(text: &'a [u8], key: &[u8]) -> Option<(u64, &'a [u8])> {
    let text = after(after(text, b",")?, key)?;
    let (digits, rest) = text.split_at(text.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count());
    let number = digits.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0'));
    matches!(digits, [b'0'] | [b'1'..=b'9', ..]).then_some((number, rest))
}

impl RawAction<'_> {
    fn check(&self, turn: Option<u64>) -> Result<Action, Refusal> {
        match self.action.as_str() {
            Some("move") if turn.is_none() && !self.turn.is_null() => Err(Refusal::new(
                ErrorCode::IllegalMove,
                format!("turn must be the number from the state, not {}.", value_excerpt(&self.turn)),
            )),
            Some("move") => {
                let cell = Cell::new(coordinate("x", &self.x)?, coordinate("y", &self.y)?);
                Ok(Action::play(cell, turn).with_note(self.note.and_then(lossy_text).as_deref()))
            }
            Some("resign") => Ok(Action::Resign),
            Some("rematch") => Ok(Action::Rematch),
            Some("takeback") => Ok(Action::Takeback),
            Some("hint") => Ok(Action::Hint),
            Some("ping") => Ok(Action::Ping),
            Some("seat_bot") => match self.player.as_str() {
                Some(player) => Ok(Action::SeatBot { player: player.to_owned(), seat: self.seat()? }),
                None => {
                    Err(Refusal::new(ErrorCode::BadPlayer, r#"seat_bot needs a player, such as "minimax"."#))
                }
            },
            Some("unseat_bot") => Ok(Action::UnseatBot { seat: self.seat()? }),
            _ => {
                let problem = match &self.action {
                    Value::Null => "The message has no action".to_owned(),
                    action => format!("{} is not an action", value_excerpt(action)),
                };
                Err(Refusal::new(ErrorCode::UnknownAction, format!("{problem}. A move is {EXAMPLE}.")))
            }
        }
    }

    fn seat(&self) -> Result<Option<Player>, Refusal> {
        Option::deserialize(&self.seat)
            .map_err(|_| Refusal::new(ErrorCode::BadPlayer, "seat must be 1 or 2."))
    }
}

/// The text of a JSON string, even with half a surrogate pair, as JavaScript leaves where it cuts an emoji.
fn lossy_text(json: &RawValue) -> Option<String> {
    struct LossyText;
    impl Visitor<'_> for LossyText {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("text")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }
    json.deserialize_bytes(LossyText).ok()
}

pub(crate) fn json_object<'a, T: Deserialize<'a>>(message: &'a [u8], example: &str) -> Result<T, String> {
    let explain = |why: String| {
        let sent = excerpt(&String::from_utf8_lossy(message));
        format!("{sent:?} is not a JSON object{why}. Send one like {example}.")
    };
    // serde would also fill a struct from an array.
    if message.trim_ascii_start().first() != Some(&b'{') {
        return Err(explain(String::new()));
    }
    serde_json::from_slice(message).map_err(|error| explain(format!(" ({error})")))
}

/// The value of a number with no fraction, however it is written.
pub(crate) fn as_integer(value: &Value) -> Option<i64> {
    value
        .as_i64()
        .or_else(|| value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64))
}

pub(crate) fn value_excerpt(value: &Value) -> String {
    excerpt(&value.to_string())
}

fn coordinate(name: &str, value: &Value) -> Result<u8, Refusal> {
    let problem = match as_integer(value).map(u8::try_from) {
        Some(Ok(coordinate)) => return Ok(coordinate),
        Some(Err(_)) => {
            format!("{name} = {} is off the board. Pick an entry of valid_actions.", value_excerpt(value))
        }
        None if value.is_null() => format!("{name} is missing. A move is {EXAMPLE}."),
        None => format!("{name} must be a whole number, not {}. A move is {EXAMPLE}.", value_excerpt(value)),
    };
    Err(Refusal::new(ErrorCode::IllegalMove, problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_reads_a_move_as_serde_does_whatever_byte_is_changed_or_added() {
        for text in [EXAMPLE, r#"{"action": "move", "x": 0, "y": 25, "turn": 123456789}"#] {
            assert!(usual_move(text.as_bytes()).is_some());
            for (at, replaced) in (0..text.len()).flat_map(|at| [(at, 0), (at, 1)]) {
                for byte in 0..=u8::MAX {
                    let mut message = text.as_bytes().to_vec();
                    message.splice(at..at + replaced, [byte]);
                    assert_eq!(Action::parse(&message), Action::parse_any(&message));
                }
            }
        }
    }
}
