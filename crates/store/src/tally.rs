//! One player's stored results against another, and the lines of standings that they add up to.

use ratings::Pairing;
use records::Standing;
use rusqlite::{Result, Row};
use uttt_core::Wdl;

/// The wins, draws and losses in three columns of `row`, from the one `at`.
pub(crate) fn read_results(row: &Row<'_>, at: usize) -> Result<Wdl> {
    let count = |column| row.get(column).map(i64::unsigned_abs);
    Ok(Wdl { wins: count(at)?, draws: count(at + 1)?, losses: count(at + 2)? })
}

/// The results of the player with index `a` against that with index `b`.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct HeadToHead {
    pub a: usize,
    pub b: usize,
    pub all: Wdl,
    /// One game for each line that they played.
    pub distinct: Wdl,
}

impl HeadToHead {
    /// The columns that [`read`](Self::read) takes, after those that name the two players.
    pub const COLUMNS: &str = "wins, draws, losses, distinct_wins, distinct_draws, distinct_losses";

    pub fn read(a: usize, b: usize, row: &Row<'_>) -> Result<Self> {
        Ok(Self { a, b, all: read_results(row, 2)?, distinct: read_results(row, 5)? })
    }

    /// What ratings rest on. On a server a player can replay a won game at will, so repeats do not move its score.
    pub fn evidence(&self) -> Pairing {
        Pairing::of_games(self.a, self.b, self.distinct)
    }

    /// Adds these games to the lines of both players.
    pub fn credit<D>(&self, players: &mut [Standing<D>]) {
        for (index, results) in [(self.a, self.all), (self.b, self.all.reversed())] {
            players[index].results += results;
            players[index].distinct_games += self.distinct.games();
        }
    }
}
