//! Adding games from outside.

use std::{path::Path, thread, time::Duration};

use rusqlite::{Connection, TransactionBehavior};
use uttt_core::Record;

use crate::{
    database,
    error::Result,
    queries,
    rows::{self, GameRow},
};

/// The pause after a command's transaction, in which a running server gets its turn to write.
pub(crate) const PAUSE: Duration = Duration::from_millis(10);

/// Adds `records` to the database at `path` in one transaction, skipping those it already has.
pub fn import(path: &Path, records: impl IntoIterator<Item = Record>) -> Result<()> {
    Ok(rows::insert_all(&mut database::open(path)?, records.into_iter().map(GameRow::from))?)
}

/// What became of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Imported {
    /// It was stored.
    Added,
    /// It was there already.
    Known,
    /// It was not stored, since a different game has its id.
    IdTaken,
}

/// Adds games in short transactions, so that a running server can write between them.
pub struct Importer {
    connection: Connection,
}

impl Importer {
    /// How many games to give [`add`](Self::add) at a time.
    pub const BATCH: usize = 500;

    /// Opens the database, making it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { connection: database::open(path)? })
    }

    /// Stores the games in one transaction.
    pub fn add(&mut self, games: &[GameRow]) -> Result<Vec<Imported>> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let add = |game: &GameRow| {
            if rows::insert(&transaction, game)? {
                return Ok(Imported::Added);
            }
            let stored = queries::game(&transaction, &game.record.id)?;
            let stored = stored.and_then(|json| serde_json::from_str::<Record>(&json).ok());
            Ok(if stored.as_ref() == Some(&game.record) { Imported::Known } else { Imported::IdTaken })
        };
        let outcomes = games.iter().map(add).collect::<Result<_>>()?;
        transaction.commit()?;
        thread::sleep(PAUSE);
        Ok(outcomes)
    }
}
