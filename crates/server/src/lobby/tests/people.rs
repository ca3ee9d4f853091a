use protocol::ErrorCode;
use serde_json::json;

use super::{CpuUse, World};

#[test]
fn two_people_at_one_screen_play_a_series_and_a_rematch() {
    let mut world = World::new();
    let both =
        world.human("seat=both&variant=classic&first_to=1&name=ada&opponent_name=bob&opponent_symbol=🦊");
    assert_eq!(world.heard(both), ["setup", "state"]);
    world.win(both, both);
    assert_eq!(world.heard(both), ["state", "state", "state", "state", "game_over", "series_over"]);
    let second = world.news_for(both)["players"]["2"].clone();
    assert_eq!((&second["name"], &second["symbol"]), (&json!("bob"), &json!("🦊")));
    world.say(both, json!({ "action": "rematch" }));
    let update = world.news_for(both);
    assert_eq!((&update["status"], &update["match_scores"]["1"]), (&json!("playing"), &json!(0)));
}

#[test]
fn a_rematch_is_started_by_whoever_would_start_the_next_game() {
    for (rule, expected) in [("alternate", [2, 1]), ("loser", [2, 2]), ("same", [1, 1])] {
        let mut world = World::new();
        let [x, o] = [&format!("room=us&games=1&next_starter={rule}"), "room=us"].map(|it| world.human(it));
        let starters = [(); 2].map(|()| {
            world.resign(o);
            for person in [x, o] {
                world.say(person, json!({ "action": "rematch" }));
            }
            world.news_for(x)["current_turn"].clone()
        });
        assert_eq!(starters, expected, "{rule}");
    }
}

#[test]
fn a_rematch_needs_both_people() {
    let mut world = World::new();
    let x = world.human("room=us&first_to=1");
    let o = world.human("room=us");
    world.say(x, json!({ "action": "rematch" }));
    assert_eq!(world.last(x, "error")["code"], "not_your_turn");
    world.resign(o);
    world.say(x, json!({ "action": "rematch" }));
    let update = world.news_for(o);
    assert_eq!(
        (&update["status"], &update["players"]["1"]["rematch"]),
        (&json!("series_over"), &json!(true))
    );
    world.say(o, json!({ "action": "rematch" }));
    assert_eq!(world.news_for(o)["status"], "playing");
}

#[test]
fn a_persons_slips_cost_nothing() {
    let mut world = World::new();
    let person = world.human("opponent=random");
    for _ in 0..10 {
        world.play(person, 9, 9);
    }
    world.play(person, 4, 4);
    assert_eq!(world.news_for(person)["moves"], json!([[4, 4]]));
}

#[test]
fn a_persons_seat_is_theirs_alone() {
    let mut world = World::new();
    let person = world.human("room=us&name=ada");
    world.agent("room=us");
    let resume = world.resume_query(person);
    world.drop_link(person);
    assert_eq!(world.try_join("agent", "room=us&name=ada"), Err(ErrorCode::RoomFull));

    // A reload may reconnect before the old socket is seen to close.
    let first = world.human(&resume);
    let second = world.human(&resume);
    assert!(world.closed.contains_key(&first));
    assert_eq!(world.heard(second), ["setup", "state"]);
    assert_eq!(world.results(), json!([]));
}

#[test]
fn the_two_symbols_always_differ() {
    for (first, second, expected) in [
        ("", "", ["X", "O"]),
        ("symbol=o", "", ["o", "X"]),
        ("", "symbol=X", ["O", "X"]),
        ("symbol=A", "symbol=a", ["A", "O"]),
        ("symbol=A&opponent_symbol=A", "", ["A", "O"]),
        ("opponent_symbol=B", "symbol=C", ["X", "C"]),
        ("opponent_symbol=X", "", ["O", "X"]),
    ] {
        let mut world = World::new();
        let person = world.human(first);
        world.human(second);
        let players = world.news_for(person)["players"].clone();
        assert_eq!(["1", "2"].map(|seat| players[seat]["symbol"].clone()), expected, "{first} and {second}");
    }
}

#[test]
fn a_takeback_undoes_a_persons_move_and_the_reply_and_marks_the_record() {
    let mut world = World::new();
    let person = world.human("opponent=first&variant=classic&name=ada");
    world.say(person, json!({ "action": "takeback" }));
    assert_eq!(world.last(person, "error")["message"], "You have no move to take back.");
    world.play(person, 1, 1);
    world.builtin_moves(CpuUse::default());
    assert_eq!(world.news_for(person)["assisted"], false);
    world.play(person, 2, 2);

    // The built-in player's answer to the move that was taken back is dropped.
    world.say(person, json!({ "action": "takeback" }));
    world.builtin_moves(CpuUse::default());
    let update = world.news_for(person);
    assert_eq!([&update["moves"], &update["assisted"]], [&json!([[1, 1], [0, 0]]), &json!(true)]);
    world.say(person, json!({ "action": "takeback" }));
    world.play(person, 0, 2);
    world.resign(person);
    let record = &world.records[0];
    assert_eq!((json!(record.moves), record.times_ms.len()), (json!([[0, 2]]), 1));
    assert!(record.assisted && !record.rated);
    assert_eq!(world.news_for(person)["assisted"], false, "the next game is unmarked");
}

#[test]
fn only_a_built_in_opponent_allows_takebacks_and_hints() {
    for action in ["takeback", "hint"] {
        let mut world = World::new();
        let person = world.human("room=us");
        let agent = world.agent("room=us");
        world.play(person, 4, 4);
        world.say(person, json!({ "action": action }));
        assert_eq!(world.last(person, "error")["code"], "unknown_action");
        let update = world.news_for(person);
        assert_eq!(
            json!([update["moves"], update["assisted"], update["refused"]]),
            json!([[[4, 4]], false, null])
        );
        world.say(agent, json!({ "action": action }));
        assert_eq!(world.last(agent, "error")["code"], "unknown_action");

        let person = world.human("room=alone&opponent=first");
        world.play(person, 4, 4);
        world.say(person, json!({ "action": action }));
        assert_eq!(world.news_for(person)["assisted"], true);
    }
}

#[test]
fn a_ping_is_answered_for_browsers_alone() {
    let mut world = World::new();
    let clients = [world.human("room=us"), world.viewer(""), world.agent("")];
    world.forget_messages();
    let answers = clients.map(|conn| {
        world.say(conn, json!({ "action": "ping" }));
        world.heard(conn).concat()
    });
    assert_eq!(answers, ["pong", "pong", "unknown_action"]);
}
