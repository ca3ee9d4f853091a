//! Reading the history. What each query reads does not grow with the number of games stored.

use rusqlite::{Connection, OptionalExtension, Result, ToSql};

use super::filter::Filter;

pub(super) fn game(connection: &Connection, id: &str) -> Result<Option<String>> {
    connection
        .prepare_cached("SELECT record FROM games WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()
}

/// The query for the numbers of the newest games that match, looking for the player in one column.
fn newest(filter: &Filter, player_column: Option<&str>) -> String {
    let room = filter.room.as_ref().map(|_| "room");
    let variant = filter.variant.as_ref().map(|_| "variant");
    let columns: Vec<_> = [player_column, room, variant].into_iter().flatten().collect();
    // Named, since with no statistics SQLite may pick an index that reads far more.
    let index = match columns.len() {
        0 => String::new(),
        n => format!("INDEXED BY games_by_{}", columns[..n.min(2)].join("_")),
    };
    let tests: String = columns
        .iter()
        .map(|column| format!(" AND {column} = :{}", column.trim_end_matches(['1', '2'])))
        .collect();
    format!(
        "SELECT seq FROM (SELECT seq FROM games {index} WHERE seq < :before{tests} ORDER BY seq DESC LIMIT :limit)"
    )
}

/// Up to `limit` records with their numbers, newest first.
pub(super) fn games(connection: &Connection, filter: &Filter, limit: u32) -> Result<Vec<(i64, String)>> {
    let numbers = match filter.player {
        Some(_) => format!("{} UNION {}", newest(filter, Some("player1")), newest(filter, Some("player2"))),
        None => newest(filter, None),
    };
    let sql = format!(
        "SELECT seq, record FROM games WHERE seq IN ({numbers} ORDER BY seq DESC LIMIT :limit) ORDER BY seq DESC"
    );
    let before = filter.before.unwrap_or(i64::MAX);
    let variant = filter.variant.map(String::from);
    let mut values: Vec<(&str, &dyn ToSql)> = vec![(":before", &before), (":limit", &limit)];
    for (name, value) in [(":player", &filter.player), (":room", &filter.room), (":variant", &variant)] {
        values.extend(value.as_ref().map(|value| (name, value as &dyn ToSql)));
    }
    connection.prepare_cached(&sql)?.query_map(&*values, |row| row.try_into())?.collect()
}
