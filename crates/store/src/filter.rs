//! Which games to list, for `/api/games` and `uttt export` alike.

use uttt_core::{GameResult, Player, Record, Variant, names};

/// Conditions that a game must all meet. The default lets every game through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub(crate) player: Option<String>,
    pub(crate) opponent: Option<String>,
    pub(crate) result: Option<GameResult>,
    pub(crate) league: Option<String>,
    pub(crate) room: Option<String>,
    pub(crate) variant: Option<Variant>,
    pub(crate) before: Option<i64>,
    pub(crate) needs_moves: bool,
}

pub(crate) fn player_name(name: &str) -> String {
    names::normalize(name.trim())
}

/// A room or a league that could not exist has no games, which is an answer and not a fault.
fn room_name(name: &str) -> String {
    names::room(name).unwrap_or_else(|_| names::normalize(name))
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
            player: player.map(player_name),
            room: room.map(room_name),
            variant,
            before,
            ..Self::default()
        }
    }

    /// Keeps the games of one league.
    #[must_use]
    pub fn in_league(self, league: Option<&str>) -> Self {
        Self { league: league.map(room_name), ..self }
    }

    /// Keeps the games that `opponent` played, against the player if there is one.
    #[must_use]
    pub fn against(self, opponent: Option<&str>) -> Self {
        match opponent.map(player_name) {
            opponent if self.player.is_none() => Self { player: opponent, ..self },
            opponent => Self { opponent, ..self },
        }
    }

    /// Keeps the games that ended so for the player, of which there must be one.
    #[must_use]
    pub fn with_result(self, result: Option<GameResult>) -> Self {
        Self { result, ..self }
    }

    /// Leaves out the games in which no move was made, if `needs_moves`.
    #[must_use]
    pub fn with_moves_only(self, needs_moves: bool) -> Self {
        Self { needs_moves, ..self }
    }

    pub(crate) fn matches(&self, seq: i64, record: &Record) -> bool {
        let fits_seat = |seat: Player| {
            self.player.as_ref().is_none_or(|name| *name == record.players[seat])
                && self.opponent.as_ref().is_none_or(|name| *name == record.players[seat.opponent()])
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
