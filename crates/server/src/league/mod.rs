//! What a league is, whoever asks: its settings, its keys, and the standings that follow from its games.
//!
//! Nothing here does I/O. The store keeps these things, and the lobby's `leagues` pairs the bots.

mod key;
mod profile;
mod settings;
mod standings;

pub use key::KeyHash;
pub(crate) use key::{has_key, mask_keys, new_key};
pub(crate) use profile::{PlayedGame, PlayerProfile};
pub use settings::LeagueSettings;
pub(crate) use standings::{Entry, EntryTally, Fit, LeagueResults, Online, tenths};
pub use standings::{LeagueStanding, LeagueTable};
