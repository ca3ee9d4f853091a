//! Ratings from the tallies. A fit is slow, so it is shared and kept until the tallies change.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    time::Instant,
};

use ratings::Tally;
use rusqlite::{Connection, Result};
use serde::Serialize;
use uttt_core::Variant;

/// A line of the leaderboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
}

/// The rated results of one variant.
#[derive(Default)]
pub(super) struct Tallies {
    names: Vec<String>,
    pairs: Vec<Tally>,
}

impl Tallies {
    pub fn read(connection: &Connection, variant: Variant) -> Result<Self> {
        let sql = "SELECT a, b, wins, draws, losses FROM tallies WHERE variant = ? ORDER BY a, b";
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
            let count = |column| row.get(column).map(i64::unsigned_abs);
            let pair =
                Tally { a: player(0)?, b: player(1)?, wins: count(2)?, draws: count(3)?, losses: count(4)? };
            tallies.pairs.push(pair);
        }
        Ok(tallies)
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.names.hash(&mut hasher);
        for pair in &self.pairs {
            (pair.a, pair.b, pair.wins, pair.draws, pair.losses).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Everyone's standing, best first.
    pub fn fit(self) -> Vec<Standing> {
        // Adding 0.0 turns -0.0 into 0.0.
        let tenths = |elo: f64| (elo * 10.0).round() / 10.0 + 0.0;
        let ratings = ratings::bradley_terry(self.names.len(), &self.pairs);
        let mut standings: Vec<_> = std::iter::zip(self.names, ratings)
            .map(|(name, rating)| Standing {
                name,
                rating: tenths(rating.rating),
                rating_low: tenths(rating.low),
                rating_high: tenths(rating.high),
                ..Standing::default()
            })
            .collect();
        for pair in self.pairs {
            for (player, wins, losses) in [(pair.a, pair.wins, pair.losses), (pair.b, pair.losses, pair.wins)]
            {
                standings[player].wins += wins;
                standings[player].draws += pair.draws;
                standings[player].losses += losses;
            }
        }
        standings.sort_by(|a, b| b.rating.total_cmp(&a.rating).then_with(|| a.name.cmp(&b.name)));
        standings
    }
}

struct Fit {
    standings: Vec<Standing>,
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
    ) -> Result<&[Standing], E> {
        if self.fits.get(&variant).is_none_or(|fit| fit.current_at <= asked_at) {
            let current_at = Instant::now();
            let tallies = read()?;
            let fingerprint = tallies.fingerprint();
            let unchanged = self.fits.remove(&variant).filter(|fit| fit.fingerprint == fingerprint);
            // Anyone may ask for any variant, so only those with games take memory.
            if !tallies.pairs.is_empty() {
                let standings = unchanged.map_or_else(|| tallies.fit(), |fit| fit.standings);
                self.fits.insert(variant, Fit { standings, fingerprint, current_at });
            }
        }
        Ok(self.fits.get(&variant).map_or(&[], |fit| &fit.standings))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn tallies(wins: u64) -> Result<Tallies, &'static str> {
        let pairs = vec![Tally { a: 0, b: 1, wins, draws: 0, losses: 1 }];
        Ok(Tallies { names: vec!["ada".into(), "bob".into()], pairs })
    }

    #[test]
    fn one_fit_serves_all_who_waited_and_lasts_until_the_tallies_change() {
        let mut boards = Leaderboards::default();
        let variant = Variant::Ultimate;
        let earlier = Instant::now() - Duration::from_millis(1);
        let later = Instant::now() + Duration::from_secs(3600);
        let first = boards.standings(variant, earlier, || tallies(3)).unwrap().as_ptr();
        assert_eq!(boards.standings(variant, earlier, || Err("read again")).unwrap().as_ptr(), first);
        assert_eq!(boards.standings(variant, later, || tallies(3)).unwrap().as_ptr(), first);
        assert_eq!(boards.standings(variant, later, || tallies(4)).unwrap()[0].wins, 4);
    }
}
