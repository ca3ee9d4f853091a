//! Reading the history. Each query goes by the index of its two narrowest conditions.

use rusqlite::{CachedStatement, Connection, OptionalExtension, Result, Rows};
use uttt_core::{Player, names::Search};

use crate::filter::Filter;

/// A page ends once it is longer than this. Without notes none is.
const MAX_PAGE_BYTES: usize = 4 << 20;

/// The leagues whose games a reader may see, besides those of no league.
#[derive(Clone, Debug)]
pub enum Visible {
    /// Every league.
    All,
    /// Those with these names.
    Only(Vec<String>),
}

impl Visible {
    /// Whether the games of this league are among them.
    pub fn includes(&self, league: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(leagues) => leagues.iter().any(|visible| visible == league),
        }
    }

    /// The values of the column `league` to look under, or `None` if no stored game is hidden.
    fn scopes(&self, connection: &Connection) -> Result<Option<Vec<Option<String>>>> {
        if let Self::All = self {
            return Ok(None);
        }
        let (shown, hidden): (Vec<_>, Vec<_>) =
            distinct(connection, "league")?.into_iter().partition(|it| self.includes(it));
        Ok((!hidden.is_empty()).then(|| shown.into_iter().map(Some).chain([None]).collect()))
    }
}

/// Each value of a column, by one step through its index however many games have that value.
fn distinct(connection: &Connection, column: &str) -> Result<Vec<String>> {
    let sql = format!("SELECT min({column}) FROM games INDEXED BY games_by_{column} WHERE {column} > ?");
    let mut next = connection.prepare_cached(&sql)?;
    let mut values: Vec<String> = Vec::new();
    while let Some(value) = next.query_row([values.last().map_or("", String::as_str)], |row| row.get(0))? {
        values.push(value);
    }
    Ok(values)
}

/// The record of a game, and its league.
pub(crate) fn game(connection: &Connection, id: &str) -> Result<Option<(String, Option<String>)>> {
    let mut statement = connection.prepare_cached("SELECT record, league FROM games WHERE id = ?")?;
    statement.query_row([id], |row| row.try_into()).optional()
}

/// Not 0 for a record with no moves. Inside a string its quotes would be escaped.
const HAS_NO_MOVES: &str = r#"instr(record, '"moves":[]')"#;

/// A column, and the SQL for the value that it must have.
type Test = (String, String);

/// What a game must meet, with the player in `seat` and the league that this parameter holds. The tests that narrow the search most come first.
fn tests(filter: &Filter, seat: Player, league: Option<&str>) -> Vec<Test> {
    let test = |column: &str, value: &str| (column.to_owned(), value.to_owned());
    let column = |seat: Player| format!("player{}", seat.number());
    let mut players = [
        filter.player.as_ref().map(|_| test(&column(seat), ":player")),
        filter.opponent.as_ref().map(|_| test(&column(seat.opponent()), ":opponent")),
    ];
    players.sort();
    let others = [
        filter.room.as_ref().map(|_| test("room", ":room")),
        league.map(|parameter| test("league", parameter)),
        filter.result.map(|result| test("winner", &u8::from(result.outcome(seat)).to_string())),
        filter.variant.map(|_| test("variant", ":variant")),
        filter
            .version
            .as_ref()
            .map(|_| test(&format!(r#"json_extract(record, '$.versions."{}"')"#, seat.number()), ":version")),
        filter.needs_moves.then(|| test(HAS_NO_MOVES, "0")),
    ];
    players.into_iter().chain(others).flatten().collect()
}

/// The query for the numbers of the newest games that pass `tests`.
fn newest(tests: &[Test]) -> String {
    // No index has what is read from the record itself.
    let columns: Vec<_> =
        tests.iter().map(|(column, _)| column.as_str()).filter(|column| !column.contains("record")).collect();
    // Named, since with no statistics SQLite may pick an index that reads far more.
    let index = match columns[..] {
        [] | ["winner", ..] => String::new(),
        [first @ ("player1" | "player2"), second, ..] | [first @ "room", second @ "variant"] => {
            format!("INDEXED BY games_by_{first}_{second}")
        }
        [first, ..] => format!("INDEXED BY games_by_{first}"),
    };
    let tests: String = tests.iter().map(|(column, value)| format!(" AND {column} IS {value}")).collect();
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
pub(crate) fn page(
    connection: &Connection,
    filter: &Filter,
    visible: &Visible,
    limit: u32,
) -> Result<GamePage> {
    let mut games = bind_matching(connection, filter, visible, limit + 1, |numbers| records_of(&numbers))?;
    fill_page(games.raw_query(), limit)
}

/// The same of the games with these numbers.
pub(crate) fn page_of(connection: &Connection, numbers: &[i64], limit: u32) -> Result<GamePage> {
    let mut games = connection.prepare_cached(&records_of("SELECT value FROM json_each(?)"))?;
    fill_page(games.query([serde_json::Value::from(numbers).to_string()])?, limit)
}

fn records_of(numbers: &str) -> String {
    format!("SELECT seq, record FROM games WHERE seq IN ({numbers}) ORDER BY seq DESC")
}

fn fill_page(mut rows: Rows<'_>, limit: u32) -> Result<GamePage> {
    let mut page = GamePage::default();
    let mut last = None;
    let mut bytes = 0;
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

/// How many games match, up to `limit`.
pub(crate) fn count(connection: &Connection, filter: &Filter, visible: &Visible, limit: u32) -> Result<u32> {
    let sql = |numbers| format!("SELECT count(*) FROM ({numbers})");
    bind_matching(connection, filter, visible, limit, sql)?
        .raw_query()
        .next()?
        .map_or(Ok(0), |row| row.get(0))
}

/// Prepares and binds the query that `sql` builds around that for the numbers of the newest games that match.
fn bind_matching<'a>(
    connection: &'a Connection,
    filter: &Filter,
    visible: &Visible,
    limit: u32,
    sql: impl FnOnce(String) -> String,
) -> Result<CachedStatement<'a>> {
    let filter = &filter.normalized();
    let leagues = match &filter.league {
        Some(league) => vec![Some(if visible.includes(league) { league.clone() } else { String::new() })],
        None => visible.scopes(connection)?.unwrap_or_default(),
    };
    let parameters: Vec<_> = (0..leagues.len()).map(|index| format!(":league{index}")).collect();
    let scopes = parameters.iter().map(|it| Some(it.as_str())).chain(leagues.is_empty().then_some(None));
    let mut searches: Vec<_> =
        scopes.flat_map(|league| Player::BOTH.map(|seat| newest(&tests(filter, seat, league)))).collect();
    searches.dedup();
    let sql = sql(format!("{} ORDER BY seq DESC LIMIT :limit", searches.join(" UNION ")));
    let mut statement = connection.prepare_cached(&sql)?;
    statement.raw_bind_parameter(":before", filter.before.unwrap_or(i64::MAX))?;
    statement.raw_bind_parameter(":limit", limit)?;
    for (parameter, league) in parameters.iter().zip(leagues) {
        statement.raw_bind_parameter(parameter.as_str(), league)?;
    }
    for (name, value) in [
        (":player", &filter.player),
        (":opponent", &filter.opponent),
        (":version", &filter.version),
        (":room", &filter.room),
        (":variant", &filter.variant.map(String::from)),
    ] {
        if let Some(value) = value {
            statement.raw_bind_parameter(name, value)?;
        }
    }
    Ok(statement)
}

/// Up to `limit` players whom `search` [finds](Search), the shortest first.
pub(crate) fn players(
    connection: &Connection,
    search: &str,
    visible: &Visible,
    limit: usize,
) -> Result<Vec<String>> {
    let search = Search::new(search);
    let scopes = visible.scopes(connection)?;
    let mut found = Vec::new();
    for column in ["player1", "player2"] {
        let sql = format!(
            "SELECT 1 FROM games INDEXED BY games_by_{column}_league WHERE {column} = ? AND league IS ?"
        );
        let mut plays_in = connection.prepare_cached(&sql)?;
        for name in distinct(connection, column)?.into_iter().filter(|name| search.finds(name)) {
            let mut is_shown = scopes.is_none();
            for league in scopes.iter().flatten() {
                is_shown = is_shown || plays_in.exists((&name, league))?;
            }
            found.extend(is_shown.then_some(name));
        }
    }
    found.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    found.dedup();
    found.truncate(limit);
    Ok(found)
}
