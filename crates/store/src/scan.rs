//! Reading every game in order, past any damage.

use std::{collections::VecDeque, ops::RangeInclusive};

use rusqlite::Connection;
use uttt_core::Record;

use crate::error::{Result, StoreError};

/// Games read in one transaction. One long read behind a slow pipe would keep a server's log file growing.
const PAGE: usize = 1000;
/// Fewer bytes than any game takes.
const MIN_GAME_BYTES: i64 = 100;

#[derive(Clone, Copy)]
pub(crate) enum Order {
    OldestFirst,
    NewestFirst,
}

pub(crate) struct StoredGame {
    pub seq: i64,
    pub json: String,
    pub record: Record,
}

pub(crate) struct Scan {
    order: Order,
    /// The numbers that are still to be looked at.
    remaining: RangeInclusive<i64>,
    page: VecDeque<StoredGame>,
    gaps: Vec<RangeInclusive<i64>>,
}

impl Scan {
    /// A scan of the games that are stored now, from number `first` up.
    pub fn new(connection: &Connection, order: Order, first: i64) -> Result<Self> {
        Ok(Self { order, remaining: first..=last_seq(connection)?, page: VecDeque::new(), gaps: Vec::new() })
    }

    pub fn next(&mut self, connection: &Connection) -> Result<Option<StoredGame>> {
        while self.page.is_empty() && !self.remaining.is_empty() {
            let before = self.remaining.clone();
            match self.read_page(connection) {
                // A lookup goes down from the root, so some later number leads past the damaged page.
                Err(StoreError::Damaged(_)) if self.remaining == before => self.skip_one(),
                Err(StoreError::Damaged(_)) => {}
                result => result?,
            }
        }
        Ok(self.page.pop_front())
    }

    /// The numbers that could not be read so far. Not each of them need be a game's.
    pub fn gaps(&self) -> &[RangeInclusive<i64>] {
        &self.gaps
    }

    pub fn ensure_complete(&self) -> Result<()> {
        if self.gaps.is_empty() {
            Ok(())
        } else {
            Err(StoreError::Damaged("some games cannot be read".into()))
        }
    }

    fn read_page(&mut self, connection: &Connection) -> Result<()> {
        let mut statement = connection.prepare_cached(match self.order {
            Order::OldestFirst => "SELECT seq, record FROM games WHERE seq >= ? ORDER BY seq",
            Order::NewestFirst => "SELECT seq, record FROM games WHERE seq <= ? ORDER BY seq DESC",
        })?;
        let mut rows = statement.query([match self.order {
            Order::OldestFirst => *self.remaining.start(),
            Order::NewestFirst => *self.remaining.end(),
        }])?;
        while self.page.len() < PAGE && !self.remaining.is_empty() {
            let Some(row) = rows.next()? else {
                self.remaining = RangeInclusive::new(1, 0);
                break;
            };
            let (seq, json): (i64, String) = row.try_into()?;
            let record =
                serde_json::from_str(&json).map_err(|error| StoreError::Damaged(error.to_string()))?;
            if !self.remaining.contains(&seq) {
                return self.end_at_stray(connection, seq);
            }
            self.remaining = match self.order {
                Order::OldestFirst => seq + 1..=*self.remaining.end(),
                Order::NewestFirst => *self.remaining.start()..=seq - 1,
            };
            self.page.push_back(StoredGame { seq, json, record });
        }
        Ok(())
    }

    /// A number out of range is the end if it is a game that was stored meanwhile, and damage otherwise.
    fn end_at_stray(&mut self, connection: &Connection, seq: i64) -> Result<()> {
        // If the last game's number was garbled upwards, the scan has jumped over the games from this one on.
        if let (Order::OldestFirst, [.., sound, last]) = (self.order, &*self.page.make_contiguous())
            && (sound.seq + 1..last.seq).contains(&seq)
        {
            self.gaps.push(seq..=last.seq);
        }
        if seq <= *self.remaining.end() || seq > last_seq(connection)? {
            return Err(StoreError::Damaged("games are out of order".into()));
        }
        self.remaining = RangeInclusive::new(1, 0);
        Ok(())
    }

    fn skip_one(&mut self) {
        let skipped = match self.order {
            Order::OldestFirst => self.remaining.next(),
            Order::NewestFirst => self.remaining.next_back(),
        };
        match (skipped, self.gaps.last_mut()) {
            (Some(seq), Some(gap)) if *gap.end() + 1 == seq => *gap = *gap.start()..=seq,
            (seq, _) => self.gaps.extend(seq.map(|seq| seq..=seq)),
        }
    }
}

/// The newest game's number, or a number above it if damage hides that.
fn last_seq(connection: &Connection) -> Result<i64> {
    let number =
        |sql: &str| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(StoreError::from);
    let sources = [
        "SELECT ifnull(max(seq), 0) FROM games",
        "SELECT ifnull(max(+seq), 0) FROM games INDEXED BY games_by_variant",
    ];
    for sql in sources {
        match number(sql) {
            Err(StoreError::Damaged(_)) => {}
            result => return result,
        }
    }
    let first = number("SELECT min(seq) FROM games").unwrap_or(0);
    Ok(first
        + number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")? / MIN_GAME_BYTES)
}
