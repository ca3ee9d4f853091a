use serde_json::json;
use uttt_core::Player;

use super::World;
use crate::lobby::Close;

#[test]
fn who_starts_each_game() {
    // Whoever starts wins.
    for (settings, starters) in [
        ("", [1, 2, 1]),
        ("starter=2", [2, 1, 2]),
        ("next_starter=same", [1, 1, 1]),
        ("next_starter=loser", [1, 2, 1]),
    ] {
        let mut world = World::new();
        let query = format!("variant=classic&{settings}");
        let seats = [world.agent(&query), world.agent(&query)];
        for starter in starters {
            assert_eq!(world.last(seats[0], "state")["current_turn"], starter, "{settings}");
            world.win(seats[starter - 1], seats[2 - starter]);
        }
    }
}

#[test]
fn a_series_ends_and_its_agents_are_closed() {
    for limit in ["games=3", "first_to=2"] {
        let mut world = World::new();
        let query = format!("room=lab&variant=classic&{limit}");
        let x = world.agent(&query);
        let o = world.agent(&query);
        let viewer = world.viewer("room=lab");
        for (starter, other) in [(x, o), (o, x), (x, o)] {
            world.win(starter, other);
        }
        let expected =
            json!({ "type": "series_over", "winner": 1, "match_scores": { "1": 2, "2": 1 }, "draws": 0 });
        assert_eq!(world.take(o).last(), Some(&expected));
        assert_eq!([world.closed[&x], world.closed[&o]], [Close::Done("series_over"); 2]);
        let update = world.news_for(viewer);
        assert_eq!((&update["status"], &update["series_winner"]), (&json!("series_over"), &json!(1)));
    }
}

#[test]
fn max_games_leaves_with_no_forfeit_and_the_score_starts_again() {
    let mut world = World::new();
    let x = world.agent("variant=classic&max_games=1");
    let o = world.agent("variant=classic");
    world.win(x, o);
    assert_eq!(world.closed[&x], Close::Done("max_games"));
    let next = world.agent("variant=classic");
    world.win(next, o);
    assert_eq!(world.results(), json!([[1, "line"], [1, "line"]]));
    assert_eq!(world.last(o, "game_over")["match_scores"], json!({ "1": 1, "2": 0 }));
}

#[test]
fn from_a_position_the_players_swap_seats_and_keep_their_scores() {
    let mut world = World::new();
    let query = "variant=classic&position=XX./OO./...;O";
    let ada = world.agent(&format!("{query}&name=ada"));
    let bob = world.agent(&format!("{query}&name=bob"));
    world.play(bob, 2, 1);
    assert_eq!(world.last(ada, "setup")["player_id"], 2);
    world.resign(ada);
    assert_eq!(world.last(bob, "game_over")["match_scores"], json!({ "1": 2, "2": 0 }));
    let [first, second] = &world.records[..] else { panic!() };
    assert_eq!([&first.players[Player::O], &second.players[Player::O]], ["bob", "ada"]);
    assert_eq!(
        (second.starter, second.position.as_deref(), second.rated),
        (Player::O, Some("XX./OO./...;O"), false)
    );
}

#[test]
fn which_games_are_rated_and_stored() {
    for (first, second, rated) in [
        ("agent:name=ada", "name=bob", Some(true)),
        ("agent:name=ada", "name=ada", Some(false)),
        ("agent:", "name=bob", Some(false)),
        ("human:name=ada", "name=bob", Some(false)),
        ("agent:name=ada&record=false", "name=bob", None),
    ] {
        let mut world = World::new();
        let (client, query) = first.split_once(':').unwrap();
        let x = world.try_join(client, &format!("room=lab&{query}")).unwrap();
        world.agent(&format!("room=lab&{second}"));
        world.resign(x);
        assert_eq!(world.records.first().map(|record| record.rated), rated, "{first} against {second}");
        assert_eq!(world.last(x, "game_over")["stored"], rated.is_some());
    }
}

#[test]
fn a_pick_is_a_second_prompt_for_the_same_player() {
    let mut world = World::new();
    let x = world.agent("variant=ultimate-sender");
    let o = world.agent("variant=ultimate-sender");
    for (conn, column, row) in [(x, 3, 3), (o, 1, 1), (x, 4, 3), (o, 4, 1), (x, 5, 3), (o, 7, 1)] {
        world.play(conn, column, row);
    }
    let state = world.last(o, "state");
    assert_eq!((&state["phase"], &state["current_turn"]), (&json!("send"), &json!(2)));
    world.play(o, 7, 4);
    assert_eq!(world.last(x, "state")["active_macro"], json!([1, 2]));
}

#[test]
fn viewers_see_refusals_and_the_last_result_but_no_secret() {
    let mut world = World::new();
    let x = world.agent("name=ada&protocol=2");
    world.agent("");
    let viewer = world.viewer("");
    world.resign(x);
    world.play(x, 0, 0);
    let update = world.news_for(viewer);
    assert_eq!((&update["status"], &update["last_result"]["reason"]), (&json!("playing"), &json!("resign")));
    assert_eq!(
        (&update["refused"]["code"], &update["refused"]["cell"]),
        (&json!("not_your_turn"), &json!([0, 0]))
    );
    assert_eq!(update["sends_to"][1], json!([0, 1]));
    assert!(!update.to_string().contains(world.last(x, "setup")["resume"].as_str().unwrap()));
}
