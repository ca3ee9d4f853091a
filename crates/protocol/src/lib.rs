//! The JSON messages of the uttt game server, as serde types.
//!
//! A client opens a WebSocket, sends a [`Hello`] and then [`Action`]s, and receives [`ServerMessage`]s.
//! Readers ignore fields and message types they do not know, so both may be added to.
//!
//! ```
//! use protocol::{Action, ServerMessage};
//! use uttt_core::Game;
//!
//! let text = r#"{"type":"state","variant":"classic","current_turn":2,"turn":7,
//!                "board":[[1,0,0],[0,0,0],[0,0,0]],"valid_actions":[[1,0],[2,0]]}"#;
//! let ServerMessage::State(state) = ServerMessage::parse(text.as_bytes())? else { panic!() };
//! let first = state.view.to_position()?.moves().next().unwrap();
//! assert_eq!(
//!     serde_json::to_string(&Action::play(first, state.turn))?,
//!     r#"{"action":"move","x":1,"y":0,"turn":7}"#,
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod error;
mod hello;
mod names;
mod schema;
mod seats_schema;
mod to_player;
mod to_viewer;
mod view;

pub use action::{Action, BadAction};
pub use error::{ErrorCode, Refusal};
pub use hello::{Client, Hello, RoomOptions, SeatChoice};
pub use names::{LeagueName, Name, NameError, RoomName, Symbol, Version};
pub use schema::schema;
pub use to_player::{GameOver, SeriesOver, ServerMessage, Setup, State};
pub use to_viewer::{
    Awaiting, LastResult, PlayerInfo, PlayerKind, RefusedMove, RoomSettings, Status, Update,
};
pub use view::{Phase, Snapshot, View};

/// The largest message that the server accepts, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// A bot that crashes closes with code 1000, and a reason that is this and then its exception.
pub const CRASH_PREFIX: &str = "crashed: ";
