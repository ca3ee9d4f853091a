//! The thread that commits games. All that arrives during one commit goes into the next.

use std::{
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use uttt_core::Record;

use super::{Database, insert};

/// How many games may wait for the writer, and how many more it keeps to retry after a failure.
pub(super) const BACKLOG: usize = 8192;
const SLOW: Duration = Duration::from_secs(1);
/// The least time between commits while many rooms are playing. A group costs little more than one game.
const GATHER: Duration = Duration::from_millis(40);
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// When to commit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    /// Commit it at once.
    Now,
    /// Other games are likely to end soon, so wait a moment for them.
    Wait,
}

pub(super) enum Job {
    Store(Box<Record>, Batch),
    Close(oneshot::Sender<bool>),
}

/// Whether a record is on disk.
pub struct Receipt {
    pub game_id: String,
    pub stored: bool,
}

#[derive(Default)]
pub(super) struct Health {
    pub(super) warning: Option<String>,
    last_failure: Option<String>,
    committing_since: Option<Instant>,
}

impl Health {
    pub(super) fn trouble(&self) -> Option<String> {
        let stuck = self.committing_since.is_some_and(|since| since.elapsed() > SLOW);
        self.last_failure.clone().or_else(|| stuck.then(|| "a commit has taken over 1 s".into()))
    }
}

pub(super) struct Writer {
    database: Database,
    max_mb: u64,
    health: Arc<Mutex<Health>>,
    /// Not yet on disk. A locked database or a full disk may pass, so these are tried again.
    pending: Vec<Record>,
    last_commit: Instant,
}

impl Writer {
    pub(super) fn new(database: Database, max_mb: u64, health: Arc<Mutex<Health>>) -> Self {
        let mut writer = Self { database, max_mb, health, pending: Vec::new(), last_commit: Instant::now() };
        writer.commit();
        writer
    }

    pub(super) fn run(mut self, inbox: &Receiver<Job>, on_receipts: impl Fn(Vec<Receipt>)) {
        loop {
            let in_trouble = self.health.lock().last_failure.is_some();
            let first = match inbox.recv_timeout(if in_trouble { RETRY_AFTER } else { Duration::MAX }) {
                Err(RecvTimeoutError::Disconnected) => return,
                job => job.ok(),
            };
            if matches!(first, Some(Job::Store(_, Batch::Wait))) {
                std::thread::sleep(GATHER.saturating_sub(self.last_commit.elapsed()));
            }
            let (mut waiting, mut closing) = (Vec::new(), None);
            for job in first.into_iter().chain(inbox.try_iter()).take(BACKLOG) {
                match job {
                    Job::Store(record, _) => {
                        waiting.push(record.id.clone());
                        self.pending.push(*record);
                    }
                    Job::Close(done) => closing = Some(done),
                }
            }
            let stored = self.commit();
            on_receipts(waiting.into_iter().map(|game_id| Receipt { game_id, stored }).collect());
            if let Some(done) = closing {
                if !self.pending.is_empty() {
                    tracing::error!(
                        games = self.pending.len(),
                        "stopping with games that could not be stored"
                    );
                }
                let complete = self.pending.is_empty();
                drop(self);
                let _ = done.send(complete);
                return;
            }
        }
    }

    /// Tries to put all that is pending on disk, and says whether it is there.
    fn commit(&mut self) -> bool {
        let started = Instant::now();
        self.last_commit = started;
        self.health.lock().committing_since = Some(started);
        let result = self.try_commit();
        if self.pending.len() > BACKLOG {
            tracing::error!(
                games = self.pending.len() - BACKLOG,
                "too many games to retry; the newest are not kept"
            );
            self.pending.truncate(BACKLOG);
        }

        let slow = (started.elapsed() > SLOW).then(|| "a commit took over 1 s".to_owned());
        let failure = result.as_ref().err().cloned().or(slow);
        let mut health = self.health.lock();
        match &failure {
            _ if failure == health.last_failure => {}
            Some(cause) => tracing::error!(cause, "games are not being stored"),
            None => tracing::info!("games are being stored again"),
        }
        health.last_failure = failure;
        health.committing_since = None;
        result.is_ok()
    }

    fn try_commit(&mut self) -> Result<(), String> {
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let bytes = self
            .database
            .connection
            .prepare_cached(size)
            .and_then(|mut it| it.query_row([], |row| row.get(0)));
        let bytes: i64 = bytes.map_err(|error| error.to_string())?;
        let mb = bytes.unsigned_abs() >> 20;
        self.health.lock().warning =
            (mb > self.max_mb / 5 * 4).then(|| format!("the database is near --max-db-mb {}", self.max_mb));
        if mb >= self.max_mb {
            self.pending.clear();
            return Err(format!("the database has reached --max-db-mb {}", self.max_mb));
        }
        if !self.pending.is_empty() {
            insert::all(&mut self.database.connection, &self.pending).map_err(|error| error.to_string())?;
            self.pending.clear();
        }
        Ok(())
    }
}
