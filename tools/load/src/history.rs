//! Whether reading the store slows down as it fills.

use anyhow::Result;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use uttt_core::{Record, Seats, Variant};

use crate::{
    driver::random_game,
    process::{Process, folder_on_disk},
    stats::medians,
};

const SIZES: [usize; 2] = [100_000, 1_000_000];

const REQUESTS: [&str; 14] = [
    "/api/games",
    "/api/games?before=1000",
    "/api/games?player=bot-7",
    "/api/games?room=room-3",
    "/api/games?variant=classic",
    "/api/games?player=bot-7&variant=classic",
    "/api/games?player=bot-7&room=room-3&variant=ultimate",
    "/api/games?player=bot-7&variant=odds-evens",
    "/api/leaderboard",
    "/api/explorer",
    "/api/explorer?moves=4,4",
    "/api/explorer?moves=4,4+3,3+0,0+1,0",
    "/api/explorer?player=bot-7",
    "/api/explorer/games?moves=4,4+3,3+0,0+1,0",
];

/// Random games among 200 players in 10 rooms; one in ten is `classic`.
fn records(count: usize) -> impl Iterator<Item = Record> {
    let mut rng = StdRng::seed_from_u64(1);
    (0..count).map(move |number| {
        let variant = if rng.random_ratio(1, 10) { Variant::Classic } else { Variant::Ultimate };
        let first = rng.random_range(0..200);
        let players =
            Seats::new(format!("bot-{first}"), format!("bot-{}", (first + rng.random_range(1..200)) % 200));
        let mut record = Record::new(format!("{number:012}"), players, &random_game(variant, &mut rng));
        record.room = format!("room-{}", rng.random_range(0..10));
        record.rated = true;
        record
    })
}

/// Repeats the request until it has cost the server a third of a second.
fn milliseconds(server: &Process, path: &str) -> Result<f64> {
    let before = server.cpu_seconds()?;
    let mut requests = 0.0;
    while server.cpu_seconds()? - before < 0.3 {
        server.get(path)?;
        requests += 1.0;
    }
    Ok((server.cpu_seconds()? - before) * 1000.0 / requests)
}

pub fn run() -> Result<()> {
    let folder = folder_on_disk()?;
    let mut servers = Vec::new();
    for size in SIZES {
        let db = folder.path().join(format!("{size}.db"));
        eprintln!("storing {size} games");
        store::import(&db, records(size))?;
        println!("{size} games take {} MB", db.metadata()?.len() >> 20);
        servers.push(Process::server_on(&db)?);
    }
    servers.iter().try_for_each(Process::wait_until_idle)?;
    for path in REQUESTS {
        let [small, large] = medians(5, |which| milliseconds(&servers[which], path))?;
        println!("{path}: {small:.2} ms of CPU, then {large:.2} ms; ratio {:.2}", large / small);
    }
    Ok(())
}
