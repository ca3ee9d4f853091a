use protocol::ErrorCode;
use serde_json::json;

use super::World;
use crate::lobby::Close;

#[test]
fn there_is_no_clock_unless_one_is_asked_for() {
    let mut world = World::new();
    let x = world.agent("");
    world.agent("");
    assert_eq!(world.last(x, "state")["time_left_ms"], json!(null));
    assert_eq!(world.lobby.deadline(), None);
}

#[test]
fn a_move_counts_until_the_last_millisecond() {
    let mut world = World::new();
    let x = world.agent("move_ms=100");
    let o = world.agent("move_ms=100");
    world.wait(99);
    world.play(x, 4, 4);
    assert_eq!(world.last(o, "state")["time_left_ms"], 100);
    world.wait(99);
    assert_eq!(world.results(), json!([]));
    world.wait(1);
    assert_eq!(world.results(), json!([[1, "timeout"]]));
    let record = &world.records[0];
    assert_eq!(
        (&*record.times_ms, record.move_ms, &*record.started_at),
        (&[99][..], 100, "2026-12-25T10:00:00Z")
    );
}

#[test]
fn the_clock_runs_on_through_a_refused_move() {
    let mut world = World::new();
    let x = world.agent("move_ms=100");
    world.agent("move_ms=100");
    world.wait(60);
    world.play(x, 9, 9);
    assert_eq!(world.last(x, "state")["time_left_ms"], 40);
    world.wait(40);
    assert_eq!(world.results(), json!([[2, "timeout"]]));
}

#[test]
fn a_plain_agents_late_move_never_lands_in_the_next_game() {
    let mut world = World::new();
    let query = "room=lab&move_ms=100&next_starter=same";
    let x = world.agent(query);
    let o = world.agent(query);
    let viewer = world.viewer("room=lab");
    world.wait(5000);
    assert_eq!(world.heard(x), ["setup", "state", "game_over"]);
    let awaiting = json!({ "player": 1, "waited_ms": 5000, "time_left_ms": null, "late": true });
    assert_eq!(world.news_for(viewer)["awaiting"], awaiting);

    world.play(x, 4, 4);
    assert_eq!(world.heard(x), ["late_move", "state"]);
    assert_eq!(world.last(o, "state")["board"][4][4], 0);
}

#[test]
fn a_plain_agent_is_closed_after_owing_for_30_s_but_only_under_a_clock() {
    let mut world = World::new();
    let timed = world.agent("move_ms=100");
    world.agent("move_ms=100");
    let untimed = world.agent("");
    let quitter = world.agent("");
    world.leave(quitter);
    world.wait(30_099);
    assert_eq!(world.closed.get(&timed), None);
    world.wait(1);
    assert_eq!(world.closed.get(&timed), Some(&Close::NeverAnswered));
    world.wait(3_600_000);
    assert_eq!(world.closed.get(&untimed), None);
}

#[test]
fn a_protocol_2_agents_late_move_is_told_by_its_turn() {
    let mut world = World::new();
    let query = "protocol=2&move_ms=100&next_starter=same";
    let x = world.agent(query);
    world.agent(query);
    let old = world.last(x, "state")["turn"].clone();
    world.wait(100);
    let new = world.last(x, "state")["turn"].clone();
    assert!(new.as_u64() > old.as_u64());
    world.forget_messages();
    world.say(x, json!({ "action": "move", "x": 4, "y": 4, "turn": old }));
    assert_eq!(world.heard(x), ["late_move"]);
    world.say(x, json!({ "action": "move", "x": 0, "y": 0, "turn": new }));
    assert_eq!(world.last(x, "state")["last_move"], json!([0, 0]));
}

#[test]
fn the_pause_comes_between_games_and_not_before_the_first() {
    let mut world = World::new();
    let query = "variant=classic&pause_ms=3000";
    let x = world.agent(query);
    let o = world.agent(query);
    world.win(x, o);
    world.forget_messages();
    world.wait(2999);
    world.play(o, 0, 0);
    assert_eq!(world.heard(o), ["not_your_turn"]);
    world.wait(1);
    assert_eq!(world.last(o, "state")["current_turn"], 2);
}

#[test]
fn a_held_seat_resumes_with_its_clock_running() {
    let mut world = World::new();
    let x = world.agent("protocol=2&move_ms=5000");
    world.agent("move_ms=5000");
    let setup = world.last(x, "setup");
    let state = world.last(x, "state");
    world.drop_link(x);
    world.wait(2000);
    let back = world.agent(&format!("protocol=2&resume={}", setup["resume"].as_str().unwrap()));
    assert_eq!(world.last(back, "setup"), setup);
    let again = world.last(back, "state");
    assert_eq!((&again["turn"], &again["time_left_ms"]), (&state["turn"], &json!(3000)));
}

#[test]
fn a_seat_is_held_for_hold_ms_and_no_longer() {
    for (query, hold) in [("protocol=2", 10_000), ("protocol=2&hold_ms=250", 250)] {
        let mut world = World::new();
        let x = world.agent(query);
        world.agent("");
        let resume = world.resume_query(x);
        world.drop_link(x);
        world.wait(hold - 1);
        assert_eq!(world.results(), json!([]));
        world.wait(1);
        assert_eq!(world.results(), json!([[2, "disconnect"]]));
        assert_eq!(world.try_join("agent", &resume), Err(ErrorCode::BadResume));
    }
}

#[test]
fn a_result_missed_while_away_is_told_on_resuming() {
    let mut world = World::new();
    let x = world.agent("protocol=2&move_ms=100");
    world.agent("move_ms=100");
    let resume = world.resume_query(x);
    world.drop_link(x);
    world.wait(5000);
    let back = world.agent(&resume);
    assert_eq!(world.heard(back), ["setup", "game_over", "state"]);
    assert_eq!(world.results(), json!([[2, "timeout"]]));
}

#[test]
fn game_over_waits_for_the_store_for_a_second_at_most() {
    let mut world = World::new();
    world.slow_store = true;
    let x = world.agent("variant=classic");
    let o = world.agent("variant=classic");
    world.win(x, o);
    world.forget_messages();
    world.wait(999);
    assert!(world.heard(x).is_empty());
    world.receipt(true);
    assert_eq!(world.last(x, "game_over")["stored"], true);

    world.win(o, x);
    world.wait(1000);
    assert_eq!(world.last(x, "game_over")["stored"], false);

    // The second game's receipt says nothing of the third.
    world.win(x, o);
    world.forget_messages();
    world.receipt(true);
    assert!(world.heard(x).is_empty());
}
