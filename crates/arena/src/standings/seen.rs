//! A set of hashes that spills to a temporary file, so that memory does not grow with the games.

use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::{Connection, OptionalExtension};
use uttt_core::Wdl;

use crate::error::{Error, Result};

/// 64 bits that stand for `value`. They mean nothing outside this process.
pub(super) fn hash(value: impl Hash) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
}

pub(crate) struct SeenSet(Connection);

impl SeenSet {
    pub fn new() -> Result<Self> {
        // With no name, SQLite makes a file only once its cache is full, and removes it again.
        let database = Connection::open("").map_err(Error::Scratch)?;
        let setup = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -512;
                     CREATE TABLE seen (fingerprint INTEGER PRIMARY KEY);
                     CREATE TABLE results (fingerprint INTEGER PRIMARY KEY, wins, draws, losses); BEGIN";
        database.execute_batch(setup).map_err(Error::Scratch)?;
        Ok(Self(database))
    }

    /// Whether `value` is new.
    pub fn insert(&mut self, value: impl Hash) -> Result<bool> {
        let mut insert =
            self.0.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?)").map_err(Error::Scratch)?;
        Ok(insert.execute([hash(value)]).map_err(Error::Scratch)? == 1)
    }

    /// Lets `change` alter the results that are kept for `value`, which has none at first.
    pub fn change_results(&mut self, value: impl Hash, change: impl FnOnce(&mut Wdl)) -> Result<()> {
        let key = hash(value);
        let update = || {
            let mut select =
                self.0.prepare_cached("SELECT wins, draws, losses FROM results WHERE fingerprint = ?")?;
            let counts = select.query_row([key], |row| <(i64, i64, i64)>::try_from(row)).optional()?;
            let [wins, draws, losses] = <[i64; 3]>::from(counts.unwrap_or_default()).map(i64::cast_unsigned);
            let mut results = Wdl { wins, draws, losses };
            change(&mut results);
            let [wins, draws, losses] = [results.wins, results.draws, results.losses].map(u64::cast_signed);
            self.0
                .prepare_cached("REPLACE INTO results VALUES (?, ?, ?, ?)")?
                .execute([key, wins, draws, losses])
        };
        update().map(drop).map_err(Error::Scratch)
    }

    pub fn contains(&self, value: impl Hash) -> Result<bool> {
        let mut select =
            self.0.prepare_cached("SELECT 1 FROM seen WHERE fingerprint = ?").map_err(Error::Scratch)?;
        select.exists([hash(value)]).map_err(Error::Scratch)
    }
}
