//! Adding and deleting games, and with them what is derived from them.

use std::borrow::Borrow;

use rusqlite::{Connection, Result, TransactionBehavior, params};
use serde::de::Error as _;
use serde_json::{Map, Value};
use uttt_core::{Outcome, Player, Record};

const INSERT: &str =
    "INSERT INTO games (id, variant, room, player1, player2, record) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO NOTHING";

const TALLY: &str = "INSERT INTO tallies (variant, a, b, wins, draws, losses) VALUES (?, ?, ?, ?, ?, ?)
                     ON CONFLICT DO UPDATE SET wins = wins + excluded.wins, draws = draws + excluded.draws,
                                               losses = losses + excluded.losses";

/// A record, with any fields that this version does not know.
#[derive(Debug)]
pub struct GameRow {
    record: Record,
    unknown_fields: Map<String, Value>,
}

impl GameRow {
    /// Reads a record. It does not check that the game could have been played.
    pub fn from_json(mut fields: Map<String, Value>) -> serde_json::Result<Self> {
        let record = serde_path_to_error::deserialize(&fields).map_err(serde_json::Error::custom)?;
        let known = serde_json::to_value(&record)?;
        fields.retain(|key, _| known.get(key).is_none());
        Ok(Self { record, unknown_fields: fields })
    }

    /// The game.
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub(super) fn to_json(&self) -> String {
        let mut json = serde_json::to_string(&self.record).expect("a record is plain data");
        json.pop();
        for (key, value) in &self.unknown_fields {
            json += &format!(",{}:{value}", Value::from(key.as_str()));
        }
        json + "}"
    }
}

impl From<Record> for GameRow {
    fn from(record: Record) -> Self {
        Self { record, unknown_fields: Map::new() }
    }
}

/// Stores the games in one transaction. One that is already there is skipped, so a retry is safe.
pub(super) fn insert_all(
    connection: &mut Connection,
    games: impl IntoIterator<Item: Borrow<GameRow>>,
) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for game in games {
        insert(&transaction, game.borrow())?;
    }
    transaction.commit()
}

/// Stores a game and says whether its id is new. The caller holds a transaction.
pub(super) fn insert(connection: &Connection, game: &GameRow) -> Result<bool> {
    let Record { id, variant, room, players, .. } = &game.record;
    let values =
        params![id, variant.to_string(), room, players[Player::X], players[Player::O], game.to_json()];
    let is_new = connection.prepare_cached(INSERT)?.execute(values)? == 1;
    if is_new {
        count_result(connection, &game.record, 1)?;
    }
    Ok(is_new)
}

/// Deletes a game and says whether it was there. The caller holds a transaction.
pub(super) fn delete(connection: &Connection, record: &Record) -> Result<bool> {
    let was_there = connection.prepare_cached("DELETE FROM games WHERE id = ?")?.execute([&record.id])? == 1;
    if was_there {
        count_result(connection, record, -1)?;
    }
    Ok(was_there)
}

fn count_result(connection: &Connection, record: &Record, times: i64) -> Result<()> {
    let Some(outcome) = record.winner.filter(|_| record.rated) else { return Ok(()) };
    let counts = [Outcome::Win(Player::X), Outcome::Draw, Outcome::Win(Player::O)]
        .map(|it| if it == outcome { times } else { 0 });
    let pair = [record.players[Player::X].as_str(), &record.players[Player::O]];
    add_to_tally(connection, &record.variant.to_string(), pair, counts)
}

/// Adds `a`'s wins, draws and losses against `b`. Games against oneself are not counted.
pub(super) fn add_to_tally(
    connection: &Connection,
    variant: &str,
    [a, b]: [&str; 2],
    [wins, draws, losses]: [i64; 3],
) -> Result<()> {
    if a > b {
        return add_to_tally(connection, variant, [b, a], [losses, draws, wins]);
    }
    if a != b {
        connection.prepare_cached(TALLY)?.execute(params![variant, a, b, wins, draws, losses])?;
    }
    if wins + draws + losses < 0 {
        let empty = "DELETE FROM tallies WHERE (variant, a, b) = (?, ?, ?) AND wins + draws + losses <= 0";
        connection.prepare_cached(empty)?.execute([variant, a, b])?;
    }
    Ok(())
}
