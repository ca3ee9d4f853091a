//! What plain clients rely on, and each row of the protocol's table of answers.

use std::io::Write;

use rustix::process::Signal;
use serde_json::json;
use tokio_tungstenite::tungstenite::{Message, protocol::CloseFrame};

use crate::support::{Server, play_out};

#[test]
fn plain_agents_play_game_after_game_before_two_viewers() {
    let server = Server::start("");
    let mut viewers = [server.connect("frontend", ""), server.connect("frontend", "")];
    let first = viewers[0].expect("update");
    assert_eq!((&first["p1_connected"], &first["match_scores"]), (&json!(false), &json!({ "1": 0, "2": 0 })));

    let [mut x, mut o] = server.pair("");
    x.0.send(Message::binary(r#"{"action":"move","x":5.0,"y":3,"note":"hi"}"#)).unwrap();
    let state = o.expect("state");
    assert_eq!(
        (&state["board"][3][5], &state["active_macro"], &state["current_turn"]),
        (&json!(1), &json!([0, 2]), &json!(2))
    );
    assert_eq!((&state["valid_actions"][1], &state["macro_board"][0]), (&json!([7, 0]), &json!([0, 0, 0])));
    assert_eq!(x.expect("state"), state);
    for viewer in &mut viewers {
        let update = viewer.until(|update| update["moves"] == json!([[5, 3]]));
        assert_eq!((&update["board"], &update["p2_connected"]), (&state["board"], &json!(true)));
    }

    o.play(6, 0);
    let mut pair = [x, o];
    let over = play_out(&mut pair).unwrap();
    let message =
        ["Global Draw!", "Player 1 Wins!", "Player 2 Wins!"][over["winner"].as_u64().unwrap() as usize];
    assert_eq!((&over["message"], &over["stored"]), (&json!(message), &json!(true)));
    assert_eq!(pair[0].expect("state")["current_turn"], 2);
}

#[test]
fn any_valid_action_plays_every_variant() {
    let server = Server::start("");
    for variant in ["ultimate-count", "ultimate-sender", "classic", "grid:19:5", "grid:7x6:4", "odds-evens"] {
        let over = server.play_one(&format!("variant={variant}"));
        assert!(
            ["line", "full", "count", "move_limit"].contains(&over["reason"].as_str().unwrap()),
            "{over}"
        );
        assert_eq!(over["macro_board"].is_null(), !variant.starts_with("ultimate"));
    }
}

#[test]
fn a_refused_answer_is_prompted_again_and_the_third_loses() {
    let server = Server::start("");
    let cases = [
        (r#"{"action":"move","x":9,"y":0}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":-1,"y":0}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":1e99,"y":0}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":4}"#, "illegal_move", "y is missing"),
        (r#"{"action":"move","x":"4","y":4}"#, "illegal_move", r#"whole number, not "4""#),
        (r#"{"action":"move","x":true,"y":4}"#, "illegal_move", "whole number, not true"),
        (r#"{"action":"move","x":4.5,"y":4}"#, "illegal_move", "whole number, not 4.5"),
        (r#"["move",4,4]"#, "bad_json", "not a JSON object"),
        (r#"{'action': 'move'}"#, "bad_json", "not a JSON object"),
        (r#"{"action":"dance"}"#, "unknown_action", "not an action"),
        (r#"{"action":"seat_bot","player":"random"}"#, "unknown_action", "only move or resign"),
    ];
    for (room, (sent, code, why)) in cases.into_iter().enumerate() {
        let [mut x, mut o] = server.pair(&format!("room=r{room}&name=ada"));
        for attempt in 1..=3 {
            x.send(sent);
            assert!(x.error(code).contains(why), "{sent}");
            x.expect(if attempt < 3 { "state" } else { "game_over" });
        }
        let over = o.expect("game_over");
        assert_eq!((&over["message"], &over["reason"]), (&json!("Player 2 Wins!"), &json!("illegal_moves")));
    }
    server.log_with(r#"refused room="r3" name="ada" code=illegal_move why="y is missing"#);
    server.log_with(r#"joined room="r3" name="ada" seat=2"#);
    server.log_with(r#"game over room="r3" x="ada" o="ada" winner="ada" reason="illegal_moves""#);
}

#[test]
fn messages_out_of_turn_change_nothing() {
    let server = Server::start("");
    let mut alone = server.agent("room=alone");
    alone.play(4, 4);
    alone.error("not_your_turn");

    let [mut x, mut o] = server.pair("protocol=2");
    for (sent, code) in
        [(r#"{"action":"move","x":0,"y":0}"#, "not_your_turn"), ("4", "bad_json"), ("{}", "unknown_action")]
            .repeat(3)
    {
        o.send(sent);
        o.error(code);
    }
    x.play(4, 4);
    let turn = o.expect("state")["turn"].as_u64().unwrap();
    for _ in 0..3 {
        o.send(json!({ "action": "move", "x": 3, "y": 3, "turn": turn - 1 }));
        o.error("late_move");
    }
    o.send(json!({ "action": "move", "x": 5, "y": 5, "turn": turn }));
    assert_eq!(o.expect("state")["board"][3][3], 0);
}

#[test]
fn a_late_move_never_lands_in_the_next_game() {
    let server = Server::start("");
    let [mut x, _o] = server.pair("move_ms=300&next_starter=same");
    assert_eq!(x.expect("game_over")["reason"], "timeout");
    x.play(4, 4);
    x.error("late_move");
    assert_eq!(x.expect("state")["valid_actions"].as_array().unwrap().len(), 81);
}

#[test]
fn a_client_that_cannot_join_is_told_why_and_closed() {
    let server = Server::start("--max-connections 30");
    let _pair = server.pair("room=lab&variant=classic");
    for (query, code, why) in [
        ("rooom=lab", "bad_hello", r#"no option "rooom""#),
        ("room=a+b", "bad_hello", "letters, digits"),
        ("name=a%0Ab", "bad_hello", "control characters"),
        ("move_ms=fast", "bad_hello", "move_ms must be a whole number"),
        ("seat=1", "bad_hello", "needs a room"),
        ("opponent=run:reboot", "bad_hello", "opponent is refused"),
        ("room=LAB", "room_full", "Room lab is taken"),
        ("room=lab&variant=ultimate", "room_mismatch", "variant classic, not ultimate"),
        ("protocol=2&resume=guess", "bad_resume", "without resume"),
        ("ticket=guess", "unauthorized", "ticket"),
    ] {
        let message = server.connect("agent", query).turned_away(code);
        assert!(message.contains(why), "{query}: {message}");
    }
    for hello in ["hello", "[]", "{}", r#"{"client":"robot"}"#, r#"{"client":"agent","name":7}"#] {
        let mut client = server.open("", &[]).unwrap();
        client.send(hello);
        client.turned_away("bad_hello");
    }
}

#[test]
fn the_first_game_of_the_open_league_has_an_opening() {
    let server = Server::start("");
    let [mut ada, _bob] = ["ada", "bob"].map(|name| server.agent(&format!("league=open&name={name}")));
    let board: [[u8; 9]; 9] = serde_json::from_value(ada.skip_to("state")["board"].clone()).unwrap();
    assert_eq!(board.as_flattened().iter().filter(|mark| **mark != 0).count(), 4);
}

#[test]
fn a_name_with_nothing_visible_is_refused() {
    let server = Server::start("");
    for name in ["\u{3164}", "\u{2800}\u{2800}", "\u{fe0f}"] {
        let mut client = server.open("", &[]).unwrap();
        client.send(json!({ "client": "agent", "name": name }));
        let message = client.turned_away("bad_hello");
        assert!(message.contains("name is refused") && message.contains("visible"), "{name:?}: {message}");
    }
}

#[test]
fn the_websocket_is_also_at_ws_and_any_other_path_says_so() {
    let server = Server::start("");
    let mut x = server.open_at("/ws?room=lab", &[]).unwrap().hello("agent");
    assert_eq!(x.expect("setup")["room"], "lab");
    assert_eq!(play_out(&mut [x, server.agent("room=lab")]).unwrap()["stored"], true);
    assert_eq!(server.open_at("/ws", &[("origin", "https://example.org")]).err(), Some(403));
    assert_eq!(server.get("/ws").0, 400);
    let (status, _, body) = server.request("GET /socket", "Sec-WebSocket-Key: a\r\n", "");
    assert!(status == 404 && body.contains("at / and at /ws"), "{body}");
}

#[test]
fn a_bad_frame_is_closed_with_the_code_for_its_fault() {
    let server = Server::start("");
    // The four zeros are a mask that changes nothing.
    for (fault, frame, code) in [
        ("no mask", &b"\x81\x02{}"[..], 1002),
        ("a reserved bit", b"\xc1\x82\0\0\0\0{}", 1002),
        ("an unknown opcode", b"\x83\x82\0\0\0\0{}", 1002),
        ("a continuation of nothing", b"\x80\x82\0\0\0\0{}", 1002),
        ("a ping in parts", b"\x09\x80\0\0\0\0", 1002),
        ("text that is not UTF-8", b"\x81\x82\0\0\0\0\xff\xfe", 1007),
        ("a length of 65,535", b"\x81\xfe\xff\xff\0\0\0\0", 1009),
    ] {
        for mut client in [server.open("", &[]).unwrap(), server.agent("")] {
            client.0.get_mut().write_all(frame).unwrap();
            assert_eq!(client.expect("close")["code"], code, "{fault}");
        }
    }
}

#[test]
fn an_oversize_message_or_a_flood_is_closed() {
    let server = Server::start("");
    let mut other_room = [server.agent("room=other"), server.agent("room=other")];
    let padded = |bytes: usize| format!("{{{}}}", " ".repeat(bytes - 2));
    for bytes in [16 * 1024 + 1, 1 << 20] {
        let mut agent = server.agent("room=big");
        agent.send(padded(16 * 1024));
        agent.error("unknown_action");
        agent.send(padded(bytes));
        assert_eq!(agent.expect("close")["code"], 1009);
    }
    for client in ["agent", "frontend"] {
        let mut flooder = server.connect(client, &format!("room={client}"));
        flooder.try_next();
        for _ in 0..1000 {
            flooder.send("junk");
        }
        for _ in 0..100 {
            flooder.error("bad_json");
        }
        assert_eq!(flooder.expect("close")["code"], 1008);
    }
    assert_eq!(play_out(&mut other_room).unwrap()["stored"], true);
}

#[test]
fn a_bot_that_is_killed_loses_and_plays_again_once_restarted() {
    for query in ["", "protocol=2&hold_ms=120000"] {
        let server = Server::start("--pause-ms 600000");
        let [x, mut o] = server.pair(query);
        drop(x);
        server.log_with(if query.is_empty() { "left" } else { "holding the seat" });
        let mut again = server.agent(query);
        let over = o.expect("game_over");
        assert_eq!((&over["winner"], &over["reason"]), (&json!(2), &json!("disconnect")));
        assert_eq!(again.expect("state")["game_id"], o.expect("state")["game_id"]);
    }
}

#[test]
fn a_seat_is_held_after_any_close_but_1000() {
    let server = Server::start("");
    let mut x = server.connect("agent", "protocol=2&hold_ms=120000");
    let resume = format!("protocol=2&resume={}", x.expect("setup")["resume"].as_str().unwrap());
    let mut o = server.agent("");
    let state = x.expect("state");
    x.0.close(Some(CloseFrame { code: 1001.into(), reason: "".into() })).unwrap();
    server.log_with("holding the seat");

    let mut x = server.agent(&resume);
    assert_eq!(x.expect("state"), state);
    x.0.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    assert_eq!(o.skip_to("game_over")["reason"], "disconnect");
}

#[test]
fn a_built_in_opponent_plays_within_the_clock_and_a_series_closes_with_1000() {
    let server = Server::start("");
    let mut agent = server.agent("variant=classic&games=2&move_ms=1500&opponent=mcts:iters=4000000000");
    let mut reasons = Vec::new();
    while let Some(message) = agent.try_next().filter(|message| message["type"] != "series_over") {
        if message["current_turn"] == 1 {
            agent.send(json!({ "action": "move", "x": message["valid_actions"][0][0], "y": message["valid_actions"][0][1] }));
        }
        reasons.extend(message.get("reason").cloned());
    }
    assert_eq!(reasons, ["line", "line"]);
    assert_eq!(agent.expect("close")["code"], 1000);
}

#[test]
fn a_signal_stores_running_games_as_aborted_and_closes_everyone() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start("");
        let ([mut x, o], viewer, silent) =
            (server.pair(""), server.connect("frontend", ""), server.open("", &[]).unwrap());
        x.play(4, 4);
        x.expect("state");
        server.signal(signal);
        assert_eq!(x.expect("close")["code"], 1001);
        for mut client in [o, viewer, silent] {
            assert_eq!(client.skip_to("close")["code"], 1001);
        }
        assert!(server.process.wait().unwrap().success());
        server.restart();
        let game = &server.get("/api/games").1["games"][0];
        assert_eq!(
            (&game["reason"], &game["winner"], &game["moves"]),
            (&json!("aborted"), &json!(null), &json!([[4, 4]]))
        );
    }
}
