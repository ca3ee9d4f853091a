//! What the user asks of a run.

use ratings::Sprt;
use uttt_core::{TimeControl, Variant};

/// The time limits when no flag sets them.
pub const DEFAULT_TIME_CONTROL: TimeControl =
    TimeControl::per_move(1000).with_first_move(5000).with_margin(50);

/// The longest time that a flag takes: one day.
pub const MAX_FLAG_MS: u32 = 86_400_000;

/// The time for each move when no flag sets it. A bank turns the default off.
pub const fn default_move_ms(bank_ms: u32) -> u32 {
    if bank_ms > 0 { 0 } else { DEFAULT_TIME_CONTROL.move_ms }
}

/// Everything but the players that decides which games are played.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The rules.
    pub variant: Variant,
    /// The games of each pairing.
    pub games: u32,
    /// The time limits.
    pub time_control: TimeControl,
    /// The random moves that start each game, or `None` for the variant's default.
    pub opening_plies: Option<u32>,
    /// This decides the openings and the built-in players' choices.
    pub seed: u64,
    /// The one player that all others meet, in place of a round robin.
    pub gauntlet: Option<String>,
    /// A sequential test, which ends a match once it accepts a hypothesis.
    pub sprt: Option<Sprt>,
}
