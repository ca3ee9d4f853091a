//! Noticing what others do to the files of an open database. SQLite itself writes on to a file with no name.

use std::{
    fs::{self, File, Metadata},
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use crate::files::{self, FileId, SHM, WAL};

/// What became of an open database's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Displacement {
    /// Nothing is at the path.
    Gone,
    /// Another file is at the path.
    Replaced,
    /// The file is the same, but something else was copied into it.
    Overwritten,
    /// The database is in place, but its `-wal` or `-shm` file is not.
    LogGone,
}

impl Displacement {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Gone => "the database file was deleted or moved under the running server",
            Self::Replaced => "the database file was replaced under the running server",
            Self::Overwritten => "the database file was overwritten under the running server",
            Self::LogGone => "the database's -wal or -shm file was deleted or moved under the running server",
        }
    }
}

/// The names of an open database's files, and the files that they led to when it was opened.
#[derive(Clone)]
pub(crate) struct Location {
    database: (PathBuf, FileId),
    logs: [(PathBuf, Option<FileId>); 2],
}

impl Location {
    pub fn displacement(&self) -> Option<Displacement> {
        match FileId::at(&self.database.0) {
            None => Some(Displacement::Gone),
            Some(id) if id != self.database.1 => Some(Displacement::Replaced),
            _ => self.logs.iter().any(|(path, id)| FileId::at(path) != *id).then_some(Displacement::LogGone),
        }
    }

    pub fn log(&self) -> &Path {
        &self.logs[0].0
    }

    /// Deletes the `-wal` and `-shm` files if they are still this database's. They would corrupt any other.
    pub fn remove_logs(&self) -> io::Result<()> {
        let mut own = self.logs.iter().filter(|(path, id)| id.is_some() && FileId::at(path) == *id);
        own.try_for_each(|(path, _)| fs::remove_file(path))
    }
}

/// Watches the file itself. Drop it only after every connection: on Unix, closing a file releases all of the
/// process's locks on it.
pub(crate) struct Watch {
    location: Location,
    file: File,
    last_seen: Option<(u64, SystemTime)>,
}

impl Watch {
    pub fn new(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let logs = [WAL, SHM].map(|suffix| {
            let log = files::with_suffix(&files::resolved(path), suffix);
            let id = FileId::at(&log);
            (log, id)
        });
        let location = Location { database: (path.into(), FileId::of(&file.metadata()?)), logs };
        let mut watch = Self { location, file, last_seen: None };
        watch.was_written();
        Ok(watch)
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn metadata(&self) -> Option<Metadata> {
        self.file.metadata().ok()
    }

    /// Whether the file has a name, here or elsewhere.
    pub fn has_name(&self) -> bool {
        cfg_select! {
            unix => { self.metadata().is_some_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 0) }
            _ => { true }
        }
    }

    /// Whether the file has changed since this was last asked.
    pub fn was_written(&mut self) -> bool {
        let now = self.metadata().and_then(|file| Some((file.len(), file.modified().ok()?)));
        std::mem::replace(&mut self.last_seen, now) != now
    }

    /// Waits for whoever is writing to the file to finish, for a few seconds at most.
    pub fn wait_until_quiet(&mut self) {
        for _ in 0..50 {
            thread::sleep(Duration::from_millis(200));
            if !self.was_written() {
                break;
            }
        }
    }

    /// Whether the file no longer starts as a database with a write-ahead log does. A backup does not.
    pub fn is_overwritten(&mut self) -> bool {
        let mut header = [0; 20];
        let read = self.file.rewind().and_then(|()| self.file.read_exact(&mut header));
        read.is_err() || !header.starts_with(b"SQLite format 3\0") || header[18..] != [2, 2]
    }
}
