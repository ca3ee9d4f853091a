//! Copying a database out, and back in.

use std::{
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{ErrorCode, OpenFlags};

use crate::{
    database,
    error::{Result, StoreError},
    files::{self, Draft, SHM, WAL},
};

/// Copies the database to a new file, and returns how many games that has. A server may be running.
pub fn backup(database: &Path, target: &Path) -> Result<u64> {
    // A log that is left there would be read as the backup's own.
    for taken in [target.into(), files::with_suffix(target, WAL)] {
        if taken.symlink_metadata().is_ok() {
            return Err(StoreError::writing(target)(format!(
                "{} exists already. Name a new file, or delete that one first",
                taken.display()
            )));
        }
    }
    let (draft, games) = checked_copy(database, target, fs::metadata(database).ok())?;
    draft.publish().map_err(StoreError::writing(target))?;
    Ok(games)
}

/// What [`restore`] did.
#[derive(Debug)]
pub struct Restored {
    /// How many games the database has.
    pub games: u64,
    /// Where the file that was there is kept.
    pub replaced: Option<PathBuf>,
}

/// Makes the database a copy of `backup`. What was there is kept under another name, with its log.
pub fn restore(database: &Path, backup: &Path) -> Result<Restored> {
    let path = &files::resolved(database);
    database::must_exist(backup)?;
    if *path == files::resolved(backup) {
        return Err(StoreError::writing(path)("it is the backup itself. Give --db the database to replace"));
    }
    ensure_unused(path)?;
    fs::create_dir_all(files::folder_of(path)).map_err(StoreError::writing(path))?;
    let (draft, games) = checked_copy(backup, path, fs::metadata(path).ok())?;
    // Copying takes long enough for a server to start.
    ensure_unused(path)?;

    let kept = files::with_suffix(path, &format!(".replaced-{}", files::timestamp()));
    let replaced = path.exists().then(|| kept.clone());
    for suffix in ["", WAL, SHM] {
        let file = files::with_suffix(path, suffix);
        if file.exists() {
            fs::rename(&file, files::with_suffix(&kept, suffix)).map_err(StoreError::writing(&kept))?;
        }
    }
    draft.publish().map_err(StoreError::writing(path))?;
    Ok(Restored { games, replaced })
}

/// A sound copy of `source` that is ready to be named `target`, and the number of its games.
fn checked_copy(source: &Path, target: &Path, model: Option<Metadata>) -> Result<(Draft, u64)> {
    let connection = database::open_to_read(source)?;
    let folder = files::folder_of(target);
    if !folder.is_dir() {
        return Err(StoreError::writing(target)(format!("there is no folder {}", folder.display())));
    }
    let draft = Draft::of(target).map_err(StoreError::writing(target))?;
    database::copy_into(&connection, draft.path()).map_err(|error| match error {
        StoreError::Sql(error) => StoreError::writing(target)(error),
        error => error,
    })?;
    let copy = database::open_to_read(draft.path())?;
    database::check(&copy)?;
    let games = copy.query_row("SELECT count(*) FROM games", [], |row| row.get(0).map(i64::unsigned_abs))?;
    draft.finish(model.as_ref()).map_err(StoreError::writing(target))?;
    Ok((draft, games))
}

/// Every open connection holds a shared lock, so the exclusive one is free only if there is none.
pub(crate) fn ensure_unused(path: &Path) -> Result<()> {
    // SQLite would delete the log of an empty file, which no server is using.
    if !files::has_content(path) {
        return Ok(());
    }
    let connection = database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::from_millis(200))?;
    let lock = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK";
    match connection.execute_batch(lock).map_err(StoreError::from) {
        Err(error) if error.is(ErrorCode::DatabaseBusy) => Err(StoreError::InUse(path.into())),
        // A file that is being restored is often damaged.
        _ => Ok(()),
    }
}
