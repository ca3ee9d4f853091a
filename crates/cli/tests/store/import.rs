//! `uttt import`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, RECORDS, many, records};

#[test]
fn records_are_read_however_they_were_saved() {
    let windows = format!("\u{feff}{}", RECORDS.replace('\n', "\r\n\r\n"));
    let list: Vec<_> = records().collect();
    let newest_first: Vec<_> = list.iter().rev().collect();
    for bytes in [
        RECORDS.into(),
        RECORDS.trim_end().into(),
        RECORDS.replace('\n', "\r").into(),
        RECORDS.split_inclusive('\n').flat_map(|line| ["\u{feff}", line]).collect::<String>().into(),
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        serde_json::to_vec_pretty(&list).unwrap(),
        list.iter()
            .map(|record| serde_json::to_string_pretty(record).unwrap() + "\n")
            .collect::<String>()
            .into(),
        serde_json::to_vec(&json!({ "games": newest_first, "next": null })).unwrap(),
    ] {
        let folder = Folder::empty();
        let import = folder.run("import -", &bytes);
        assert_eq!((import.code, &*import.stderr), (0, ""), "{}", String::from_utf8_lossy(&bytes));
        assert_eq!(folder.ok("export"), RECORDS);
    }
}

#[test]
fn games_that_are_there_are_skipped() {
    let source = Folder::with(many());
    let folder = Folder::with(many().take(700));
    fs::create_dir(folder.path("run")).unwrap();
    fs::write(folder.path("run/games.jsonl"), source.ok("export")).unwrap();
    assert_eq!(folder.ok("import run"), "Added 1800 games to games.db; it had 700 already.\n");
    assert!(folder.ok("export") == source.ok("export"));
}

#[test]
fn fields_that_this_version_does_not_know_are_kept() {
    let folder = Folder::empty();
    let mut record: Value = serde_json::from_str(RECORDS.lines().next().unwrap()).unwrap();
    record["notes \"2\""] = json!([null, { "depth": 6 }]);
    assert_eq!(folder.run("import -", record.to_string().as_bytes()).code, 0);
    assert_eq!(serde_json::from_str::<Value>(&folder.ok("export")).unwrap(), record);
}

#[test]
fn each_bad_line_is_named_and_the_rest_are_stored() {
    let first = RECORDS.lines().next().unwrap();
    let faults = [
        (first[..50].into(), "not a whole record"),
        ("38nh,2026-12-25".into(), "one JSON object on each line"),
        ("{}".into(), "missing field"),
        (first.replace("[3,3]", "[4,4]"), "move 2"),
        (first.replace("timeout", "line"), "the recorded winner"),
        (first.replace("\"format\":1", "\"format\":2"), "format 2"),
        (first.replace("ada", "\\u001b"), "control characters"),
        (first.replace("ada", ""), "1 to 40 characters"),
        (first.replace("main", "Main"), "must be written \"main\""),
        (first.replace("true", "\"yes\""), "rated: invalid type"),
        (first.replace("k3x9q2m7", ""), "id is empty"),
        (first.replace("ada", "eve"), "a different game with this id"),
    ];
    let folder = Folder::with(records().take(1));
    let lines: String = faults.iter().map(|(line, _)| format!("{line}\n")).collect();
    fs::write(folder.path("in.jsonl"), lines + RECORDS).unwrap();
    let error = folder.fails("import in.jsonl");
    for ((number, (_, cause)), line) in (1..).zip(&faults).zip(error.lines()) {
        assert!(line.starts_with(&format!("in.jsonl, line {number}: ")) && line.contains(cause), "{line}");
    }
    assert!(error.ends_with("12 records could not be imported\n"), "{error}");
    assert_eq!(folder.ok("export"), RECORDS);
}

#[test]
fn a_missing_file_is_named_before_a_database_is_made() {
    let folder = Folder::empty();
    assert!(folder.fails("import typo.jsonl").contains("cannot read typo.jsonl"));
    assert!(folder.names().is_empty());
}
