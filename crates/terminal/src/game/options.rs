//! The settings of a game or a series.

use records::{Log, LogFile};
use uttt_core::{Scoresheet, Seats};

use super::player_spec::PlayerSpec;

/// What to play.
#[derive(Debug)]
pub struct PlayOptions {
    /// Who plays each mark.
    pub players: Seats<PlayerSpec>,
    /// The start position, and the moves made before the players take over.
    pub opening: Scoresheet,
    /// Whether the user gave `opening`, which then overrides the start position of a replayed game.
    pub opening_is_fixed: bool,
    /// Play on until someone has this many wins. Otherwise there is one game, or all those in `replay`.
    pub first_to: Option<u32>,
    /// How long a bot or a replay takes over a move.
    pub delay_ms: u32,
    /// Fixes the bots' random choices.
    pub seed: u64,
    /// The log that `replay` players read.
    pub replay: Option<Log>,
    /// Where the moves are written.
    pub log: Option<LogFile>,
    /// Whether `log` is the file that `replay` came from, which then stays as it is until a new move.
    pub log_is_replayed: bool,
    /// Something to tell the players under the first board.
    pub notice: Option<String>,
}
