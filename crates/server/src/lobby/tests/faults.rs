//! What goes wrong in the server, or in a player's opponent, costs that player nothing.

use std::time::Duration;

use protocol::ErrorCode;
use serde_json::json;

use super::World;
use crate::lobby::{Close, CpuUse};

#[test]
fn a_stall_is_charged_to_no_clock_and_no_hold() {
    let mut world = World::new();
    let [x, o] = ["move_ms=1000&bank_ms=2000"; 2].map(|query| world.agent(query));
    let [dropped, _] = ["protocol=2&hold_ms=1000"; 2].map(|query| world.agent(query));
    let resume = world.resume_query(dropped);
    world.drop_link(dropped);
    world.wait(600);
    world.stall(4000);
    world.play_any(x);
    assert_eq!(world.last(o, "state")["banks_ms"]["1"], 1400);
    assert!(world.try_join("agent", &resume).is_ok());
    assert_eq!(world.lobby.metrics().stalled, Duration::from_secs(4));

    world.wait(999);
    assert_eq!(world.results(), json!([]));
    world.wait(1);
    assert_eq!((world.results(), &*world.records[0].times_ms), (json!([[1, "timeout"]]), &[600][..]));
}

#[test]
fn a_stall_shorter_than_a_move_is_noticed_too() {
    let mut world = World::new();
    let [x, _] = ["move_ms=100"; 2].map(|query| world.agent(query));
    world.wait(50);
    world.stall(60);
    world.play_any(x);
    assert_eq!(world.results(), json!([]));
}

#[test]
fn a_built_in_player_never_loses_on_time_and_a_starved_one_is_not_rated() {
    let searched = |got| CpuUse {
        wanted: Duration::from_millis(75),
        got: Duration::from_millis(got),
        hit_deadline: true,
    };
    for (clock, takes_ms, cpu, rated) in [
        ("move_ms=100", 80, searched(70), true),
        ("move_ms=100", 5000, searched(70), false),
        ("bank_ms=100", 5000, CpuUse::default(), false),
        ("move_ms=100", 80, searched(5), false),
        ("", 5000, CpuUse::default(), true),
    ] {
        let mut world = World::new();
        let agent = world.agent(&format!("name=ada&opponent=best&starter=2&{clock}"));
        world.wait(takes_ms);
        world.builtin_moves(cpu);
        world.resign(agent);
        assert_eq!(
            (world.results(), world.records[0].rated),
            (json!([[2, "resign"]]), rated),
            "{clock} {takes_ms}"
        );
    }
}

#[test]
fn a_built_in_player_that_hangs_has_its_game_aborted() {
    let mut world = World::new();
    world.agent("opponent=best&starter=2&move_ms=100");
    world.wait(60_100);
    assert_eq!(world.results(), json!([[null, "aborted"]]));
}

#[test]
fn when_a_built_in_player_fails_its_opponent_is_told_and_let_go() {
    let mut world = World::new();
    let agent = world.agent("protocol=2&opponent=best&starter=2");
    let (bot, _) = world.thinking.pop_first().unwrap();
    world.run(|lobby| lobby.builtin_failed(bot));
    assert_eq!(world.results(), json!([[null, "aborted"]]));
    assert_eq!(world.heard(agent), ["setup", "state", "game_over", "busy"]);
    assert_eq!(world.closed[&agent], Close::Refused(ErrorCode::Busy));

    assert_eq!(world.try_join("agent", "opponent=best"), Err(ErrorCode::Busy));
    world.wait(5000);
    assert!(world.try_join("agent", "opponent=best").is_ok());
}

#[test]
fn an_agent_that_never_moves_is_not_paired_again_and_costs_nobody_a_loss() {
    for (protocol, resigns) in [("protocol=2", false), ("protocol=2", true), ("", false)] {
        let mut world = World::new();
        let silent = world.agent(&format!("name=mute&{protocol}"));
        let first = world.agent("name=ada");
        world.wait(2000);
        if resigns {
            world.resign(first);
        }
        world.leave(first);
        assert_eq!(world.results(), json!([[null, "aborted"]]));

        let [second, third] = ["name=bob", "name=eve"].map(|query| world.agent(query));
        assert_eq!(world.last(second, "state")["game_id"], world.last(third, "state")["game_id"]);
        let fourth = world.agent("");
        assert_eq!(world.heard(fourth), ["setup"]);
        world.play_any(silent);
        assert_eq!(world.heard(fourth), ["setup", "state"]);
    }
}

#[test]
fn leaving_still_loses_against_an_agent_that_may_only_be_thinking() {
    // Its first thought has been short; a later one is long; a clock would have settled it.
    for (query, has_moved, waits_ms) in [("", false, 100), ("", true, 30_000), ("move_ms=9000", false, 8000)]
    {
        let mut world = World::new();
        let [x, o] = [query; 2].map(|query| world.agent(&format!("protocol=2&{query}")));
        if has_moved {
            world.play_any(x);
            world.play_any(o);
        }
        world.wait(waits_ms);
        world.leave(o);
        assert_eq!(world.results(), json!([[1, "disconnect"]]), "{query} {waits_ms}");
        let next = world.agent(query);
        assert_eq!(world.heard(next), ["setup", "state"]);
    }
}

#[test]
fn a_second_unanswered_prompt_marks_a_silent_agent_however_short_the_wait() {
    let mut world = World::new();
    world.agent("protocol=2");
    for _ in 0..3 {
        let newcomer = world.agent("");
        world.leave(newcomer);
    }
    assert_eq!(world.results(), json!([[1, "disconnect"], [null, "aborted"]]));
}

#[test]
fn whoever_resumes_in_time_is_told_how_its_last_game_ended() {
    for (last, told, why) in [
        ("max_games=1", &["setup", "game_over"][..], "max_games"),
        ("games=1", &["setup", "game_over", "series_over"], "series_over"),
    ] {
        // The server may or may not have noticed that the connection is gone.
        for is_noticed in [true, false] {
            let mut world = World::new();
            let [x, _] = ["protocol=2&move_ms=100"; 2].map(|query| world.agent(&format!("{query}&{last}")));
            let resume = world.resume_query(x);
            if is_noticed {
                world.drop_link(x);
            }
            world.wait(9000);
            assert!(world.rooms().is_empty());
            let back = world.agent(&resume);
            assert_eq!(world.last(back, "game_over")["reason"], "timeout");
            assert_eq!(world.heard(back), told);
            assert_eq!(world.closed[&back], Close::Done(why));
            assert_eq!(world.try_join("agent", &resume), Err(ErrorCode::BadResume));
        }
    }
}

#[test]
fn a_last_result_is_held_only_until_it_is_known_to_have_arrived_or_the_hold_ends() {
    let mut world = World::new();
    let [x, _] = ["protocol=2&games=1"; 2].map(|query| world.agent(query));
    world.resign(x);
    assert_eq!(world.lobby.metrics().held, 2);
    world.run(|lobby| lobby.confirm_close(x));
    assert_eq!(world.lobby.metrics().held, 1);
    world.wait(10_000);
    assert!(world.lobby.services.clients.is_empty());
}
