//! The HTTP routes.

use serde_json::json;

use crate::support::{Server, eventually};

#[test]
fn stored_games_are_listed_replayed_and_rated() {
    let server = Server::start("");
    let endings = ["room=a", "room=b&variant=classic", "room=c"].map(|query| server.play_one(query));
    let ids = |path: &str| -> Vec<_> {
        server.get(path).1["games"].as_array().unwrap().iter().map(|game| game["id"].clone()).collect()
    };
    let [a, b, c] = endings.each_ref().map(|over| over["game_id"].as_str().unwrap());
    assert_eq!(ids("/api/games?player=bob&room=&variant="), [c, b, a]);
    assert_eq!(
        (ids("/api/games?room=B"), ids("/api/games?variant=ultimate")),
        (vec![json!(b)], vec![json!(c), json!(a)])
    );
    assert!(ids("/api/games?player=%27+OR+1=1--").is_empty());
    let next =
        format!("/api/games?limit=2&before={}", server.get("/api/games?limit=2").1["next"].as_str().unwrap());
    assert_eq!((ids(&next), &server.get(&next).1["next"]), (vec![json!(a)], &json!(null)));

    let record = server.get(&format!("/api/games/{a}")).1;
    let replay = server.get(&format!("/api/games/{a}/states")).1;
    let states = replay["states"].as_array().unwrap();
    assert_eq!(states.len(), record["moves"].as_array().unwrap().len());
    for field in ["board", "macro_board", "winner", "reason", "line", "last_move"] {
        assert_eq!(states.last().unwrap()[field], endings[0][field], "{field}");
    }
    assert_eq!(
        server.request("POST /api/states", "", &record.to_string()).2.parse::<serde_json::Value>().unwrap(),
        replay
    );

    let best = &server.get("/api/leaderboard?variant=classic").1["players"][0];
    assert_eq!((&best["name"], &best["wins"], &best["losses"]), (&json!("ada"), &json!(1), &json!(0)));
    assert_eq!(server.metric("uttt_games_total{reason=\"line\"}"), 3);
}

#[test]
fn rooms_are_listed_in_pages_until_they_empty() {
    let server = Server::start("");
    let agents = ["room=b&name=ada", "room=a", "room=c"].map(|query| server.agent(query));
    let page = server.get("/api/rooms?limit=2").1;
    assert_eq!((&page["rooms"][1]["players"]["1"]["name"], &page["next"]), (&json!("ada"), &json!("b")));
    let page = server.get("/api/rooms?limit=2&after=b").1;
    assert_eq!((&page["rooms"][0]["room"], &page["next"]), (&json!("c"), &json!(null)));
    drop(agents);
    eventually("no rooms", || (server.get("/api/rooms").1["rooms"] == json!([])).then_some(()));
}

#[test]
fn positions_and_their_analysis() {
    let server = Server::start("");
    let state = server.get("/api/position?variant=classic&starter=2&moves=1,1+0,0").1;
    assert_eq!(
        (&state["type"], &state["position"], &state["current_turn"]),
        (&json!("state"), &json!("X../.O./...;O"), &json!(2))
    );
    assert_eq!(server.get("/api/position/check?variant=classic&position=XX.......").1["valid"], false);

    let solved = server.get("/api/analysis?variant=classic&position=XX./OO./...&ms=5000").1;
    assert_eq!(
        (&solved["outcome"], &solved["plies"], &solved["line"]),
        (&json!("win"), &json!(1), &json!([[2, 0]]))
    );
    let outcomes: Vec<_> =
        solved["moves"].as_array().unwrap().iter().map(|it| it["outcome"].clone()).collect();
    assert_eq!(outcomes, ["win", "draw", "loss", "loss", "loss"]);
    let open = server.get("/api/analysis?ms=20").1;
    assert_eq!((&open["exact"], open["moves"].as_array().unwrap().len()), (&json!(false), 81));
    assert_eq!(server.get("/api/analysis?variant=classic&position=XXXOO....").1["outcome"], "loss");
}

#[test]
fn a_move_is_reviewed_and_a_log_is_read() {
    let server = Server::start("");
    let review = server.get("/api/review?variant=classic&moves=0,0+1,0").1;
    assert_eq!(
        [&review["best"]["move"], &review["played"]["outcome"], &review["blunder"], &review["proven"]],
        [&json!([1, 1]), &json!("loss"), &json!(true), &json!(true)]
    );
    assert_eq!(server.get("/api/review?variant=classic&moves=0,0+1,1").1["blunder"], false);

    let answer = server.request("POST /api/records", "", "# variant: classic\r\nX:1,1\r\nO:0,2\r\n").2;
    assert_eq!(answer.parse::<serde_json::Value>().unwrap()["games"][0]["moves"], json!([[1, 1], [0, 2]]));
}

#[test]
fn every_failure_has_a_code_and_a_message() {
    let server = Server::start("");
    let illegal = r#"{"format":1,"id":"a","variant":"classic","players":{"1":"a","2":"b"},"starter":1,
                      "moves":[[0,0],[0,0]],"winner":1,"reason":"resign"}"#;
    for (line, body, status, why) in [
        ("GET /nowhere", "", 404, "no such page"),
        ("GET /../Cargo.toml", "", 404, "no such page"),
        ("GET /api/games/unknown", "", 404, "No stored game"),
        ("GET /api/games/%ff/states", "", 404, "No stored game"),
        ("GET /api/games?limit=-1", "", 400, "limit must be"),
        ("GET /api/games?before=x", "", 400, "before must be"),
        ("GET /api/leaderboard?variant=chess", "", 400, "unknown variant"),
        ("GET /api/position?variant=classic&position=XX.......", "", 400, "X has 2 marks"),
        ("GET /api/position?moves=4,4+4,4", "", 400, "Move 2: (4, 4) is already taken"),
        ("GET /api/analysis?starter=3", "", 400, "starter must be"),
        ("GET /api/review", "", 400, "must end with the move to review"),
        ("POST /api/records", "# variant: classic\nX:1,1\nO:1,1", 400, "line 3: O:1,1 is not legal"),
        ("DELETE /api/games", "", 405, "GET"),
        ("POST /api/states", "{", 400, "record is refused"),
        ("POST /api/states", illegal, 400, "move 2"),
        ("POST /api/states", &" ".repeat(65 * 1024), 413, "limit"),
    ] {
        let (found, _, answer) = server.request(line, "", body);
        let failure: serde_json::Value = answer.parse().unwrap();
        assert!(found == status && failure["code"].is_string(), "{line}: {found} {answer}");
        assert!(failure["message"].as_str().unwrap().contains(why), "{line}: {answer}");
    }
}

#[test]
fn the_page_is_served_under_a_strict_policy_and_cached_by_its_hash() {
    let server = Server::start("");
    let (status, head, body) = server.request("GET /", "", "");
    assert!(
        status == 200 && body.contains("<html") && head.contains("content-type: text/html; charset=utf-8")
    );
    assert!(head.contains("content-security-policy: default-src 'self';") && !head.contains("unsafe"));
    let tag = head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    for (cached, status) in [
        (tag.to_owned(), 304),
        (format!("W/{tag}"), 304),
        (format!(r#""old", W/{tag} ,"older""#), 304),
        (format!("\"old\"\r\nIf-None-Match: {tag}"), 304),
        ("*".into(), 304),
        (r#"W/"old", "older""#.into(), 200),
        (tag.replace('"', ""), 200),
    ] {
        assert_eq!(
            server.request("GET /", &format!("If-None-Match: {cached}\r\n"), "").0,
            status,
            "{cached}"
        );
    }
    assert!(server.get("/api/schema").1["$defs"]["ServerMessage"].is_object());
}

#[test]
fn the_log_can_be_json() {
    let server = Server::start("--log-format json");
    let _agent = server.agent("room=lab&name=%22ada%22");
    let lines: Vec<serde_json::Value> =
        server.log_with("joined").lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["room"] == "lab" && line["name"] == "\"ada\""));
}

#[test]
fn games_are_counted_and_players_and_rooms_are_searched_in_any_letter_case() {
    let server = Server::start("");
    for query in ["room=a", "room=b&variant=classic"] {
        server.play_one(query);
    }
    let total = |query: &str| server.get(&format!("/api/games?limit=1&{query}")).1["total"].clone();
    let totals = ["count=1", "count=true&has_moves=1&player=ada&room=b", "count=1&player=eve", ""].map(total);
    assert_eq!(json!(totals), json!([2, 1, 0, null]));
    assert_eq!(server.get("/api/games?count=yes").0, 400);
    assert_eq!(server.get("/api/players").1["players"], json!(["ada", "bob"]));
    assert_eq!(server.get("/api/players?search=OB").1["players"], json!(["bob"]));

    let _agents = ["room=x&name=Grace", "room=y&name=eve"].map(|query| server.agent(query));
    let rooms = server.get("/api/rooms?search=gRA").1["rooms"].clone();
    assert_eq!(json!([rooms[0]["room"], rooms[1]]), json!(["x", null]));
}

#[test]
fn a_puzzle_is_listed_with_positions_that_end_in_a_win() {
    let server = Server::start("");
    let listed = server.get("/api/puzzles").1["puzzles"][700].clone();
    let puzzle = server.get(&format!("/api/puzzles/{}", listed["id"].as_str().unwrap().to_uppercase())).1;
    let states = puzzle["states"].as_array().unwrap();
    assert_eq!(json!(states.len().div_ceil(2)), listed["win_in"]);
    assert_eq!(states.last().unwrap()["winner"], puzzle["start"]["current_turn"]);
    assert_eq!(server.get("/api/puzzles/nothing").0, 404);
}

#[test]
fn a_turning_point_needs_a_loser() {
    let server = Server::start("");
    let path = "/api/turning-point?variant=classic&moves=1,1+1,0+0,0+2,0+2,2";
    let point = server.get(&format!("{path}&loser=2")).1["turning_point"].clone();
    assert_eq!(
        json!([point["ply"], point["played"]["move"], point["before"]["position"], point["proven"]]),
        json!([1, [1, 0], ".../.X./...;O", true])
    );
    let status = |query| server.get(&format!("{path}{query}")).0;
    assert_eq!(["", "&loser=3", "&loser=2&reason=luck", "&loser=2&opening_plies=-1"].map(status), [400; 4]);
    let cause = |query| server.get(&format!("{path}&loser=2{query}")).1["cause"].clone();
    assert_eq!(["", "&opening_plies=2", "&opening_plies=99"].map(cause), ["move", "start", "start"]);
}
