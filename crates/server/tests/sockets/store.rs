//! The store on a failing machine: no game that was announced as stored is lost.

use std::{sync::mpsc, thread};

use rustix::process::Signal;

use crate::support::{Server, eventually, play_out};

fn wait_for_health(server: &Server, status: u16) -> serde_json::Value {
    eventually("/healthz", || Some(server.get("/healthz")).filter(|(found, _)| *found == status)).1
}

#[test]
fn a_locked_database_delays_storing_but_loses_nothing() {
    let server = Server::start("");
    let other = rusqlite::Connection::open(server.db()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let over = server.play_one("room=a");
    assert_eq!(over["stored"], false);
    assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("locked"));
    server.log_with("database is locked");

    drop(other);
    wait_for_health(&server, 200);
    assert_eq!(server.get(&format!("/api/games/{}", over["game_id"].as_str().unwrap())).0, 200);
    assert_eq!(server.play_one("room=b")["stored"], true);
}

#[test]
fn on_a_full_disk_play_goes_on_unstored() {
    // A limit on the size of files fails writes as a full disk does, and needs no privileges.
    let server = Server::start_after("ulimit -f 1000", "");
    let mut pair = [server.agent(""), server.agent("")];
    let stored = std::iter::repeat_with(|| play_out(&mut pair).unwrap())
        .take(200)
        .position(|over| over["stored"] == false);
    assert!(stored > Some(0));
    wait_for_health(&server, 503);
    server.log_with("games are not being stored");
    assert_eq!(server.play_one("room=other")["type"], "game_over");
    assert!(server.get("/api/games").1["games"].as_array().unwrap().len() >= stored.unwrap());
}

#[test]
fn at_max_db_mb_nothing_more_is_stored_and_nothing_is_deleted() {
    let server = Server::start("--max-db-mb 1");
    // Long names and rooms fill the megabyte sooner.
    let query = format!("variant=classic&name={0}&room={0}", "%F0%A0%80%80".repeat(40));
    let mut pair = [server.agent(&query), server.agent(&query)];
    let endings: Vec<_> = std::iter::repeat_with(|| play_out(&mut pair).unwrap())
        .take_while(|over| over["stored"] == true)
        .collect();
    assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("--max-db-mb 1"));
    let kept = server::stored_games(&server.db()).unwrap().map(Result::unwrap).count();
    assert!(kept == endings.len() && kept > 100, "{kept} of {}", endings.len());
}

#[test]
fn every_game_announced_as_stored_survives_sigkill() {
    let mut server = Server::start("");
    let (announce, announced) = mpsc::channel();
    for room in 0..20 {
        let query = format!("room=r{room}&variant=classic");
        let (mut pair, announce) = ([server.agent(&query), server.agent(&query)], announce.clone());
        thread::spawn(move || {
            std::iter::from_fn(|| play_out(&mut pair)).for_each(|over| announce.send(over).unwrap())
        });
    }
    drop(announce);
    let mut endings: Vec<_> = announced.iter().filter(|over| over["stored"] == true).take(200).collect();
    server.signal(Signal::KILL);
    endings.extend(announced.iter().filter(|over| over["stored"] == true));

    server.restart();
    for over in endings {
        let (status, replay) =
            server.get(&format!("/api/games/{}/states", over["game_id"].as_str().unwrap()));
        let end = replay["states"].as_array().and_then(|states| states.last()).unwrap();
        assert_eq!((status, &end["board"], &end["winner"]), (200, &over["board"], &over["winner"]));
    }
}
