//! Adding and deleting games, and with them what is derived from them.

use std::borrow::Borrow;

use records::{FoundGame, ReadError};
use rusqlite::{Connection, Result, TransactionBehavior, params};
use serde::Deserialize;
use serde_json::{Map, Value};
use uttt_core::{
    Player, Record,
    names::{self, InvalidName},
};

use crate::derived::{self, Change};

const INSERT: &str =
    "INSERT INTO games (id, variant, room, player1, player2, league, winner, record) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO NOTHING";

/// A record, with any fields that this version does not know.
#[derive(Debug)]
pub struct GameRow {
    /// The game.
    pub record: Record,
    unknown_fields: Map<String, Value>,
}

impl GameRow {
    /// Reads a record that is known to be sound.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let mut fields: Map<String, Value> = serde_json::from_str(json)?;
        let record = Record::deserialize(&fields)?;
        let known = serde_json::to_value(&record)?;
        fields.retain(|key, _| known.get(key).is_none());
        Ok(Self { record, unknown_fields: fields })
    }

    /// The row for a game from outside, unless the history could never find it again.
    pub fn to_import(FoundGame { game, text }: &FoundGame) -> Result<Self, ReadError> {
        let record = &game.record;
        if record.id.trim().is_empty() {
            return Err(text.refusal("the game's id is empty"));
        }
        for (_, name) in record.players.iter() {
            match names::player(name) {
                // A database from an earlier release may have such a name.
                Ok(_) | Err(InvalidName::Blank) => {}
                Err(why) => return Err(text.refusal(why)),
            }
        }
        if let Some(room) = names::room(&record.room).ok().filter(|room| *room != record.room) {
            return Err(text.refusal(format!("the room {:?} must be written {room:?}", record.room)));
        }
        Self::from_json(&text.json).map_err(|why| text.refusal(why))
    }

    /// The record with all its fields, on one line.
    pub fn to_json(&self) -> String {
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
pub(crate) fn insert_all(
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
pub(crate) fn insert(connection: &Connection, game: &GameRow) -> Result<bool> {
    let Record { id, variant, room, players, league, winner, .. } = &game.record;
    let values = params![
        id,
        variant.to_string(),
        room,
        players[Player::X],
        players[Player::O],
        league,
        winner.map(u8::from),
        game.to_json()
    ];
    let is_new = connection.prepare_cached(INSERT)?.execute(values)? == 1;
    if is_new {
        derived::count(connection, &game.record, Change::Add)?;
    }
    Ok(is_new)
}

/// Deletes a game and says whether it was there. The caller holds a transaction.
pub(crate) fn delete(connection: &Connection, record: &Record) -> Result<bool> {
    let was_there = connection.prepare_cached("DELETE FROM games WHERE id = ?")?.execute([&record.id])? == 1;
    if was_there {
        derived::count(connection, record, Change::Remove)?;
    }
    Ok(was_there)
}
