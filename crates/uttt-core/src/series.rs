//! Keeping score over several games.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{Outcome, Player, Seats};

/// Wins and draws so far.
///
/// ```
/// use uttt_core::{Outcome, Player, Score};
///
/// let mut score = Score::default();
/// score.add(Outcome::Draw);
/// score.add(Outcome::Win(Player::O));
/// assert_eq!(score.series_result(Some(5), Some(3)), None);
/// assert_eq!(score.series_result(Some(2), None), Some(Outcome::Win(Player::O)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Games won from each seat.
    pub wins: Seats<u32>,
    /// Games drawn.
    pub draws: u32,
}

impl Score {
    /// Counts one more game.
    pub fn add(&mut self, outcome: Outcome) {
        let count = outcome.winner().map_or(&mut self.draws, |winner| &mut self.wins[winner]);
        *count = count.saturating_add(1);
    }

    /// The number of games counted.
    pub fn games(&self) -> u32 {
        self.wins[Player::X].saturating_add(self.wins[Player::O]).saturating_add(self.draws)
    }

    /// The result of a series that ends after `games` games or at `first_to` wins, once either is reached.
    pub fn series_result(&self, games: Option<u32>, first_to: Option<u32>) -> Option<Outcome> {
        let x = self.wins[Player::X];
        let o = self.wins[Player::O];
        let over =
            games.is_some_and(|games| self.games() >= games) || first_to.is_some_and(|n| x.max(o) >= n);
        over.then_some(match x.cmp(&o) {
            Ordering::Greater => Outcome::Win(Player::X),
            Ordering::Less => Outcome::Win(Player::O),
            Ordering::Equal => Outcome::Draw,
        })
    }
}

/// Who starts the next game of a series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NextStarter {
    /// The players take turns.
    #[default]
    Alternate,
    /// The loser does; after a draw they take turns.
    Loser,
    /// The same player always does.
    Same,
}

impl NextStarter {
    /// Who starts after a game that `starter` began and that ended in `outcome`.
    pub fn after(self, starter: Player, outcome: Outcome) -> Player {
        match (self, outcome) {
            (Self::Same, _) => starter,
            (Self::Loser, Outcome::Win(winner)) => winner.opponent(),
            (Self::Loser | Self::Alternate, _) => starter.opponent(),
        }
    }
}
