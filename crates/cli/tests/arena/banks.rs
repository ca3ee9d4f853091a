//! A clock for the whole game.

use serde_json::{Value, json};

use crate::support::*;

fn time_control(game: &Value) -> Value {
    json!([game["move_ms"], game["bank_ms"], game["increment_ms"]])
}

#[test]
fn a_bank_is_recorded_and_turns_the_default_move_time_off() {
    for (flags, expected) in [
        ("--bank-ms 60000", json!([0, 60_000, null])),
        ("--bank-ms 60000 --increment-ms 5 --move-ms 30000", json!([30_000, 60_000, 5])),
        ("--bank-ms 0", json!([1000, null, null])),
    ] {
        let dir = TestDir::new();
        dir.json(&format!("match first next --variant classic --games 2 --out m {flags}"));
        assert_eq!(time_control(&dir.games("m")[0]), expected, "{flags}");
    }
}

#[test]
fn a_folder_resumes_only_with_its_bank() {
    let dir = TestDir::new();
    let line = "tournament first next --games 2 --out m --bank-ms 60000 --increment-ms 5";
    let summary = dir.json(line);
    assert_eq!(dir.json(line), summary);
    for (change, expected) in [
        ("--bank-ms 50000", "it has --bank-ms 60000"),
        ("--bank-ms 0 --increment-ms 0", "it has --bank-ms 60000"),
        ("--increment-ms 6", "it has --increment-ms 5"),
    ] {
        assert_contains(&dir.run(&format!("{line} {change}")).err, expected);
    }
}

#[test]
fn a_bot_that_spends_its_bank_loses_and_the_command_reproduces_it() {
    // No one move of its overdraws the bank, but any three do.
    let dir = TestDir::new();
    let summary = dir.json(&format!("match {} first --games 2 --bank-ms 1000 --out m", bot("a=run", "slow")));
    assert_eq!([results(&summary, "a"), results(&summary, "first")], [[0, 0, 2, 2], [2, 0, 0, 0]]);
    let game = dir.games("m").remove(0);
    assert_eq!(game["reason"], "timeout");

    let output = dir.run(game["fault_command"].as_str().unwrap().strip_prefix("uttt ").unwrap());
    assert_eq!(output.code, Some(1));
    assert_contains(&output.out, "It is too slow");
    assert_contains(&output.out, "Spend only a share of banks_ms");
}

#[test]
fn a_forfeit_records_the_bank() {
    let dir = TestDir::new();
    let flags = "--games 2 --concurrency 1 --bank-ms 60000 --increment-ms 5 --out m";
    dir.json(&format!("match {} first {flags}", bot("run", "starts-once starts")));
    let game = dir.games("m").remove(1);
    assert_contains(game["fault"].as_str().unwrap(), "could not be started again");
    assert_eq!(time_control(&game), json!([0, 60_000, 5]));
    assert_contains(game["fault_command"].as_str().unwrap(), "--bank-ms 60000 --increment-ms 5");
}

#[test]
fn built_in_players_never_lose_on_a_bank() {
    let summary = TestDir::new().json("tournament mcts minimax best --games 2 --concurrency 2 --bank-ms 500");
    assert_eq!(["mcts", "minimax", "best"].map(|name| results(&summary, name)[3]), [0; 3]);
}

#[test]
fn a_check_says_how_low_the_bank_fell() {
    let output =
        TestDir::new().run(&format!("check {} --variant classic --bank-ms 60000", bot("run", "steady")));
    assert_eq!(output.code, Some(0), "{}{}", output.out, output.err);
    assert_contains(&output.out, "Its bank never fell below");
}
