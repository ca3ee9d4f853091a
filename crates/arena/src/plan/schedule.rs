//! Who meets whom, in which order. The schedule is computed as it is read, and never stored.

use std::str::FromStr;

use uttt_core::{Seats, stable_hash};

/// One of N equal shares of a schedule. As text it is `I/N`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    /// This shard's one pair among the `block`th N. Taking every Nth would tie a shard to some pairings,
    /// and leave those of a slow bot to a few machines.
    fn pair_in(self, block: u64) -> u128 {
        let count = u128::from(self.count);
        let offset = if block == 0 { 0 } else { stable_hash([block.to_le_bytes()]) };
        u128::from(block) * count + (u128::from(self.index) + u128::from(offset)) % count
    }

    fn contains(self, pair: u64) -> bool {
        self.pair_in(pair / self.count) == u128::from(pair)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index: index - 1, count }),
            _ => Err("write I/N with I from 1 to N, as in 2/8"),
        }
    }
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScheduledGame {
    /// In a round, every pairing plays the same opening from both sides.
    pub round: u64,
    pub pair: u64,
    pub leg: u8,
    /// Indices of entrants. X always starts.
    pub seats: Seats<usize>,
}

/// A round robin, or a gauntlet in which one entrant meets each of the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    entrants: usize,
    gauntlet: Option<usize>,
    rounds: u64,
}

impl Schedule {
    /// `gauntlet` is the index of an entrant, and `games` is the number for each pairing.
    pub fn new(entrants: usize, gauntlet: Option<usize>, games: u32) -> Self {
        Self { entrants, gauntlet, rounds: u64::from(games / 2) }
    }

    /// The pairings, in batches in which nobody plays twice, so that concurrent games seldom need a second
    /// process of one bot.
    fn batches(self) -> Vec<Vec<(usize, usize)>> {
        let players = self.entrants;
        if let Some(tested) = self.gauntlet {
            return (0..players)
                .filter(|&other| other != tested)
                .map(|other| vec![(tested, other)])
                .collect();
        }
        let batch =
            |sum| (0..players).map(|a| (a, (players + sum - a) % players)).filter(|(a, b)| a < b).collect();
        (0..players).map(batch).collect()
    }

    /// How many games `shard` has.
    pub fn game_count(self, shard: Shard) -> u64 {
        let pairings: u64 = self.batches().iter().map(|batch| batch.len() as u64).sum();
        let pairs = self.rounds * pairings;
        let whole_blocks = pairs / shard.count;
        2 * (whole_blocks + u64::from(shard.pair_in(whole_blocks) < u128::from(pairs)))
    }

    /// The games of `shard`, round by round, so that standings are fair at any moment. Both games of a
    /// pair are in the same shard.
    pub fn games(self, shard: Shard) -> impl Iterator<Item = ScheduledGame> {
        let batches = self.batches();
        let mut pairs = 0..;
        (0..self.rounds).flat_map(move |round| {
            let mut games = Vec::new();
            for batch in &batches {
                let numbered = batch.iter().zip(&mut pairs);
                let in_shard: Vec<_> = numbered.filter(|&(_, pair)| shard.contains(pair)).collect();
                for leg in [0, 1] {
                    games.extend(in_shard.iter().map(|&(&(a, b), pair)| {
                        let seats = if leg == 0 { Seats::new(a, b) } else { Seats::new(b, a) };
                        ScheduledGame { round, pair, leg, seats }
                    }));
                }
            }
            games
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use uttt_core::Player;

    use super::*;

    #[test]
    fn everyone_meets_everyone_once_a_round_from_each_side() {
        for players in 2..9 {
            let games: Vec<ScheduledGame> = Schedule::new(players, None, 6).games(Shard::default()).collect();
            let meetings: HashSet<_> = games.iter().map(|game| (game.round, game.seats)).collect();
            assert_eq!([games.len(), meetings.len()], [3 * players * (players - 1); 2]);
            assert!(games.iter().all(|game| game.seats[Player::X] != game.seats[Player::O]));
        }
    }

    #[test]
    fn a_gauntlet_has_its_tested_player_in_every_game() {
        let games: Vec<ScheduledGame> = Schedule::new(5, Some(2), 6).games(Shard::default()).collect();
        assert_eq!(games.len(), 24);
        assert!(games.iter().all(|game| game.seats.iter().any(|(_, &entrant)| entrant == 2)));
    }

    #[test]
    fn a_shard_is_not_tied_to_one_pairing() {
        let seats: HashSet<_> =
            Schedule::new(4, None, 6).games("2/6".parse().unwrap()).map(|game| game.seats).collect();
        assert!(seats.len() > 2);
    }

    #[test]
    fn shards_share_out_the_whole_schedule() {
        let schedule = Schedule::new(4, None, 6);
        let mut whole: Vec<ScheduledGame> = schedule.games(Shard::default()).collect();
        whole.sort_by_key(|game| (game.pair, game.leg));
        for count in [2, 5, 40] {
            let mut merged = Vec::new();
            for shard in (0..count).map(|index| Shard { index, count }) {
                assert_eq!(schedule.games(shard).count() as u64, schedule.game_count(shard));
                merged.extend(schedule.games(shard));
            }
            merged.sort_by_key(|game| (game.pair, game.leg));
            assert_eq!(merged, whole);
        }
    }
}
