//! Every command reads games from wherever the product writes them.

use serde_json::{Value, json};

use crate::support::*;

fn lines(games: &[Value]) -> String {
    games.iter().map(|game| format!("{game}\n")).collect()
}

/// A run of two games, and the same games in each other form.
fn every_source(dir: &TestDir) -> (Vec<Value>, [&'static str; 6]) {
    dir.json(&format!(
        "match a=random b=first --variant classic --games 2 --seed 1 --concurrency 1 --out run {LONG_CLOCK}"
    ));
    let games = dir.games("run");
    dir.write("array.json", format!("{:#}", json!(games)));
    dir.write("page.json", json!({ "games": [games[1], games[0]], "next": null }).to_string());
    assert_eq!(dir.run("import array.json --db games.db").code, Some(0));
    let log = |game: &Value| {
        let marks = ["X", "O"].into_iter().cycle().skip(usize::from(game["starter"] == 2));
        let moves = marks.zip(game["moves"].as_array().unwrap());
        moves.fold("# game\n".to_owned(), |log, (mark, cell)| {
            log + &format!("{mark}:{},{}\n", cell[0], cell[1])
        })
    };
    dir.write("moves.log", format!("# variant: classic\n{}{}", log(&games[0]), log(&games[1])));
    (games, ["run", "run/games.jsonl", "array.json", "page.json", "games.db", "moves.log"])
}

#[test]
fn each_source_serves_each_command() {
    let dir = TestDir::new();
    let (games, sources) = every_source(&dir);
    let moves: Vec<_> =
        (0..3).map(|ply| format!("{},{}", games[1]["moves"][ply][0], games[1]["moves"][ply][1])).collect();
    let typed = format!("--variant classic --starter {} --moves '{}'", games[1]["starter"], moves.join(" "));
    for source in sources {
        assert_eq!(dir.json(&format!("report {source}"))["games"], 2, "{source}");
        let player = if source == "moves.log" { "X" } else { "a" };
        assert_eq!(
            dir.json(&format!("review {source} --player {player}"))["patterns"]["games"],
            2,
            "{source}"
        );
        for (command, field) in [("solve --all", "moves"), ("analyze", "position"), ("ask first", "move")] {
            let picked = dir.json(&format!("{command} --from {source} --game 2 --ply 3"))[field].clone();
            assert!(
                !picked.is_null() && picked == dir.json(&format!("{command} {typed}"))[field],
                "{command} {source}"
            );
        }
        let replay = |flags: String| {
            let played =
                dir.run(&format!("play -p1 replay -p2 replay -delay 0 -log new.log --game last {flags}"));
            assert_eq!(played.code, Some(0), "{source}: {}", played.err);
            dir.read("new.log").lines().filter(|line| !line.starts_with('#')).count()
        };
        let length = games[1]["moves"].as_array().unwrap().len();
        assert_eq!(replay(format!("--replay-file {source}")), length);
        assert_eq!(replay(format!("--from {source} --ply 3")), length - 3);
    }
    let id = games[1]["id"].as_str().unwrap();
    assert_eq!(
        dir.json(&format!("analyze --from games.db --game {id} --ply 3"))["position"],
        dir.json(&format!("analyze {typed}"))["position"]
    );
}

#[test]
fn a_game_or_a_move_that_is_not_there_is_named() {
    let dir = TestDir::new();
    every_source(&dir);
    for (flags, expected) in [
        ("--from run", "holds 2 games, so pick one"),
        ("--from run --game 3", "none is 3"),
        ("--from run --game 1 --ply 10", "the game has only"),
        ("--game 1", "give --from"),
    ] {
        let output = dir.run(&format!("solve {flags}"));
        assert_contains(&output.err, expected);
        assert_eq!(output.code, Some(2));
    }
}

#[test]
fn a_name_is_one_player_however_an_editor_spelt_it() {
    let dir = TestDir::new();
    dir.json(&format!("match 'Ada L=random' first --games 6 --out run {LONG_CLOCK}"));
    let spellings = ["Ada\u{a0}L", "Ada L\u{1}", "\u{feff}Ada L ", "Ada\tL", "Ada\u{202f}L\u{200b}", "Ada L"];
    let respell = |(game, name): (&Value, &str)| {
        game.to_string().replace("\"Ada L\"", &json!(name).to_string()).parse().unwrap()
    };
    dir.write(
        "edited.jsonl",
        lines(&dir.games("run").iter().zip(spellings).map(respell).collect::<Vec<_>>()),
    );
    assert_eq!(dir.json("report edited.jsonl")["players"], dir.json("report run/games.jsonl")["players"]);
    assert_eq!(dir.run("import edited.jsonl --db games.db").code, Some(0));
    assert_eq!(dir.run("export --db games.db --player 'Ada L'").out.lines().count(), 6);
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused_by_each_command() {
    let dir = TestDir::new();
    for command in ["import --db games.db", "report", "review", "solve --from"] {
        let refused = dir.run(&format!("{command} /dev/zero"));
        assert_eq!(refused.code, Some(1), "{command}");
        assert_contains(&refused.err, "/dev/zero: line 1: over 16 MB");
    }
}
