//! Reading the leagues, their members and their results.

use std::{collections::HashMap, str::FromStr, sync::Arc};

use protocol::{LeagueName, Name, Version};
use rusqlite::{Connection, Result, Row, params, types::Type};
use uttt_core::TimeControl;

use super::{
    key::KeyHash,
    profile::RatedGame,
    settings::LeagueSettings,
    standings::{Entry, LeagueResults, Online},
};
use crate::{filter::Filter, queries, tally::HeadToHead};

/// A bot's story is told from this many of its latest games.
const MAX_PROFILE_GAMES: u32 = 20_000;

/// A league, with numbers that change whenever its members or its results do.
#[derive(Clone, Debug)]
pub struct LeagueRow {
    /// Its terms.
    pub settings: LeagueSettings,
    /// Changes with its members and its end.
    pub members_revision: i64,
    /// Changes with its rated games.
    pub results_revision: i64,
}

/// Who is connected to each league.
pub type OnlineBots = Vec<(LeagueName, Vec<Arc<Online>>)>;

fn parsed<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(
    row: &Row<'_>,
    column: usize,
) -> Result<T> {
    let text: String = row.get(column)?;
    text.parse()
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error)))
}

/// Every league, by name.
pub(crate) fn all(connection: &Connection) -> Result<Vec<LeagueRow>> {
    let sql = "SELECT name, variant, ends, move_ms, first_move_ms, bank_ms, increment_ms, margin_ms,
                      members_revision, results_revision FROM leagues ORDER BY name";
    let league = |row: &Row<'_>| {
        let settings = LeagueSettings {
            name: LeagueName::stored(row.get(0)?),
            variant: parsed(row, 1)?,
            ends: row.get::<_, Option<String>>(2)?.map(|_| parsed(row, 2)).transpose()?,
            time_control: TimeControl::per_move(row.get(3)?)
                .with_first_move(row.get(4)?)
                .with_bank(row.get(5)?, row.get(6)?)
                .with_margin(row.get(7)?),
        };
        Ok(LeagueRow { settings, members_revision: row.get(8)?, results_revision: row.get(9)? })
    };
    connection.prepare_cached(sql)?.query_map([], league)?.collect()
}

pub(crate) fn members(connection: &Connection, league: &LeagueName) -> Result<Vec<(KeyHash, Name)>> {
    let mut statement = connection.prepare_cached("SELECT key_hash, name FROM members WHERE league = ?")?;
    statement
        .query_map([league.as_str()], |row| Ok((KeyHash(row.get(0)?), Name::stored(row.get(1)?))))?
        .collect()
}

/// The entries are in the order of their names, so that the fit is the same however the games came in.
pub(crate) fn results(connection: &Connection, league: &LeagueName) -> Result<LeagueResults> {
    let snapshot = connection.unchecked_transaction()?;
    let mut results = LeagueResults::default();
    let mut indexes = HashMap::new();
    let sql =
        "SELECT id, name, version, faults, last_played FROM entries WHERE league = ? ORDER BY name, version";
    let mut statement = snapshot.prepare_cached(sql)?;
    let mut rows = statement.query([league.as_str()])?;
    while let Some(row) = rows.next()? {
        indexes.insert(row.get::<_, i64>(0)?, results.entries.len());
        let faults = row.get(3).map(i64::unsigned_abs)?;
        results.entries.push(Entry {
            name: row.get(1)?,
            version: row.get(2)?,
            faults,
            last_played: row.get(4)?,
        });
    }
    let sql = format!("SELECT a, b, {} FROM entry_tallies WHERE league = ?", HeadToHead::COLUMNS);
    let mut statement = snapshot.prepare_cached(&sql)?;
    let mut rows = statement.query([league.as_str()])?;
    while let Some(row) = rows.next()? {
        if let Some((&a, &b)) = indexes.get(&row.get(0)?).zip(indexes.get(&row.get(1)?)) {
            results.tallies.push(HeadToHead::read(a, b, row)?);
        }
    }
    Ok(results)
}

/// A bot's latest rated games, oldest first.
pub(crate) fn played_games(
    connection: &Connection,
    league: &LeagueName,
    name: &Name,
) -> Result<Vec<RatedGame>> {
    let filter =
        Filter { player: Some(name.to_string()), league: Some(league.to_string()), ..Filter::default() };
    let played = |json: String| RatedGame::new(name.as_str(), serde_json::from_str(&json).ok()?);
    let mut newest = queries::newest_games(connection, &filter, MAX_PROFILE_GAMES)?;
    let mut games = Vec::new();
    for json in newest.raw_query().mapped(|row| row.get(1)) {
        games.extend(played(json?));
    }
    games.reverse();
    Ok(games)
}

pub(crate) fn online(connection: &Connection, league: &LeagueName) -> Result<Vec<Arc<Online>>> {
    let bot = |row: &Row<'_>| {
        Ok(Arc::new(Online { name: Name::stored(row.get(0)?), version: Version::stored(row.get(1)?) }))
    };
    let mut statement = connection.prepare("SELECT name, version FROM online WHERE league = ?")?;
    statement.query_map([league.as_str()], bot)?.collect()
}

pub(crate) fn set_online(connection: &mut Connection, online: &OnlineBots) -> Result<()> {
    let transaction = connection.transaction()?;
    transaction.execute("DELETE FROM online", [])?;
    for (league, bots) in online {
        let mut insert =
            transaction.prepare_cached("INSERT INTO online (league, name, version) VALUES (?, ?, ?)")?;
        for bot in bots {
            insert.execute(params![league.as_str(), bot.name.as_str(), bot.version.as_str()])?;
        }
    }
    transaction.commit()
}
