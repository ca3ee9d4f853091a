//! What is derived from the rated games: the tallies of the leaderboard, and those of each league.

use records::{as_one_game, fingerprint};
use rusqlite::{Connection, OptionalExtension, Result, ToSql, params};
use uttt_core::{Outcome, Player, Record, Seats, Wdl};

use crate::tally::read_results;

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
    let tally = TallyChange { outcome, change, line: count_in_line(connection, record, outcome, change)? };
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

/// Counts a game among the repeats of its line. Returns the outcome that the line had as one game, and that it has now.
fn count_in_line(
    connection: &Connection,
    record: &Record,
    outcome: Outcome,
    change: Change,
) -> Result<[Option<Outcome>; 2]> {
    let fingerprint = fingerprint(record);
    let mut select =
        connection.prepare_cached("SELECT wins, draws, losses FROM lines WHERE fingerprint = ?")?;
    let before = select.query_row([fingerprint], |row| read_results(row, 0)).optional()?.unwrap_or_default();
    let mut after = before;
    match change {
        Change::Add => after += outcome.result_for(record.starter),
        Change::Remove => after -= outcome.result_for(record.starter),
    }
    if after.games() == 0 {
        connection.prepare_cached("DELETE FROM lines WHERE fingerprint = ?")?.execute([fingerprint])?;
    } else {
        let [wins, draws, losses] = counts(after);
        let mut replace = connection.prepare_cached("REPLACE INTO lines VALUES (?, ?, ?, ?)")?;
        replace.execute([fingerprint, wins, draws, losses])?;
    }
    Ok([before, after].map(|repeats| Some(as_one_game(repeats)?.outcome(record.starter))))
}

fn counts(results: Wdl) -> [i64; 3] {
    [results.wins, results.draws, results.losses].map(u64::cast_signed)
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
    /// What its line counted as before, and what it does now.
    line: [Option<Outcome>; 2],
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
        let of = |outcome: Outcome| counts(outcome.result_for(first).into());
        let [wins, draws, losses] = of(self.outcome).map(|count| count * self.change as i64);
        let [before, after] = self.line.map(|outcome| outcome.map(of).unwrap_or_default());
        let distinct = [0, 1, 2].map(|index| after[index] - before[index]);
        let add = format!(
            "INSERT INTO {table} ({column}, a, b, wins, draws, losses, distinct_wins, distinct_draws, distinct_losses)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
             ON CONFLICT DO UPDATE SET wins = wins + ?4, draws = draws + ?5, losses = losses + ?6,
                 distinct_wins = distinct_wins + ?7, distinct_draws = distinct_draws + ?8,
                 distinct_losses = distinct_losses + ?9"
        );
        let [a, b] = [first, first.opponent()].map(|seat| &players[seat]);
        let values = params![scope, a, b, wins, draws, losses, distinct[0], distinct[1], distinct[2]];
        connection.prepare_cached(&add)?.execute(values)?;
        if self.change == Change::Remove {
            let tidy = format!(
                "DELETE FROM {table} WHERE ({column}, a, b) = (?, ?, ?) AND wins + draws + losses <= 0"
            );
            connection.prepare_cached(&tidy)?.execute(params![scope, a, b])?;
        }
        Ok(())
    }
}
