//! The client's API against a scripted server. tests/python runs the bins against the real one.

use std::{
    net::{TcpListener, TcpStream},
    thread::{self, JoinHandle},
    time::Duration,
};

use agents::{
    Agent, Client, Error, Results, Turn,
    uttt_core::{Cell, Game},
};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

struct Peer(WebSocket<TcpStream>);

impl Peer {
    fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap()
    }
}

/// Starts `agent` and prompts it, as O, with X in the top left corner of `classic`.
fn prompt(agent: impl Agent + Send + 'static) -> (Peer, JoinHandle<Result<Results, Error>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client =
        Client::new(listener.local_addr().unwrap().to_string()).name("ada".parse().unwrap()).games(1);
    let playing = thread::spawn(move || client.play(agent));
    let (stream, _) = listener.accept().unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut peer = Peer(tungstenite::accept(stream).unwrap());
    assert_eq!(peer.receive(), json!({"client": "agent", "name": "ada", "max_games": 1, "protocol": 2}));
    peer.send(json!({"type": "setup", "player_id": 2}));
    peer.send(json!({
        "type": "state", "variant": "classic", "current_turn": 2, "turn": 5, "last_move": [0, 0],
        "board": [[1, 0, 0], [0, 0, 0], [0, 0, 0]], "time_left_ms": 600_000,
    }));
    (peer, playing)
}

#[test]
fn an_agent_is_handed_the_position_and_the_clock_and_its_results_come_back() {
    let (mut peer, playing) = prompt(|turn: &Turn| {
        assert_eq!((turn.last_move, turn.time_left), (Some(Cell::new(0, 0)), Some(Duration::from_secs(600))));
        assert!(turn.deadline.is_some() && !turn.should_stop());
        turn.position.moves().next().unwrap()
    });
    assert_eq!(peer.receive(), json!({"action": "move", "x": 1, "y": 0, "turn": 5}));
    peer.send(json!({"type": "game_over", "message": "Global Draw!", "winner": null, "reason": "aborted"}));
    peer.send(json!({"type": "game_over", "message": "Player 2 Wins!", "winner": 2, "reason": "resign"}));
    assert!(peer.0.read().unwrap().is_close());
    drop(peer);
    let results = playing.join().unwrap().unwrap();
    assert_eq!((results.wins, results.games()), (1, 1));
}

#[test]
fn a_panic_frees_the_seat_and_names_the_position() {
    let (mut peer, playing) = prompt(|_: &Turn| -> Cell { panic!("a bug in the bot") });
    let close = peer.0.read().unwrap();
    assert!(close.is_close() && close.to_text().unwrap() == "crashed: a panic: a bug in the bot");
    drop(peer);
    let error = playing.join().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "the agent panicked in the position \"X../.../...;O\"");
}
