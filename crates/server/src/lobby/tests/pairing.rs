use protocol::ErrorCode;
use serde_json::json;

use super::World;
use crate::Config;

#[test]
fn agents_pair_in_order_with_those_that_want_the_same() {
    let mut world = World::new();
    let agents =
        ["", "variant=classic", "pause_ms=0", "", "variant=classic", ""].map(|query| world.agent(query));
    let rooms = agents.map(|agent| world.room_of(agent));
    assert_eq!(rooms, ["main", "table-1", "main", "table-2", "table-1", "table-2"]);
    assert_eq!(agents.map(|agent| world.last(agent, "setup")["player_id"].clone()), [1, 1, 2, 1, 2, 2]);
}

#[test]
fn of_two_who_are_left_alone_the_one_outside_main_moves() {
    let mut world = World::new();
    let [a, b, c, d] = [""; 4].map(|query| world.agent(query));
    world.leave(c);
    world.leave(a);
    assert_eq!(world.heard(b), ["setup", "state", "game_over", "state"]);
    assert_eq!((world.room_of(d), world.last(d, "setup")["player_id"].clone()), ("main".into(), json!(1)));
    assert_eq!(world.rooms(), ["main"]);
}

#[test]
fn nobody_is_paired_with_an_agent_that_owes_an_answer() {
    let mut world = World::new();
    let thinker = world.agent("");
    let quitter = world.agent("");
    world.leave(quitter);
    let newcomer = world.agent("");
    assert_eq!(world.room_of(newcomer), "table-1");
    world.forget_messages();

    world.play(thinker, 4, 4);
    assert_eq!(world.heard(thinker), ["late_move", "state"]);
    assert_eq!(world.room_of(newcomer), "main");
}

#[test]
fn an_agent_does_not_wait_on_a_stuck_one_while_another_is_free() {
    let mut world = World::new();
    let _stuck = world.agent("move_ms=100");
    let patient = world.agent("move_ms=100");
    world.wait(100);
    let newcomer = world.agent("move_ms=100");
    assert_eq!(world.last(patient, "state")["game_id"], world.last(newcomer, "state")["game_id"]);
}

#[test]
fn a_restarted_bot_takes_its_held_seat_and_plays_at_once() {
    for (query, stranger) in [
        ("protocol=2", "name=bob"),
        ("name=ada&protocol=2", ""),
        ("room=lab&name=ada&protocol=2", "room=lab"),
    ] {
        let mut world = World::with(Config { db: Some("unused".into()), ..Config::default() });
        let old = world.agent(query);
        let other = world.agent(&query.replace("ada", "eve"));
        world.drop_link(old);
        let _ = world.try_join("agent", stranger);
        assert_eq!(world.results(), json!([]), "{query}");

        let new = world.agent(query);
        assert_eq!(world.results(), json!([[2, "disconnect"]]));
        assert_eq!(world.records[0].rated, query.contains("name="));
        assert_eq!(world.heard(new), ["setup", "state"]);
        assert_eq!(world.heard(other), ["setup", "state", "game_over", "state"]);
    }
}

#[test]
fn a_room_keeps_the_settings_of_its_first_player_and_is_forgotten_when_empty() {
    let mut world = World::new();
    let viewer = world.viewer("room=Lab&variant=classic&move_ms=50");
    let first = world.agent("room=lab&move_ms=70&seat=2");
    assert_eq!(world.last(first, "setup")["variant"], "classic");
    assert_eq!(world.news_for(viewer)["settings"]["move_ms"], 70);
    for (client, query, code) in [
        ("agent", "room=lab&move_ms=50", ErrorCode::RoomMismatch),
        ("agent", "room=lab&variant=grid:4", ErrorCode::RoomMismatch),
        ("frontend", "room=lab&record=false", ErrorCode::RoomMismatch),
        ("agent", "room=lab&seat=2", ErrorCode::RoomFull),
        ("agent", "room=other&position=XX", ErrorCode::BadHello),
        ("agent", "room=other&variant=classic&position=XXXOO....", ErrorCode::BadHello),
        ("agent", "room=other&opponent=perfect", ErrorCode::BadHello),
        ("agent", "room=other&opponent=run:true", ErrorCode::BadHello),
        ("agent", "room=other&name=Minimax", ErrorCode::BadHello),
    ] {
        assert_eq!(world.try_join(client, query), Err(code), "{query}");
    }
    assert_eq!(world.rooms(), ["lab"]);
    world.leave(first);
    world.leave(viewer);
    assert!(world.rooms().is_empty());
}

#[test]
fn a_viewer_with_no_room_sees_main_or_else_the_oldest_table() {
    let mut world = World::new();
    let viewer = world.viewer("");
    assert_eq!(world.last(viewer, "update")["room"], "main");
    let _named = world.agent("room=lab");
    let older = world.agent("games=1");
    let _younger = world.agent("games=2");
    assert_eq!(world.news_for(viewer)["room"], world.room_of(older));
    let in_main = world.agent("");
    assert_eq!(world.news_for(viewer)["room"], "main");
    world.leave(in_main);
    world.leave(older);
    world.wait(10_000);
    assert_eq!(world.news_for(viewer)["settings"]["games"], 2);
}

#[test]
fn a_seated_bot_gives_way_only_in_a_room_that_nobody_named() {
    let mut world = World::new();
    for (query, seat) in [("", "seat=2&room=main"), ("room=lab", "room=lab")] {
        let viewer = world.viewer(query);
        world.agent(&format!("{query}&protocol=2"));
        world.say(viewer, json!({ "action": "seat_bot", "player": "random" }));
        assert_eq!(world.news_for(viewer)["players"]["2"]["name"], "random");
        assert_eq!(world.try_join("agent", seat).is_ok(), query.is_empty());
    }
    assert_eq!(world.results(), json!([[null, "aborted"]]));
}

#[test]
fn only_a_protocol_2_agent_hears_of_an_aborted_game() {
    for (query, expected) in [("seat=2", &[][..]), ("seat=2&protocol=2", &["game_over"])] {
        let mut world = World::new();
        let viewer = world.viewer("room=lab");
        let agent = world.agent(&format!("room=lab&{query}"));
        world.say(viewer, json!({ "action": "seat_bot", "player": "random" }));
        world.forget_messages();
        world.say(viewer, json!({ "action": "unseat_bot" }));
        assert_eq!(world.heard(agent), expected);
    }
}

#[test]
fn built_in_players_run_only_while_watched_and_are_capped() {
    let mut world = World::with(Config { max_bots: 2, ..Config::default() });
    let viewer = world.viewer("room=demo");
    let second = world.viewer("room=demo");
    for _ in 0..2 {
        world.say(viewer, json!({ "action": "seat_bot", "player": "mcts" }));
    }
    assert!(world.thinking.values().all(|prompt| prompt.paced) && world.thinking.len() == 1);
    assert_eq!(world.try_join("agent", "opponent=random"), Err(ErrorCode::Busy));
    world.leave(viewer);
    assert_eq!(world.rooms(), ["demo"]);
    world.leave(second);
    assert!(world.rooms().is_empty() && world.thinking.is_empty());
    assert!(world.try_join("agent", "opponent=random").is_ok());
}
