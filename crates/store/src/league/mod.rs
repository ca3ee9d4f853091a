//! A league: its settings, its keys, and the standings that follow from its games. The server's lobby pairs the bots.

mod admin;
mod key;
mod profile;
mod settings;
mod standings;
#[cfg(test)]
mod tests;

pub use admin::{LeagueAdmin, LeagueError};
pub use key::{KeyHash, has_key, mask_keys};
pub use profile::{PlayerProfile, RatedGame};
pub use settings::LeagueSettings;
pub(crate) use standings::Entry;
pub use standings::{Fit, LeagueResults, LeagueStanding, LeagueTable, Online};
