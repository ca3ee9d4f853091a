//! Ratings from the tallies. A fit is slow, so it is shared and kept until the tallies change.

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Instant,
};

use ratings::Tally;
use rusqlite::{Connection, Result};
use serde::Serialize;
use uttt_core::Variant;

use super::tallies::counts;
use crate::league::{EntryTally, tenths};

/// A line of the leaderboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The games that repeat no other, on which the rating rests.
    pub distinct_games: u64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
}

/// The ratings from one variant's games outside leagues.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Leaderboard {
    /// Best first, though only those of one group compare.
    pub players: Vec<Standing>,
    /// The sets of players that games connect, the largest first.
    pub groups: Vec<Vec<String>>,
}

/// The rated results of one variant.
#[derive(Default)]
pub(super) struct Tallies {
    names: Vec<String>,
    pairs: Vec<EntryTally>,
}

impl Tallies {
    pub fn read(connection: &Connection, variant: Variant) -> Result<Self> {
        let sql = "SELECT a, b, wins, draws, losses, distinct_wins, distinct_draws, distinct_losses
                   FROM tallies WHERE variant = ? ORDER BY a, b";
        let mut statement = connection.prepare_cached(sql)?;
        let mut rows = statement.query([variant.to_string()])?;
        let mut indexes = HashMap::new();
        let mut tallies = Self::default();
        while let Some(row) = rows.next()? {
            let mut player = |column| -> Result<usize> {
                Ok(*indexes.entry(row.get::<_, String>(column)?).or_insert_with_key(|name| {
                    tallies.names.push(name.clone());
                    tallies.names.len() - 1
                }))
            };
            let pair =
                EntryTally { a: player(0)?, b: player(1)?, all: counts(row, 2)?, distinct: counts(row, 5)? };
            tallies.pairs.push(pair);
        }
        Ok(tallies)
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.names.hash(&mut hasher);
        for pair in &self.pairs {
            (pair.a, pair.b, pair.all, pair.distinct).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Rates each group by itself, from its distinct games.
    pub fn fit(self) -> Leaderboard {
        let mut players: Vec<_> =
            self.names.into_iter().map(|name| Standing { name, ..Standing::default() }).collect();
        let mut groups = ratings::groups(players.len(), self.pairs.iter().map(|pair| (pair.a, pair.b)));
        // Each player's group, and its index there.
        let mut places = vec![(0, 0); players.len()];
        for (group, members) in groups.iter().enumerate() {
            members.iter().enumerate().for_each(|(index, &player)| places[player] = (group, index));
        }
        let mut evidence = vec![Vec::new(); groups.len()];
        for EntryTally { a, b, all: [wins, draws, losses], distinct } in self.pairs {
            for (player, won, lost) in [(a, wins, losses), (b, losses, wins)] {
                players[player].wins += won;
                players[player].draws += draws;
                players[player].losses += lost;
                players[player].distinct_games += distinct.iter().sum::<u64>();
            }
            let [wins, draws, losses] = distinct;
            evidence[places[a].0].push(Tally { a: places[a].1, b: places[b].1, wins, draws, losses });
        }
        for (members, tallies) in groups.iter().zip(evidence) {
            for (&player, rating) in members.iter().zip(ratings::bradley_terry(members.len(), &tallies)) {
                players[player].rating = tenths(rating.rating);
                players[player].rating_low = tenths(rating.low);
                players[player].rating_high = tenths(rating.high);
            }
        }
        let best_first =
            |a: &Standing, b: &Standing| b.rating.total_cmp(&a.rating).then_with(|| a.name.cmp(&b.name));
        groups.iter_mut().for_each(|members| members.sort_by(|&a, &b| best_first(&players[a], &players[b])));
        groups.sort_by_key(|members| Reverse(members.len()));
        let names =
            |members: &Vec<usize>| members.iter().map(|&player| players[player].name.clone()).collect();
        let groups = groups.iter().map(names).collect();
        players.sort_by(best_first);
        Leaderboard { players, groups }
    }
}

struct Fit {
    standings: Arc<Leaderboard>,
    fingerprint: u64,
    /// When the tallies were last known to be those of this fit.
    current_at: Instant,
}

/// The latest fit of each variant that was asked for.
#[derive(Default)]
pub(super) struct Leaderboards {
    fits: HashMap<Variant, Fit>,
}

impl Leaderboards {
    /// The standings as they were at `asked_at` or later. So all who waited during one fit share the next.
    pub fn standings<E>(
        &mut self,
        variant: Variant,
        asked_at: Instant,
        read: impl FnOnce() -> Result<Tallies, E>,
    ) -> Result<Arc<Leaderboard>, E> {
        if self.fits.get(&variant).is_none_or(|fit| fit.current_at <= asked_at) {
            let current_at = Instant::now();
            let tallies = read()?;
            let fingerprint = tallies.fingerprint();
            let unchanged = self.fits.remove(&variant).filter(|fit| fit.fingerprint == fingerprint);
            // Anyone may ask for any variant, so only those with games take memory.
            if !tallies.pairs.is_empty() {
                let standings = unchanged.map_or_else(|| Arc::new(tallies.fit()), |fit| fit.standings);
                self.fits.insert(variant, Fit { standings, fingerprint, current_at });
            }
        }
        Ok(self.fits.get(&variant).map(|fit| fit.standings.clone()).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn tallies(wins: u64) -> Result<Tallies, &'static str> {
        let pairs = vec![EntryTally { a: 0, b: 1, all: [wins, 0, 1], distinct: [wins, 0, 1] }];
        Ok(Tallies { names: vec!["ada".into(), "bob".into()], pairs })
    }

    #[test]
    fn one_fit_serves_all_who_waited_and_lasts_until_the_tallies_change() {
        let mut boards = Leaderboards::default();
        let variant = Variant::Ultimate;
        let earlier = Instant::now() - Duration::from_millis(1);
        let later = Instant::now() + Duration::from_secs(3600);
        let first = boards.standings(variant, earlier, || tallies(3)).unwrap();
        assert!(Arc::ptr_eq(&boards.standings(variant, earlier, || Err("read again")).unwrap(), &first));
        assert!(Arc::ptr_eq(&boards.standings(variant, later, || tallies(3)).unwrap(), &first));
        assert_eq!(boards.standings(variant, later, || tallies(4)).unwrap().players[0].wins, 4);
    }
}
