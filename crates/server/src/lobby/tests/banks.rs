use std::time::Duration;

use protocol::ErrorCode;
use serde_json::json;

use super::World;
use crate::{config::Config, lobby::CpuUse};

#[test]
fn a_bank_runs_down_on_turn_and_each_move_adds_the_increment() {
    let mut world = World::new();
    let query = "room=lab&bank_ms=1000&increment_ms=100";
    let [x, o] = [query; 2].map(|query| world.agent(query));
    let viewer = world.viewer("room=lab");
    world.wait(400);
    world.play_any(x);
    let state = world.last(o, "state");
    assert_eq!((&state["banks_ms"], &state["time_left_ms"]), (&json!({ "1": 700, "2": 1000 }), &json!(1000)));
    world.wait(250);
    let update = world.news_for(viewer);
    assert_eq!(update["banks_ms"], json!({ "1": 700, "2": 750 }));
    assert_eq!(
        (&update["settings"]["bank_ms"], &update["settings"]["increment_ms"]),
        (&json!(1000), &json!(100))
    );

    world.play_any(o);
    world.wait(699);
    assert_eq!(world.results(), json!([]));
    world.wait(1);
    assert_eq!(world.results(), json!([[2, "timeout"]]));
    let record = &world.records[0];
    assert_eq!((record.move_ms, record.bank_ms, record.increment_ms), (0, 1000, 100));
    assert_eq!(record.times_ms, [400, 250]);

    world.play_any(x);
    assert_eq!(world.last(o, "state")["banks_ms"], json!({ "1": 1000, "2": 1000 }));
}

#[test]
fn with_a_move_limit_too_both_hold() {
    let mut world = World::new();
    let [x, o] = ["bank_ms=500&move_ms=300"; 2].map(|query| world.agent(query));
    assert_eq!(world.last(x, "state")["time_left_ms"], 300);
    world.wait(299);
    world.play_any(x);
    world.play_any(o);
    assert_eq!(world.last(x, "state")["time_left_ms"], 201);
    world.play_any(x);
    world.wait(300);
    assert_eq!(world.results(), json!([[1, "timeout"]]));
}

#[test]
fn a_bank_is_a_setting_like_any_other() {
    let mut world = World::new();
    let [banked, other] = ["bank_ms=500", "bank_ms=600"].map(|query| world.agent(query));
    assert_ne!(world.room_of(banked), world.room_of(other));
    world.agent("room=lab&bank_ms=500");
    assert_eq!(world.try_join("agent", "room=lab&increment_ms=5"), Err(ErrorCode::RoomMismatch));
    assert_eq!(world.try_join("agent", "increment_ms=5"), Err(ErrorCode::BadHello));

    let [x, _] = [""; 2].map(|query| world.agent(query));
    assert_eq!(world.last(x, "state").get("banks_ms"), None);
}

#[test]
fn a_built_in_player_is_given_a_share_of_its_bank() {
    let mut world = World::new();
    let agent = world.agent("name=ada&opponent=mcts&bank_ms=10000");
    while world.records.is_empty() {
        world.play_any(agent);
        if let Some(prompt) = world.thinking.values().next() {
            let time = prompt.clock.unwrap().think_time(&prompt.position);
            assert!(time > Duration::from_millis(50) && time < Duration::from_millis(500), "{time:?}");
            world.wait(time.as_millis() as u64 + 1);
            world.builtin_moves(CpuUse::default());
        }
    }
    assert!(world.records[0].reason.is_on_the_board() && world.records[0].rated);
}

#[test]
fn no_room_pauses_for_less_than_the_operators_floor() {
    let mut world = World::with(Config { min_pause_ms: 500, ..World::config() });
    let [x, o] =
        ["variant=classic&pause_ms=0", "variant=classic&pause_ms=100"].map(|query| world.agent(query));
    world.win(x, o);
    world.forget_messages();
    world.wait(499);
    assert!(world.heard(x).is_empty());
    world.wait(1);
    assert_eq!(world.heard(x), ["state"]);
}

#[test]
fn a_takeback_is_no_move_and_earns_no_increment() {
    let mut world = World::new();
    let person = world.human("opponent=first&bank_ms=1000&increment_ms=100");
    world.play(person, 4, 4);
    world.builtin_moves(CpuUse::default());
    world.wait(400);
    world.say(person, json!({ "action": "takeback" }));
    assert_eq!(world.news_for(person)["banks_ms"], json!({ "1": 700, "2": 1100 }));
}
