//! Finished games, in SQLite. One thread writes them in groups; a few read-only connections answer queries.

mod insert;
mod queries;
mod schema;
#[cfg(test)]
mod tests;
mod writer;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::Duration,
};

use parking_lot::Mutex;
pub use queries::{Filter, Standing};
use rusqlite::Connection;
use schema::Database;
use tokio::sync::{Semaphore, oneshot};
use uttt_core::{Record, Variant};
pub use writer::{Batch, Receipt};
use writer::{Health, Job, Writer};

const READERS: usize = 2;
const CLOSE_TIMEOUT: Duration = Duration::from_millis(1200);

/// A store that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The file is something else, and was left as it is.
    #[error("{} is not a uttt database, and was left untouched. Give --db another path", .0.display())]
    NotOurs(PathBuf),
    /// A newer uttt wrote the file, and it was left as it is.
    #[error("{} was written by a newer uttt (schema {found}; this one reads up to {known}), and was left untouched. Upgrade uttt, or give --db another path", .path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its schema version.
        found: i32,
        /// The newest that this version reads.
        known: i32,
    },
    /// The file or its folder cannot be opened.
    #[error("cannot open the database {}: {}", .0.display(), .1)]
    Open(PathBuf, Box<dyn std::error::Error + Send + Sync>),
    /// The store was closed with games that are not on disk.
    #[error("the last games could not be stored, and are lost")]
    Lost,
    /// A statement failed.
    #[error("the database failed: {0}")]
    Sql(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sql(error)
    }
}

/// The database of a running server.
pub struct Store {
    jobs: mpsc::SyncSender<Job>,
    health: Arc<Mutex<Health>>,
    path: PathBuf,
    readers: Arc<Mutex<Vec<Connection>>>,
    reading: Arc<Semaphore>,
}

impl Store {
    /// Opens the database and starts the writer, which calls `on_receipts` after each group.
    pub fn open(
        path: &Path,
        max_mb: u64,
        on_receipts: impl Fn(Vec<Receipt>) + Send + 'static,
    ) -> Result<Self, StoreError> {
        let database = Database::open(path)?;
        let (jobs, inbox) = mpsc::sync_channel(writer::BACKLOG);
        let path = database.path.clone();
        let health = Arc::default();
        tracing::info!(path = %path.display(), "keeping games");
        let writer = Writer::new(database, max_mb, Arc::clone(&health));
        std::thread::spawn(move || writer.run(&inbox, on_receipts));
        Ok(Self { jobs, health, path, readers: Arc::default(), reading: Arc::new(Semaphore::new(READERS)) })
    }

    /// Queues a record without waiting. If the answer is false it was not queued, and no receipt comes.
    pub fn submit(&self, record: Box<Record>, batch: Batch) -> bool {
        let queued = self.jobs.try_send(Job::Store(record, batch)).is_ok();
        if !queued {
            tracing::error!("the store is too far behind; a game is not kept");
        }
        queued
    }

    /// What the operator should see to before it becomes trouble.
    pub fn warning(&self) -> Option<String> {
        self.health.lock().warning.clone()
    }

    /// Up to `limit` records with their numbers, newest first.
    pub async fn games(&self, filter: Filter, limit: u32) -> Result<Vec<(i64, String)>, StoreError> {
        self.read(move |connection| queries::games(connection, &filter, limit)).await
    }

    /// The record of one game.
    pub async fn game(&self, id: String) -> Result<Option<String>, StoreError> {
        self.read(move |connection| queries::game(connection, &id)).await
    }

    /// Everyone with a rated game of `variant`, best first.
    pub async fn leaderboard(&self, variant: Variant) -> Result<Vec<Standing>, StoreError> {
        self.read(move |connection| queries::leaderboard(connection, variant)).await
    }

    /// What is wrong, if games are not being stored as they should.
    pub fn trouble(&self) -> Option<String> {
        self.health.lock().trouble()
    }

    /// Runs a query off the async threads.
    async fn read<R: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<R> + Send + 'static,
    ) -> Result<R, StoreError> {
        let (turn, readers, path) =
            (self.reading.clone().acquire_owned().await, self.readers.clone(), self.path.clone());
        let task = tokio::task::spawn_blocking(move || {
            let idle = readers.lock().pop();
            let connection = idle.map_or_else(|| schema::open_to_read(&path), Ok)?;
            let result = query(&connection);
            readers.lock().push(connection);
            drop(turn);
            Ok(result?)
        });
        task.await.map_err(|panic| StoreError::Open(self.path.clone(), panic.into()))?
    }

    /// Writes all that was submitted and closes the file.
    pub async fn close(&self) -> Result<(), StoreError> {
        // The writer must be the last to close, since that is what folds the log back into the file.
        self.readers.lock().clear();
        let ((done, closed), jobs) = (oneshot::channel(), self.jobs.clone());
        tokio::task::spawn_blocking(move || drop(jobs.send(Job::Close(done))));
        match tokio::time::timeout(CLOSE_TIMEOUT, closed).await {
            Ok(Ok(true)) => Ok(()),
            _ => Err(StoreError::Lost),
        }
    }
}

/// Every stored game's JSON, oldest first. A running server does not hinder it.
pub fn stored_games(
    path: &Path,
) -> Result<impl Iterator<Item = Result<String, StoreError>> + use<>, StoreError> {
    if !path.exists() {
        return Err(StoreError::Open(path.into(), "there is no such file".into()));
    }
    // In pages, since one long read behind a slow pipe would keep the server's log file growing.
    let (connection, mut after) = (schema::open_to_read(path)?, Some(0));
    let pages = std::iter::from_fn(move || match queries::oldest_after(&connection, after.take()?) {
        Ok(page) => {
            after = page.last().map(|(seq, _)| *seq);
            Some(page.into_iter().map(|(_, json)| Ok(json)).collect())
        }
        Err(error) => Some(vec![Err(error.into())]),
    });
    Ok(pages.flatten())
}

/// Adds `records` to the database at `path` in one transaction, skipping those it already has.
pub fn import(path: &Path, records: impl IntoIterator<Item = Record>) -> Result<(), StoreError> {
    Ok(insert::all(&mut Database::open(path)?.connection, records)?)
}
