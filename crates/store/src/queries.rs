//! Reading the history. Each query goes by the index of its two narrowest conditions.

use std::ops::ControlFlow;

use rusqlite::{Connection, OptionalExtension, Result, Row, ToSql};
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
    visit_games(connection, filter, limit + 1, |seq, json| {
        if page.records.len() == limit as usize || bytes > MAX_PAGE_BYTES {
            page.next = last;
            return ControlFlow::Break(());
        }
        last = Some(seq);
        bytes += json.len();
        page.records.push(json);
        ControlFlow::Continue(())
    })?;
    Ok(page)
}

/// Hands up to `limit` records with their numbers to `visit`, newest first.
pub(crate) fn visit_games(
    connection: &Connection,
    filter: &Filter,
    limit: u32,
    mut visit: impl FnMut(i64, String) -> ControlFlow<()>,
) -> Result<()> {
    let sql = |numbers| format!("SELECT seq, record FROM games WHERE seq IN ({numbers}) ORDER BY seq DESC");
    query_matching(connection, filter, limit, sql, |row| Ok(visit(row.get(0)?, row.get(1)?)))
}

/// How many games match, up to `limit`.
pub(crate) fn count(connection: &Connection, filter: &Filter, limit: u32) -> Result<u32> {
    let mut count = 0;
    query_matching(
        connection,
        filter,
        limit,
        |numbers| format!("SELECT count(*) FROM ({numbers})"),
        |row| {
            count = row.get(0)?;
            Ok(ControlFlow::Break(()))
        },
    )?;
    Ok(count)
}

/// Runs the query that `sql` builds around that for the numbers of the newest games that match.
fn query_matching(
    connection: &Connection,
    filter: &Filter,
    limit: u32,
    sql: impl FnOnce(String) -> String,
    mut visit: impl FnMut(&Row<'_>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let filter = &filter.normalized();
    let mut by_seat = Player::BOTH.map(|seat| newest(&tests(filter, seat))).to_vec();
    by_seat.dedup();
    let sql = sql(format!("{} ORDER BY seq DESC LIMIT :limit", by_seat.join(" UNION ")));
    let before = filter.before.unwrap_or(i64::MAX);
    let variant = filter.variant.map(String::from);
    let mut values: Vec<(&str, &dyn ToSql)> = vec![(":before", &before), (":limit", &limit)];
    for (name, value) in [
        (":player", &filter.player),
        (":opponent", &filter.opponent),
        (":league", &filter.league),
        (":room", &filter.room),
        (":variant", &variant),
    ] {
        values.extend(value.as_ref().map(|value| (name, value as &dyn ToSql)));
    }
    let mut statement = connection.prepare_cached(&sql)?;
    let mut rows = statement.query(&*values)?;
    while let Some(row) = rows.next()?
        && visit(row)?.is_continue()
    {}
    Ok(())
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
