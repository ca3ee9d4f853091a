//! What the server sends to viewers: a whole room in one message.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uttt_core::{Cell, NextStarter, Outcome, Player, Reason, Seats};

use crate::{ErrorCode, Name, RoomName, Snapshot, Symbol, seats_schema::SeatsSchema};

/// Everything about a room now. Each update replaces the last, so a slow viewer may skip some.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    /// The running game's position; between games, the last one's. `valid_actions` is empty unless
    /// `status` is `playing`.
    #[serde(flatten)]
    pub snapshot: Snapshot,
    /// Each seat's wins.
    #[schemars(with = "SeatsSchema<u32>")]
    pub match_scores: Seats<u32>,
    /// Whether player 1 is there.
    pub p1_connected: bool,
    /// Whether player 2 is there.
    pub p2_connected: bool,
    /// The room shown.
    pub room: RoomName,
    /// What it is doing.
    pub status: Status,
    /// Its settings.
    pub settings: RoomSettings,
    /// Who is in each seat.
    #[schemars(with = "SeatsSchema<Option<PlayerInfo>>")]
    pub players: Seats<Option<PlayerInfo>>,
    /// Who has left each free seat, until anyone sits down.
    #[serde(default)]
    #[schemars(with = "SeatsSchema<Option<PlayerInfo>>")]
    pub left: Seats<Option<PlayerInfo>>,
    /// The games drawn.
    pub draws: u32,
    /// The id of the game shown.
    pub game_id: Option<String>,
    /// Every action of the game shown.
    #[schemars(with = "Vec<[u8; 2]>")]
    pub moves: Vec<Cell>,
    /// Whose answer the room is waiting for.
    pub awaiting: Option<Awaiting>,
    /// The time until the pause between games ends; null outside one.
    pub next_game_ms: Option<u32>,
    /// Whether a person has had a takeback or a hint in the game shown.
    #[serde(default)]
    pub assisted: bool,
    /// What each side has left of its bank; left out with no bank.
    #[schemars(with = "Option<SeatsSchema<u32>>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub banks_ms: Option<Seats<u32>>,
    /// The latest refused move.
    pub refused: Option<RefusedMove>,
    /// The last game's result, which stays through the next game.
    pub last_result: Option<LastResult>,
    /// Who won the series, or 0, once `status` is `series_over`.
    #[schemars(with = "Option<u8>")]
    pub series_winner: Option<Outcome>,
}

/// What a room is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// A seat is free.
    Waiting,
    /// A game is running.
    Playing,
    /// Both seats are taken, and the next game has not begun.
    Paused,
    /// The series has ended.
    SeriesOver,
}

/// The settings in force in a room. They mean what they do in [`RoomOptions`](crate::RoomOptions).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoomSettings {
    /// Where each game starts; null for the empty board.
    pub position: Option<String>,
    /// The time for each move; 0 is no clock.
    pub move_ms: u32,
    /// Each side's time for the whole game; 0 is no bank.
    #[serde(default)]
    pub bank_ms: u32,
    /// What each move adds to its side's bank.
    #[serde(default)]
    pub increment_ms: u32,
    /// The pause between games.
    pub pause_ms: u32,
    /// The series' length in games.
    pub games: Option<u32>,
    /// The series' length in wins.
    pub first_to: Option<u32>,
    /// Who starts the first game, unless `position` says.
    #[schemars(with = "Option<u8>")]
    pub starter: Option<Player>,
    /// Who starts the next game.
    #[schemars(with = "String")]
    pub next_starter: NextStarter,
    /// The built-in player that takes the other seat.
    pub opponent: Option<String>,
    /// Whether games are stored.
    pub record: bool,
}

/// What sits in a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    /// A program that connected.
    Agent,
    /// A person on the page.
    Human,
    /// One of the server's own players.
    Builtin,
}

/// Who is in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerInfo {
    /// Their name.
    pub name: Name,
    /// What to draw for them. The two seats never have the same.
    pub symbol: Symbol,
    /// What they are.
    pub kind: PlayerKind,
    /// False while the seat is held for them after a drop.
    pub connected: bool,
    /// For how much longer the seat is then held; left out while they are connected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_ms: Option<u32>,
    /// Whether they have asked for a rematch.
    pub rematch: bool,
}

/// An answer that the room is waiting for. Times are as of when the update was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Awaiting {
    /// Who owes it.
    #[schemars(with = "u8")]
    pub player: Player,
    /// How long ago they were asked.
    pub waited_ms: u32,
    /// The time left on their clock; null with no clock.
    pub time_left_ms: Option<u32>,
    /// True if the game it was for has ended, and the next cannot start until the answer comes.
    pub late: bool,
}

/// A message from a player that was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RefusedMove {
    /// Who sent it.
    #[schemars(with = "u8")]
    pub player: Player,
    /// Their name. They may have left or changed seats since.
    pub name: Option<Name>,
    /// As in the `error` that they got.
    pub code: ErrorCode,
    /// As in the `error` that they got.
    pub message: String,
    /// The cell they tried, if it was one.
    #[schemars(with = "Option<[u8; 2]>")]
    pub cell: Option<Cell>,
    /// The game shown at the time.
    pub game_id: Option<String>,
    /// How many moves that game had then.
    pub ply: usize,
    /// How many messages this room has refused, so that a viewer can tell a new one.
    pub count: u64,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LastResult {
    /// The id of its record.
    pub game_id: String,
    /// 1, 2, 0 for a draw, or null for an aborted game.
    #[schemars(with = "Option<u8>")]
    pub winner: Option<Outcome>,
    /// Why it ended.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// Who played it. They may have left or changed seats since.
    #[schemars(with = "SeatsSchema<String>")]
    pub players: Seats<String>,
    /// Whether the record is on disk.
    pub stored: bool,
    /// Whether a person had a takeback or a hint in it.
    #[serde(default)]
    pub assisted: bool,
}

impl From<&uttt_core::Record> for LastResult {
    fn from(record: &uttt_core::Record) -> Self {
        let game_id = record.id.clone();
        let players = record.players.clone();
        let assisted = record.assisted;
        Self { game_id, winner: record.winner, reason: record.reason, players, stored: false, assisted }
    }
}
