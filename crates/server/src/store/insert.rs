//! Writing records, and with them what is derived from them.

use std::borrow::Borrow;

use rusqlite::{Connection, TransactionBehavior, params};
use uttt_core::{Outcome, Player, Record};

const GAME: &str = "INSERT INTO games (id, variant, room, player1, player2, record) VALUES (?, ?, ?, ?, ?, ?)
                    ON CONFLICT (id) DO NOTHING";

const TALLY: &str = "INSERT INTO tallies (variant, a, b, wins, draws, losses) VALUES (?, ?, ?, ?, ?, ?)
                     ON CONFLICT DO UPDATE SET wins = wins + excluded.wins, draws = draws + excluded.draws,
                                               losses = losses + excluded.losses";

/// Stores the records in one transaction. One that is already there is skipped, so a retry is safe.
pub(super) fn all(
    connection: &mut Connection,
    records: impl IntoIterator<Item: Borrow<Record>>,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    records.into_iter().try_for_each(|record| one(&transaction, record.borrow()))?;
    transaction.commit()
}

fn one(connection: &Connection, record: &Record) -> rusqlite::Result<()> {
    let json = serde_json::to_string(record)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let (variant, x, o) =
        (record.variant.to_string(), &record.players[Player::X], &record.players[Player::O]);
    let is_new =
        connection.prepare_cached(GAME)?.execute(params![record.id, variant, record.room, x, o, json])? == 1;
    if let Some(outcome) = record.winner.filter(|_| is_new && record.rated && x != o) {
        let a = if x < o { Player::X } else { Player::O };
        let [win, draw, loss] =
            [Outcome::Win(a), Outcome::Draw, Outcome::Win(a.opponent())].map(|it| it == outcome);
        connection.prepare_cached(TALLY)?.execute(params![variant, x.min(o), x.max(o), win, draw, loss])?;
    }
    Ok(())
}
