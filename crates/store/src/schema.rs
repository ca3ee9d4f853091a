//! The schema's versions, and the steps between them.

use rusqlite::{Connection, Result, TransactionBehavior, params};
use uttt_core::{Record, names};

use crate::{
    derived::{self, Change, game_lines},
    facts,
};

pub(crate) type Migration = fn(&Connection) -> Result<()>;

/// Step `n` takes the schema from version `n` to `n + 1`. A file takes all the steps that it lacks at once.
pub(crate) const MIGRATIONS: [Migration; 6] = [
    |connection| connection.execute_batch(include_str!("schema-1.sql")),
    normalize_names,
    add_leagues,
    |connection| connection.execute_batch(include_str!("schema-4.sql")),
    keep_league_facts,
    add_game_lines,
];
pub(crate) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"uttt");

pub(crate) fn version(connection: &Connection) -> Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|it| it as usize)
}

/// Applies the migrations that the database lacks, all or none.
pub(crate) fn migrate(connection: &mut Connection, migrations: &[Migration]) -> Result<()> {
    if version(connection)? >= migrations.len() {
        return Ok(());
    }
    if let from @ 1.. = version(connection)? {
        tracing::info!(
            from,
            to = migrations.len(),
            "upgrading the database's schema, which takes a while if it is large"
        );
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another server may have got there first.
    for (version, step) in (1..).zip(migrations).skip(version(&transaction)?) {
        step(&transaction)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.commit()
}

/// Schema 2: the names in columns are normalized. The records themselves stay as they were written, and a
/// later step tallies them anew.
fn normalize_names(connection: &Connection) -> Result<()> {
    for column in ["room", "player1", "player2"] {
        let mut distinct = connection.prepare(&format!("SELECT DISTINCT {column} FROM games"))?;
        let spellings: Vec<String> = distinct.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
        let mut rename = connection.prepare(&format!("UPDATE games SET {column} = ? WHERE {column} = ?"))?;
        for spelling in spellings {
            let name = names::normalize(&spelling);
            if name != spelling {
                rename.execute(params![name, spelling])?;
            }
        }
    }
    Ok(())
}

/// Schema 3: leagues, and tallies that tell repeated games from distinct ones.
fn add_leagues(connection: &Connection) -> Result<()> {
    // Schema 2 kept odd spaces and invisible characters in names.
    normalize_names(connection)?;
    connection.execute_batch(include_str!("schema-3.sql"))?;
    let mut in_leagues = Vec::new();
    for_each_record(connection, |seq, record, _| {
        in_leagues.extend(record.league.map(|league| (league, seq)));
        Ok(())
    })?;
    let mut update = connection.prepare("UPDATE games SET league = ? WHERE seq = ?")?;
    for values in in_leagues {
        update.execute(values)?;
    }
    Ok(())
}

/// Schema 5: leagues as facts, and all that is derived from the games counted anew.
fn keep_league_facts(connection: &Connection) -> Result<()> {
    let mut leagues = Vec::new();
    facts::read_all(connection, &mut leagues)?;
    connection.execute_batch(include_str!("schema-5.sql"))?;
    leagues.iter().try_for_each(|fact| fact.write(connection))?;
    for_each_record(connection, |seq, record, bytes| {
        derived::count(connection, seq, &record, bytes, Change::Add)
    })
}

/// Schema 6: the explorer's lines.
fn add_game_lines(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("schema-6.sql"))?;
    for_each_record(connection, |seq, record, _| game_lines::add(connection, seq, &record))
}

/// Gives `take` the number, the record and the length of each game.
fn for_each_record(
    connection: &Connection,
    mut take: impl FnMut(i64, Record, usize) -> Result<()>,
) -> Result<()> {
    let mut statement = connection.prepare("SELECT seq, record FROM games")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        // A garbled record stays where it is, for the check of the file to report.
        let json = row.get_ref(1)?.as_bytes()?;
        if let Ok(record) = serde_json::from_slice(json) {
            take(row.get(0)?, record, json.len())?;
        }
    }
    Ok(())
}
