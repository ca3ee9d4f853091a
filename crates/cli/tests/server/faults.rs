//! Bad peers and a failing machine: each gets its answer while other games go on.

use std::{
    io::{Read, Write},
    thread,
    time::Duration,
};

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Server, eventually, play_out};

#[test]
fn silent_and_half_sent_connections_are_closed_but_a_thinking_agent_is_not() {
    let server = Server::start("");
    let [mut thinker, _o] = server.pair("");
    let no_hello = server.open("", &[]).unwrap();
    let half_body =
        "POST /api/states HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\nConnection: close\r\n\r\n{";
    let streams = ["", "GET / HTTP/1.1\r\nHo", half_body].map(|sent| {
        let mut stream = server.tcp();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    });
    assert_eq!(server.play_one("room=other")["stored"], true);

    assert!(no_hello.turned_away("bad_hello").contains("10 s"));
    let answers = streams.map(|mut stream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    });
    assert!(answers[2].starts_with("HTTP/1.1 408"), "{answers:?}");
    thinker.play(4, 4);
    assert_eq!(thinker.expect("state")["last_move"], json!([4, 4]));
}

#[test]
fn a_viewer_that_stops_reading_holds_nobody_up_and_then_gets_the_latest() {
    let server = Server::start("");
    let query = "room=lab&variant=grid:19&record=false";
    let mut stalled = server.connect("frontend", query);
    stalled.expect("update");
    let mut pair = [server.agent(query), server.agent(query)];
    // Over 4 KB an update, and far more in all than the sockets' buffers hold.
    let mut last = play_out(&mut pair).unwrap();
    while server.metric("uttt_updates_total") < 1000 {
        last = play_out(&mut pair).unwrap();
    }
    let mut updates = std::iter::repeat_with(|| stalled.expect("update"));
    let received = updates.position(|update| update["last_result"]["game_id"] == last["game_id"]).unwrap();
    assert!(received < 500, "{received} of 1000 updates were kept for it");
}

#[test]
fn an_update_is_serialised_once_however_many_watch() {
    let server = Server::start("");
    let [mut x, _o] = server.pair("");
    let mut viewers: Vec<_> = (0..50).map(|_| server.connect("frontend", "")).collect();
    for viewer in &mut viewers {
        viewer.expect("update");
    }
    x.play(4, 4);
    for viewer in &mut viewers {
        assert_eq!(viewer.expect("update")["moves"], json!([[4, 4]]));
    }
    assert_eq!(server.metric("uttt_updates_total"), 1);
}

#[test]
fn a_player_that_stops_reading_loses_on_time() {
    let server = Server::start("");
    let [_deaf, mut o] = server.pair("move_ms=200");
    assert_eq!(server.play_one("room=other")["stored"], true);
    assert_eq!(o.expect("game_over")["reason"], "timeout");
}

#[test]
fn past_the_cap_or_the_descriptor_limit_the_answer_is_server_full() {
    for (preparation, flags, cap) in [("true", "--max-connections 5", 5), ("ulimit -n 64", "", 28)] {
        let server = Server::start_after(preparation, flags);
        let mut pair = [server.agent(""), server.agent("")];
        let mut viewers: Vec<_> = (2..cap).map(|_| server.connect("frontend", "room=idle")).collect();
        for viewer in &mut viewers {
            viewer.expect("update");
        }
        for _ in 0..20 {
            server.connect("frontend", "").turned_away("server_full");
        }
        assert_eq!(play_out(&mut pair).unwrap()["stored"], true);
        assert_eq!(server.get("/api/games").0, 200);

        let mut players: Vec<_> = (2..cap).map(|room| server.agent(&format!("room=r{room}"))).collect();
        for viewer in viewers {
            viewer.turned_away("server_full");
        }
        server.connect("agent", "").turned_away("server_full");
        players.pop();
        eventually("a place", || (server.metric("uttt_connections") < cap).then_some(()));
        server.agent("room=lab");
        assert_eq!(
            server.log_with("joined").contains("descriptor limit of 64 allows 28 connections"),
            cap == 28
        );
    }
}

#[test]
fn a_stopped_server_charges_nobody_and_says_that_it_stalled() {
    let server = Server::start("");
    let [mut x, _o] = server.pair("move_ms=2000");
    server.signal(Signal::STOP);
    thread::sleep(Duration::from_millis(2500));
    server.signal(Signal::CONT);
    server.log_with("the server stalled");
    x.play(4, 4);
    assert_eq!(x.expect("state")["last_move"], json!([4, 4]));
}

#[test]
fn a_hangup_stops_the_server_cleanly_unless_it_was_started_to_ignore_one() {
    let mut server = Server::start_after("set -- env --default-signal=HUP", "");
    let [mut x, _o] = server.pair("protocol=2");
    server.signal(Signal::HUP);
    assert_eq!(x.expect("game_over")["reason"], "aborted");
    assert!(server.process.wait().unwrap().success());
    assert!(!server.db().with_extension("db-wal").exists());

    let server = Server::start_after("trap '' HUP", "");
    server.signal(Signal::HUP);
    assert_eq!(server.play_one("")["stored"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_thread_for_a_built_in_player_its_game_is_aborted_and_health_fails() {
    use rustix::process::{Resource::As, Rlimit, prlimit};

    // Each new thread asks for a gigabyte of address space, and the limit leaves it a half.
    let server = Server::start_after("export RUST_MIN_STACK=1073741824", "");
    assert_eq!(server.play_one("")["stored"], true);
    let pages = std::fs::read_to_string(format!("/proc/{}/statm", server.pid().as_raw_nonzero())).unwrap();
    let bytes = pages.split(' ').next().unwrap().parse::<u64>().unwrap() * 4096;
    prlimit(Some(server.pid()), As, Rlimit { current: Some(bytes + (1 << 29)), maximum: None }).unwrap();

    // The stack of a thread that has ended is used again, so the first few may still start.
    let mut playing = Vec::new();
    let (agent, over) = loop {
        let mut agent = server.agent("protocol=2&opponent=random&starter=2");
        agent.expect("state");
        match agent.try_next().unwrap() {
            state if state["type"] == "state" && playing.len() < 5 => playing.push(agent),
            over => break (agent, over),
        }
    };
    assert_eq!(over["reason"], "aborted");
    agent.turned_away("busy");
    let (status, failure) = server.get("/healthz");
    assert_eq!(status, 503);
    assert!(failure["message"].as_str().unwrap().contains("a thread cannot be started"), "{failure}");
}

#[test]
fn a_last_result_is_held_for_a_client_that_never_got_it_and_not_for_one_that_did() {
    let server = Server::start("");
    let query = "protocol=2&max_games=1&move_ms=300&hold_ms=120000";
    let mut absent = server.connect("agent", query);
    let resume = absent.expect("setup")["resume"].as_str().unwrap().to_owned();
    let mut present = server.agent(query);
    present.skip_to("close");
    assert_eq!(present.try_next(), None);
    drop(present);
    eventually("one held result", || (server.metric("uttt_held") == 1).then_some(()));

    let mut back = server.agent(&format!("protocol=2&resume={resume}"));
    assert_eq!(back.expect("game_over")["reason"], "timeout");
    assert_eq!(back.expect("close")["reason"], "max_games");
}

#[test]
fn a_low_soft_descriptor_limit_is_raised() {
    let server = Server::start_after("ulimit -S -n 64", "--max-connections 200");
    assert_eq!(server.metric("uttt_max_connections"), 200);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_descriptors_left_new_connections_wait_and_games_go_on() {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, prlimit};

    let server = Server::start("");
    let mut pair = [server.agent(""), server.agent("")];
    let before =
        prlimit(Some(server.pid()), Nofile, Rlimit { current: Some(1), ..getrlimit(Nofile) }).unwrap();
    thread::scope(|scope| {
        let newcomer = scope.spawn(|| server.agent("room=lab"));
        server.log_with("cannot accept connections");
        assert_eq!(play_out(&mut pair).unwrap()["type"], "game_over");
        prlimit(Some(server.pid()), Nofile, before).unwrap();
        newcomer.join().unwrap();
    });
}

#[test]
fn past_the_pool_the_answer_is_busy_and_agents_play_on() {
    let server = Server::start("--max-bots 1");
    let _seated = server.agent("opponent=mcts:ms=9000&starter=2");
    server.connect("agent", "opponent=random").turned_away("busy");

    // Held open and never read: each keeps its place in the pool until it is hung up.
    let analyses: Vec<_> = (0..4).map(|_| server.tcp()).collect();
    for mut stream in &analyses {
        stream
            .write_all(
                b"GET /api/analysis?ms=5000&variant=ultimate-sender HTTP/1.1\r\nHost: localhost\r\n\r\n",
            )
            .unwrap();
    }
    assert_eq!(server.play_one("room=agents")["stored"], true);
    let (status, failure) = server.get("/api/analysis?ms=1");
    assert_eq!((status, &failure["code"]), (503, &json!("busy")));
    drop(analyses);
    eventually("a free analysis", || (server.get("/api/analysis?ms=1").0 == 200).then_some(()));
}
