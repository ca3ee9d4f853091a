//! Files that the page sends to be read.

use serde_json::{Value, json};

use crate::support::Server;

fn post(server: &Server, path: &str, file: &str) -> (u16, Value) {
    let (status, _, body) = server.request(&format!("POST {path}"), "", file);
    (status, body.parse().unwrap())
}

fn record(id: &str, moves: Value) -> Value {
    json!({
        "format": 1, "id": id, "variant": "classic", "players": { "1": "ada", "2": "bob" }, "starter": 1,
        "moves": moves, "winner": 1, "reason": "resign", "mine": { "seed": [7] },
    })
}

#[test]
fn good_lines_are_games_with_their_unknown_fields_and_bad_lines_are_problems() {
    let server = Server::start("");
    let [first, last] = ["first", "last"].map(|id| record(id, json!([[1, 1]])));
    let illegal = record("illegal", json!([[0, 0], [0, 0]]));
    let (status, answer) = post(&server, "/api/records", &format!("{first}\nnonsense\n{illegal}\n{last}\n"));
    assert_eq!(status, 200, "{answer}");

    let games = answer["games"].as_array().unwrap();
    assert_eq!(Vec::from_iter(games.iter().map(|game| &game["id"])), ["first", "last"]);
    assert_eq!(games[1]["mine"], last["mine"]);
    let problems: [String; 2] = serde_json::from_value(answer["problems"].clone()).unwrap();
    assert!(problems[0].contains("line 2") && problems[1].contains("line 3"), "{problems:?}");
    assert_eq!(server.get("/api/games").1["games"], json!([]));
}

#[test]
fn a_database_or_a_file_over_64_mb_is_refused_with_what_to_do() {
    let server = Server::start("");
    for (file, status, why) in [
        (format!("SQLite format 3\0{}", "\0".repeat(4080)), 400, "this is a database"),
        (" ".repeat((64 << 20) + 1), 413, "over 64 MB. Split it"),
    ] {
        let (found, failure) = post(&server, "/api/records", &file);
        assert!(found == status && failure["message"].as_str().unwrap().contains(why), "{found} {failure}");
    }
}

#[test]
fn no_route_guesses_an_encoding() {
    assert_eq!(post(&Server::start(""), "/api/encoding", "text").0, 404);
}
