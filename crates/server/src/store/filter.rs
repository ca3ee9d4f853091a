//! Which games to list, for `/api/games` and `uttt export` alike.

use uttt_core::{Player, Record, Variant, names};

/// Conditions that a game must all meet. The default lets every game through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub(super) player: Option<String>,
    pub(super) room: Option<String>,
    pub(super) variant: Option<Variant>,
    pub(super) before: Option<i64>,
}

impl Filter {
    /// Names may be in any spelling. `before` keeps the games stored before the one of that number.
    pub fn new(
        player: Option<&str>,
        room: Option<&str>,
        variant: Option<Variant>,
        before: Option<i64>,
    ) -> Self {
        Self {
            player: player.map(|name| names::normalize(name.trim())),
            // A room that could not exist has no games, which is an answer and not a fault.
            room: room.map(|room| names::room(room).unwrap_or_else(|_| names::normalize(room))),
            variant,
            before,
        }
    }

    pub(super) fn matches(&self, seq: i64, record: &Record) -> bool {
        let has_seat =
            |name: &String| *name == record.players[Player::X] || *name == record.players[Player::O];
        self.player.as_ref().is_none_or(has_seat)
            && self.room.as_ref().is_none_or(|room| *room == record.room)
            && self.variant.is_none_or(|variant| variant == record.variant)
            && self.before.is_none_or(|before| seq < before)
    }
}
