//! The API of `agents` 0.1.0.

use agents::{Agent, Client, Error, Results, Turn};
use crate::Auto;
use protocol::{Name, Refusal, RoomName};
use std::fmt::{Debug, Display};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use uttt_core::{Cell, IllegalMove, Position};

fn agent_choose<T: Agent>(this: &mut T, turn: &Turn) -> Cell { Agent::choose(this, turn) }

fn turn_fields(Turn { position, last_move, time_left, deadline, seed, .. }: Turn) {
    let _: Position = position;
    let _: Option<Cell> = last_move;
    let _: Option<Duration> = time_left;
    let _: Option<Instant> = deadline;
    let _: u64 = seed;
}
fn turn_new(position: Position) -> Turn { Turn::new(position) }
fn turn_should_stop(this: &Turn) -> bool { Turn::should_stop(this) }
implements!(Turn: Clone + Debug + Auto);

fn free_run(agent: impl Agent + Send + 'static) -> ExitCode { agents::run(agent) }

fn client_new(url: impl Into<String>) -> Client { Client::new(url) }
fn client_name(this: Client, name: Name) -> Client { Client::name(this, name) }
fn client_room(this: Client, room: RoomName) -> Client { Client::room(this, room) }
fn client_games(this: Client, games: u32) -> Client { Client::games(this, games) }
fn client_seed(this: Client, seed: u64) -> Client { Client::seed(this, seed) }
fn client_delay(this: Client, delay: Duration) -> Client { Client::delay(this, delay) }
fn client_stop_on(this: Client, stop: Arc<AtomicBool>) -> Client { Client::stop_on(this, stop) }
fn client_play(this: Client, agent: impl Agent + Send + 'static) -> Result<Results, Error> { Client::play(this, agent) }
implements!(Client: Clone + Debug + Auto);

fn error_variants(this: Error) {
    match this {
        Error::BadUrl(value) => { let _: String = value; }
        Error::Refused(value) => { let _: Refusal = value; }
        Error::Closed(value) => { let _: String = value; }
        Error::Protocol(value) => { let _: String = value; }
        Error::Tls(value) => { let _: String = value; }
        Error::Illegal(value) => { let _: IllegalMove = value; }
        Error::Panicked(value) => { let _: Box<Position> = value; }
        Error::Thread(value) => { let _: std::io::Error = value; }
        _ => {}
    }
}
implements!(Error: Send + Sync + Unpin + Debug + std::error::Error + Display);

fn results_fields(Results { wins, draws, losses, .. }: Results) {
    let _: u64 = wins;
    let _: u64 = draws;
    let _: u64 = losses;
}
fn results_games(this: &Results) -> u64 { Results::games(this) }
implements!(Results: Clone + Copy + Debug + Default + PartialEq + Eq + Display + Auto);
