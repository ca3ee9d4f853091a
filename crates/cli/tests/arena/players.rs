//! Every kind of player, and the roster that lists them.

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    path::MAIN_SEPARATOR,
    process::Command,
};

use serde_json::Value;

use crate::support::*;

fn word_starting<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_whitespace().find(|word| word.starts_with(start))
}

#[test]
fn kinds_mix_and_all_get_openings() {
    let dir = TestDir::new();
    let ours =
        shell_words::quote(&format!("ours=stdio:{} stdio random", shell_words::quote(UTTT))).into_owned();
    let socket = bot("socket=run", "counted sockets");
    let pipes = bot("pipes=stdio", "counted pipes");
    let output = dir.run(&format!(
        "tournament {socket} {pipes} {ours} random --games 2 --concurrency 1 --out t {LONG_CLOCK}"
    ));
    let games = dir.games("t");
    assert_eq!(games.len(), 12);
    assert!(games.iter().all(|game| game["opening_plies"] == 4 && game["fault"].is_null()), "{}", output.err);
    // A CodinGame bot is started once to see that it can be, and then tried in a few openings from each side.
    let [sockets, pipes] = ["sockets", "pipes"].map(|starts| dir.read(starts).lines().count());
    assert!(sockets == 1 && (3..=9).contains(&(pipes - 6)), "{sockets} and {pipes}");
}

#[test]
fn every_variant_can_be_played() {
    for variant in ["ultimate-count", "ultimate-sender", "classic", "grid:4:3", "grid:19:5", "odds-evens"] {
        let summary =
            TestDir::new().json(&format!("match random first --variant {variant} --games 4 {LONG_CLOCK}"));
        assert_eq!(
            (&summary["games"], results(&summary, "random")[3], results(&summary, "first")[3]),
            (&4.into(), 0, 0)
        );
    }
}

#[test]
fn games_run_at_once_with_a_process_for_each() {
    let dir = TestDir::new();
    let mut run = dir
        .start(&format!("match {} random --games 6 --concurrency 3 {LONG_CLOCK}", bot("run", "gated gate")));
    wait_until("three games to wait together", || dir.read("gate").lines().count() == 3);
    dir.write("gate.open", "");
    assert_eq!(run.wait(), Some(0));
}

#[test]
fn plain_agents_are_told_apart_and_need_their_port() {
    with_plain_port("players::plain_agents_are_told_apart_and_need_their_port", || {
        let dir = TestDir::new();
        let line = format!(
            "match {} {} --games 4 --concurrency 2 {LONG_CLOCK}",
            bot("a=plain", "steady"),
            bot("b=plain", "resign")
        );
        let taken = TcpListener::bind("127.0.0.1:8765").unwrap();
        let output = dir.run(&line);
        assert_eq!(output.code, Some(1));
        assert_contains(&output.err, "port 8765, which is taken");
        drop(taken);
        let summary = dir.json(&line);
        assert_eq!((results(&summary, "a"), results(&summary, "b")), ([4, 0, 0, 0], [0, 0, 4, 0]));
    });
}

#[test]
fn a_remote_agent_plays_at_the_printed_url_while_browsers_watch() {
    let dir = TestDir::new();
    let flags = format!("--games 4 --concurrency 3 --listen 127.0.0.1:0 --json {LONG_CLOCK}");
    let mut run = dir.start(&format!("match '<far>=remote' random {flags}"));
    wait_until("the URL", || dir.read("err.txt").contains("another machine"));
    let said = dir.read("err.txt");
    let mut agent = Command::new(runner::shell::PYTHON);
    agent.args([&format!("{TESTS_DIR}/bot.py"), "ws", "gated", "gate"]).current_dir(&dir.0);
    let _agent =
        Background(agent.env("UTTT_SERVER", word_starting(&said, "ws://").unwrap()).spawn().unwrap());
    wait_until("a game", || !dir.read("gate").is_empty());

    let address = word_starting(&said, "http://").unwrap().split('/').nth(2).unwrap();
    let get = |path: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        let mut answer = String::new();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_contains(&get("/arena"), "&#60;far&#62; against random");
    assert_contains(&get("/arena/live.js"), "from \"/js/board/board.js\"");
    assert_eq!(get("/api/rooms").matches("\"playing\"").count(), 1);

    dir.write("gate.open", "");
    assert_eq!(run.wait(), Some(0));
    let summary: Value = serde_json::from_str(&dir.read("out.txt")).unwrap();
    assert_eq!((&summary["games"], results(&summary, "<far>")[3]), (&4.into(), 0));
}

#[test]
fn a_roster_runs_each_bot_in_its_folder() {
    let dir = TestDir::new();
    dir.write("class/ada's/bot.py", fs::read(format!("{TESTS_DIR}/bot.py")).unwrap());
    let player = format!("run:{} bot.py ws steady", runner::shell::PYTHON);
    let head = b"Class list;;\r\nName;Player;Folder\r\nJo\xe3o;";
    dir.write(
        "class/list.csv",
        [head, player.as_bytes(), b";ada's\r\n;;\r\nZo\xeb;random;unused\r\n"].concat(),
    );
    let line = format!("tournament first --roster class/list.csv --games 2 {LONG_CLOCK}");
    let summary = dir.json(&line);
    assert_eq!(
        (&summary["games"], results(&summary, "João")[3], results(&summary, "Zoë")[3]),
        (&6.into(), 0, 0)
    );

    fs::remove_dir_all(dir.path("class/ada's")).unwrap();
    assert_contains(
        &dir.run(&line).err,
        &format!("João ({player}) cannot start: it is to run in class{MAIN_SEPARATOR}ada's"),
    );
}

#[test]
fn a_wrong_name_is_a_usage_error_and_cannot_steer_the_terminal() {
    let output = TestDir::new().run("tournament random first --gauntlet '\x1b[2J'");
    assert_eq!(output.code, Some(2));
    assert_contains(&output.err, r"no player is named \u{1b}[2J. There are random, first");
}
