//! Recovering games from the bytes of a damaged file.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{self, Read},
    ops::RangeInclusive,
    path::Path,
};

use rusqlite::Connection;
use serde_json::value::RawValue;
use uttt_core::Record;

use super::{
    error::{Result, StoreError},
    files::{self, WAL},
    scan::StoredGame,
};

/// Looks in the file's bytes for the games that SQLite cannot reach, as when a page above them is damaged.
pub(super) fn salvage(
    connection: &Connection,
    path: &Path,
    gaps: &[RangeInclusive<i64>],
) -> Vec<Result<StoredGame>> {
    if gaps.is_empty() {
        return Vec::new();
    }
    let mut missing = HashMap::new();
    let has_all_ids = find_ids(connection, gaps, &mut missing).is_ok();
    let mut found = BTreeMap::new();
    for file in [path.into(), files::with_suffix(path, WAL)] {
        // What cannot be read stays missing, and is reported as that.
        let _ = find_records(&file, |json, record| {
            if let Some(seq) = missing.remove(&record.id) {
                found.insert(seq, StoredGame { seq, json: json.into(), record });
            }
        });
    }
    let mut unreadable: Vec<_> = missing.keys().map(|id| format!("game {}", id.escape_debug())).collect();
    unreadable.sort();
    if !has_all_ids {
        let open_gaps = gaps.iter().filter(|&gap| found.range(gap.clone()).count() < gap.clone().count());
        unreadable
            .extend(open_gaps.map(|gap| format!("any games numbered {} to {}", gap.start(), gap.end())));
    }
    found
        .into_values()
        .map(Ok)
        .chain(unreadable.into_iter().map(|what| Err(StoreError::Unreadable(what))))
        .collect()
}

/// The ids of the games in the gaps, from the index, which lies on other pages than they do.
fn find_ids(
    connection: &Connection,
    gaps: &[RangeInclusive<i64>],
    ids: &mut HashMap<String, i64>,
) -> rusqlite::Result<()> {
    let mut statement =
        connection.prepare("SELECT id, seq FROM games INDEXED BY sqlite_autoindex_games_1")?;
    for row in statement.query_map([], |row| <(String, i64)>::try_from(row))? {
        let (id, seq) = row?;
        if gaps.get(gaps.partition_point(|gap| *gap.end() < seq)).is_some_and(|gap| gap.contains(&seq)) {
            ids.insert(id, seq);
        }
    }
    Ok(())
}

/// Calls `found` at least once for each whole record of a playable game among the file's bytes.
pub(super) fn find_records(path: &Path, mut found: impl FnMut(&str, Record)) -> io::Result<()> {
    const CHUNK: u64 = 1 << 20;
    /// A record that is in one piece is no longer than a page.
    const OVERLAP: usize = 1 << 16;
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    while file.by_ref().take(CHUNK).read_to_end(&mut bytes)? > 0 {
        for start in (0..bytes.len()).filter(|&start| bytes[start..].starts_with(br#"{"format":"#)) {
            let json = serde_json::Deserializer::from_slice(&bytes[start..]).into_iter::<&RawValue>().next();
            if let Some(Ok(json)) = json
                && let Ok(record) = serde_json::from_str::<Record>(json.get())
                && record.replay().is_ok()
            {
                found(json.get(), record);
            }
        }
        bytes.drain(..bytes.len().saturating_sub(OVERLAP));
    }
    Ok(())
}
