//! The opening explorer's routes, and query keys that a route does not know.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::support::{Server, eventually};

/// Runs a command on the server's database, and gives what it printed.
fn on_store(server: &Server, line: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_uttt"));
    command.args(line.split(' ')).args(["--db", "games.db"]).current_dir(server.db().parent().unwrap());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn game(id: &str, [first, second]: [&str; 2], moves: Value, winner: u8) -> Value {
    json!({
        "format": 1, "id": id, "variant": "ultimate", "players": {"1": first, "2": second}, "starter": 1,
        "moves": moves, "winner": winner, "reason": "resign", "started_at": "2026-03-01T09:00:00Z",
    })
}

fn import(server: &Server, games: &[Value]) {
    let lines: Vec<_> = games.iter().map(Value::to_string).collect();
    fs::write(server.db().with_file_name("new.jsonl"), lines.join("\n")).unwrap();
    on_store(server, "import new.jsonl");
}

/// Each move with its wins, draws and losses.
fn explore(server: &Server, query: &str) -> Value {
    let (status, answer) = server.get(&format!("/api/explorer?{query}"));
    assert_eq!(status, 200, "{answer}");
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!(answer["games"], moves.iter().map(|it| it["games"].as_u64().unwrap()).sum::<u64>());
    moves.iter().map(|it| json!(["move", "wins", "draws", "losses"].map(|key| &it[key]))).collect()
}

fn ids(server: &Server, query: &str) -> (Value, Value) {
    let (_, page) = server.get(&format!("/api/explorer/games?{query}"));
    (page["games"].as_array().unwrap().iter().map(|game| game["id"].clone()).collect(), page["next"].clone())
}

#[test]
fn the_explorer_follows_the_store_as_games_come_and_go() {
    let server = Server::start("");
    assert_eq!(server.get("/api/explorer").1, json!({"games": 0, "moves": []}));
    let mut late = game("d", ["ada", "bob"], json!([[8, 0]]), 2);
    late["started_at"] = "2026-06-01T09:00:00Z".into();
    import(
        &server,
        &[
            late,
            game("a", ["ada", "bob"], json!([[4, 4], [3, 3], [0, 0], [1, 0], [3, 0]]), 1),
            game("b", ["bob", "ada"], json!([[4, 4], [5, 5], [8, 8], [8, 7], [8, 5]]), 2),
            game("c", ["ada", "eve"], json!([[4, 4], [4, 5]]), 1),
        ],
    );
    assert_eq!(explore(&server, ""), json!([[[4, 4], 2, 0, 1], [[0, 0], 0, 0, 1]]));
    assert_eq!(explore(&server, "moves=4,4"), json!([[[3, 3], 1, 0, 1], [[4, 3], 0, 0, 1]]));
    assert_eq!(explore(&server, "moves=4,4&player=ada"), json!([[[3, 3], 1, 0, 0]]));
    assert_eq!(explore(&server, "moves=4,4&opponent=ada&player=eve"), json!([[[4, 3], 0, 0, 1]]));
    assert_eq!(explore(&server, "moves=4,4+5,3"), json!([[[8, 0], 1, 0, 1]]));
    assert_eq!(explore(&server, "variant=classic"), json!([]));

    // One is in the book, and the other is searched.
    for moves in ["4,4", "4,4+3,3+0,0+1,0"] {
        let ask = || server.get(&format!("/api/explorer?moves={moves}")).1;
        assert!(ask()["moves"][0]["value"].as_f64().unwrap().abs() < 0.9);
        assert_eq!(ask(), ask());
    }

    let (newest, next) = ids(&server, "moves=4,4&limit=2");
    assert_eq!(newest, json!(["c", "b"]));
    assert_eq!(
        ids(&server, &format!("moves=4,4&before={}", next.as_str().unwrap())),
        (json!(["a"]), Value::Null)
    );
    assert_eq!(ids(&server, "moves=4,4&result=loss").0, json!(["c", "a"]));

    // The next game takes the number of one that was deleted.
    on_store(&server, "prune --before 2026-04-01 --yes");
    import(&server, &[game("e", ["ada", "bob"], json!([[4, 0]]), 1)]);
    assert_eq!(explore(&server, ""), json!([[[0, 0], 0, 0, 1], [[4, 0], 1, 0, 0]]));
    server.play_one("room=live");
    eventually("the game that was played", || (server.get("/api/explorer").1["games"] == 3).then_some(()));
}

#[test]
fn a_private_leagues_games_are_explored_only_with_a_key_and_under_its_members_present_names() {
    let server = Server::start("--token secret");
    on_store(&server, "league create class");
    let keys = on_store(&server, "league enroll class --name ada --name bob");
    let key =
        keys.split(|it: char| it == ',' || it.is_whitespace()).find(|it| it.starts_with("uttt_")).unwrap();
    let line = json!([[4, 4], [3, 3], [0, 0], [1, 0], [3, 0]]);
    let mut private = game("p", ["ada", "bob"], line.clone(), 1);
    private["league"] = "class".into();
    private["notes"] = json!([null, "bob's secret", null, null, null]);
    import(&server, &[private, game("c", ["eve", "fay"], line, 2)]);

    assert_eq!(explore(&server, ""), json!([[[4, 4], 0, 0, 1]]));
    assert_eq!(explore(&server, "player=ada"), json!([]));
    assert_eq!(ids(&server, "").0, json!(["c"]));
    for route in ["explorer", "explorer/games"] {
        assert_eq!(server.get(&format!("/api/{route}?league=CLASS")).0, 401);
    }
    assert_eq!(explore(&server, &format!("key={key}")), json!([[[4, 4], 1, 0, 1]]));
    assert_eq!(explore(&server, "league=class&token=secret"), json!([[[4, 4], 1, 0, 0]]));
    assert!(!server.get(&format!("/api/explorer/games?key={key}")).1.to_string().contains("bob's secret"));

    // Beyond the book a value takes a search, which a stranger may not start.
    let has_value =
        |query: &str| server.get(&format!("/api/explorer?{query}")).1["moves"][0]["value"].is_number();
    let deep = "moves=4,4+3,3+0,0+1,0";
    assert_eq!(["", deep, &format!("{deep}&key={key}")].map(has_value), [true, false, true]);

    on_store(&server, "league rename class ada augusta");
    assert_eq!(explore(&server, "player=augusta&token=secret"), json!([[[4, 4], 1, 0, 0]]));
    assert_eq!(explore(&server, "player=ada&token=secret"), json!([]));
}

#[test]
fn a_route_refuses_a_query_key_that_it_does_not_know() {
    let server = Server::start("");
    let (status, refusal) = server.get("/api/analysis?move=4,4");
    assert_eq!(status, 400);
    assert_eq!(
        refusal["message"],
        "This route has no query key \"move\". It takes variant, position, starter, moves, ms."
    );
    let manual = include_str!("../../../../docs/http.md");
    let routes =
        manual.split('`').filter(|it| it.starts_with("/api/") || *it == "/healthz" || *it == "/metrics");
    let mut count = 0;
    for route in routes {
        let (path, documented) = route.split_once('?').unwrap_or((route, ""));
        let path = path.replace(['{', '}'], "");
        let is_refused =
            |query: &str| server.request(&format!("GET {path}?{query}"), "", "").2.contains("no query key");
        assert!(is_refused("nonsense=") && !is_refused(&format!("{documented}&token=&key=")), "{route}");
        count += 1;
    }
    assert!(count > 20, "{count}");
}

#[test]
fn a_review_takes_an_effort() {
    let server = Server::start("");
    let review = |ms: &str| server.get(&format!("/api/review?moves=4,4+3,3+0,0+1,0+3,0+1,1+4,3&ms={ms}"));
    assert_eq!(review(""), review("10"));
    assert_ne!(review("1").1["best"]["value"], review("40").1["best"]["value"]);
    assert_eq!(review("0").0, 400);
}
