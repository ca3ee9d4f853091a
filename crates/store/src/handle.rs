//! What a server holds of the store.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use protocol::{LeagueName, Name};
use rusqlite::Connection;
use tokio::{
    sync::{Mutex, Semaphore, oneshot},
    task::spawn_blocking,
    time::timeout,
};
use tokio_util::sync::CancellationToken;
use uttt_core::{Record, Variant};

use crate::{
    error::{Result, StoreError},
    filter::Filter,
    health::Health,
    leaderboard::{Leaderboard, Leaderboards, Tallies},
    league::{
        KeyHash, LeagueResults, RatedGame,
        stored::{self, LeagueRow, OnlineBots},
    },
    queries::{self, GamePage},
    queue::{Batch, Queue},
    readers::Readers,
    rescue,
    writer::{Receipt, Writer},
};

const MAX_HISTORY_QUERIES: usize = 2;
/// These two together leave the process time to be gone within 2 s of a signal.
const WRITER_TIMEOUT: Duration = Duration::from_millis(1100);
const RESCUE_TIMEOUT: Duration = Duration::from_millis(500);
/// A prompt exit is worth less than a whole database that only this process can still read.
const SAVE_TIMEOUT: Duration = Duration::from_secs(120);

/// The database of a running server.
pub struct Store {
    path: PathBuf,
    queue: Arc<Queue>,
    health: Arc<Health>,
    readers: Arc<Readers>,
    history_permits: Arc<Semaphore>,
    leaderboards: Arc<Mutex<Leaderboards>>,
    writer_ended: CancellationToken,
}

impl Store {
    /// Opens the database and starts the writer, which calls `on_receipts` after each group.
    pub fn open(
        path: &Path,
        max_mb: u64,
        on_receipts: impl Fn(Vec<Receipt>) + Send + 'static,
    ) -> Result<Self> {
        let path = std::path::absolute(path).map_err(StoreError::opening(path))?;
        let store = Self {
            readers: Arc::new(Readers::new(path.clone())),
            path,
            queue: Arc::default(),
            health: Arc::default(),
            history_permits: Arc::new(Semaphore::new(MAX_HISTORY_QUERIES)),
            leaderboards: Arc::default(),
            writer_ended: CancellationToken::new(),
        };
        let writer = Writer::open(store.path.clone(), max_mb, store.health.clone(), store.readers.clone())?;
        let queue = store.queue.clone();
        let ended = store.writer_ended.clone().drop_guard();
        let write = move || {
            let _ended = ended;
            writer.run(&queue, on_receipts);
        };
        thread::Builder::new().name("store".into()).spawn(write).map_err(StoreError::opening(&store.path))?;
        tracing::info!(path = %store.path.display(), "keeping games");
        Ok(store)
    }

    /// Queues a record without waiting. If the answer is false, no receipt comes.
    pub fn submit(&self, record: Box<Record>, batch: Batch) -> bool {
        // With no writer the game is still kept, for the rescue file at the stop.
        self.queue.push((*record).into(), batch) && !self.writer_ended.is_cancelled()
    }

    /// What is wrong, if games are not being stored as they should, or lately were not.
    pub fn trouble(&self) -> Option<String> {
        if self.writer_ended.is_cancelled() {
            return Some("the thread that writes them has stopped. Restart the server".into());
        }
        let displaced = self.readers.displacement().map(|displacement| displacement.describe().into());
        self.health.trouble(Instant::now()).or(displaced)
    }

    /// What the operator should see to, though games are being stored.
    pub fn warning(&self) -> Option<String> {
        self.health.warning()
    }

    /// The newest records that match, up to `limit`.
    pub async fn games(&self, filter: Filter, limit: u32) -> Result<GamePage> {
        self.read_history(move |connection| queries::page(connection, &filter, limit)).await
    }

    /// How many records match, up to `limit`.
    pub async fn count(&self, filter: Filter, limit: u32) -> Result<u32> {
        self.read_history(move |connection| queries::count(connection, &filter, limit)).await
    }

    /// Up to `limit` players whose names hold `search` in any letter case, the shortest first.
    pub async fn players(&self, search: &str, limit: usize) -> Result<Vec<String>> {
        let search = search.to_owned();
        self.read_history(move |connection| queries::players(connection, &search, limit)).await
    }

    /// The record of one game.
    pub async fn game(&self, id: String) -> Result<Option<String>> {
        self.read_history(move |connection| queries::game(connection, &id)).await
    }

    /// Everyone with a rated game of `variant`, best first.
    pub async fn leaderboard(&self, variant: Variant) -> Result<Arc<Leaderboard>> {
        let asked_at = Instant::now();
        // The task owns the lock, so a request that hangs up does not let a second fit begin.
        let mut leaderboards = self.leaderboards.clone().lock_owned().await;
        let read = self.reading(move |connection| Tallies::read(connection, variant));
        let task = spawn_blocking(move || leaderboards.standings(variant, asked_at, read));
        task.await.map_err(StoreError::Task)?
    }

    /// Every league, by name.
    pub async fn leagues(&self) -> Result<Vec<LeagueRow>> {
        spawn_blocking(self.reading(stored::all)).await.map_err(StoreError::Task)?
    }

    /// The members of a league, by the hashes of their keys.
    pub async fn members(&self, league: LeagueName) -> Result<Vec<(KeyHash, Name)>> {
        let read = self.reading(move |connection| stored::members(connection, &league));
        spawn_blocking(read).await.map_err(StoreError::Task)?
    }

    /// A function that reads a league's results, for the thread that fits them.
    pub fn league_results(&self, league: LeagueName) -> impl FnOnce() -> Result<LeagueResults> + use<> {
        self.reading(move |connection| stored::results(connection, &league))
    }

    /// What `summarize` makes of a bot's latest rated games in a league, oldest first.
    pub async fn played_games<T: Send + 'static>(
        &self,
        league: LeagueName,
        name: Name,
        summarize: impl FnOnce(Vec<RatedGame>) -> T + Send + 'static,
    ) -> Result<T> {
        self.read_history(move |connection| stored::played_games(connection, &league, &name).map(summarize))
            .await
    }

    /// Has the writer note who is connected, in a moment.
    pub fn set_online(&self, online: OnlineBots) {
        self.queue.set_online(online);
    }

    /// A function that runs `query`, and blocks meanwhile.
    fn reading<T, Q: FnOnce(&Connection) -> rusqlite::Result<T>>(
        &self,
        query: Q,
    ) -> impl FnOnce() -> Result<T> + use<T, Q> {
        let readers = self.readers.clone();
        let health = self.health.clone();
        move || readers.run(&health, |connection| Ok(query(connection)?))
    }

    async fn read_history<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.history_permits.clone().acquire_owned().await;
        let read = self.reading(query);
        let task = spawn_blocking(move || {
            let _permit = permit;
            read()
        });
        task.await.map_err(StoreError::Task)?
    }

    /// Writes all that was submitted, to the database or else to a rescue file, and closes the database.
    /// It takes 1.6 s at most unless a deleted file is being copied back, and is
    /// [`StoreError::Lost`] if any game is in neither.
    pub async fn close(&self) -> Result<()> {
        self.queue.close();
        let _ = timeout(WRITER_TIMEOUT, self.writer_ended.cancelled()).await;
        if !self.writer_ended.is_cancelled() && self.health.has_unsaved_file() {
            tracing::warn!("waiting for the games to be copied back before stopping");
            let _ = timeout(SAVE_TIMEOUT, self.writer_ended.cancelled()).await;
        }
        if !self.writer_ended.is_cancelled() {
            tracing::warn!(cause = self.trouble(), "stopping before the store has closed the database");
        }
        let mut losses = Vec::from_iter(self.rescue_waiting_games().await.err());
        if let count @ 1.. = self.queue.dropped() {
            losses.push(format!("{count} ended while the store had no room to keep them waiting"));
        }
        if self.health.has_unsaved_file() {
            losses
                .push("the database file was taken away, and the server stopped before it had a copy".into());
        }
        if losses.is_empty() { Ok(()) } else { Err(StoreError::Lost(losses.join("; "))) }
    }

    async fn rescue_waiting_games(&self) -> Result<(), String> {
        let games = self.queue.snapshot();
        let count = games.len();
        if count == 0 {
            return Ok(());
        }
        let path = self.path.clone();
        let (done, outcome) = oneshot::channel();
        // If the thread cannot start, the channel closes.
        let _ = thread::Builder::new().spawn(move || {
            let records: Vec<_> = games.iter().map(|game| game.to_json()).collect();
            done.send(rescue::write(&path, &records)).is_ok()
        });
        let cause = match timeout(RESCUE_TIMEOUT, outcome).await {
            Ok(Ok(Ok(_))) => return Ok(()),
            Ok(Ok(Err(error))) => error.to_string(),
            _ => "it was not written in time".into(),
        };
        Err(format!("{count} could be put neither in the database nor in a rescue file ({cause})"))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.queue.close();
    }
}
