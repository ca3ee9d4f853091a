//! Ratings from the tallies. A fit is slow, so it is shared and kept until the tallies change.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Instant,
};

use ratings::Trial;
use records::{Standing, rate_groups};
use rusqlite::{Connection, Result};
use serde::Serialize;
use uttt_core::Variant;

use crate::tally::HeadToHead;

/// The ratings from one variant's games outside leagues.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Leaderboard {
    /// Best first, though only those of one group compare. Each has its rank in its own group.
    pub players: Vec<Standing>,
    /// The sets of players that games connect, the largest first.
    pub groups: Vec<Vec<String>>,
}

/// The rated results of one variant.
#[derive(Default)]
pub(crate) struct Tallies {
    names: Vec<String>,
    pairs: Vec<HeadToHead>,
}

impl Tallies {
    pub fn read(connection: &Connection, variant: Variant) -> Result<Self> {
        let sql =
            format!("SELECT a, b, {} FROM tallies WHERE variant = ? ORDER BY a, b", HeadToHead::COLUMNS);
        let mut statement = connection.prepare_cached(&sql)?;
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
            let pair = HeadToHead::read(player(0)?, player(1)?, row)?;
            tallies.pairs.push(pair);
        }
        Ok(tallies)
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.names.hash(&mut hasher);
        self.pairs.hash(&mut hasher);
        hasher.finish()
    }

    /// Rates each group by itself, from its distinct games.
    pub fn fit(self) -> Leaderboard {
        let mut players: Vec<Standing> = self.names.iter().map(|name| Standing::new(name)).collect();
        for pair in &self.pairs {
            pair.credit(&mut players);
        }
        let evidence: Vec<_> = self.pairs.iter().map(HeadToHead::evidence).collect();
        let rated = rate_groups(players, &evidence, Trial::Game, |_| None);
        let groups =
            rated.iter().map(|group| group.iter().map(|player| player.name.clone()).collect()).collect();
        let mut players = rated.concat();
        players.sort_by(Standing::best_first);
        Leaderboard { players, groups }
    }
}

struct CachedFit {
    standings: Arc<Leaderboard>,
    fingerprint: u64,
    /// When the tallies were last known to be those of this fit.
    current_at: Instant,
}

/// The latest fit of each variant that was asked for.
#[derive(Default)]
pub(crate) struct Leaderboards {
    fits: HashMap<Variant, CachedFit>,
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
                self.fits.insert(variant, CachedFit { standings, fingerprint, current_at });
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
        let results = uttt_core::Wdl { wins, draws: 0, losses: 1 };
        let pairs = vec![HeadToHead { a: 0, b: 1, all: results, distinct: results }];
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
        assert_eq!(boards.standings(variant, later, || tallies(4)).unwrap().players[0].results.wins, 4);
    }
}
