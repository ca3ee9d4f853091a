//! Reading games and standings. What each reads does not grow with the number of games stored.

use std::collections::BTreeMap;

use ratings::Tally;
use rusqlite::{Connection, OptionalExtension, Result, ToSql};
use serde::Serialize;
use uttt_core::Variant;

/// Which games to list.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub player: Option<String>,
    pub room: Option<String>,
    pub variant: Option<String>,
    /// Only those stored before the game of this number.
    pub before: Option<i64>,
}

/// A line of the leaderboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
}

pub fn game(connection: &Connection, id: &str) -> Result<Option<String>> {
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
pub fn games(connection: &Connection, filter: &Filter, limit: u32) -> Result<Vec<(i64, String)>> {
    let numbers = match filter.player {
        Some(_) => format!("{} UNION {}", newest(filter, Some("player1")), newest(filter, Some("player2"))),
        None => newest(filter, None),
    };
    let sql = format!(
        "SELECT seq, record FROM games WHERE seq IN ({numbers} ORDER BY seq DESC LIMIT :limit) ORDER BY seq DESC"
    );
    let before = filter.before.unwrap_or(i64::MAX);
    let mut values: Vec<(&str, &dyn ToSql)> = vec![(":before", &before), (":limit", &limit)];
    for (name, value) in [(":player", &filter.player), (":room", &filter.room), (":variant", &filter.variant)]
    {
        values.extend(value.as_ref().map(|value| (name, value as &dyn ToSql)));
    }
    connection.prepare_cached(&sql)?.query_map(&*values, |row| row.try_into())?.collect()
}

pub(super) fn oldest_after(connection: &Connection, after: i64) -> Result<Vec<(i64, String)>> {
    let sql = "SELECT seq, record FROM games WHERE seq > ? ORDER BY seq LIMIT 1000";
    connection.prepare_cached(sql)?.query_map([after], |row| row.try_into())?.collect()
}

/// Everyone with a rated game of `variant`, best first.
pub fn leaderboard(connection: &Connection, variant: Variant) -> Result<Vec<Standing>> {
    let mut statement =
        connection.prepare_cached("SELECT a, b, wins, draws, losses FROM tallies WHERE variant = ?")?;
    let mut rows = statement.query([variant.to_string()])?;
    let (mut numbers, mut standings, mut tallies) = (BTreeMap::new(), Vec::new(), Vec::new());
    while let Some(row) = rows.next()? {
        let count = |column| row.get(column).map(i64::unsigned_abs);
        let (wins, draws, losses) = (count(2)?, count(3)?, count(4)?);
        let mut credit = |column, wins, losses| -> Result<usize> {
            let number = *numbers.entry(row.get::<_, String>(column)?).or_insert_with_key(|name| {
                standings.push(Standing { name: name.clone(), ..Standing::default() });
                standings.len() - 1
            });
            let standing = &mut standings[number];
            (standing.wins, standing.draws, standing.losses) =
                (standing.wins + wins, standing.draws + draws, standing.losses + losses);
            Ok(number)
        };
        tallies.push(Tally { a: credit(0, wins, losses)?, b: credit(1, losses, wins)?, wins, draws, losses });
    }
    // Adding 0.0 turns -0.0 into 0.0.
    let tenths = |elo: f64| (elo * 10.0).round() / 10.0 + 0.0;
    let ratings = ratings::bradley_terry(standings.len(), &tallies);
    for (standing, rating) in standings.iter_mut().zip(ratings) {
        [standing.rating, standing.rating_low, standing.rating_high] =
            [rating.rating, rating.low, rating.high].map(tenths);
    }
    standings.sort_by(|a, b| b.rating.total_cmp(&a.rating).then_with(|| a.name.cmp(&b.name)));
    Ok(standings)
}
