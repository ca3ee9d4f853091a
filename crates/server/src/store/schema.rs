//! The schema's versions, and the steps between them.

use rusqlite::{Connection, Result, TransactionBehavior, params};
use uttt_core::names;

use super::rows;

pub(super) type Migration = fn(&Connection) -> Result<()>;

/// Step `n` takes the schema from version `n` to `n + 1`. A released step never changes.
pub(super) const MIGRATIONS: [Migration; 2] =
    [|connection| connection.execute_batch(include_str!("schema-1.sql")), normalize_names];
pub(super) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"uttt");

/// Applies the migrations that the database lacks, all or none.
pub(super) fn migrate(connection: &mut Connection, migrations: &[Migration]) -> Result<()> {
    let version = |connection: &Connection| {
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|it| it as usize)
    };
    if version(connection)? >= migrations.len() {
        return Ok(());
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

/// Schema 2: the names in columns are normalized, and the tallies of one name's spellings are added up.
/// The records themselves stay as they were written.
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
    let mut take = connection.prepare("DELETE FROM tallies RETURNING variant, a, b, wins, draws, losses")?;
    let tallies: Vec<(String, String, String, i64, i64, i64)> =
        take.query_map([], |row| row.try_into())?.collect::<Result<_>>()?;
    for (variant, a, b, wins, draws, losses) in tallies {
        let pair = [names::normalize(&a), names::normalize(&b)];
        rows::add_to_tally(connection, &variant, [&pair[0], &pair[1]], [wins, draws, losses])?;
    }
    Ok(())
}
