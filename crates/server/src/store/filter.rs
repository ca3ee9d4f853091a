//! Which games to list, for `/api/games` and `uttt export` alike.

use std::str::FromStr;

use uttt_core::{Outcome, Player, Record, Variant, names};

/// How a game ended for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// It won.
    Win,
    /// It drew.
    Draw,
    /// It lost.
    Loss,
}

impl GameResult {
    pub(super) fn for_seat(self, seat: Player) -> Outcome {
        match self {
            Self::Win => Outcome::Win(seat),
            Self::Draw => Outcome::Draw,
            Self::Loss => Outcome::Win(seat.opponent()),
        }
    }
}

impl FromStr for GameResult {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "win" => Ok(Self::Win),
            "draw" => Ok(Self::Draw),
            "loss" => Ok(Self::Loss),
            _ => Err("write win, draw or loss"),
        }
    }
}

/// Conditions that a game must all meet. The default lets every game through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub(super) player: Option<String>,
    pub(super) opponent: Option<String>,
    pub(super) result: Option<GameResult>,
    pub(super) league: Option<String>,
    pub(super) room: Option<String>,
    pub(super) variant: Option<Variant>,
    pub(super) before: Option<i64>,
    pub(super) needs_moves: bool,
}

pub(super) fn player_name(name: &str) -> String {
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

    pub(super) fn matches(&self, seq: i64, record: &Record) -> bool {
        let fits_seat = |seat: Player| {
            self.player.as_ref().is_none_or(|name| *name == record.players[seat])
                && self.opponent.as_ref().is_none_or(|name| *name == record.players[seat.opponent()])
                && self.result.is_none_or(|result| record.winner == Some(result.for_seat(seat)))
        };
        Player::BOTH.into_iter().any(fits_seat)
            && (self.league.is_none() || self.league == record.league)
            && self.room.as_ref().is_none_or(|room| *room == record.room)
            && self.variant.is_none_or(|variant| variant == record.variant)
            && self.before.is_none_or(|before| seq < before)
            && !(self.needs_moves && record.moves.is_empty())
    }
}
