//! The thread that commits games. All that arrives during one commit goes into the next.

use std::{
    borrow::Borrow,
    fs,
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use crate::{
    error::{Result, StoreError},
    health::Health,
    live::LiveDatabase,
    queue::{self, Batch, Queue},
    readers::Readers,
    rescue,
    rows::GameRow,
};

/// The least time between commits while many rooms are playing. A group costs little more than one game.
const GATHER: Duration = Duration::from_millis(40);
/// How often the files are looked at, and failed games tried again.
const TICK: Duration = Duration::from_millis(500);
/// Saving a displaced database copies all of it, so after a failure that is tried less often.
const SAVE_RETRY: Duration = Duration::from_secs(5);
/// The most games in one transaction, so that a retry on a full disk fails early.
const MAX_GROUP: usize = 1024;
/// More than a game adds to the file, even if every index needs a new page.
const MAX_GAME_BYTES: u64 = 1 << 17;
const WARN_AT_PERCENT: u64 = 80;

/// Whether a game is on disk.
pub struct Receipt {
    /// The id of its record.
    pub game_id: String,
    /// False if the database could not take it.
    pub stored: bool,
}

pub(crate) struct Writer {
    path: PathBuf,
    max_mb: u64,
    health: Arc<Health>,
    readers: Arc<Readers>,
    /// `None` while the path holds nothing that can be opened.
    database: Option<LiveDatabase>,
    /// The least that is left below the cap. The size is measured only when this runs out.
    headroom: u64,
    save_failed_at: Option<Instant>,
    /// Those that are still to be taken in, oldest first.
    rescue_files: Vec<PathBuf>,
    spilled_bytes: u64,
}

impl Writer {
    pub fn open(path: PathBuf, max_mb: u64, health: Arc<Health>, readers: Arc<Readers>) -> Result<Self> {
        let database = Some(LiveDatabase::open(&path, health.clone(), readers.clone())?);
        let rescue_files = rescue::find(&path);
        let mut writer = Self {
            path,
            max_mb,
            health: health.clone(),
            readers,
            database,
            headroom: 0,
            save_failed_at: None,
            rescue_files,
            spilled_bytes: 0,
        };
        // Health knows of a full database from the first request on.
        let _ = health.commit(|| writer.inspect());
        Ok(writer)
    }

    /// Writes until the queue is closed. Games that could not be stored stay in it.
    pub fn run(mut self, queue: &Queue, on_receipts: impl Fn(Vec<Receipt>)) {
        let health = self.health.clone();
        let mut last_commit = Instant::now();
        let mut next_tick = last_commit + if self.rescue_files.is_empty() { TICK } else { GATHER };
        // How many games at the head of the queue have had their receipt.
        let mut answered = 0;
        // The list of a server that was killed is the first to be replaced.
        let mut online = Some(Vec::new());
        loop {
            if queue.wait(next_tick) == Some(Batch::Wait) {
                thread::sleep(GATHER.saturating_sub(last_commit.elapsed()));
            }
            last_commit = Instant::now();
            let is_closing = queue.is_closed();
            let is_tick = is_closing || last_commit >= next_tick;
            if is_closing {
                self.save_failed_at = None;
            }
            let games = queue.snapshot();
            let mut stored = 0;
            let result = health.commit(|| {
                if is_tick {
                    self.inspect()?;
                }
                for group in games.chunks(MAX_GROUP) {
                    self.insert(group)?;
                    stored += group.len();
                }
                Ok(())
            });
            queue.remove_oldest(stored);
            if games.len() > answered {
                let receipt = |(index, game): (usize, &Arc<GameRow>)| Receipt {
                    game_id: game.record.id.clone(),
                    stored: index < stored,
                };
                on_receipts(games.iter().enumerate().skip(answered).map(receipt).collect());
            }
            answered = games.len() - stored;
            if is_closing {
                return;
            }
            if is_tick {
                if answered >= queue::CAPACITY / 2 && self.spill(&games[stored..]) {
                    queue.remove_oldest(std::mem::take(&mut answered));
                }
                online = queue.take_online().or(online);
                online.take_if(|online| {
                    result.is_ok() && self.with_database(|it| it.set_online(online)).is_ok()
                });
                let is_catching_up = result.is_ok() && self.take_in_rescue_file();
                next_tick = Instant::now() + if is_catching_up { Duration::ZERO } else { TICK };
            }
        }
    }

    fn inspect(&mut self) -> Result<()> {
        self.with_database(LiveDatabase::inspect)?;
        self.measure()
    }

    fn insert(&mut self, games: &[impl Borrow<GameRow>]) -> Result<()> {
        if self.headroom == 0 {
            self.inspect()?;
        }
        self.headroom = self.headroom.saturating_sub(games.len() as u64 * MAX_GAME_BYTES);
        self.with_database(|database| database.insert(games))
    }

    fn measure(&mut self) -> Result<()> {
        let used = self.with_database(|database| database.used_bytes())?;
        let cap = self.max_mb.saturating_mul(1 << 20);
        self.headroom = cap.saturating_sub(used);
        let percent = (used * 100).checked_div(cap).unwrap_or(100);
        self.health.set_size_warning((percent >= WARN_AT_PERCENT).then(|| {
            format!(
                "the database is at {percent}% of --max-db-mb {}. Raise that, or make room with `uttt prune`",
                self.max_mb
            )
        }));
        if self.headroom == 0 { Err(StoreError::Full(self.max_mb)) } else { Ok(()) }
    }

    /// Runs `work`. If it finds the file displaced, the games are saved and it runs again on the one at the path.
    fn with_database<T>(&mut self, work: impl Fn(&mut LiveDatabase) -> Result<T>) -> Result<T> {
        if let Some(database) = &mut self.database {
            match work(database) {
                Err(StoreError::Displaced)
                    if self.save_failed_at.is_none_or(|at| at.elapsed() > SAVE_RETRY) => {}
                result => return result,
            }
            let saved = database.save(&mut self.rescue_files);
            self.save_failed_at = saved.is_err().then(Instant::now);
            saved?;
            self.database = None;
            self.health.note_saved();
            tracing::warn!(path = %self.path.display(), "the games are saved, and the database is opened again");
        }
        let reopened = LiveDatabase::open(&self.path, self.health.clone(), self.readers.clone())?;
        work(self.database.insert(reopened))
    }

    /// Moves waiting games to a rescue file. In all, these may take a tenth of what the database may.
    fn spill(&mut self, games: &[Arc<GameRow>]) -> bool {
        if self.spilled_bytes >> 20 > self.max_mb / 10 {
            return false;
        }
        let records: Vec<_> = games.iter().map(|game| game.to_json()).collect();
        let Ok(file) = rescue::write(&self.path, &records) else { return false };
        self.spilled_bytes += records.iter().map(|json| json.len() as u64).sum::<u64>();
        self.rescue_files.push(file);
        true
    }

    /// Stores the games of the oldest rescue file and deletes it. Says whether it is done with one.
    fn take_in_rescue_file(&mut self) -> bool {
        let Some(file) = self.rescue_files.first().filter(|_| self.health.is_sound()).cloned() else {
            return false;
        };
        let path = file.display();
        match rescue::read(&file) {
            Ok(games) => {
                let inserted = games.chunks(MAX_GROUP).try_for_each(|group| self.insert(group));
                if self.health.note_damage(inserted).is_err() {
                    return false;
                }
                tracing::info!(games = games.len(), %path, "stored the games of a rescue file");
                if let Err(error) = fs::remove_file(&file) {
                    tracing::warn!(%error, %path, "cannot delete a rescue file");
                }
            }
            Err(error) => tracing::warn!(%error, %path, "cannot read a rescue file; try `uttt import`"),
        }
        self.rescue_files.remove(0);
        if self.rescue_files.is_empty() {
            self.spilled_bytes = 0;
        }
        true
    }
}
