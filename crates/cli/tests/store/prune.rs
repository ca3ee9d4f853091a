//! `uttt prune`.

use std::fs;

use crate::support::{Folder, RECORDS, many, records};

#[test]
fn nothing_is_deleted_without_a_yes() {
    let folder = Folder::with(records());
    let prune = "prune --before 2026-12-25T10:02";
    for answer in ["", "\n", "n\n", "maybe\n"] {
        let outcome = folder.run(prune, answer.as_bytes());
        assert!(outcome.code == 1 && outcome.stderr.contains("Delete 2 games"), "{}", outcome.stderr);
    }
    let ambiguous = folder.run("prune --yes --before 01/02/2027", b"");
    assert!(ambiguous.code == 2 && ambiguous.stderr.contains("2027-01-02 or 2027-02-01"));
    assert_eq!(folder.ok("export"), RECORDS);

    assert!(folder.run(prune, b"Y\r\n").stdout.starts_with("Deleted 2 games."));
    assert!(folder.ok("export").lines().eq(RECORDS.lines().skip(2)));
}

#[test]
fn the_file_shrinks_under_a_running_server_and_undated_games_stay() {
    let mut undated = records().next().unwrap();
    undated.started_at.clear();
    let folder = Folder::with(many().chain([undated]));
    let _server = folder.serve();
    let size = || ["games.db", "games.db-wal"].map(|name| fs::metadata(folder.path(name)).unwrap().len());
    let before: u64 = size().iter().sum();
    assert!(folder.ok("prune --before 26/12/2026 --yes").starts_with("Deleted 2500 games."));
    assert!(size().iter().sum::<u64>() < before / 10);
    assert_eq!(folder.ok("export").lines().count(), 1);
}

#[test]
fn a_missing_database_is_not_made() {
    let folder = Folder::empty();
    assert!(folder.fails("prune --before 2026-01-01").contains("no such file"));
    assert!(folder.names().is_empty());
}
