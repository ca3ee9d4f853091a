//! A folder of each format still reports, resumes and grows.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// The command that wrote `fixtures/folder-format-1`, and the last that wrote `folder-format-2`.
const FORMAT_1: &str = "tournament a=first b=next c=first --games 4";
const FORMAT_2: &str = "tournament a=first b=next c=ways --games 4";

/// A folder with the fixture in `stored`, and its first `kept` games in `old`.
fn cut_short(fixture: &str, kept: usize) -> TestDir {
    let dir = TestDir::new();
    let stored =
        fs::read_to_string(format!("{TESTS_DIR}/fixtures/folder-format-{fixture}/games.jsonl")).unwrap();
    dir.write("stored/games.jsonl", &stored);
    dir.write("old/games.jsonl", stored.lines().take(kept).collect::<Vec<_>>().join("\n"));
    dir
}

fn resume(dir: &TestDir, command: &str) -> Value {
    dir.json(&format!("{command} --concurrency 1 --out old {LONG_CLOCK}"))
}

#[track_caller]
fn assert_same_games(dir: &TestDir) {
    let games = |folder| {
        let games = dir.games(folder).into_iter();
        games
            .map(|game| ["id", "moves", "winner", "opening_plies"].map(|key| game[key].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(games("old"), games("stored"));
    assert_eq!(dir.json("report old")["verdict"], dir.json("report stored")["verdict"]);
}

#[test]
fn each_way_of_scheduling_resumes_to_the_games_that_it_would_have_had() {
    for (fixture, kept, command) in [
        ("1", 5, FORMAT_1),
        ("1-rate", 1, "rate first --games 4"),
        ("1-sprt", 1, "match random first --sprt 0,10 --games 4"),
        ("2", 5, FORMAT_2),
    ] {
        let dir = cut_short(fixture, kept);
        resume(&dir, command);
        assert_same_games(&dir);
    }
}

#[cfg(unix)]
#[test]
fn a_codingame_bot_goes_on_from_the_empty_board_and_its_code_counts_from_now_on() {
    let dir = cut_short("1-codingame", 1);
    let script =
        fs::read_to_string(format!("{TESTS_DIR}/fixtures/folder-format-1-codingame/bot.sh")).unwrap();
    dir.write("bot.sh", &script);
    let command = "match 'stdio:sh bot.sh' next";
    resume(&dir, &format!("{command} --games 4"));
    assert_same_games(&dir);
    let more = resume(&dir, &format!("{command} --games 8"));
    assert_contains(more["verdict"].as_str().unwrap(), "8 games hold only 2 distinct games");
    assert_contains(more["verdict"].as_str().unwrap(), "another --out");

    dir.write("bot.sh", script + "# edited\n");
    assert_contains(&dir.run(&format!("{command} --out old {LONG_CLOCK}")).err, "bot.sh is different");
}

#[test]
fn a_folder_of_format_1_takes_more_games_and_players() {
    let dir = cut_short("1", 11);
    let command = "tournament a=first new=ways b=next c=first --games 6";
    let whole = dir.json(&format!("{command} {LONG_CLOCK}"));
    assert_eq!(
        [resume(&dir, command), resume(&dir, command), dir.json("report old")],
        [(); 3].map(|()| whole.clone())
    );
}

#[test]
fn a_folder_of_format_1_with_other_settings_or_of_a_later_format_is_refused() {
    let dir = cut_short("1", 12);
    let refusal = |flags: &str| dir.run(&format!("{FORMAT_1} --out old {LONG_CLOCK} {flags}")).err;
    assert_contains(&refusal("--move-ms 5"), "it has --move-ms 60000");
    for (flags, stored) in [
        ("--seed 7", "--seed 1."),
        ("--margin-ms 1 --games 8", "--margin-ms 50."),
        ("--opening-plies 1", "--opening-plies 4."),
    ] {
        assert_contains(&refusal(flags), &format!("it has {stored}"));
    }
    assert_contains(&refusal("--seed 7 --margin-ms 1"), "too little to tell which");
    assert_contains(
        &dir.run(&format!("match a=first b=next --out old {LONG_CLOCK}")).err,
        "c cannot be left off",
    );
    dir.write("old/games.jsonl", dir.read("stored/games.jsonl").replace("\"run\":\"1-", "\"run\":\"3-"));
    assert_contains(&refusal(""), "a later version of uttt");
}

#[test]
fn a_folder_with_a_decomposed_name_resumes_and_reports_in_either_spelling() {
    let [composed, decomposed] = ["Zo\u{eb}", "Zoe\u{308}"];
    for (name, tested) in [(decomposed, decomposed), (decomposed, composed), (composed, decomposed)] {
        let dir = cut_short("1-nfd", 3);
        assert!(!dir.read("stored/games.jsonl").contains(composed));
        let summary =
            resume(&dir, &format!("tournament {name}=first b=next c=first --gauntlet {tested} --games 4"));
        assert_eq!(results(&summary, composed)[..3].iter().sum::<u64>(), 8);
        assert_same_games(&dir);
        // The folder holds both spellings by now.
        assert_contains(&dir.read("old/games.jsonl"), composed);
        assert_eq!(dir.json("report old"), summary);
    }
}
