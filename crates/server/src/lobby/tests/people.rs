use protocol::ErrorCode;
use serde_json::json;

use super::World;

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
    (0..10).for_each(|_| world.play(person, 9, 9));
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
