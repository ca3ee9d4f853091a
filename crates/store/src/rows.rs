//! Adding and deleting games, and with them what is derived from them.

use std::borrow::Cow;

use records::{FoundGame, ReadError};
use rusqlite::{Connection, OptionalExtension, Result, params, types::Type};
use serde::Deserialize;
use serde_json::{Map, Value};
use uttt_core::{
    Player, Record,
    names::{self, InvalidName},
};

use crate::{
    derived::{self, Change, game_lines},
    facts, shares,
};

const INSERT: &str = "INSERT INTO games (seq, id, variant, room, player1, player2, league, winner, record)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING";

/// A record, with any fields that this version does not know.
#[derive(Clone, Debug)]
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

    /// This game with the names that its league's members have now.
    pub(crate) fn renamed(&self, connection: &Connection) -> Result<Cow<'_, Self>> {
        let mut game = Cow::Borrowed(self);
        let Some(league) = self.record.league.as_ref().filter(|_| !shares::is_casual(&self.record)) else {
            return Ok(game);
        };
        for (seat, name) in self.record.players.iter() {
            if let Some(name) = facts::new_name(connection, league, name)? {
                game.to_mut().record.players[seat] = name;
            }
        }
        Ok(game)
    }
}

impl From<Record> for GameRow {
    fn from(record: Record) -> Self {
        Self { record, unknown_fields: Map::new() }
    }
}

/// Stores a game, and returns the length of its JSON. One whose id is there already is skipped, so a retry is safe.
/// The caller holds a transaction.
pub(crate) fn insert(connection: &Connection, game: &GameRow) -> Result<Option<usize>> {
    let game = game.renamed(connection)?;
    let Some((seq, bytes)) = insert_as(connection, None, &game)? else { return Ok(None) };
    game_lines::add(connection, seq, &game.record)?;
    Ok(Some(bytes))
}

/// With no `seq`, the game gets the next number. Returns its number and the length of its JSON.
fn insert_as(connection: &Connection, seq: Option<i64>, game: &GameRow) -> Result<Option<(i64, usize)>> {
    let Record { id, variant, room, players, league, winner, .. } = &game.record;
    let json = game.to_json();
    let values = params![
        seq,
        id,
        variant.to_string(),
        room,
        players[Player::X],
        players[Player::O],
        league,
        winner.map(u8::from),
        json
    ];
    if connection.prepare_cached(INSERT)?.execute(values)? == 0 {
        return Ok(None);
    }
    let seq = connection.last_insert_rowid();
    derived::count(connection, seq, &game.record, json.len(), Change::Add)?;
    Ok(Some((seq, json.len())))
}

/// What `parse` makes of the JSON of the game with this number, and the length of that JSON.
fn read<T>(
    connection: &Connection,
    seq: i64,
    parse: fn(&str) -> serde_json::Result<T>,
) -> Result<Option<(T, usize)>> {
    let game = |row: &rusqlite::Row<'_>| {
        let json = row.get_ref(0)?.as_str()?;
        let garbled = |error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(error));
        Ok((parse(json).map_err(garbled)?, json.len()))
    };
    connection.prepare_cached("SELECT record FROM games WHERE seq = ?")?.query_row([seq], game).optional()
}

/// The game of this number.
pub(crate) fn record(connection: &Connection, seq: i64) -> Result<Option<Record>> {
    Ok(read(connection, seq, |json| serde_json::from_str(json))?.map(|(record, _)| record))
}

/// Changes the names or the notes of the game of this number, and says whether it is there. The caller holds a
/// transaction.
pub(crate) fn amend(connection: &Connection, seq: i64, change: impl FnOnce(&mut Record)) -> Result<bool> {
    // SQLite would leave the page of a shortened row nearly empty. It repacks one only on a deletion.
    let Some(mut game) = take_out(connection, seq)? else { return Ok(false) };
    let players = game.record.players.clone();
    change(&mut game.record);
    // Notes are dropped all the time, and must not make a server read every line again.
    if game.record.players != players {
        game_lines::remove(connection, seq)?;
        game_lines::add(connection, seq, &game.record)?;
    }
    insert_as(connection, Some(seq), &game).map(|_| true)
}

fn take_out(connection: &Connection, seq: i64) -> Result<Option<GameRow>> {
    let Some((game, bytes)) = read(connection, seq, GameRow::from_json)? else { return Ok(None) };
    connection.prepare_cached("DELETE FROM games WHERE seq = ?")?.execute([seq])?;
    derived::count(connection, seq, &game.record, bytes, Change::Remove)?;
    Ok(Some(game))
}

/// Deletes the game with this id, and says whether it was there. The caller holds a transaction.
pub(crate) fn delete(connection: &Connection, id: &str) -> Result<bool> {
    let mut find = connection.prepare_cached("SELECT seq FROM games WHERE id = ?")?;
    let Some(seq) = find.query_row([id], |row| row.get(0)).optional()? else { return Ok(false) };
    let Some(GameRow { record, .. }) = take_out(connection, seq)? else { return Ok(false) };
    game_lines::remove(connection, seq)?;
    connection
        .prepare_cached("UPDATE leagues SET revision = random() WHERE name = ?")?
        .execute([&record.league])?;
    Ok(true)
}
