//! Reading the history. Each query goes by the index of its two narrowest conditions.

use rusqlite::{CachedStatement, Connection, OptionalExtension, Result};
use uttt_core::Player;

use crate::filter::{Filter, player_name};

/// A page ends once it is longer than this. Without notes none is.
const MAX_PAGE_BYTES: usize = 4 << 20;

pub(crate) fn game(connection: &Connection, id: &str) -> Result<Option<String>> {
    connection
        .prepare_cached("SELECT record FROM games WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()
}

/// Not 0 for a record with no moves. Inside a string its quotes would be escaped.
const HAS_NO_MOVES: &str = r#"instr(record, '"moves":[]')"#;

/// A column, and the SQL for the value that it must have.
type Test = (String, String);

/// What a game must meet, with the player in `seat`. The tests that narrow the search most come first.
fn tests(filter: &Filter, seat: Player) -> Vec<Test> {
    let test = |column: &str, value: &str| (column.to_owned(), value.to_owned());
    let column = |seat: Player| format!("player{}", seat.number());
    let mut players = [
        filter.player.as_ref().map(|_| test(&column(seat), ":player")),
        filter.opponent.as_ref().map(|_| test(&column(seat.opponent()), ":opponent")),
    ];
    players.sort();
    let others = [
        filter.room.as_ref().map(|_| test("room", ":room")),
        filter.league.as_ref().map(|_| test("league", ":league")),
        filter.result.map(|result| test("winner", &u8::from(result.outcome(seat)).to_string())),
        filter.variant.map(|_| test("variant", ":variant")),
        filter.needs_moves.then(|| test(HAS_NO_MOVES, "0")),
    ];
    players.into_iter().chain(others).flatten().collect()
}

/// The query for the numbers of the newest games that pass `tests`.
fn newest(tests: &[Test]) -> String {
    let columns: Vec<_> =
        tests.iter().map(|(column, _)| column.as_str()).filter(|&column| column != HAS_NO_MOVES).collect();
    // Named, since with no statistics SQLite may pick an index that reads far more.
    let index = match columns[..] {
        [] | ["winner", ..] => String::new(),
        [first @ ("player1" | "player2"), second, ..] | [first @ "room", second @ "variant"] => {
            format!("INDEXED BY games_by_{first}_{second}")
        }
        [first, ..] => format!("INDEXED BY games_by_{first}"),
    };
    let tests: String = tests.iter().map(|(column, value)| format!(" AND {column} = {value}")).collect();
    format!(
        "SELECT seq FROM (SELECT seq FROM games {index} WHERE seq < :before{tests} ORDER BY seq DESC LIMIT :limit)"
    )
}

/// A page of history.
#[derive(Default)]
pub struct GamePage {
    /// Newest first.
    pub records: Vec<String>,
    /// The `before` of the next page, if there is one.
    pub next: Option<i64>,
}

/// Up to `limit` records, or fewer if their notes make them long.
pub(crate) fn page(connection: &Connection, filter: &Filter, limit: u32) -> Result<GamePage> {
    let mut page = GamePage::default();
    let mut last = None;
    let mut bytes = 0;
    let mut games = newest_games(connection, filter, limit + 1)?;
    let mut rows = games.raw_query();
    while let Some(row) = rows.next()? {
        if page.records.len() == limit as usize || bytes > MAX_PAGE_BYTES {
            page.next = last;
            break;
        }
        let (seq, json): (i64, String) = row.try_into()?;
        last = Some(seq);
        bytes += json.len();
        page.records.push(json);
    }
    Ok(page)
}

/// The bound query for up to `limit` games, newest first. A row is a number and a record.
pub(crate) fn newest_games<'a>(
    connection: &'a Connection,
    filter: &Filter,
    limit: u32,
) -> Result<CachedStatement<'a>> {
    let sql = |numbers| format!("SELECT seq, record FROM games WHERE seq IN ({numbers}) ORDER BY seq DESC");
    bind_matching(connection, filter, limit, sql)
}

/// How many games match, up to `limit`.
pub(crate) fn count(connection: &Connection, filter: &Filter, limit: u32) -> Result<u32> {
    let sql = |numbers| format!("SELECT count(*) FROM ({numbers})");
    bind_matching(connection, filter, limit, sql)?.raw_query().next()?.map_or(Ok(0), |row| row.get(0))
}

/// Prepares and binds the query that `sql` builds around that for the numbers of the newest games that match.
fn bind_matching<'a>(
    connection: &'a Connection,
    filter: &Filter,
    limit: u32,
    sql: impl FnOnce(String) -> String,
) -> Result<CachedStatement<'a>> {
    let filter = &filter.normalized();
    let mut by_seat = Player::BOTH.map(|seat| newest(&tests(filter, seat))).to_vec();
    by_seat.dedup();
    let sql = sql(format!("{} ORDER BY seq DESC LIMIT :limit", by_seat.join(" UNION ")));
    let mut statement = connection.prepare_cached(&sql)?;
    statement.raw_bind_parameter(":before", filter.before.unwrap_or(i64::MAX))?;
    statement.raw_bind_parameter(":limit", limit)?;
    for (name, value) in [
        (":player", &filter.player),
        (":opponent", &filter.opponent),
        (":league", &filter.league),
        (":room", &filter.room),
        (":variant", &filter.variant.map(String::from)),
    ] {
        if let Some(value) = value {
            statement.raw_bind_parameter(name, value)?;
        }
    }
    Ok(statement)
}

/// Up to `limit` players whose names hold `search` in any letter case, the shortest first.
pub(crate) fn players(connection: &Connection, search: &str, limit: usize) -> Result<Vec<String>> {
    let search = player_name(search).to_lowercase();
    let mut found = Vec::new();
    for column in ["player1", "player2"] {
        // One step through the index for each name, however many games it has.
        let sql = format!("SELECT min({column}) FROM games INDEXED BY games_by_{column} WHERE {column} > ?");
        let mut next = connection.prepare_cached(&sql)?;
        let mut name = String::new();
        while let Some(following) = next.query_row([&name], |row| row.get::<_, Option<String>>(0))? {
            name = following;
            found.extend(name.to_lowercase().contains(&search).then(|| name.clone()));
        }
    }
    found.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    found.dedup();
    found.truncate(limit);
    Ok(found)
}
