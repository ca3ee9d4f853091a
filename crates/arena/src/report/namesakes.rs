//! Telling apart the players that have one name and different code.

use std::collections::{BTreeSet, HashMap};

use records::PlayedGame;
use uttt_core::Player;

use crate::standings::level_of;

/// How much of a digest is added to a name.
const DIGEST_CHARS: usize = 8;

/// The names that have been met with more than one digest or version.
#[derive(Default)]
pub(super) struct Namesakes {
    first_codes: HashMap<String, String>,
    pub names: BTreeSet<String>,
}

/// A level is the same player wherever it plays.
fn code(game: &PlayedGame, seat: Player) -> Option<&str> {
    game.code(seat).filter(|_| level_of(game, seat).is_none())
}

impl Namesakes {
    pub fn add(&mut self, game: &PlayedGame) {
        for (seat, name) in game.record.players.iter() {
            match (code(game, seat), self.first_codes.get(name)) {
                (Some(code), None) => drop(self.first_codes.insert(name.clone(), code.into())),
                (Some(code), Some(first)) if code != first => drop(self.names.insert(name.clone())),
                _ => {}
            }
        }
    }

    /// Adds its version, or the start of its digest, to each player of `game` whose name is among these.
    pub fn rename(&self, game: &mut PlayedGame) {
        for seat in Player::BOTH {
            if let Some(code) = code(game, seat).filter(|_| self.names.contains(&game.record.players[seat])) {
                let length = if game.origin(seat).is_some() { DIGEST_CHARS } else { usize::MAX };
                let label = format!(" ({})", code.chars().take(length).collect::<String>());
                game.record.players[seat] += &label;
            }
        }
    }
}
