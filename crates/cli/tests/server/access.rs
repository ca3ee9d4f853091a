//! The token, and what keeps other sites' pages out.

use serde_json::json;

use crate::support::Server;

const SEAT_BOT: &str = r#"{"action":"seat_bot","player":"random"}"#;

#[test]
fn the_token_is_needed_to_sit_seat_or_analyse_and_is_never_logged() {
    let server = Server::start_after("export RUST_LOG=trace", "--token open-sesame");
    for (client, query) in
        [("agent", ""), ("human", ""), ("agent", "token=open-sesam"), ("frontend", "token=open")]
    {
        server.connect(client, query).turned_away("unauthorized");
    }
    let mut watcher = server.connect("frontend", "room=lab&variant=classic");
    assert_eq!(watcher.expect("update")["variant"], "ultimate");
    watcher.send(SEAT_BOT);
    watcher.error("unauthorized");
    server.connect("frontend", "room=lab&token=open-sesame").send(SEAT_BOT);
    watcher.until(|update| update["p1_connected"] == true);

    assert_eq!(server.get("/api/analysis?ms=1").0, 401);
    assert_eq!(server.get("/api/analysis?ms=1&token=open-sesame").0, 200);
    assert_eq!(server.request("GET /api/analysis?ms=1", "Authorization: Bearer open-sesame\r\n", "").0, 200);
    assert_eq!(server.get("/api/server").1["token_required"], true);

    let mut agent = server.open("", &[]).unwrap();
    agent.send(json!({ "client": "agent", "name": "last", "token": "open-sesame" }));
    let resume = agent.expect("setup")["resume"].as_str().unwrap().to_owned();
    let log = server.log_with("last");
    assert!(!log.contains("open-sesam") && !log.contains(&resume), "{log}");
}

#[test]
fn no_slip_in_a_url_puts_the_token_in_the_log() {
    let token = format!("Zq7+Kx/{}=", "w9".repeat(40));
    let server = Server::start(&format!("--token {token}"));
    server.agent(&format!("token={token}&name=ada"));
    server.agent(&format!("token={}&name=bob", token.replace('+', "%2B")));
    for slip in [
        "move_ms=500?token=",
        "name=eve?token=",
        "room=lab;TOKEN=",
        "token%3D",
        "",
        "token:",
        "move_ms=",
        "opponent=best:",
        "name=eve&",
        "variant=",
        "variant=grid:",
        "position=",
        "record=",
    ] {
        let mut client = server.connect("agent", &format!("{slip}{token}"));
        let message = client.expect("error")["message"].as_str().unwrap().to_owned();
        assert_eq!(
            message.contains("misplaced"),
            slip.to_lowercase().contains("token=") || slip == "token%3D",
            "{slip}"
        );
    }
    server.connect("agent", &format!("token={token}&opponent={token}")).turned_away("bad_hello");
    let mut agent = server.agent(&format!("token={token}&room=lab"));
    agent.send(format!("{{'token': '{token}'}}"));
    assert!(!agent.error("bad_json").contains("Zq7"));
    server.connect("agent", "name=last").turned_away("unauthorized");
    let log = server.log_with("last").to_lowercase();
    assert!(!log.contains("zq7") && !log.contains("w9w9"), "{log}");
}

#[test]
fn the_log_names_each_client_and_its_address_and_says_whether_a_token_is_needed() {
    let server = Server::start("--token sesame");
    server.agent("token=sesame&name=ada").send("nonsense");
    let proxied = server.open("name=bob", &[("x-forwarded-for", "10.0.0.1, 192.0.2.7")]).unwrap();
    proxied.hello("agent").turned_away("unauthorized");
    for (event, name, address) in [
        ("joined", "ada", "127.0.0.1"),
        ("refused", "ada", "127.0.0.1"),
        ("left", "ada", "127.0.0.1"),
        ("turned a client away", "bob", "192.0.2.7"),
    ] {
        let log = server.log_with(event);
        let line = log.lines().find(|line| line.contains(event)).unwrap();
        assert!(
            line.contains(&format!("name={name:?}")) && line.contains(&format!("address={address}")),
            "{line}"
        );
    }
    server.log_with("the token is needed");
    Server::start("").log_with("no token is needed");
}

#[test]
fn an_empty_variable_is_not_given_and_a_wrong_log_level_hides_nothing() {
    let empty = [
        "TOKEN",
        "MOVE_MS",
        "MIN_PAUSE_MS",
        "MAX_BOTS",
        "MAX_CONNECTIONS",
        "MAX_DB_MB",
        "LOG_FORMAT",
        "ALLOW_HOST",
    ];
    for level in ["", "verbose", "other_program=debug", "=/["] {
        let server =
            Server::start_after(&format!("export RUST_LOG='{level}' UTTT_{}=", empty.join("= UTTT_")), "");
        server.connect("agent", "move_ms=soon").turned_away("bad_hello");
        assert_eq!(server.log_with("turned a client away").contains("not a level"), level == "verbose");
    }
    let server = Server::start_after("export RUST_LOG=warn", "");
    server.agent("");
    server.connect("agent", "move_ms=soon").turned_away("bad_hello");
    assert!(!server.log_with("turned a client away").contains("joined"));
}

#[test]
fn two_spellings_of_a_name_are_one_player_and_a_room_may_have_combining_marks() {
    let server = Server::start("");
    let room = "room=%E0%A4%95%E0%A4%95%E0%A5%8D%E0%A4%B7%E0%A4%BE&games=1";
    let mut pair = ["Zo%C3%AB", "Zoe%CC%88"].map(|name| server.agent(&format!("{room}&name={name}")));
    let id = crate::support::play_out(&mut pair).unwrap()["game_id"].as_str().unwrap().to_owned();
    let (_, record) = server.get(&format!("/api/games/{id}"));
    assert_eq!(record["players"], json!({ "1": "Zo\u{eb}", "2": "Zo\u{eb}" }));
    assert_eq!((&record["room"], &record["rated"]), (&json!("कक्षा"), &json!(false)));
}

#[test]
fn a_page_must_come_from_this_host_or_an_allowed_origin() {
    let server = Server::start("--allow-origin https://friend.example/");
    for (origin, allowed) in [
        ("http://127.0.0.1:1234", true),
        ("http://localhost:8080", true),
        ("https://friend.example", true),
        ("http://friend.example", false),
        ("https://friend.example.evil.example", false),
        ("http://localhost.evil.example", false),
        ("http://localhost@evil.example", false),
        ("nonsense here", false),
    ] {
        assert_eq!(server.open("", &[("origin", origin)]).err(), (!allowed).then_some(403), "{origin}");
        let (status, head, _) = server.request("GET /api/rooms", &format!("Origin: {origin}\r\n"), "");
        assert_eq!(
            (status == 200, head.contains("access-control-allow-origin")),
            (allowed, allowed),
            "{origin}"
        );
    }
}

#[test]
fn a_page_opened_from_a_file_may_only_watch() {
    let server = Server::start("");
    let from_file = || server.open("", &[("origin", "null")]).unwrap();
    from_file().hello("agent").turned_away("unauthorized");
    let mut viewer = from_file().hello("frontend");
    viewer.expect("update");
    viewer.send(SEAT_BOT);
    viewer.error("unauthorized");
    assert_eq!(server.request("GET /api/analysis", "Origin: null\r\n", "").0, 401);
}

#[test]
fn other_host_names_are_refused() {
    for (flags, host, status) in [
        ("", "localhost:8080", 200),
        ("", "[::1]:8080", 200),
        ("", "rebound.example", 403),
        ("--allow-host lab.example", "LAB.example:80", 200),
        ("--allow-host lab.example", "rebound.example", 403),
        ("--allow-host 0.0.0.0", "any.example", 200),
    ] {
        let server = Server::start(flags);
        assert_eq!(
            server.request("GET /healthz", &format!("Host: {host}\r\n"), "").0,
            status,
            "{flags}: {host}"
        );
        assert_eq!(server.open("", &[("host", host)]).is_ok(), status == 200);
    }
}
