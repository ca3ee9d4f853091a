//! Clients of every kind come and go, and the server must end as it began.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Result, ensure};
use futures_util::{SinkExt, StreamExt};
use rand::{random_range, seq::IndexedRandom};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_tungstenite::tungstenite::{Message, protocol::CloseFrame};

use crate::{
    driver::{self, Incoming},
    process::Process,
};

const CLIENTS: usize = 200;
const SAMPLES: u64 = 20;

const VISITS: [(&str, &str); 9] = [
    ("agent", ""),
    ("agent", "name=ada&protocol=2&hold_ms=300"),
    ("agent", "variant=classic&games=3&name=bob"),
    ("agent", "variant=odds-evens&move_ms=30"),
    ("agent", "opponent=random&variant=ultimate-sender"),
    ("agent", "room=ROOM&max_games=1"),
    ("human", "room=ROOM&hold_ms=300"),
    ("frontend", "room=ROOM"),
    ("frontend", ""),
];

/// One client's stay. Being refused or cut off is all part of it.
async fn visit(address: SocketAddr, resume: &mut Option<String>) -> Result<()> {
    let (client, query) = *VISITS.choose(&mut rand::rng()).unwrap_or(&VISITS[0]);
    let query = query.replace("ROOM", &format!("room-{}", random_range(0..30)));
    let query =
        resume.take().filter(|_| rand::random_ratio(1, 4)).map_or(query, |token| format!("resume={token}"));
    let mut socket = driver::connect(address, client, &query).await?;
    let mut seat = None;
    let play = async {
        while let Some(Message::Text(text)) = socket.next().await.transpose()? {
            let incoming: Incoming<'_> = serde_json::from_str(&text)?;
            if incoming.kind == "setup" {
                seat = incoming.player_id;
                *resume = incoming.resume.map(String::from);
            } else if incoming.kind == "state" && incoming.current_turn == seat {
                sleep(Duration::from_millis(random_range(0..40))).await;
                socket
                    .send(if rand::random_ratio(1, 50) {
                        Message::text("junk")
                    } else {
                        incoming.random_move()?
                    })
                    .await?;
            }
        }
        anyhow::Ok(())
    };
    let _ = timeout(Duration::from_millis(random_range(0..4000)), play).await;
    if rand::random() {
        socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).await?;
    }
    Ok(())
}

/// Tasks, descriptors and rooms.
fn holdings(process: &Process) -> Result<[f64; 3]> {
    let descriptors = process.descriptors()? as f64;
    Ok([process.metric("tasks")?, descriptors, process.metric("rooms")?])
}

pub fn run(seconds: u64) -> Result<()> {
    let process = Process::server()?;
    process.wait_until_idle()?;
    let before = holdings(&process)?;
    let memory = driver::run(async {
        let mut clients = JoinSet::new();
        let address = process.address;
        for _ in 0..CLIENTS {
            clients.spawn_local(async move {
                let mut resume = None;
                loop {
                    let _ = visit(address, &mut resume).await;
                    sleep(Duration::from_millis(100)).await;
                }
            });
        }
        let mut memory = Vec::new();
        for _ in 0..SAMPLES {
            sleep(Duration::from_millis(seconds * 1000 / SAMPLES)).await;
            memory.push(process.private_kib()?);
            eprintln!("{:.1} MiB, {} rooms", process.private_kib()? / 1024.0, process.metric("rooms")?);
        }
        Ok(memory)
    })?;
    // Longer than any seat is held.
    std::thread::sleep(Duration::from_secs(3));
    let after = holdings(&process)?;
    let late = &memory[memory.len() / 2 - 1..];
    let low = late.iter().copied().fold(f64::MAX, f64::min);
    let high = late.iter().copied().fold(0.0, f64::max);
    println!(
        "{} moves in {seconds} s; tasks, descriptors and rooms: {before:?} before, {after:?} after",
        process.metric("moves_total")?
    );
    println!(
        "second half: {:.1} to {:.1} MiB, a spread of {:.1}%",
        low / 1024.0,
        high / 1024.0,
        (high / low - 1.0) * 100.0
    );
    ensure!(before == after, "something leaked");
    Ok(())
}
