//! CPU time, memory and latency.

use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::StreamExt;
use tokio::sync::oneshot;

use crate::{
    driver::{self, GAME_MOVES, Players},
    process::Process,
    relay,
    stats::{medians, quantile},
};

fn server_or_relay(which: usize) -> Result<Process> {
    if which == 0 { Process::server() } else { Process::relay() }
}

/// Over at least 3 s, and long enough for every game to end and be stored once.
fn microseconds_per_move(process: &Process, games: usize) -> Result<f64> {
    driver::run(async {
        let players = Players::start(process, games, None).await?;
        let before = process.cpu_seconds()?;
        players.play_for(3).await?;
        players.until(|| players.moves.get() >= GAME_MOVES * games as u64).await?;
        Ok((process.cpu_seconds()? - before) * 1e6 / players.moves.get() as f64)
    })
}

pub fn cpu(games: usize, rounds: usize) -> Result<()> {
    let [ours, relay] = medians(rounds, |which| {
        let process = server_or_relay(which)?;
        let cost = microseconds_per_move(&process, games)?;
        ensure!(
            process.is_relay || process.metric("games_not_stored_total")? == 0.0,
            "the store fell behind"
        );
        Ok(cost)
    })?;
    let bytes = relay::mean_state().len();
    println!(
        "{games} games: {ours:.1} µs a move; relay of {bytes} bytes {relay:.1} µs; ratio {:.2}",
        ours / relay
    );
    Ok(())
}

pub fn peer(port: u16, command: &[String]) -> Result<()> {
    let start = |which| if which == 0 { Process::server() } else { Process::peer(port, command) };
    let [ours, peer] = medians(5, |which| microseconds_per_move(&start(which)?, 1))?;
    println!("1 game: {ours:.1} µs a move; peer {peer:.1} µs; ratio {:.2}", ours / peer);
    Ok(())
}

/// What the sockets and the disk allow one game, whose every move waits for the last.
pub fn pace() -> Result<()> {
    let [ours, relay] = medians(5, |which| {
        let process = server_or_relay(which)?;
        driver::run(async {
            let players = Players::start(&process, 1, None).await?;
            players.play_for(2).await?;
            Ok((players.moves.get() * 30 / GAME_MOVES) as f64)
        })
    })?;
    println!("1 game at a time: {ours} games a minute; relay {relay}; ratio {:.2}", ours / relay);
    Ok(())
}

pub fn memory() -> Result<()> {
    const GAMES: usize = 4000;
    let [ours, relay] = medians(1, |which| {
        let process = server_or_relay(which)?;
        driver::run(async {
            let players = Players::start(&process, GAMES, None).await?;
            players.until(|| players.moves.get() >= 2 * GAME_MOVES * GAMES as u64).await?;
            Ok(process.resident_kib()? / (2 * GAMES) as f64)
        })
    })?;
    println!(
        "{} connections, the whole process divided among them: {ours:.2} KiB each; relay {relay:.2} KiB",
        2 * GAMES
    );
    Ok(())
}

/// The median and the 99th percentile, in microseconds.
fn paced(process: &Process, games: usize, pace: Duration) -> Result<[f64; 2]> {
    driver::run(async {
        let players = Players::start(process, games, Some(pace)).await?;
        players.play_for(3).await?;
        players.latencies.take();
        players.play_for(8).await?;
        let mut latencies = players.latencies.take();
        Ok([0.5, 0.99].map(|share| quantile(&mut latencies, share)))
    })
}

pub fn latency(rounds: usize) -> Result<()> {
    let [ours, relay] =
        medians(rounds, |which| Ok(paced(&server_or_relay(which)?, 4000, Duration::from_secs(1))?[1]))?;
    println!("99th percentile: {ours:.0} µs; relay {relay:.0} µs; ratio {:.2}", ours / relay);
    Ok(())
}

pub fn viewers() -> Result<()> {
    for count in [0, 1000] {
        let process = Process::server()?;
        let ((ready, connected), (stop, stopped)) = (oneshot::channel(), oneshot::channel::<()>());
        let address = process.address;
        // On a thread of their own, so that they hold up the players only if the server lets them.
        let audience = std::thread::spawn(move || {
            driver::run(async {
                let mut never_reads = None;
                for _ in 0..count {
                    let socket = driver::connect(address, "frontend", "room=game-0").await?;
                    if let Some(socket) = never_reads.replace(socket) {
                        tokio::task::spawn_local(socket.count());
                    }
                }
                let _ = (ready.send(()), stopped.await);
                Ok(())
            })
        });
        let _ = connected.blocking_recv();
        let [median, p99] = paced(&process, 1, Duration::from_millis(20))?;
        let updates = process.metric("updates_total")?;
        let moves = process.metric("moves_total")?;
        drop(stop);
        audience.join().map_err(|_| anyhow::anyhow!("the viewers panicked"))??;
        println!(
            "{count} viewers: move to prompt {median:.0} µs, 99th percentile {p99:.0} µs; {updates} updates serialised for {moves} moves"
        );
    }
    Ok(())
}
