//! What a server holds of the store.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use protocol::LeagueName;
use records::{Continuations, Explorer};
use rusqlite::Connection;
use tokio::{
    sync::{Mutex, Semaphore, oneshot},
    task::spawn_blocking,
    time::timeout,
};
use tokio_util::sync::CancellationToken;
use uttt_core::{GameResult, Record, Seats, Variant};

use crate::{
    derived::game_lines::Lines,
    error::{Result, StoreError},
    explore::Exploration,
    filter::Filter,
    health::Health,
    leaderboard::{Leaderboard, Leaderboards, Tallies},
    league::{Charter, Chore, Fit, LeagueRow, Ledger, Story},
    lock::ServerLock,
    queries::{self, GamePage, Visible},
    queue::{Batch, Queue, QueuedGame},
    readers::Readers,
    rescue::{self, Kind},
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
    lines: Arc<Mutex<Lines>>,
    writer_ended: CancellationToken,
    /// Held until the last waiting game is in a file.
    lock: Arc<parking_lot::Mutex<Option<ServerLock>>>,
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
            lines: Arc::default(),
            writer_ended: CancellationToken::new(),
            lock: Arc::default(),
        };
        let (writer, lock) =
            Writer::open(store.path.clone(), max_mb, store.health.clone(), store.readers.clone())?;
        *store.lock.lock() = Some(lock);
        let (queue, lock) = (store.queue.clone(), store.lock.clone());
        let ended = store.writer_ended.clone().drop_guard();
        let write = move || {
            let _ended = ended;
            writer.run(&queue, &lock, on_receipts);
        };
        thread::Builder::new().name("store".into()).spawn(write).map_err(StoreError::opening(&store.path))?;
        // The first to explore need not wait for this. If it fails, they try again and are told why.
        if let Ok(mut lines) = store.lines.clone().try_lock_owned() {
            let read_lines = store.reading(move |connection| lines.catch_up(connection).map(drop));
            let _ = thread::Builder::new().name("lines".into()).spawn(read_lines);
        }
        tracing::info!(path = %store.path.display(), "keeping games");
        Ok(store)
    }

    /// Queues a record without waiting. If the answer is false, no receipt comes. A built-in player has no address.
    pub fn submit(&self, record: Box<Record>, addresses: Seats<Option<IpAddr>>, batch: Batch) -> bool {
        // With no writer the game is still kept, for the rescue file at the stop.
        self.queue.push(QueuedGame { game: (*record).into(), addresses }, batch)
            && !self.writer_ended.is_cancelled()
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
    pub async fn games(&self, filter: Filter, visible: Visible, limit: u32) -> Result<GamePage> {
        self.read_history(move |connection| queries::page(connection, &filter, &visible, limit)).await
    }

    /// How many records match, up to `limit`.
    pub async fn count(&self, filter: Filter, visible: Visible, limit: u32) -> Result<u32> {
        self.read_history(move |connection| queries::count(connection, &filter, &visible, limit)).await
    }

    /// Up to `limit` players whom `search` [finds](uttt_core::names::Search), the shortest first.
    pub async fn players(&self, search: &str, visible: Visible, limit: usize) -> Result<Vec<String>> {
        let search = search.to_owned();
        self.read_history(move |connection| queries::players(connection, &search, &visible, limit)).await
    }

    /// What was played in a position.
    pub async fn explore(&self, asked: Exploration) -> Result<Continuations> {
        self.read_lines(move |_, explorer| Ok(asked.continuations(explorer))).await
    }

    /// The newest records that reached a position, up to `limit`. `result` is for the side to move there.
    pub async fn games_through(
        &self,
        asked: Exploration,
        result: Option<GameResult>,
        before: Option<i64>,
        limit: u32,
    ) -> Result<GamePage> {
        self.read_lines(move |connection, explorer| {
            queries::page_of(connection, &asked.games(explorer, result, before, limit as usize + 1), limit)
        })
        .await
    }

    /// The record of one game, and its league.
    pub async fn game(&self, id: String) -> Result<Option<(String, Option<String>)>> {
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
        spawn_blocking(self.reading(LeagueRow::read_all)).await.map_err(StoreError::Task)?
    }

    /// All that was decided about a league, unless it is gone.
    pub async fn charter(&self, league: LeagueName) -> Result<Option<Charter>> {
        let read = self.reading(move |connection| Charter::read(connection, &league));
        spawn_blocking(read).await.map_err(StoreError::Task)?
    }

    /// A function that adds the new games to a ledger, for the thread that fits them.
    pub fn catching_up(
        &self,
        ledger: Arc<parking_lot::RwLock<Ledger>>,
    ) -> impl FnOnce() -> Result<()> + use<> {
        self.reading(move |connection| ledger.write().catch_up(connection))
    }

    /// What the page of the bot with this name tells. A fit keeps each that it has told.
    pub async fn story(&self, fit: Arc<Fit>, name: String) -> Result<Arc<Story>> {
        match fit.known_story(&name) {
            Some(story) => Ok(story),
            None => self.read_history(move |connection| fit.story(connection, &name)).await,
        }
    }

    /// Has the writer note something about the leagues, after the games that it has been given.
    pub fn note(&self, chore: Chore) {
        self.queue.add_chore(chore);
    }

    /// Says how many members the running leagues have, among whom the room is shared.
    pub fn set_members(&self, members: usize) {
        self.queue.set_members(members);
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

    async fn read_lines<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection, &Explorer) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        // The task owns the lock, so requests that hang up do not pile up threads.
        let mut lines = self.lines.clone().lock_owned().await;
        let read = self.reading(move |connection| query(connection, lines.catch_up(connection)?));
        spawn_blocking(read).await.map_err(StoreError::Task)?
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
        self.lock.lock().take();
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
            let write = |are_casual| {
                let alike = games.iter().filter(|it| it.is_casual() == are_casual);
                let records: Vec<_> = alike.map(|it| it.game.to_json()).collect();
                if records.is_empty() {
                    Ok(())
                } else {
                    rescue::write(&path, Kind::of_games(are_casual), &records).map(drop)
                }
            };
            done.send([false, true].into_iter().try_for_each(write)).is_ok()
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
