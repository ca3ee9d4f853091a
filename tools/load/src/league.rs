//! Whether a league finds the true order, and what its pairing and its ratings cost the games that are running.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::Path,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use agents::Client;
use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use protocol::LeagueName;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::Deserialize;
use tokio::time::sleep;
use uttt_core::{Outcome, Player, Reason, Record, Seats, Variant};

use crate::{
    driver::{self, Incoming, Socket, random_game},
    process::{Process, folder_on_disk},
    stats::quantile,
};

const ITERATIONS: [u32; 5] = [3000, 600, 130, 20, 1];
const LADDER_TIME: Duration = Duration::from_secs(45);

const BOTS: usize = 3000;
const STORED_GAMES: usize = 1_000_000;
/// The league's bots think for this long on average. Those in rooms never wait for an opponent, so they think for
/// longer, to make as many moves a second.
const LEAGUE_PACE: Duration = Duration::from_millis(400);
const WARM_UP: Duration = Duration::from_secs(35);
const MEASURED: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Table {
    players: Vec<RatedBot>,
}

#[derive(Deserialize)]
struct RatedBot {
    name: String,
    games: u64,
    rating: Option<f64>,
}

fn standings(server: &Process) -> Result<Vec<RatedBot>> {
    let answer = server.get("/api/leagues/open")?;
    Ok(serde_json::from_str::<Table>(answer.split_once("\r\n\r\n").context("no body")?.1)?.players)
}

/// Five `mcts` bots join `open` with nothing but a name.
pub fn ladder() -> Result<()> {
    let server = Process::server()?;
    let names = ITERATIONS.map(|iterations| format!("mcts-{iterations}"));
    let stop = Arc::new(AtomicBool::new(false));
    let mut bots = Vec::new();
    for (name, iterations) in names.iter().zip(ITERATIONS) {
        let client = Client::new(server.address.to_string()).league(LeagueName::open()).name(name.parse()?);
        let agent = agents::cli::searcher(format!("mcts:iters={iterations}").parse()?);
        let client = client.stop_on(stop.clone());
        bots.push(thread::spawn(move || client.play(agent)));
    }
    let start = Instant::now();
    let mut in_order_since = None;
    while start.elapsed() < LADDER_TIME {
        thread::sleep(Duration::from_millis(500));
        let is_in_order = standings(&server)?.iter().map(|line| &line.name).eq(&names);
        in_order_since = in_order_since.or(Some(start.elapsed())).filter(|_| is_in_order);
    }
    let table = standings(&server)?;
    stop.store(true, Ordering::Relaxed);
    for bot in bots {
        bot.join().ok().context("a bot panicked")??;
    }
    for RatedBot { name, games, rating } in table {
        eprintln!("{name}: {:.0} after {games} games", rating.context("a bot has no games")?);
    }
    eprintln!(
        "in the true order from {:.1} s on",
        in_order_since.context("the order is wrong")?.as_secs_f64()
    );
    Ok(())
}

/// Games among bots of strengths from 0 to 2,060, each against those near it, and one in five against a level.
fn records() -> impl Iterator<Item = Record> {
    let mut rng = StdRng::seed_from_u64(1);
    (0..STORED_GAMES).map(move |number| {
        let bot = rng.random_range(0..BOTS);
        let other = (bot + rng.random_range(0..440)).saturating_sub(220).min(BOTS - 1);
        let opponent = if other == bot || rng.random_ratio(1, 5) {
            format!("level:{}", 1 + other * 8 / BOTS)
        } else {
            format!("bot-{other}")
        };
        let players = Seats::new(format!("bot-{bot}"), opponent);
        let mut record =
            Record::new(format!("{number:012}"), players, &random_game(Variant::Ultimate, &mut rng));
        let lead = (bot as f64 - other as f64) * 2060.0 / BOTS as f64;
        let has_won = rng.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0)));
        record.winner = Some(Outcome::Win(if has_won { Player::X } else { Player::O }));
        record.reason = Reason::Resign;
        record.rated = true;
        record.league = Some("open".into());
        record.versions = Some(Seats::from_fn(|_| "1".into()));
        record
    })
}

/// When each game's last move was sent, and how long each prompt took after the move that led to it.
#[derive(Default)]
struct Timings {
    sent: HashMap<String, (u64, Instant)>,
    microseconds: Vec<f64>,
}

async fn play(mut socket: Socket, pace: Duration, timings: Rc<RefCell<Timings>>) -> Result<()> {
    let mut seat = None;
    while let Some(message) = socket.next().await {
        let message = message?;
        let incoming: Incoming<'_> = serde_json::from_str(message.to_text()?)?;
        seat = incoming.player_id.or(seat);
        let Some((game, turn)) =
            incoming.game_id.zip(incoming.turn).filter(|_| incoming.current_turn == seat)
        else {
            continue;
        };
        let sent = timings.borrow_mut().sent.remove(game).filter(|(answered, _)| answered + 1 == turn);
        timings.borrow_mut().microseconds.extend(sent.map(|(_, at)| at.elapsed().as_secs_f64() * 1e6));
        sleep(pace.mul_f64(rand::random_range(0.5..1.5))).await;
        let answer = incoming.random_move()?;
        timings.borrow_mut().sent.insert(game.into(), (turn, Instant::now()));
        socket.send(answer).await?;
    }
    Ok(())
}

/// The 99th percentile from move to prompt in microseconds, the moves a second, and the times of the standings
/// route in milliseconds.
fn under_load(db: &Path, in_league: bool, pace: Duration) -> Result<(f64, f64, Vec<f64>)> {
    let server = Process::server_on(db)?;
    server.wait_until_idle()?;
    let address = server.address;
    let timings = Rc::new(RefCell::new(Timings::default()));
    thread::scope(|scope| {
        let requests = scope.spawn(|| {
            thread::sleep(WARM_UP);
            let request = |_| {
                thread::sleep(Duration::from_secs(1));
                let start = Instant::now();
                server.get("/api/leagues/open").map(|_| start.elapsed().as_secs_f64() * 1e3)
            };
            (0..MEASURED.as_secs()).filter(|_| in_league).map(request).collect::<Result<Vec<_>>>()
        });
        driver::run(async {
            let start = Instant::now();
            // A new version plays without a pause.
            let version: u32 = rand::random();
            for bot in 0..BOTS {
                let query = if in_league {
                    format!("league=open&name=bot-{bot}&version={version}")
                } else {
                    format!("room=game-{}&name=bot-{bot}&move_ms=5000", bot / 2)
                };
                tokio::task::spawn_local(play(
                    driver::connect(address, "agent", &query).await?,
                    pace,
                    timings.clone(),
                ));
            }
            sleep(WARM_UP.saturating_sub(start.elapsed())).await;
            timings.borrow_mut().microseconds.clear();
            sleep(MEASURED).await;
            ensure!(server.metric("connections")? == BOTS as f64, "the server has closed some bots");
            Ok(())
        })?;
        let mut microseconds = timings.take().microseconds;
        let rate = microseconds.len() as f64 / MEASURED.as_secs_f64();
        Ok((quantile(&mut microseconds, 0.99), rate, requests.join().ok().context("the requests panicked")??))
    })
}

pub fn load(rounds: usize) -> Result<()> {
    let folder = folder_on_disk()?;
    let db = folder.path().join("games.db");
    eprintln!("storing {STORED_GAMES} games");
    store::import(&db, records())?;
    let mut percentiles = [Vec::new(), Vec::new()];
    let mut requests = Vec::new();
    let mut pace = LEAGUE_PACE;
    for in_league in [true, false].into_iter().cycle().take(2 * rounds.max(1)) {
        let (percentile, rate, times) = under_load(&db, in_league, pace)?;
        pace = if in_league { Duration::from_secs_f64((BOTS / 2) as f64 / rate) } else { LEAGUE_PACE };
        eprintln!(
            "{}: {percentile:.0} µs at {rate:.0} moves a second",
            if in_league { "league" } else { "rooms" }
        );
        percentiles[usize::from(!in_league)].push(percentile);
        requests.extend(times);
    }
    let [league, rooms] = percentiles.map(|mut percentiles| quantile(&mut percentiles, 0.5));
    println!("99th percentile: league {league:.0} µs; rooms {rooms:.0} µs; ratio {:.2}", league / rooms);
    let [median, longest] = [0.5, 1.0].map(|share| quantile(&mut requests, share));
    println!("standings: {median:.1} ms, and at most {longest:.1} ms");
    Ok(())
}
