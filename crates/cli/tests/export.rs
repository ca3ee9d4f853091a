//! `uttt export`.

use std::{
    path::Path,
    process::{Command, Output, Stdio},
};

use uttt_core::{Record, Seats};

const RECORDS: &str = include_str!("../../../testdata/record-format-1.jsonl");

fn records() -> impl Iterator<Item = Record> + Clone {
    RECORDS.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn command(db: &Path, format: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_uttt"));
    command.args(["export", "--format", format, "--db"]).arg(db);
    command
}

fn export(games: impl IntoIterator<Item = Record>, format: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    server::import(&folder.path().join("games.db"), games).unwrap();
    let output = command(&folder.path().join("games.db"), format).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// More games than are read at a time, and than a pipe holds.
fn many() -> impl Iterator<Item = Record> {
    records().cycle().zip(0..2500).map(|(mut record, number)| {
        record.id = number.to_string();
        record
    })
}

#[test]
fn records_come_out_as_they_went_in() {
    assert_eq!(export(records(), "jsonl"), RECORDS);
    assert!(
        export(many(), "jsonl").lines().map(|line| serde_json::from_str::<Record>(line).unwrap()).eq(many())
    );
    assert_eq!((export([], "jsonl").lines().count(), export([], "csv").lines().count()), (0, 1));
}

#[test]
fn names_stay_text_in_a_table() {
    let mut record = records().next().unwrap();
    (record.players, record.room) = (Seats::new("=1+1".into(), "<img src=x>, \"b\"".into()), "-2".into());
    assert_eq!(
        export([record], "csv"),
        "id,started_at,variant,room,player1,player2,starter,winner,reason,rated,move_ms,position,moves,times_ms\n\
         k3x9q2m7,2026-12-25T10:00:00Z,ultimate,'-2,'=1+1,\"<img src=x>, \"\"b\"\"\",1,2,timeout,true,100,,\"4,4 3,3\",12 98\n"
    );
}

#[test]
fn a_missing_database_is_named_and_not_made() {
    let folder = tempfile::tempdir().unwrap();
    let Output { status, stdout, stderr } = command(&folder.path().join("typo.db"), "csv").output().unwrap();
    assert!(status.code() == Some(1) && stdout.is_empty() && !folder.path().join("typo.db").exists());
    assert!(String::from_utf8_lossy(&stderr).contains("typo.db: there is no such file"));
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    server::import(&folder.path().join("games.db"), many()).unwrap();
    for format in ["jsonl", "csv"] {
        let mut child =
            command(&folder.path().join("games.db"), format).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success(), "{format}");
    }
}
