//! Which games to list, for `/api/games` and `uttt export` alike.

use uttt_core::{GameResult, Player, Record, Variant, names};

/// Conditions that a game must all meet. The default lets every game through. Names may be in any spelling, and an
/// empty one counts as not given.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// One of its players.
    pub player: Option<String>,
    /// The other.
    pub opponent: Option<String>,
    /// How it ended for `player`, of which there must be one.
    pub result: Option<GameResult>,
    /// The version in which `player`, of which there must be one, played it in a league.
    pub version: Option<String>,
    /// Its league.
    pub league: Option<String>,
    /// Its room.
    pub room: Option<String>,
    /// Its rules.
    pub variant: Option<Variant>,
    /// It was stored before the game of this number.
    pub before: Option<i64>,
    /// Whether a move must have been made in it.
    pub needs_moves: bool,
}

pub(crate) fn player_name(name: &str) -> String {
    names::normalize(name.trim())
}

/// A room or a league that could not exist has no games, which is an answer and not a fault.
pub(crate) fn room_name(name: &str) -> String {
    names::room(name).unwrap_or_else(|_| names::normalize(name))
}

impl Filter {
    /// The same conditions with the names as they are stored, and a lone opponent as the player.
    pub(crate) fn normalized(&self) -> Self {
        let stored = |name: &Option<String>, spell: fn(&str) -> String| {
            name.as_deref().filter(|name| !name.is_empty()).map(spell)
        };
        let mut players =
            [&self.player, &self.opponent].into_iter().filter_map(|name| stored(name, player_name));
        Self {
            player: players.next(),
            opponent: players.next(),
            version: stored(&self.version, player_name),
            league: stored(&self.league, room_name),
            room: stored(&self.room, room_name),
            ..*self
        }
    }

    /// Whether a game meets these conditions, which must be [normalized](Self::normalized).
    pub(crate) fn matches(&self, seq: i64, record: &Record) -> bool {
        let fits_seat = |seat: Player| {
            self.player.as_ref().is_none_or(|name| *name == record.players[seat])
                && self.opponent.as_ref().is_none_or(|name| *name == record.players[seat.opponent()])
                && self
                    .version
                    .as_ref()
                    .is_none_or(|version| record.versions.as_ref().is_some_and(|it| it[seat] == *version))
                && self.result.is_none_or(|result| record.result_for(seat) == Some(result))
        };
        Player::BOTH.into_iter().any(fits_seat)
            && (self.league.is_none() || self.league == record.league)
            && self.room.as_ref().is_none_or(|room| *room == record.room)
            && self.variant.is_none_or(|variant| variant == record.variant)
            && self.before.is_none_or(|before| seq < before)
            && !(self.needs_moves && record.moves.is_empty())
    }
}
