//! Making leagues and keeping their members, from a command. A running server notices within a second.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use engine::Spec;
use jiff::Timestamp;
use protocol::{LeagueName, Name};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use tempfile::TempDir;

use super::{
    key::{KeyHash, new_key},
    settings::LeagueSettings,
    standings::{Fit, LeagueResults, LeagueTable},
    stored,
};
use crate::{
    backup::ensure_unused,
    database,
    error::StoreError,
    schema::{self, MIGRATIONS},
};

/// Why a league cannot be made, changed or shown.
#[derive(Debug, thiserror::Error)]
pub enum LeagueError {
    /// No league has the name.
    #[error("{} has no league named {name}. It has: {known}", .path.display())]
    NoSuchLeague {
        /// The database.
        path: PathBuf,
        /// The name asked for.
        name: LeagueName,
        /// The names that there are.
        known: String,
    },
    /// A league has the name already.
    #[error("there is a league named {0} already. Choose another name")]
    Exists(LeagueName),
    /// `open` cannot be changed.
    #[error(
        "the league open has no members and no end: anyone plays there under a name. Create a league of your own"
    )]
    Open,
    /// The league has no such member.
    #[error("{1} is not a member of {0}. `uttt league standings {0}` lists the members")]
    NoSuchMember(LeagueName, Name),
    /// The name is a built-in player's.
    #[error("the name {0} is reserved for a built-in player. Choose another, such as my-{0}")]
    Reserved(Name),
    /// The database failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<rusqlite::Error> for LeagueError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.into())
    }
}

type Result<T> = std::result::Result<T, LeagueError>;

/// The leagues of one database.
pub struct LeagueAdmin {
    connection: Connection,
    path: PathBuf,
}

impl LeagueAdmin {
    /// Opens the database for a change, making it if need be.
    pub fn create_database(path: &Path) -> Result<Self> {
        Ok(Self { connection: database::open(path)?, path: path.into() })
    }

    /// Opens the database for a change. One that does not exist is taken for an empty one, and is not made.
    pub fn open(path: &Path) -> Result<Self> {
        if path.try_exists().map_err(StoreError::opening(path))? {
            return Self::create_database(path);
        }
        let mut connection = Connection::open_in_memory()?;
        schema::migrate(&mut connection, &MIGRATIONS)?;
        Ok(Self { connection, path: path.into() })
    }

    /// Opens a database that may be read-only, such as a backup.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        match database::open_to_read(path) {
            Ok(connection) if connection.table_exists(None::<&str>, "leagues")? => {
                Ok(Self { connection, path: path.into() })
            }
            _ => Self::open(path),
        }
    }

    /// Every league, by name.
    pub fn list(&self) -> Result<Vec<LeagueSettings>> {
        Ok(stored::all(&self.connection)?.into_iter().map(|row| row.settings).collect())
    }

    fn find(&self, name: &LeagueName) -> Result<LeagueSettings> {
        let all = self.list()?;
        all.iter().find(|league| league.name == *name).cloned().ok_or_else(|| {
            let known = all.iter().map(|league| league.name.as_str()).collect::<Vec<_>>().join(", ");
            LeagueError::NoSuchLeague { path: self.path.clone(), name: name.clone(), known }
        })
    }

    /// Makes a league with no members.
    pub fn create(&self, settings: &LeagueSettings) -> Result<()> {
        let LeagueSettings { name, variant, ends, time_control: clock } = settings;
        let sql = "INSERT INTO leagues (name, variant, ends, move_ms, first_move_ms, bank_ms, increment_ms, margin_ms)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        let values = params![
            name.as_str(),
            variant.to_string(),
            ends.map(|ends| ends.to_string()),
            clock.move_ms,
            clock.first_move_ms,
            clock.bank_ms,
            clock.increment_ms,
            clock.margin_ms
        ];
        match self.connection.execute(sql, values)? {
            0 => Err(LeagueError::Exists(name.clone())),
            _ => Ok(()),
        }
    }

    /// Moves a league's end.
    pub fn reschedule(&mut self, league: &LeagueName, ends: Timestamp) -> Result<()> {
        let change = self.change(league)?;
        change.execute("UPDATE leagues SET ends = ? WHERE name = ?", [&ends.to_string(), league.as_str()])?;
        Ok(change.commit()?)
    }

    /// Adds those of `names` who are not members yet, all or none, and returns them with their keys.
    pub fn enroll(&mut self, league: &LeagueName, names: &[Name]) -> Result<Vec<(Name, String)>> {
        if let Some(name) = names.iter().find(|name| Spec::is_reserved(name.as_str())) {
            return Err(LeagueError::Reserved(name.clone()));
        }
        let change = self.change(league)?;
        let mut enrolled = Vec::new();
        for name in names {
            let key = new_key();
            let sql = "INSERT INTO members (league, name, key_hash) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            if change.prepare_cached(sql)?.execute(params![
                league.as_str(),
                name.as_str(),
                KeyHash::of(&key).0
            ])? == 1
            {
                enrolled.push((name.clone(), key));
            }
        }
        change.commit()?;
        Ok(enrolled)
    }

    /// Gives a member a new key, in place of the old one.
    pub fn rekey(&mut self, league: &LeagueName, member: &Name) -> Result<String> {
        let key = new_key();
        let change = self.change(league)?;
        let sql = "UPDATE members SET key_hash = ? WHERE (league, name) = (?, ?)";
        match change.execute(sql, params![KeyHash::of(&key).0, league.as_str(), member.as_str()])? {
            0 => Err(LeagueError::NoSuchMember(league.clone(), member.clone())),
            _ => Ok(change.commit().map(|()| key)?),
        }
    }

    /// Takes a member out of the standings. Its games stay, and still count for its opponents.
    pub fn remove(&mut self, league: &LeagueName, member: &Name) -> Result<()> {
        let change = self.change(league)?;
        match change.execute(
            "DELETE FROM members WHERE (league, name) = (?, ?)",
            [league.as_str(), member.as_str()],
        )? {
            0 => Err(LeagueError::NoSuchMember(league.clone(), member.clone())),
            _ => Ok(change.commit()?),
        }
    }

    /// A transaction whose change to `league` a server will notice.
    fn change(&mut self, league: &LeagueName) -> Result<Transaction<'_>> {
        if self.find(league)?.name.is_open() {
            return Err(LeagueError::Open);
        }
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        change.execute("UPDATE leagues SET members_revision = random() WHERE name = ?", [league.as_str()])?;
        Ok(change)
    }

    /// An older schema has tallies that were counted by other rules. Such a file is left as it is, and a copy of it
    /// is migrated.
    fn results(&self, league: &LeagueName) -> Result<LeagueResults> {
        if schema::version(&self.connection)? == MIGRATIONS.len() {
            return Ok(stored::results(&self.connection, league)?);
        }
        let folder = TempDir::new().map_err(StoreError::opening(&self.path))?;
        let copy = folder.path().join("games.db");
        database::copy_into(&self.connection, &copy)?;
        Ok(stored::results(&database::open(&copy)?, league)?)
    }

    /// A league's standings, fitted now.
    pub fn standings(self, league: &LeagueName) -> Result<LeagueTable> {
        let settings = self.find(league)?;
        let members: Vec<_> =
            stored::members(&self.connection, league)?.into_iter().map(|(_, name)| name).collect();
        let results = self.results(league)?;
        let mut online = stored::online(&self.connection, league)?;
        drop(self.connection);
        // A server that was killed has left its list behind.
        if !online.is_empty() && !matches!(ensure_unused(&self.path), Err(StoreError::InUse(_))) {
            online.clear();
        }
        Ok(Fit::new(settings.variant, results).table(&settings, &members, &online, SystemTime::now()))
    }
}
