//! A league: its settings, its keys, and the standings that follow from its games. The server's lobby pairs the bots.

mod admin;
mod key;
mod profile;
mod settings;
mod standings;
pub(crate) mod stored;
#[cfg(test)]
mod tests;

pub use admin::{LeagueAdmin, LeagueError};
pub use key::{KeyHash, has_key, mask_keys};
pub use profile::{PlayerProfile, RatedGame};
pub use settings::LeagueSettings;

pub use standings::{Fit, LeagueResults, LeagueStanding, LeagueTable, Online};
