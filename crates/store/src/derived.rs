//! What is derived from the rated games: the tallies of the leaderboard, and those of each league.

use records::fingerprint;
use rusqlite::{Connection, Result, ToSql, params};
use uttt_core::{Outcome, Player, Record, Seats, Wdl};

/// Whether a game is being stored or deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Add = 1,
    Remove = -1,
}

/// Counts a game in or out, if it is rated. The caller holds a transaction.
pub(crate) fn count(connection: &Connection, record: &Record, change: Change) -> Result<()> {
    let has_two_players = record.players[Player::X] != record.players[Player::O];
    let Some(outcome) = record.winner.filter(|_| record.rated && has_two_players) else { return Ok(()) };
    let is_distinct = count_copy(connection, record, change)?;
    let tally = TallyChange { outcome, change, is_distinct };
    match record.league.as_ref().zip(record.versions.as_ref()) {
        Some((league, versions)) => {
            let [x, o] =
                Player::BOTH.map(|seat| count_entry(connection, record, &versions[seat], seat, change));
            let revise = "UPDATE leagues SET results_revision = random() WHERE name = ?";
            connection.prepare_cached(revise)?.execute([league])?;
            tally.write(connection, ["entry_tallies", "league"], league, Seats::new(x?, o?))
        }
        None => {
            let players = Seats::from_fn(|seat| &record.players[seat]);
            tally.write(connection, ["tallies", "variant"], &record.variant.to_string(), players)
        }
    }
}

/// Says whether this is the first copy of its game to come, or the last to go. One statement with `RETURNING` would
/// do, but SQLite sets up a temporary table and a journal each time that it runs one.
fn count_copy(connection: &Connection, record: &Record, change: Change) -> Result<bool> {
    let fingerprint = fingerprint(record);
    let only_copy = match change {
        Change::Add => "INSERT INTO repeats (fingerprint, copies) VALUES (?, 1) ON CONFLICT DO NOTHING",
        Change::Remove => "DELETE FROM repeats WHERE fingerprint = ? AND copies = 1",
    };
    let is_only_copy = connection.prepare_cached(only_copy)?.execute([fingerprint])? == 1;
    if !is_only_copy {
        let sql = "UPDATE repeats SET copies = copies + ? WHERE fingerprint = ?";
        connection.prepare_cached(sql)?.execute([change as i64, fingerprint])?;
    }
    Ok(is_only_copy)
}

/// Counts a league's game for the player in `seat`, and returns the id of its entry.
fn count_entry(
    connection: &Connection,
    record: &Record,
    version: &str,
    seat: Player,
    change: Change,
) -> Result<i64> {
    let sql =
        "INSERT INTO entries (league, name, version, games, faults, last_played) VALUES (?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET games = games + excluded.games, faults = faults + excluded.faults,
                                         last_played = max(last_played, excluded.last_played)
               RETURNING id, games";
    let is_at_fault = record.seat_at_fault() == Some(seat);
    let played = format!("{} {}", record.started_at, record.id);
    let times = change as i64;
    let values =
        params![record.league, record.players[seat], version, times, times * i64::from(is_at_fault), played];
    let (id, games): (i64, i64) = connection.prepare_cached(sql)?.query_row(values, |row| row.try_into())?;
    if games <= 0 {
        connection.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([id])?;
    }
    Ok(id)
}

/// One game's part in a row of tallies.
struct TallyChange {
    outcome: Outcome,
    change: Change,
    is_distinct: bool,
}

impl TallyChange {
    /// Changes the row of `table` for these players, where `column` is `scope`.
    fn write<P: Ord + ToSql>(
        &self,
        connection: &Connection,
        [table, column]: [&str; 2],
        scope: &str,
        players: Seats<P>,
    ) -> Result<()> {
        let first = if players[Player::X] < players[Player::O] { Player::X } else { Player::O };
        let Wdl { wins, draws, losses } = self.outcome.result_for(first).into();
        let [wins, draws, losses] = [wins, draws, losses].map(|count| count as i64 * self.change as i64);
        let add = format!(
            "INSERT INTO {table} ({column}, a, b, wins, draws, losses, distinct_wins, distinct_draws, distinct_losses)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?4 * ?7, ?5 * ?7, ?6 * ?7)
             ON CONFLICT DO UPDATE SET wins = wins + ?4, draws = draws + ?5, losses = losses + ?6,
                 distinct_wins = distinct_wins + ?4 * ?7, distinct_draws = distinct_draws + ?5 * ?7,
                 distinct_losses = distinct_losses + ?6 * ?7"
        );
        let [a, b] = [first, first.opponent()].map(|seat| &players[seat]);
        connection.prepare_cached(&add)?.execute(params![
            scope,
            a,
            b,
            wins,
            draws,
            losses,
            self.is_distinct
        ])?;
        if self.change == Change::Remove {
            let tidy = format!(
                "DELETE FROM {table} WHERE ({column}, a, b) = (?, ?, ?) AND wins + draws + losses <= 0"
            );
            connection.prepare_cached(&tidy)?.execute(params![scope, a, b])?;
        }
        Ok(())
    }
}
