//! A set of hashes that spills to a temporary file, so that memory does not grow with the games.

use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::Connection;

use crate::error::{Error, Result};

/// 64 bits that stand for `value`. They mean nothing outside this process.
pub(super) fn hash(value: impl Hash) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
}

pub(super) struct SeenSet(Connection);

impl SeenSet {
    pub fn new() -> Result<Self> {
        // With no name, SQLite makes a file only once its cache is full, and removes it again.
        let database = Connection::open("").map_err(Error::Scratch)?;
        let setup = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -512;
                     CREATE TABLE seen (fingerprint INTEGER PRIMARY KEY); BEGIN";
        database.execute_batch(setup).map_err(Error::Scratch)?;
        Ok(Self(database))
    }

    /// Whether `value` is new.
    pub fn insert(&mut self, value: impl Hash) -> Result<bool> {
        let mut insert =
            self.0.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?)").map_err(Error::Scratch)?;
        Ok(insert.execute([hash(value)]).map_err(Error::Scratch)? == 1)
    }

    pub fn contains(&self, value: impl Hash) -> Result<bool> {
        let mut select =
            self.0.prepare_cached("SELECT 1 FROM seen WHERE fingerprint = ?").map_err(Error::Scratch)?;
        select.exists([hash(value)]).map_err(Error::Scratch)
    }
}
