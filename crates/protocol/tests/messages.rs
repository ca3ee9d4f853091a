//! Messages against the texts that other programs send and expect.

use protocol::{Action, Client, ErrorCode, Hello, Name, RoomName, ServerMessage, State, Symbol, View};
use serde_json::{Value, json};
use uttt_core::{Cell, Game, Outcome, Player, Position, Variant};

#[test]
fn every_position_of_the_test_games_survives_a_state() {
    for line in include_str!("../../../testdata/games.jsonl").lines() {
        let game: Value = line.parse().unwrap();
        let mut position = Position::new(game["variant"].as_str().unwrap().parse().unwrap(), Player::X);
        for cell in serde_json::from_value::<Vec<Cell>>(game["moves"].clone()).unwrap() {
            position.play(cell).unwrap();
            let sent = ServerMessage::State(State {
                view: View::new(&position, Some(cell)),
                turn: Some(1),
                game_id: Some("id".into()),
                time_left_ms: Some(9),
                banks_ms: None,
                increment_ms: None,
                moves: Some(vec![uttt_core::Cell::new(4, 4)]),
            });
            assert_eq!(ServerMessage::parse(&serde_json::to_vec(&sent).unwrap()).unwrap(), sent);
            let ServerMessage::State(read) = serde_json::from_value(json!(sent)).unwrap() else { panic!() };
            assert_eq!(read.view.to_position(), Ok(position));
        }
    }
}

#[test]
fn a_plain_servers_messages_and_a_newer_ones_are_read() {
    let read = |message: Value| serde_json::from_value::<ServerMessage>(message).unwrap();
    let mut board = [[0; 9]; 9];
    board[3][5] = 1;
    let state = json!({ "type": "state", "current_turn": 2, "board": board, "macro_board": ([[0; 3]; 3]),
                        "active_macro": [0, 2], "valid_actions": [], "weather": "fine" });
    let ServerMessage::State(state) = read(state) else { panic!() };
    assert_eq!(state.view.to_position().unwrap().moves().next(), Some(Cell::new(6, 0)));

    let ServerMessage::GameOver(over) = read(json!({ "type": "game_over", "message": "Player 2 Wins!" }))
    else {
        panic!()
    };
    assert_eq!(over.outcome(), Some(Outcome::Win(Player::O)));
    let ServerMessage::Error(error) = read(json!({ "type": "error", "code": "new", "message": "" })) else {
        panic!()
    };
    assert_eq!(error.code, ErrorCode::Unknown);
    assert_eq!(read(json!({ "type": "new", "with": 1 })), ServerMessage::Unknown);
}

#[test]
fn a_hello_reads_the_same_from_the_query_and_from_json() {
    let query = "name=Jo%C3%A3o+M&room=Lab&seat=2&protocol=2&variant=grid:4&position=X---+---&next_starter=LOSER&record=False&symbol=";
    let hello =
        Hello::parse(br#"{"client":"human","games":4.0,"move_ms":"50","token":null,"extra":[]}"#, query)
            .unwrap();
    let expected = json!({ "client": "human", "name": "João M", "room": "lab", "seat": 2, "protocol": 2, "variant": "grid:4",
                           "position": "X--- ---", "move_ms": 50, "games": 4, "next_starter": "loser", "record": false });
    assert_eq!(json!(hello), expected);
    assert_eq!((hello.client, hello.settings.variant.map(Variant::width)), (Client::Human, Some(4)));
    assert_eq!(Hello::parse(expected.to_string().as_bytes(), ""), Ok(hello));
}

#[test]
fn a_bad_option_is_named() {
    for option in [
        "hold_ms=120001",
        "protocol=3",
        "games=0",
        "starter=X",
        "record=maybe",
        "seat=both",
        "symbol=ab",
        "variant=go",
    ] {
        let refusal = Hello::parse(br#"{"client":"agent"}"#, option).unwrap_err();
        assert!(refusal.message.starts_with(option.split('=').next().unwrap()), "{option}: {refusal}");
    }
}

#[test]
fn names_rooms_and_symbols() {
    assert!(
        "李".repeat(40).parse::<Name>().is_ok() && "<img src=x onerror=alert(1)>".parse::<Name>().is_ok()
    );
    for refused in ["李".repeat(41).as_str(), " ", "a\u{1b}[2J", "a\u{202e}b"] {
        assert!(refused.parse::<Name>().is_err(), "{refused:?}");
    }
    assert_eq!("Sala_JOÃO-1".parse::<RoomName>().unwrap().as_str(), "sala_joão-1");
    assert!("../a".parse::<RoomName>().is_err());
    assert!(["é", "👩‍👩‍👧‍👦", "🇵🇹"].iter().all(|symbol| symbol.parse::<Symbol>().is_ok()));
}

#[test]
fn a_malformed_move_keeps_its_turn() {
    let bad = Action::parse(br#"{"action":"move","x":"4","y":4,"turn":7}"#).unwrap_err();
    assert_eq!((bad.refusal.code, bad.turn), (ErrorCode::IllegalMove, Some(7)));
    assert_eq!(Action::parse(b"{\"action\":\"\xff\"}").unwrap_err().refusal.code, ErrorCode::BadJson);
}
