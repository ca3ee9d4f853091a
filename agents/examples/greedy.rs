//! A bot that looks two actions ahead: it takes a win, and avoids giving one away.
//!
//! Run it with `cargo run -p agents --example greedy`.

use agents::{
    Agent, Turn,
    uttt_core::{Cell, Game, Outcome},
};

struct Greedy;

impl Agent for Greedy {
    fn choose(&mut self, turn: &Turn) -> Cell {
        let me = turn.position.to_move();
        let score = |cell: &Cell| {
            let next = turn.position.after(*cell);
            let wins = next.outcome() == Some(Outcome::Win(me));
            let loses =
                next.moves().any(|reply| next.after(reply).outcome() == Some(Outcome::Win(me.opponent())));
            (wins, !loses)
        };
        turn.position.moves().max_by_key(score).expect("a turn has a legal move")
    }
}

fn main() -> std::process::ExitCode {
    agents::run(Greedy)
}
