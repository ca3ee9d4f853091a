//! The physical limit: the same WebSocket library and buffers, with no rules, log or store.
//! For each message from either player, both get one fixed text of our mean state's size.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use protocol::{ServerMessage, State, View};
use rand::{SeedableRng, rngs::StdRng};
use tokio::{
    net::TcpStream,
    sync::{Mutex, mpsc},
};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use uttt_core::Variant;

use crate::driver;

/// The state of 1,000 random games whose length is nearest their mean.
pub fn mean_state() -> String {
    let mut rng = StdRng::seed_from_u64(1);
    let mut texts = Vec::new();
    for _ in 0..1000 {
        let sheet = driver::random_game(Variant::Ultimate, &mut rng);
        for (position, &last) in sheet.positions().zip(sheet.moves()) {
            let state = State {
                view: View::new(&position, Some(last)),
                turn: Some(100),
                game_id: Some("0".repeat(12)),
                time_left_ms: None,
                banks_ms: None,
                increment_ms: None,
                moves: None,
            };
            texts.extend(serde_json::to_string(&ServerMessage::State(state)));
        }
    }
    let mean = texts.iter().map(String::len).sum::<usize>() / texts.len();
    texts.into_iter().min_by_key(|text| text.len().abs_diff(mean)).unwrap_or_default()
}

/// How to wake the player who waits for an opponent, and where it listens for that opponent's moves.
type Waiting = Arc<Mutex<Option<(mpsc::Sender<()>, mpsc::Receiver<()>)>>>;

#[tokio::main]
pub async fn run() -> anyhow::Result<()> {
    let text = Utf8Bytes::from(mean_state());
    let waiting = Waiting::default();
    let listener = server::bind(&["127.0.0.1:0".parse()?])?.remove(0);
    println!("listening on http://{}", listener.local_addr()?);
    loop {
        tokio::spawn(serve(listener.accept().await?.0, text.clone(), waiting.clone()));
    }
}

async fn serve(stream: TcpStream, text: Utf8Bytes, waiting: Waiting) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let config = driver::small_buffers().read_buffer_size(256);
    let mut socket = Box::pin(tokio_tungstenite::accept_async_with_config(stream, Some(config))).await?;
    socket.next().await;
    let mut waiting = waiting.lock().await;
    let (seat, (opponent, mut moved)) = waiting.take().map(|ends| (2, ends)).unwrap_or_else(|| {
        let [(to_first, first), (to_second, second)] = [mpsc::channel(2), mpsc::channel(2)];
        *waiting = Some((to_first, second));
        (1, (to_second, first))
    });
    drop(waiting);
    socket.send(Message::text(format!(r#"{{"type":"setup","player_id":{seat}}}"#))).await?;
    if seat == 2 {
        opponent.send(()).await?;
        socket.send(Message::Text(text.clone())).await?;
    }
    loop {
        tokio::select! {
            Some(()) = moved.recv() => {}
            message = socket.next() => match message {
                Some(Ok(_)) => opponent.send(()).await?,
                _ => return Ok(()),
            },
        }
        socket.send(Message::Text(text.clone())).await?;
    }
}
