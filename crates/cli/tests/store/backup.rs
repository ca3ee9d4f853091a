//! `uttt backup` and `uttt restore`.

use std::fs;

use crate::support::{Folder, RECORDS, many, records};

#[test]
fn a_backup_of_a_running_server_is_restored_after_a_crash() {
    let folder = Folder::empty();
    let server = folder.serve();
    store::import(&folder.path("games.db"), records()).unwrap();
    assert_eq!(folder.ok("backup copy.db"), "Copied 4 games to copy.db.\n");
    store::import(&folder.path("games.db"), many().take(300)).unwrap();
    let before = folder.names();
    assert!(folder.fails("restore copy.db").contains("Stop the server first"));
    assert_eq!(folder.names(), before);

    drop(server);
    assert!(fs::metadata(folder.path("games.db-wal")).unwrap().len() > 0);
    assert!(folder.ok("restore copy.db").starts_with("Restored 4 games"));
    let _server = folder.serve();
    assert_eq!(folder.ok("export"), RECORDS);

    let replaced = folder.names().into_iter().find(|name| name.contains("replaced")).unwrap();
    assert!(folder.ok(&format!("import {replaced}")).starts_with("Added 300 games"));
}

#[test]
fn a_backup_overwrites_nothing_and_leaves_nothing_if_it_fails() {
    let folder = Folder::with(many());
    fs::write(folder.path("essay"), "My essay").unwrap();
    for target in ["essay", "games.db"] {
        assert!(folder.fails(&format!("backup {target}")).contains("exists already"));
    }
    assert!(folder.fails("backup typo/copy.db").contains("there is no folder typo"));
    let mut bytes = fs::read(folder.path("games.db")).unwrap();
    bytes[4096..8192].fill(0);
    fs::write(folder.path("games.db"), bytes).unwrap();
    assert!(folder.fails("backup copy.db").contains("damaged"));
    assert_eq!(folder.names(), ["essay", "games.db"]);
    assert_eq!(fs::read_to_string(folder.path("essay")).unwrap(), "My essay");
}

#[test]
fn only_a_sound_backup_is_restored_but_over_anything() {
    let folder = Folder::with(records());
    folder.ok("backup copy.db");
    let copy = fs::read(folder.path("copy.db")).unwrap();
    fs::write(folder.path("short.db"), &copy[..copy.len() / 2]).unwrap();
    fs::write(folder.path("games.jsonl"), RECORDS).unwrap();
    let before = folder.names();
    for (backup, cause) in [
        ("short.db", "damaged"),
        ("games.jsonl", "not a uttt database"),
        ("typo.db", "no such file"),
        ("games.db", "the backup itself"),
    ] {
        let error = folder.fails(&format!("restore {backup}"));
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(folder.names(), before);

    fs::write(folder.path("games.db"), [0xa5; 8192]).unwrap();
    for database in ["games.db", "new/games.db"] {
        folder.ok(&format!("restore copy.db --db {database}"));
        assert_eq!(folder.ok(&format!("export --db {database}")), RECORDS);
    }
    assert!(fs::read(folder.path("copy.db")).unwrap() == copy);
}
