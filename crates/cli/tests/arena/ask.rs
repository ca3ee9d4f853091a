//! `uttt ask`.

use std::{thread, time::Duration};

use serde_json::json;
use tokio_tungstenite::tungstenite;

use crate::support::*;

#[test]
fn every_kind_of_player_is_asked_and_its_output_stays_out_of_the_json() {
    with_plain_port("ask::every_kind_of_player_is_asked_and_its_output_stays_out_of_the_json", || {
        let dir = TestDir::new();
        for kind in ["run", "plain", "stdio"] {
            let output = dir.run(&format!("ask {} --moves '4,4 3,3' --json", bot(kind, "chatty")));
            let answer: serde_json::Value = serde_json::from_str(&output.out).expect(&output.err);
            assert_eq!([&answer["move"], &answer["note"]], [&json!([0, 0]), &json!("good luck")], "{kind}");
            assert!(answer["ms"].is_u64());
            assert_contains(&output.err, "playing 0,0");
        }
        let answer = dir.json("ask perfect --variant classic --position XX./OO./...");
        assert_eq!([&answer["move"], &answer["note"]], [&json!([2, 0]), &json!(null)]);
    });
}

#[test]
fn the_move_is_drawn_and_judged() {
    let output = TestDir::new().run("ask first --variant classic --moves 0,0");
    for expected in ["O to move, at ply 1", "first plays 1,0", "a proven blunder", "better   1,1"] {
        assert_contains(&output.out, expected);
    }
}

#[test]
fn a_slower_win_is_told_from_a_win_at_once() {
    let output = TestDir::new().run("ask first --variant classic --position .OX/.X./.O.");
    for expected in ["first plays 0,0", "which it misses: wins in 3", "better   0,2: wins at once"] {
        assert_contains(&output.out, expected);
    }
}

#[test]
fn the_clock_that_a_bot_is_told_does_not_run() {
    let answer = TestDir::new().json(&format!("ask {} --move-ms 1", bot("run", "slow")));
    assert_eq!(answer["move"], json!([0, 0]));
}

#[test]
fn a_codingame_bot_is_led_through_the_game() {
    let dir = TestDir::new();
    let script = "seen = []\nwhile True:\n    seen.append(input())\n    moves = [input() for _ in range(int(input()))]\n    \
                  seen.append(moves[-1])\n    print(moves[-1], *seen, sep=' /', flush=True)";
    dir.write("bot.py", script);
    let answer = dir.json(&format!("ask {} --moves '4,4 3,4 0,3 1,0'", python("stdio", "bot.py")));
    assert_eq!(answer["note"], "/-1 -1 /4 4 /4 3 /3 0 /0 1 /2 5");
}

#[test]
fn what_keeps_a_bot_from_answering_is_named() {
    let dir = TestDir::new();
    dir.write("crash.py", stdio_script("", "raise RuntimeError('out of ideas')"));
    let agent = std::fs::read_to_string(format!("{TESTS_DIR}/bot.py")).unwrap();
    dir.write("rude.py", agent.replace("client=\"agent\"", "client=\"bot\""));
    for (arguments, code, expected) in [
        (python("run", "rude.py ws steady"), 1, "turned away: The first message must give \"client\""),
        (bot("run", "illegal"), 1, "an illegal move"),
        (bot("stdio", "illegal"), 1, "20"),
        (bot("run", "resign"), 1, "it resigned"),
        (python("stdio", "crash.py"), 1, "out of ideas"),
        ("run:./missing".into(), 1, "missing"),
        ("random --variant classic --position XXX/OO./...".into(), 2, "the game is over"),
    ] {
        let output = dir.run(&format!("ask {arguments}"));
        assert_contains(&output.err, expected);
        assert_eq!(output.code, Some(code), "{arguments}");
    }
}

#[test]
fn a_remote_agent_is_asked_at_the_printed_url() {
    let dir = TestDir::new();
    let mut ask = dir.start("ask remote --json");
    wait_until("the URL", || dir.read("err.txt").contains("ticket=") && dir.read("err.txt").ends_with('\n'));
    let mut agent = std::process::Command::new(runner::shell::PYTHON);
    agent.args([&format!("{TESTS_DIR}/bot.py"), "ws", "steady"]);
    agent.env("UTTT_SERVER", dir.read("err.txt").split_whitespace().last().unwrap());
    assert!(agent.status().unwrap().success());
    assert_eq!(ask.wait(), Some(0));
    assert_contains(&dir.read("out.txt"), "good luck");
}

#[test]
fn an_agent_may_stand_in_a_debugger_before_its_hello() {
    let dir = TestDir::new();
    let mut ask = dir.start("ask remote --json");
    wait_until("the URL", || dir.read("err.txt").contains("ticket=") && dir.read("err.txt").ends_with('\n'));
    let (mut socket, _) =
        tungstenite::connect(dir.read("err.txt").split_whitespace().last().unwrap()).unwrap();
    // A server gives a hello 10 seconds.
    thread::sleep(Duration::from_secs(11));
    socket.send(r#"{"client":"agent"}"#.into()).unwrap();
    while !socket.read().unwrap().to_text().unwrap().contains("valid_actions") {}
    socket.send(r#"{"action":"move","x":4,"y":3}"#.into()).unwrap();
    assert_eq!(ask.wait(), Some(0));
    assert_contains(&dir.read("out.txt"), "[4,3]");
}
