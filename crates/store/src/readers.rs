//! The read-only connections of a running server.

use std::{
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};
use rusqlite::{Connection, InterruptHandle, OpenFlags};

use crate::{
    database,
    error::{Result, StoreError},
    health::Health,
    watch::{Displacement, Location},
};

/// How long a query waits for the writer to mend a displaced file.
const REOPEN_TIMEOUT: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

pub(crate) struct Readers {
    path: PathBuf,
    /// The files that the writer has open. Whoever uses a connection holds this for reading.
    location: RwLock<Option<Location>>,
    idle: Mutex<Vec<Connection>>,
    running_check: Mutex<Option<InterruptHandle>>,
}

impl Readers {
    pub fn new(path: PathBuf) -> Self {
        Self { path, location: RwLock::default(), idle: Mutex::default(), running_check: Mutex::default() }
    }

    pub fn open(&self, location: Location) {
        *self.location.write() = Some(location);
    }

    /// Closes every connection, once its query has ended.
    pub fn close(&self) {
        loop {
            if let Some(check) = &*self.running_check.lock() {
                check.interrupt();
            }
            if let Some(mut location) = self.location.try_write_for(POLL) {
                *location = None;
                return self.idle.lock().clear();
            }
        }
    }

    /// What has become of the files, which the writer may not have seen yet.
    pub fn displacement(&self) -> Option<Displacement> {
        self.location.try_read()?.as_ref()?.displacement()
    }

    /// Runs a query, but never on a file that is no longer at the path.
    pub fn run<T>(&self, health: &Health, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let deadline = Instant::now() + REOPEN_TIMEOUT;
        let _in_use = loop {
            let location = self.location.read();
            if location.as_ref().is_some_and(|location| location.displacement().is_none()) {
                break location;
            }
            drop(location);
            if Instant::now() > deadline {
                return Err(StoreError::Displaced);
            }
            thread::sleep(POLL);
        };
        let idle = self.idle.lock().pop();
        let connection = idle.map_or_else(|| self.connect(), Ok)?;
        let result = health.note_damage(query(&connection));
        self.idle.lock().push(connection);
        result
    }

    /// Looks for damage in the whole file, and tells `health`.
    pub fn check(&self, health: &Health) -> Result<()> {
        let location = self.location.read();
        if location.as_ref().is_none_or(|location| location.displacement().is_some()) {
            return Err(StoreError::Displaced);
        }
        // A new connection has no pages in its cache.
        let connection = self.connect()?;
        *self.running_check.lock() = Some(connection.get_interrupt_handle());
        health.note_damage(database::check(&connection)).inspect(|()| health.note_sound())
    }

    fn connect(&self) -> Result<Connection> {
        database::connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)
    }
}
