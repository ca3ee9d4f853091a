//! What the opening explorer needs of each game, so that it never reads the records.

use records::{Explorer, GameLine};
use rusqlite::{Connection, Result, params};
use uttt_core::{GameResult, Record, Variant};

/// Stores the line of the game of this number, if it has one. The caller holds a transaction.
pub(crate) fn add(connection: &Connection, seq: i64, record: &Record) -> Result<()> {
    let moves = GameLine::encode(record);
    let Some(GameLine { league, players: [starter, second], result, moves }) = GameLine::of(record, &moves)
    else {
        return Ok(());
    };
    let values =
        params![seq, record.variant.to_string(), league, starter, second, result.half_points() as u8, moves];
    connection
        .prepare_cached("INSERT INTO game_lines VALUES (?, ?, ?, ?, ?, ?, ?)")?
        .execute(values)
        .map(drop)
}

pub(crate) fn remove(connection: &Connection, seq: i64) -> Result<()> {
    connection.prepare_cached("DELETE FROM game_lines WHERE seq = ?")?.execute([seq])?;
    connection.prepare_cached("UPDATE game_lines_revision SET revision = random()")?.execute([]).map(drop)
}

/// The stored lines, in memory.
#[derive(Default)]
pub(crate) struct Lines {
    explorer: Explorer,
    revision: Option<i64>,
    last_seq: i64,
}

impl Lines {
    /// Reads the lines that were added since the last call, or all of them if any was deleted or changed.
    pub fn catch_up(&mut self, connection: &Connection) -> Result<&Explorer> {
        let snapshot = connection.unchecked_transaction()?;
        let revision = snapshot
            .prepare_cached("SELECT revision FROM game_lines_revision")?
            .query_row([], |row| row.get(0))?;
        if self.revision != revision {
            *self = Self { revision, ..Self::default() };
        }
        let mut newer = snapshot.prepare_cached(
            "SELECT seq, variant, league, starter, second, half_points, moves FROM game_lines WHERE seq > ? ORDER BY seq",
        )?;
        let mut rows = newer.query([self.last_seq])?;
        while let Some(row) = rows.next()? {
            let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
            let line = GameLine {
                league: row.get_ref(2)?.as_str_or_null()?,
                players: [text(3)?, text(4)?],
                result: match row.get(5)? {
                    0 => GameResult::Loss,
                    1 => GameResult::Draw,
                    _ => GameResult::Win,
                },
                moves: row.get_ref(6)?.as_blob()?,
            };
            self.last_seq = row.get(0)?;
            if let Ok(variant) = text(1)?.parse::<Variant>() {
                self.explorer.add(self.last_seq, variant, &line);
            }
        }
        Ok(&self.explorer)
    }
}
