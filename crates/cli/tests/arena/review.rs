//! `uttt review`.

use serde_json::json;

use crate::support::*;

/// O answers a corner with an edge. X then misses a win in one and lets O win.
const GAME: &str = r#"{"format":1,"id":"g","variant":"classic","players":{"1":"ada","2":"bob"},"starter":1,
    "moves":[[0,0],[1,0],[0,1],[1,1],[2,2],[1,2]],"notes":[null,null,null,null,"\u001b[2Jsafe",null],"winner":2,"reason":"line"}"#;

fn dir_with_game() -> TestDir {
    let dir = TestDir::new();
    dir.write("game.jsonl", GAME.replace('\n', ""));
    dir
}

#[test]
fn a_missed_win_is_proven_counted_and_shown_with_its_note() {
    let dir = dir_with_game();
    let review = dir.json("review game.jsonl --player ada --bot first");
    let [mistake] = &review["mistakes"].as_array().unwrap()[..] else { panic!("{review}") };
    assert_eq!(
        ["game", "ply", "played", "better", "proven"].map(|key| mistake[key].clone()),
        [json!("g"), json!(4), json!([2, 2]), json!([0, 2]), json!(true)]
    );
    let counts = ["moves", "missed_wins_in_one", "allowed_losses_in_one", "spoiled_wins"];
    assert_eq!(counts.map(|key| review["patterns"][key].as_u64().unwrap()), [3, 1, 1, 1]);

    let text = dir.run("review game.jsonl --player ada").out;
    for expected in ["This is proven", "safe", "1 of 1 chance", "give --bot"] {
        assert_contains(&text, expected);
    }
    assert!(!text.contains('\u{1b}'));
}

#[test]
fn a_run_is_reviewed_worst_first_and_alike_twice_and_its_commands_ask_the_bot() {
    for kind in ["ada=run", "ada=stdio"] {
        let dir = TestDir::new();
        dir.json(&format!("match {} level:2 --games 4 --seed 1 --out run {LONG_CLOCK}", bot(kind, "chatty")));
        let review = dir.json("review run --ms 1");
        let on_one_core =
            dir.command("review run --ms 1 --json").env("RAYON_NUM_THREADS", "1").output().unwrap();
        assert_eq!(review, serde_json::from_slice::<serde_json::Value>(&on_one_core.stdout).unwrap());

        let mistakes = review["mistakes"].as_array().unwrap();
        assert!(
            mistakes.len() >= 3 && mistakes.is_sorted_by(|a, b| a["loss"].as_f64() >= b["loss"].as_f64())
        );
        let games = dir.games("run");
        for mistake in &mistakes[..3] {
            let game = games.iter().find(|game| game["id"] == mistake["game"]).unwrap();
            assert_eq!(game["moves"][mistake["ply"].as_u64().unwrap() as usize], mistake["played"]);
            // On Windows the command is quoted for PowerShell.
            if cfg!(unix) {
                let ask = mistake["ask"].as_str().unwrap().strip_prefix("uttt ").unwrap();
                assert_eq!(dir.json(ask)["move"], mistake["played"], "{ask}");
            }
        }
    }
}

#[test]
fn each_lost_game_is_put_down_to_a_move_a_fault_or_its_start() {
    let dir = TestDir::new();
    let game = |id: &str, moves: &str, rest: &str| {
        let players =
            r#""format":1,"variant":"classic","players":{"1":"ada","2":"bob"},"starter":1,"winner":1"#;
        format!(r#"{{{players},"id":"{id}","moves":[[1,1],[1,0],{moves}],{rest}}}"#)
    };
    let games = [
        game("a", "[0,0],[2,0],[2,2]", r#""reason":"line""#),
        game("b", "[0,0],[2,0],[2,2]", r#""reason":"line","opening_plies":2"#),
        game("c", "[1,2]", r#""reason":"disconnect""#),
    ];
    dir.write("games.jsonl", games.join("\n"));
    assert_eq!(dir.json("review games.jsonl --player ada")["losses"], json!([]));
    let review = dir.json("review games.jsonl --player bob");
    let losses = review["losses"].as_array().unwrap().iter();
    assert_eq!(
        json!(losses.map(|lost| ["game", "cause", "ply"].map(|key| &lost[key])).collect::<Vec<_>>()),
        json!([["a", "move", 1], ["b", "start", 3], ["c", "fault", null]])
    );
    assert_contains(&dir.run("review games.jsonl --player bob").out, "1 by a move of its own, 1 by a fault");
}

#[test]
fn an_unclear_player_is_answered_with_the_names() {
    let dir = dir_with_game();
    for (flags, expected) in [("", "--player NAME. There are ada, bob"), ("--player eve", "eve has no games")]
    {
        let output = dir.run(&format!("review game.jsonl {flags}"));
        assert_contains(&output.err, expected);
        assert_eq!(output.code, Some(2));
    }
}

#[test]
fn every_game_lost_on_the_board_has_a_move_among_the_mistakes_even_with_no_blunder() {
    let dir = TestDir::new();
    let game = |id: &str, moves: &str, opening_plies: u8| {
        let fixed = r#""format":1,"variant":"classic","players":{"1":"ada","2":"bob"},"starter":1,"winner":1,"reason":"line""#;
        format!(r#"{{{fixed},"id":"{id}","moves":[{moves}],"opening_plies":{opening_plies}}}"#)
    };
    let hasty = "[1,1],[1,0],[0,0],[2,0],[2,2]";
    let stubborn = "[1,1],[0,1],[0,0],[2,2],[2,0],[1,0],[0,2]";
    dir.write(
        "games.jsonl",
        [game("hasty", hasty, 2), game("again", hasty, 2), game("stubborn", stubborn, 2)].join("\n"),
    );
    let review = dir.json("review games.jsonl --player bob");
    let mistakes = review["mistakes"].as_array().unwrap().iter();
    assert_eq!(
        json!(
            mistakes.map(|it| ["games", "ply", "better", "blunder"].map(|key| &it[key])).collect::<Vec<_>>()
        ),
        json!([[["hasty", "again"], 3, [2, 2], false], [["stubborn"], 3, [2, 2], false]])
    );
    let text = dir.run("review games.jsonl --player bob").out;
    for expected in ["made 0 blunders", "Smaller mistakes are shown", "cannot improve"] {
        assert_contains(&text, expected);
    }
}

#[test]
fn the_patterns_say_in_which_third_of_a_game_the_value_goes() {
    let dir = dir_with_game();
    let phase = |blunders: u8, loss: f64| json!({"moves": 1, "blunders": blunders, "loss": loss});
    assert_eq!(
        dir.json("review game.jsonl --player ada")["patterns"]["phases"],
        json!({"opening": phase(0, 0.0), "middlegame": phase(0, 0.0), "endgame": phase(1, 2.0)})
    );
    assert_contains(&dir.run("review game.jsonl --player bob").out, "1.00 a game: 100% in the opening");
}

#[test]
fn the_move_that_a_loss_is_put_down_to_is_among_the_mistakes() {
    let dir = TestDir::new();
    dir.json(&format!(
        "match ada=level:2 level:3 --variant ultimate-sender --games 6 --out run {LONG_CLOCK}"
    ));
    let review = dir.json("review run --player ada --ms 1");
    let losses = review["losses"].as_array().unwrap();
    assert!(losses.len() > 2);
    for lost in losses {
        let is_it = |it: &&serde_json::Value| it["game"] == lost["game"] && it["ply"] == lost["ply"];
        assert_eq!(review["mistakes"].as_array().unwrap().iter().filter(is_it).count(), 1, "{lost}");
    }
}
