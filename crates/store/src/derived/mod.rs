//! What is derived from the games: the leaderboard's tallies, each league's results, who takes what room, and
//! the explorer's lines.

mod change;
pub(crate) mod game_lines;
pub(crate) mod league_games;
pub(crate) mod note_totals;
mod tallies;

pub(crate) use change::Change;
use rusqlite::{Connection, Result};
use uttt_core::{Player, Record};

use crate::shares;

/// Counts the game of this number in or out. Its JSON takes `bytes`. The caller holds a transaction.
pub(crate) fn count(
    connection: &Connection,
    seq: i64,
    record: &Record,
    bytes: usize,
    change: Change,
) -> Result<()> {
    note_totals::count(connection, seq, record, change)?;
    if shares::is_casual(record) {
        let bytes = shares::stored_bytes(bytes).cast_signed() * change as i64;
        connection.prepare_cached("UPDATE casual_total SET bytes = bytes + ?")?.execute([bytes])?;
    }
    let has_two_players = record.players[Player::X] != record.players[Player::O];
    let Some(outcome) = record.winner.filter(|_| record.rated && has_two_players) else { return Ok(()) };
    match (&record.league, &record.versions, change) {
        (Some(league), Some(versions), Change::Add) => {
            league_games::add(connection, league, seq, record, versions)
        }
        (Some(league), Some(_), Change::Remove) => league_games::remove(connection, league, seq),
        _ => tallies::count(connection, record, outcome, change),
    }
}
