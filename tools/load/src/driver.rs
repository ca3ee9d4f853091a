//! Plain agents that play at random, by the thousand on one thread.

use std::{
    cell::{Cell, RefCell},
    net::SocketAddr,
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use rand::{Rng, seq::IteratorRandom};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::{net::TcpStream, sync::watch, task::LocalSet, time::sleep};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, protocol::WebSocketConfig},
};
use uttt_core::{Game, Player, Position, Scoresheet, Variant};

use crate::process::Process;

pub type Socket = WebSocketStream<TcpStream>;

/// The mean length of a random game.
pub const GAME_MOVES: u64 = 59;

pub fn run<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    LocalSet::new().block_on(&tokio::runtime::Builder::new_current_thread().enable_all().build()?, future)
}

pub fn small_buffers() -> WebSocketConfig {
    WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(4096)
}

pub fn random_game(variant: Variant, rng: &mut impl Rng) -> Scoresheet {
    let mut sheet = Scoresheet::new(Position::new(variant, Player::X));
    while sheet.position().moves().choose(rng).is_some_and(|cell| sheet.play(cell).is_ok()) {}
    sheet
}

pub async fn connect(address: SocketAddr, client: &str, query: &str) -> Result<Socket> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let url = format!("ws://{address}/?{query}");
    let (mut socket, _) =
        tokio_tungstenite::client_async_with_config(url, stream, Some(small_buffers())).await?;
    socket.send(Message::text(format!(r#"{{"client":"{client}"}}"#))).await?;
    Ok(socket)
}

/// As much of a message as a random player needs.
#[derive(Deserialize)]
pub struct Incoming<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub player_id: Option<u64>,
    pub current_turn: Option<u64>,
    pub turn: Option<u64>,
    pub game_id: Option<&'a str>,
    pub resume: Option<&'a str>,
    #[serde(borrow)]
    valid_actions: Option<&'a RawValue>,
}

impl Incoming<'_> {
    pub fn random_move(&self) -> Result<Message> {
        let actions: Vec<[u8; 2]> =
            serde_json::from_str(self.valid_actions.context("no valid_actions")?.get())?;
        let [x, y] = actions.into_iter().choose(&mut rand::rng()).context("no move")?;
        Ok(Message::text(format!(r#"{{"action":"move","x":{x},"y":{y}}}"#)))
    }
}

/// Games in progress, and what their players have counted.
pub struct Players {
    pub moves: Cell<u64>,
    /// From each move to the prompt it led to, in microseconds. Kept only when paced.
    pub latencies: RefCell<Vec<f64>>,
    failure: RefCell<Option<anyhow::Error>>,
    pace: Option<Duration>,
    is_relay: bool,
    /// The number of games still playing their head start.
    warming: watch::Sender<usize>,
}

/// One game's players share this.
struct Table {
    head_start: Cell<Option<u64>>,
    last_move: Cell<Option<Instant>>,
}

impl Players {
    /// Starts the games and returns once each is at a random point, so that they end at an even rate.
    pub async fn start(server: &Process, games: usize, pace: Option<Duration>) -> Result<Rc<Self>> {
        let players = Rc::new(Self {
            moves: Cell::new(0),
            latencies: RefCell::default(),
            failure: RefCell::default(),
            pace,
            is_relay: server.is_relay,
            warming: watch::Sender::new(games),
        });
        for game in 0..games {
            let head_start = Cell::new(Some(rand::random_range(0..GAME_MOVES)));
            let table = Rc::new(Table { head_start, last_move: Cell::new(None) });
            for seat in [1, 2] {
                let query = format!("room=game-{game}&name=bot-{}", (2 * game + seat as usize) % 200);
                let mut socket = connect(server.address, "agent", &query).await?;
                socket.next().await.context("no setup")??;
                let players = players.clone();
                let table = table.clone();
                tokio::task::spawn_local(async move {
                    players.failure.replace(players.play(socket, seat, &table).await.err());
                });
            }
        }
        players.until(|| *players.warming.borrow() == 0).await?;
        players.moves.set(0);
        Ok(players)
    }

    pub async fn until(&self, done: impl Fn() -> bool) -> Result<()> {
        let started = Instant::now();
        while !done() {
            self.failure.take().map_or(Ok(()), Err)?;
            ensure!(started.elapsed() < Duration::from_secs(300), "the games have stalled");
            sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }

    pub async fn play_for(&self, seconds: u64) -> Result<()> {
        let end = Instant::now() + Duration::from_secs(seconds);
        self.until(|| Instant::now() >= end).await
    }

    async fn play(&self, mut socket: Socket, seat: u64, table: &Table) -> Result<()> {
        for count in 0_u64.. {
            let message = socket.next().await.context("the server closed a player")??;
            let incoming: Incoming<'_> = serde_json::from_str(message.to_text()?)?;
            match incoming.kind {
                "state"
                    if seat
                        == if self.is_relay { count % 2 + 1 } else { incoming.current_turn.unwrap_or(0) } =>
                {
                    self.think(table).await?;
                    socket.send(incoming.random_move()?).await?;
                    self.moves.set(self.moves.get() + 1);
                }
                // The next prompt follows a new game, not a move.
                "game_over" => table.last_move.set(None),
                "error" => bail!("the server refused a player: {message}"),
                _ => {}
            }
        }
        Ok(())
    }

    async fn think(&self, table: &Table) -> Result<()> {
        match (table.head_start.get(), self.pace) {
            (Some(0), pace) => {
                table.head_start.set(None);
                self.warming.send_if_modified(|games| {
                    *games -= 1;
                    *games == 0
                });
                self.warming.subscribe().wait_for(|games| *games == 0).await?;
                sleep(pace.unwrap_or_default().mul_f64(rand::random())).await;
            }
            (Some(moves), _) => table.head_start.set(Some(moves - 1)),
            (None, Some(pace)) => {
                let waited = table.last_move.take().map(|sent| sent.elapsed().as_secs_f64() * 1e6);
                self.latencies.borrow_mut().extend(waited);
                sleep(pace).await;
                table.last_move.set(Some(Instant::now()));
            }
            (None, None) => {}
        }
        Ok(())
    }
}
