//! `uttt solve`, `uttt analyze`, `uttt perft` and `uttt bench`, as a user calls them.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn uttt(line: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_uttt")).args(shell_words::split(line).unwrap()).output().unwrap()
}

fn text(line: &str) -> String {
    let output = uttt(line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn answer(line: &str) -> Value {
    serde_json::from_str(&text(&format!("{line} --json"))).unwrap()
}

#[test]
fn perft_prints_the_count_alone() {
    assert_eq!(text("perft 3"), "6336\n");
    assert_eq!(text("perft 0"), "1\n");
    assert_eq!(text("perft 1 --moves '4,4'"), "8\n");
    assert_eq!(text("perft 10 --variant classic"), "0\n");
}

#[test]
fn solve_gives_the_outcome_the_distance_and_a_move() {
    assert_eq!(answer("solve --variant odds-evens"), json!({"outcome": "win", "plies": 13, "move": [1, 0]}));
    let all = answer("solve --variant classic --position XX./OO./... --all");
    assert_eq!(all["move"], json!([2, 0]));
    assert_eq!(all["moves"][1], json!({"move": [2, 1], "outcome": "draw", "plies": null}));
    assert_eq!(all["moves"][2], json!({"move": [0, 2], "outcome": "loss", "plies": 2}));
    assert!(text("solve --variant grid:4:3").contains("X to move: a win for X in 5 plies."));
}

#[test]
fn solve_says_unknown_when_time_runs_out() {
    assert_eq!(answer("solve --ms 20"), json!({"outcome": "unknown", "plies": null, "move": null}));
    let all = answer("solve --ms 0 --all");
    assert_eq!(all["moves"].as_array().unwrap().iter().filter(|one| one["outcome"] == "unknown").count(), 81);
}

#[test]
fn a_finished_game_has_a_value_and_no_move() {
    let over = "--variant classic --position XXX/OO./...";
    assert_eq!(answer(&format!("solve {over}")), json!({"outcome": "loss", "plies": 0, "move": null}));
    assert_eq!(answer(&format!("analyze {over}"))["moves"], json!([]));
    assert!(text(&format!("analyze {over} --player ways")).contains("The game is over: a win for X."));
}

#[test]
fn analyze_rates_every_move_and_gives_a_line() {
    let exact = answer("analyze --variant classic --moves '1,1 1,0' --player mine=perfect");
    assert_eq!(
        (&exact["outcome"], &exact["plies"], &exact["exact"]),
        (&json!("win"), &json!(5), &json!(true))
    );
    assert_eq!(exact["line"].as_array().unwrap().len(), 5);
    let estimated = answer("analyze --moves 4,4 --player minimax:depth=3");
    assert_eq!((&estimated["current_turn"], &estimated["exact"]), (&json!(2), &json!(false)));
    assert_eq!(estimated["moves"].as_array().unwrap().len(), 8);
    assert_eq!(estimated["move"], estimated["line"][0]);
}

#[test]
fn analyze_prints_the_ways_arrays() {
    let table = text("analyze --variant classic --player ways");
    let centre = table.lines().find(|line| line.starts_with("1,1")).unwrap();
    assert_eq!(centre.split_whitespace().collect::<Vec<_>>(), ["1,1", "0,0,4,-4", "0,0,0,-4"]);
    let corner = &answer("analyze --variant classic --player ways")["moves"][0];
    assert_eq!(
        (&corner["ways_to_win"], &corner["ways_to_lose"]),
        (&json!([0, 0, 3, -3]), &json!([0, 0, 0, -3]))
    );
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    for (line, cause) in [
        ("analyze --player perfect", "too large"),
        ("analyze --player minimax:iters=3", "depth=N"),
        ("solve --moves '4,4 0,0'", "move 2"),
        ("solve --variant classic --position XXX/.../...", "--position"),
        ("perft 100000 --variant odds-evens", "361"),
    ] {
        let output = uttt(line);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{line}");
    }
}

#[test]
fn bench_gives_each_speed_under_its_name() {
    let speeds = answer("bench");
    for name in ["playouts_per_s", "mcts_iterations_per_s", "minimax_nodes_per_s", "best_iterations_per_s"] {
        assert!(speeds[name].as_u64().unwrap() > 0, "{speeds}");
    }
}

#[test]
fn puzzles_are_mined_in_the_format_of_the_shipped_set() {
    let puzzles = engine::puzzles::read_puzzles(&text("puzzles --each 1 --longest 1")).unwrap();
    assert_eq!(puzzles.iter().map(|puzzle| puzzle.win_in()).collect::<Vec<_>>(), [1]);
}
