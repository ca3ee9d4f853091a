//! The `error` message.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why something was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// A move on turn that the rules do not allow, or whose `x` or `y` is no whole number.
    IllegalMove,
    /// A move out of turn or between games.
    NotYourTurn,
    /// A move for a position that is gone.
    LateMove,
    /// A message that is not a JSON object.
    BadJson,
    /// An `action` that does not exist, or that this kind of client may not send.
    UnknownAction,
    /// A hello or a URL that cannot be read, or no hello in time.
    BadHello,
    /// A `resume` token that holds no seat.
    BadResume,
    /// No seat is free.
    RoomFull,
    /// A setting differs from the room's.
    RoomMismatch,
    /// The server's token, an arena's ticket or a league's key is missing or wrong.
    Unauthorized,
    /// The server has as many connections as it takes.
    ServerFull,
    /// `seat_bot` named no built-in player that can play here.
    BadPlayer,
    /// The built-in players have all the work they can take.
    Busy,
    /// Another client is playing under that name in the open league.
    NameTaken,
    /// A league gives this bot no games for a while, since it has failed again and again.
    Rested,
    /// The league's standings are final.
    LeagueEnded,
    /// A code from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The `error` message: what was refused, and what to fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Refusal {
    /// For programs.
    pub code: ErrorCode,
    /// For people.
    pub message: String,
}

impl Refusal {
    /// A refusal that says `message`.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// The start of some text from a client, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    uttt_core::text::truncate(text, 60)
}
