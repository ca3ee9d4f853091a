//! Resuming, sharding, and the folders that earlier releases wrote.

use crate::*;

const TOURNAMENT: &str = "tournament random first next b=random --move-ms 60000";

/// The command that wrote `fixtures/folder-format-1`. Its players have no seed, so all their moves are fixed.
const FORMAT_1: &str = "tournament a=first b=next c=first --games 4 --move-ms 60000 --out old";

/// A folder's games, but for when and where they were played.
fn essence(desk: &Desk, folder: &str) -> Vec<Value> {
    let mut games = desk.games(folder);
    for game in &mut games {
        game.as_object_mut()
            .unwrap()
            .retain(|key, _| !["times_ms", "started_at", "room"].contains(&key.as_str()));
    }
    games
}

#[test]
fn a_killed_run_resumes_to_equal_an_unbroken_one() {
    let desk = Desk::new();
    let line = format!("match random {} --games 40 {UNHURRIED} --out", bot("run", "gated gate"));
    desk.write("gate.open", "");
    let unbroken = desk.json(&format!("{line} whole"));

    // The gate keeps the run from finishing before it is killed.
    let run = desk.start(&format!("{line} broken --concurrency 2"));
    until("some games", || desk.read("broken/games.jsonl").lines().count() > 2);
    fs::remove_file(desk.path("gate.open")).unwrap();
    drop(run);
    let text = desk.read("broken/games.jsonl");
    desk.write("broken/games.jsonl", &text[..text.len() - 100]);

    desk.write("gate.open", "");
    assert_eq!(desk.json(&format!("{line} broken --concurrency 3")), unbroken);
    assert_eq!(essence(&desk, "broken"), essence(&desk, "whole"));
    assert_eq!(desk.games("broken").len(), 40);
    assert!(desk.read("broken/games.jsonl").starts_with(text.lines().next().unwrap()));
}

#[test]
fn merged_shards_equal_an_unbroken_run() {
    let desk = Desk::new();
    let unbroken = desk.json(&format!("{TOURNAMENT} --games 6 --out whole"));
    for shard in 1..=4 {
        desk.json(&format!("{TOURNAMENT} --games 6 --shard {shard}/4 --out shards/{shard}"));
    }
    assert_eq!([1, 2, 3, 4].map(|shard| desk.games(&format!("shards/{shard}")).len()), [10, 8, 8, 10]);
    assert_has(&desk.run("report shards/1 shards/2").out, "a shard is missing");
    for _twice in 0..2 {
        assert_eq!(desk.json("report shards/3/games.jsonl shards shards/1 --out merged"), unbroken);
    }
    assert_eq!(essence(&desk, "merged"), essence(&desk, "whole"));
    assert_eq!(desk.read("merged/standings.csv"), desk.read("whole/standings.csv"));
}

#[test]
fn a_folder_made_with_other_settings_is_refused_and_left_alone() {
    let desk = Desk::new();
    let line = format!("{TOURNAMENT} --games 2 --out t");
    desk.json(&line);
    let torn = desk.read("t/games.jsonl") + "{\"format\":1,";
    desk.write("t/games.jsonl", &torn);
    for (change, says) in [
        ("--seed 2", "--seed"),
        ("--move-ms 5", "--move-ms 60000"),
        ("--games 4", "--games"),
        ("ways", "players"),
    ] {
        let ran = desk.run(&format!("{line} {change}"));
        assert_eq!(ran.code, Some(2));
        assert_has(&ran.err, "other settings");
        assert_has(&ran.err, says);
    }
    assert_eq!(desk.read("t/games.jsonl"), torn);
}

#[test]
fn a_folder_in_use_is_refused() {
    let desk = Desk::new();
    let line = "match remote random --out m";
    let _first = desk.start(line);
    until("the first run", || desk.read("err.txt").contains("ws://"));
    assert_has(&desk.run(line).err, "another uttt is writing to m");
}

#[test]
fn a_folder_of_format_1_reports_and_resumes() {
    let desk = Desk::new();
    let stored = fs::read_to_string(format!("{HERE}/fixtures/folder-format-1/games.jsonl")).unwrap();
    desk.write("stored/games.jsonl", &stored);
    desk.write("old/games.jsonl", stored.lines().take(5).collect::<Vec<_>>().join("\n"));
    assert_eq!(desk.json("report stored")["games"], 12);
    assert_eq!(desk.json(FORMAT_1), desk.json("report stored"));
    assert_eq!(essence(&desk, "old"), essence(&desk, "stored"));

    desk.write("old/games.jsonl", stored.replace("\"run\":\"1-", "\"run\":\"2-"));
    assert_has(&desk.run(FORMAT_1).err, "a later version of uttt");
}
