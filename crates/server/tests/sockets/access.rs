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
