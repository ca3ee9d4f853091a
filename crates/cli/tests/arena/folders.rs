//! Resuming, sharding, and the folders that earlier releases wrote.

use std::fs;

use serde_json::Value;

use crate::support::*;

const TOURNAMENT: &str = "tournament random first next b=random --move-ms 60000";

/// The command that wrote `fixtures/folder-format-1`. Its players have no seed, so all their moves are fixed.
const FORMAT_1: &str = "tournament a=first b=next c=first --games 4 --move-ms 60000 --out old";

/// A folder's games, but for when, where and by which commands they were played, and what that used.
fn reproducible_games(dir: &TestDir, folder: &str) -> Vec<Value> {
    let mut games = dir.games(folder);
    for game in &mut games {
        game.as_object_mut()
            .unwrap()
            .retain(|key, _| !["times_ms", "started_at", "room", "usage", "bots"].contains(&key.as_str()));
    }
    games
}

/// A summary, but for what is measured anew in each run.
fn without_usage(mut summary: Value) -> Value {
    for player in summary["players"].as_array_mut().unwrap() {
        player.as_object_mut().unwrap().retain(|key, _| !key.starts_with("cpu_") && key != "peak_mb");
    }
    summary
}

#[test]
fn a_killed_run_resumes_to_equal_an_unbroken_one() {
    let dir = TestDir::new();
    let line = format!("match random {} --games 40 {LONG_CLOCK} --out", bot("run", "gated gate"));
    dir.write("gate.open", "");
    let unbroken = without_usage(dir.json(&format!("{line} whole")));

    // The gate keeps the run from finishing before it is killed.
    let run = dir.start(&format!("{line} broken --concurrency 2"));
    wait_until("some games", || dir.read("broken/games.jsonl").lines().count() > 2);
    fs::remove_file(dir.path("gate.open")).unwrap();
    drop(run);
    let text = dir.read("broken/games.jsonl");
    dir.write("broken/games.jsonl", &text[..text.len() - 100]);

    dir.write("gate.open", "");
    assert_eq!(without_usage(dir.json(&format!("{line} broken --concurrency 3"))), unbroken);
    assert_eq!(reproducible_games(&dir, "broken"), reproducible_games(&dir, "whole"));
    assert_eq!(dir.games("broken").len(), 40);
    assert!(dir.read("broken/games.jsonl").starts_with(text.lines().next().unwrap()));
}

#[test]
fn merged_shards_equal_an_unbroken_run() {
    let dir = TestDir::new();
    let unbroken = dir.json(&format!("{TOURNAMENT} --games 6 --out whole"));
    for shard in 1..=4 {
        dir.json(&format!("{TOURNAMENT} --games 6 --shard {shard}/4 --out shards/{shard}"));
    }
    assert_eq!([1, 2, 3, 4].map(|shard| dir.games(&format!("shards/{shard}")).len()), [10, 8, 8, 10]);
    assert_contains(&dir.run("report shards/1 shards/2").out, "a shard is missing");
    for _twice in 0..2 {
        assert_eq!(dir.json("report shards/3/games.jsonl shards shards/1 --out merged"), unbroken);
    }
    assert_eq!(reproducible_games(&dir, "merged"), reproducible_games(&dir, "whole"));
    assert_eq!(dir.read("merged/standings.csv"), dir.read("whole/standings.csv"));
}

#[test]
fn a_player_with_no_games_in_a_shard_stands_alone_with_no_rating() {
    let dir = TestDir::new();
    let summary = dir.json("tournament random first next --games 2 --shard 1/3 --out t");
    let groups = summary["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|group| group.as_array().unwrap().len()).collect::<Vec<_>>(), [2, 1]);
    let idle = player(&summary, groups[1][0].as_str().unwrap());
    assert!(["rank", "rating", "rating_low", "rating_high"].iter().all(|key| idle[key].is_null()), "{idle}");
    assert_contains(&dir.read("t/standings.csv"), ",0,0,0,0,0,0.0,,,,");
}

#[test]
fn a_folder_that_was_merged_in_place_takes_in_later_runs() {
    let dir = TestDir::new();
    for seed in 1..=3 {
        dir.json(&format!("match random first --games 2 --seed {seed} --out all/{seed}"));
        assert_eq!(dir.json("report all --out all")["games"], 2 * seed);
    }
    // A run that only lies inside another run's folder is no part of it.
    dir.json("match random next --games 2 --out all/1/other");
    assert_eq!(dir.json("report all/1")["games"], 2);
}

#[test]
fn a_folder_made_with_other_settings_is_refused_and_left_alone() {
    let dir = TestDir::new();
    let line = format!("{TOURNAMENT} --games 2 --out t");
    dir.json(&line);
    let torn = dir.read("t/games.jsonl") + "{\"format\":1,";
    dir.write("t/games.jsonl", &torn);
    for (change, expected) in [
        ("--seed 2", "--seed"),
        ("--move-ms 5", "--move-ms 60000"),
        ("--games 4", "--games"),
        ("ways", "players"),
    ] {
        let output = dir.run(&format!("{line} {change}"));
        assert_eq!(output.code, Some(2));
        assert_contains(&output.err, "other settings");
        assert_contains(&output.err, expected);
    }
    assert_eq!(dir.read("t/games.jsonl"), torn);
}

#[test]
fn a_folder_in_use_is_refused() {
    let dir = TestDir::new();
    let line = "match remote random --out m";
    let _first = dir.start(line);
    wait_until("the first run", || dir.read("err.txt").contains("ws://"));
    assert_contains(&dir.run(line).err, "another uttt is writing to m");
}

#[test]
fn a_run_in_progress_leaves_its_games_unlocked_for_a_report() {
    let dir = TestDir::new();
    let _run = dir.start("match mcts:ms=20 random --variant classic --games 100000 --out m");
    wait_until("some games", || dir.read("m/games.jsonl").lines().count() > 2);
    fs::File::open(dir.path("m/games.jsonl")).unwrap().try_lock().unwrap();
    assert!(dir.json("report m --out m")["games"].as_u64() >= Some(2));
    assert_contains(&dir.read("m/report.html"), "against random");
}

#[test]
fn repeating_a_finished_run_says_that_nothing_was_played() {
    let dir = TestDir::new();
    let line = format!("{TOURNAMENT} --games 2 --out t");
    assert!(!dir.run(&line).err.contains("Nothing new"));
    assert_contains(&dir.run(&line).err, "Nothing new was played: t already holds all 12 games");
}

#[test]
fn a_folder_of_format_1_reports_and_resumes() {
    let dir = TestDir::new();
    let stored = fs::read_to_string(format!("{TESTS_DIR}/fixtures/folder-format-1/games.jsonl")).unwrap();
    dir.write("stored/games.jsonl", &stored);
    dir.write("old/games.jsonl", stored.lines().take(5).collect::<Vec<_>>().join("\n"));
    assert_eq!(dir.json("report stored")["games"], 12);
    assert_eq!(dir.json(FORMAT_1), dir.json("report stored"));
    assert_eq!(reproducible_games(&dir, "old"), reproducible_games(&dir, "stored"));

    dir.write("old/games.jsonl", stored.replace("\"run\":\"1-", "\"run\":\"2-"));
    assert_contains(&dir.run(FORMAT_1).err, "a later version of uttt");
}

const COMPOSED: &str = "Zo\u{eb}";
const DECOMPOSED: &str = "Zoe\u{308}";

/// With both names decomposed, this wrote `fixtures/folder-format-1-nfd`, whose records spell the name so too.
fn gauntlet(name: &str, tested: &str) -> String {
    format!("tournament {name}=first b=next c=first --gauntlet {tested} --games 4 --move-ms 60000 --out old")
}

#[test]
fn a_folder_with_a_decomposed_name_resumes_and_reports_in_either_spelling() {
    let stored = fs::read_to_string(format!("{TESTS_DIR}/fixtures/folder-format-1-nfd/games.jsonl")).unwrap();
    assert!(stored.contains(DECOMPOSED) && !stored.contains(COMPOSED));
    let ids = |games: Vec<Value>| games.iter().map(|game| game["id"].clone()).collect::<Vec<_>>();
    for (name, tested) in [(DECOMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED), (COMPOSED, DECOMPOSED)] {
        let dir = TestDir::new();
        dir.write("stored/games.jsonl", &stored);
        dir.write("old/games.jsonl", stored.lines().take(3).collect::<Vec<_>>().join("\n"));
        let whole = dir.json("report stored");
        assert_eq!(results(&whole, COMPOSED)[..3].iter().sum::<u64>(), 8);
        assert_eq!(dir.json(&gauntlet(name, tested)), whole);
        assert_eq!(ids(dir.games("old")), ids(dir.games("stored")));

        // The folder holds both spellings by now.
        assert_contains(&dir.read("old/games.jsonl"), COMPOSED);
        assert_eq!(dir.json("report old"), whole);
    }
}

#[test]
fn a_new_shard_with_a_decomposed_name_belongs_to_the_stored_run() {
    let dir = TestDir::new();
    let stored = format!("{TESTS_DIR}/fixtures/folder-format-1-nfd");
    dir.json(&format!("{} --shard 2/2", gauntlet(DECOMPOSED, DECOMPOSED)));
    assert_eq!(dir.json(&format!("report old {}", shell_words::quote(&stored)))["games"], 8);
}

#[test]
fn two_spellings_of_a_name_in_a_roster_are_one_name() {
    let dir = TestDir::new();
    dir.write("list.csv", format!("name,player\n{COMPOSED},random\n{DECOMPOSED},first\n"));
    assert_contains(
        &dir.run("tournament --roster list.csv").err,
        &format!("two players are named {COMPOSED}"),
    );
}

#[test]
fn each_way_of_scheduling_keeps_the_name_under_which_its_folders_resume() {
    for (line, name) in [
        ("rate first", "1-b0eeadb15680cd33"),
        ("tournament random first next --gauntlet next", "1-2fa6760878f455e5"),
        ("match random first --sprt 0,10", "1-8e991c0532fc0f3e"),
    ] {
        let dir = TestDir::new();
        dir.json(&format!("{line} --games 2 --move-ms 60000 --out m"));
        assert_eq!(dir.games("m")[0]["id"], format!("{name}-0-0"), "{line}");
    }
}
