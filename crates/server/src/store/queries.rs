//! Reading the history. Each query goes by the index of its two narrowest conditions.

use std::ops::ControlFlow;

use rusqlite::{Connection, OptionalExtension, Result, ToSql};
use uttt_core::Player;

use super::filter::Filter;

/// A page ends once it is longer than this. Without notes none is.
const MAX_PAGE_BYTES: usize = 4 << 20;

pub(super) fn game(connection: &Connection, id: &str) -> Result<Option<String>> {
    connection
        .prepare_cached("SELECT record FROM games WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()
}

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
        filter.result.map(|result| test("winner", &u8::from(result.for_seat(seat)).to_string())),
        filter.variant.map(|_| test("variant", ":variant")),
    ];
    players.into_iter().chain(others).flatten().collect()
}

/// The query for the numbers of the newest games that pass `tests`.
fn newest(tests: &[Test]) -> String {
    let columns: Vec<_> = tests.iter().map(|(column, _)| column.as_str()).collect();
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
pub(super) fn page(connection: &Connection, filter: &Filter, limit: u32) -> Result<GamePage> {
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
pub(super) fn visit_games(
    connection: &Connection,
    filter: &Filter,
    limit: u32,
    mut visit: impl FnMut(i64, String) -> ControlFlow<()>,
) -> Result<()> {
    let mut by_seat = Player::BOTH.map(|seat| newest(&tests(filter, seat))).to_vec();
    by_seat.dedup();
    let numbers = by_seat.join(" UNION ");
    let sql = format!(
        "SELECT seq, record FROM games WHERE seq IN ({numbers} ORDER BY seq DESC LIMIT :limit) ORDER BY seq DESC"
    );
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
        && visit(row.get(0)?, row.get(1)?).is_continue()
    {}
    Ok(())
}
