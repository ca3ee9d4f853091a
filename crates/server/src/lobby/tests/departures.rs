//! What viewers are told when a player is away or has left.

use serde_json::json;

use super::{CpuUse, World};

#[test]
fn an_update_says_how_long_a_seat_is_held_and_then_who_left_it() {
    let mut world = World::new();
    let host = world.human("room=us&name=ada&games=1");
    let friend = world.human("room=us&name=sam&symbol=🦊&hold_ms=9000");
    world.resign(host);
    world.drop_link(friend);
    world.wait(2000);
    assert_eq!(world.news_for(host)["players"]["2"]["held_ms"], 7000);
    world.wait(7000);
    let update = world.news_for(host);
    let left = &update["left"]["2"];
    assert_eq!(
        json!([update["players"]["2"], left["name"], left["symbol"], left["kind"]]),
        json!([null, "sam", "🦊", "human"])
    );
    world.human("room=us");
    assert_eq!(world.news_for(host)["left"], json!({ "1": null, "2": null }));
}

#[test]
fn an_update_says_when_the_next_game_starts() {
    let mut world = World::new();
    let person = world.human("opponent=first&pause_ms=2500");
    assert_eq!(world.news_for(person)["next_game_ms"], json!(null));
    world.resign(person);
    world.wait(1000);
    assert_eq!(world.news_for(person)["next_game_ms"], 1500);
}

#[test]
fn a_table_whose_bot_has_left_stays_featured_until_something_newer_starts() {
    let mut world = World::new();
    let viewer = world.viewer("");
    let student = world.agent("name=student&opponent=level:1");
    let table = world.room_of(student);
    world.leave(student);
    world.wait(60_000);
    let update = world.news_for(viewer);
    assert_eq!(json!([update["room"], update["left"]["1"]["name"]]), json!([table, "student"]));
    assert_eq!((world.rooms().len(), world.lobby.rooms()), (0, 0));
    world.agent("");
    assert_eq!(world.news_for(viewer)["room"], "main");
}

#[test]
fn beside_other_games_it_stays_for_ten_seconds() {
    let mut world = World::new();
    let viewer = world.viewer("");
    let student = world.agent("opponent=level:1");
    let other = world.agent("opponent=level:2");
    world.leave(student);
    world.wait(9999);
    assert_eq!(world.news_for(viewer)["room"], world.room_of(student));
    world.wait(1);
    assert_eq!(world.news_for(viewer)["room"], world.room_of(other));
}

#[test]
fn a_refusal_keeps_the_name_of_its_sender() {
    let mut world = World::new();
    let viewer = world.viewer("room=lab");
    let student = world.agent("room=lab&name=student");
    world.agent("room=lab&name=other");
    world.play(student, 9, 9);
    world.leave(student);
    world.agent("room=lab&name=innocent");
    assert_eq!(world.news_for(viewer)["refused"]["name"], "student");
}

#[test]
fn a_bot_whose_opponent_left_while_it_thought_is_not_shown_at_fault() {
    for query in ["room=lab", "room=lab&protocol=2"] {
        let mut world = World::new();
        let viewer = world.viewer("room=lab");
        let sound = world.agent(query);
        let other = world.agent("room=lab");
        let turn = world.last(sound, "state")["turn"].clone();
        world.leave(other);
        world.agent("room=lab");
        world.say(sound, json!({ "action": "move", "x": 4, "y": 4, "turn": turn }));
        assert_eq!(world.last(sound, "error")["code"], "late_move");
        assert_eq!(world.news_for(viewer)["refused"], json!(null), "{query}");

        // A turn that it was never sent is its own fault.
        world.say(sound, json!({ "action": "move", "x": 4, "y": 4, "turn": 999 }));
        assert_eq!(world.news_for(viewer)["refused"]["code"], "late_move");
    }
}

#[test]
fn a_person_who_leaves_loses_only_a_game_in_which_they_moved() {
    let mut world = World::new();
    let agent = world.agent("room=lab&protocol=2");
    let person = world.human("room=lab");
    world.play(agent, 4, 4);
    world.leave(person);
    assert_eq!(world.results(), json!([]));
    assert_eq!(world.last(agent, "game_over")["reason"], "aborted");

    let person = world.human("room=lab");
    world.play(agent, 4, 4);
    world.play(person, 3, 3);
    world.leave(person);
    assert_eq!(world.results(), json!([[1, "disconnect"]]));
}

#[test]
fn a_person_who_stays_away_from_a_built_in_player_loses_only_a_game_with_a_clock() {
    for (clock, result) in [("", json!([null, "aborted"])), ("&bank_ms=600000", json!([2, "disconnect"]))] {
        let mut world = World::new();
        let person = world.human(&format!("opponent=first&hold_ms=9000{clock}"));
        world.play(person, 4, 4);
        world.builtin_moves(CpuUse::default());
        world.drop_link(person);
        world.wait(9000);
        assert_eq!(world.results(), json!([result]));
    }
}
