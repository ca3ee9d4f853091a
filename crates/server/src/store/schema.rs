//! Opening the file: telling ours from others', and bringing an old schema up to date.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior, config::DbConfig};

use super::StoreError;

/// Step `n` takes the schema from version `n` to `n + 1`. A released step never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"uttt");

/// A database at the current schema, open for writing.
pub struct Database {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
}

impl Database {
    /// Opens the file, making it and its folder if need be.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        // SQLite gives names such as `:memory:` a meaning, which an absolute path never has.
        let path = std::path::absolute(path).map_err(cannot_open(path))?;
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_open(&path))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let (mut connection, version) = open_checked(&path, flags)?;
        prepare(&mut connection, version, &MIGRATIONS).map_err(cannot_open(&path))?;
        Ok(Self { connection, path })
    }
}

pub(super) fn open_to_read(path: &Path) -> Result<Connection, StoreError> {
    match open_checked(path, OpenFlags::SQLITE_OPEN_READ_ONLY)? {
        (_, 0) => Err(StoreError::NotOurs(path.into())),
        (connection, _) => Ok(connection),
    }
}

fn cannot_open<E: std::error::Error + Send + Sync + 'static>(path: &Path) -> impl Fn(E) -> StoreError {
    move |cause| StoreError::Open(path.into(), cause.into())
}

/// Opens the file and reads its schema version, 0 if it is empty. Nothing is written before it is known to be ours.
fn open_checked(path: &Path, flags: OpenFlags) -> Result<(Connection, usize), StoreError> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let had_log = Path::new(&log).exists();
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
        .map_err(cannot_open(path))?;
    // Closing would otherwise fold a refused file's write-ahead log into it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                  FROM pragma_application_id, pragma_user_version";
    let known = MIGRATIONS.len() as i32;
    let version = match connection.query_row(header, [], |row| <(i32, i32, i64)>::try_from(row)) {
        Ok((0, 0, 0)) if is_blank(path) => 0,
        Ok((APPLICATION_ID, found, _)) if found > known => {
            return Err(StoreError::Newer { path: path.into(), found, known });
        }
        Ok((APPLICATION_ID, found @ 1.., _)) => found as usize,
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            return Err(cannot_open(path)(error));
        }
        _ => return Err(StoreError::NotOurs(path.into())),
    };
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok((connection, version))
}

/// SQLite takes a file of one byte for an empty database, and would overwrite it.
fn is_blank(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() != 1)
}

/// Sets the connection up for writing and applies the migrations that `version` lacks, all or none.
pub(super) fn prepare(
    connection: &mut Connection,
    version: usize,
    migrations: &[&str],
) -> rusqlite::Result<()> {
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "journal_size_limit", 16 << 20)?;
    if version < migrations.len() {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another server may have got there first.
        let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
        for (version, step) in (1..).zip(migrations).skip(version as usize) {
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "user_version", version)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.commit()?;
    }
    // Short enough that a room hears of a locked database before it stops waiting.
    connection.busy_timeout(Duration::from_millis(400))
}
