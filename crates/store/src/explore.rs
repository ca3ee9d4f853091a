//! Which games the opening explorer is asked about, for `/api/explorer` and `uttt openings` alike.

use records::{Continuations, Explorer, Question};
use uttt_core::{GameResult, Scoresheet};

use crate::{
    filter::{player_name, room_name},
    queries::Visible,
};

/// A position, and the games to look for it in.
#[derive(Clone, Debug)]
pub struct Exploration {
    /// The position and its players.
    pub question: Question,
    /// The one league to look in.
    pub league: Option<String>,
    visible: Visible,
}

impl Exploration {
    /// Names may be in any spelling. `players` are the side to move and the other.
    pub fn new(
        sheet: Scoresheet,
        players: [Option<&str>; 2],
        league: Option<&str>,
        visible: Visible,
    ) -> Self {
        let [player, opponent] = players.map(|name| name.map(player_name));
        Self { question: Question { sheet, player, opponent }, league: league.map(room_name), visible }
    }

    fn shows(&self, league: Option<&str>) -> bool {
        league.is_none_or(|league| self.visible.includes(league))
            && (self.league.is_none() || self.league.as_deref() == league)
    }

    /// What was played there.
    pub fn continuations(&self, explorer: &Explorer) -> Continuations {
        explorer.continuations(&self.question, |league| self.shows(league))
    }

    /// The numbers of the newest games that reached it, below `before` and with that `result` for the side to move.
    pub fn games(
        &self,
        explorer: &Explorer,
        result: Option<GameResult>,
        before: Option<i64>,
        limit: usize,
    ) -> Vec<i64> {
        let wanted = |number, found| {
            result.is_none_or(|result| result == found) && before.is_none_or(|before| number < before)
        };
        explorer.games(&self.question, |league| self.shows(league), wanted, limit)
    }
}
