//! The same pairings in every round, so that standings are fair at any moment.

use super::scheduler::{Games, ScheduledGame, Scheduler};
use crate::plan::{Method, Plan};

/// In each round every pairing plays the same opening from both sides.
pub struct RoundRobin {
    /// The pairings, in batches in which nobody plays twice, so that concurrent games seldom need a second
    /// process of one bot.
    pub(super) batches: Vec<Vec<(usize, usize)>>,
    pub(super) rounds: u64,
}

impl RoundRobin {
    /// Every entrant meets every other.
    pub fn new(plan: &Plan) -> Self {
        let players = plan.names.len();
        let batch =
            |sum| (0..players).map(|a| (a, (players + sum - a) % players)).filter(|(a, b)| a < b).collect();
        Self { batches: (0..players).map(batch).collect(), rounds: plan.rounds() }
    }
}

impl Scheduler for RoundRobin {
    fn method(&self) -> Method {
        Method::default()
    }

    fn pair_count(&self) -> u64 {
        self.rounds * self.batches.iter().flatten().count() as u64
    }

    fn next_games(&self, _concurrency: usize) -> Games {
        let batches = self.batches.clone();
        let mut pairs = 0..;
        Box::new((0..self.rounds).flat_map(move |round| {
            let mut games = Vec::new();
            for batch in &batches {
                let numbered: Vec<_> = batch.iter().zip(&mut pairs).collect();
                for leg in [0, 1] {
                    games.extend(
                        numbered.iter().map(|&(&who, pair)| ScheduledGame::new(round, pair, leg, who)),
                    );
                }
            }
            games
        }))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use uttt_core::Player;

    use super::*;
    use crate::{Gauntlet, Settings};

    fn plan(players: usize) -> Plan {
        Plan::new(vec!["random".parse().unwrap(); players], Settings { games: 6, ..Settings::default() })
            .unwrap()
    }

    #[test]
    fn everyone_meets_everyone_once_a_round_from_each_side() {
        for players in 2..9 {
            let games: Vec<ScheduledGame> = RoundRobin::new(&plan(players)).next_games(1).collect();
            let meetings: HashSet<_> = games.iter().map(|game| (game.round, game.seats)).collect();
            assert_eq!([games.len(), meetings.len()], [3 * players * (players - 1); 2]);
            assert!(games.iter().all(|game| game.seats[Player::X] != game.seats[Player::O]));
        }
    }

    #[test]
    fn a_gauntlet_has_its_tested_player_in_every_game() {
        let games: Vec<ScheduledGame> = Gauntlet::new(&plan(5), "random-3").unwrap().next_games(1).collect();
        assert_eq!(games.len(), 24);
        assert!(games.iter().all(|game| game.seats.iter().any(|(_, &entrant)| entrant == 2)));
    }
}
