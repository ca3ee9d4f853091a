//! Who gives way on a full server.

use protocol::ErrorCode;
use serde_json::json;

use super::World;
use crate::{access::Rights, config::Config, lobby::Close};

const HELD: &str = "protocol=2&hold_ms=120000";

/// Joins and drops, and returns the query that resumes.
fn hold(world: &mut World, query: &str) -> String {
    let conn = world.agent(&format!("{HELD}&{query}"));
    world.drop_link(conn);
    world.wait(1);
    world.resume_query(conn)
}

#[test]
fn held_seats_count_as_connections_and_give_way_oldest_first() {
    let mut world = World::with(Config { max_connections: 10, ..World::config() });
    let resumes: Vec<_> = (0..100).map(|room| hold(&mut world, &format!("room=r{room}"))).collect();
    assert_eq!((world.lobby.metrics().held, world.rooms().len()), (10, 10));
    assert_eq!(world.try_join("agent", &resumes[89]), Err(ErrorCode::BadResume));
    assert!(resumes[90..].iter().all(|resume| world.try_join("agent", resume).is_ok()));
    assert_eq!(world.try_join("agent", ""), Err(ErrorCode::ServerFull));
}

#[test]
fn a_built_in_player_whose_opponent_is_held_gives_way_and_nobody_loses() {
    let mut world = World::with(Config { max_bots: 2, ..World::config() });
    let resumes = ["a", "b", "c"].map(|room| hold(&mut world, &format!("opponent=random&room={room}")));
    assert_eq!(world.rooms(), ["b", "c"]);
    assert_eq!(world.results(), json!([[null, "aborted"]]));

    world.agent(&resumes[1]);
    world.agent("opponent=random&room=d");
    assert_eq!(world.rooms(), ["b", "d"]);
    assert_eq!(world.try_join("agent", "opponent=random"), Err(ErrorCode::Busy));
}

#[test]
fn a_client_that_is_refused_displaces_nobody() {
    let mut world = World::with(Config { max_connections: 2, ..World::config() });
    hold(&mut world, "room=lab&seat=1&name=ada");
    world.viewer("");
    assert_eq!(world.try_join("agent", "room=lab&seat=1"), Err(ErrorCode::RoomFull));
    assert_eq!(world.try_join_with(Rights::NoToken, "agent", ""), Err(ErrorCode::Unauthorized));
    assert_eq!(world.try_join_with(Rights::NoToken, "frontend", ""), Err(ErrorCode::ServerFull));
    assert_eq!((world.lobby.metrics().held, world.lobby.metrics().connections), (1, 1));
}

#[test]
fn viewers_give_way_to_players_newest_first() {
    let mut world = World::with(Config { max_connections: 3, ..World::config() });
    let viewers = [""; 3].map(|query| world.try_join_with(Rights::NoToken, "frontend", query).unwrap());
    assert_eq!(world.try_join("frontend", ""), Err(ErrorCode::ServerFull));
    let [x, _] = [""; 2].map(|query| world.agent(query));
    assert_eq!(world.heard(x), ["setup", "state"]);
    assert_eq!(world.heard(viewers[2]), ["update", "server_full"]);
    let full = Some(Close::Refused(ErrorCode::ServerFull));
    assert_eq!(viewers.map(|viewer| world.closed.get(&viewer).copied()), [None, full, full]);
}
