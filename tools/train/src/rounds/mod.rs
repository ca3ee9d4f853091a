//! `train loop`: round after round of self-play, fitting and duels, in one folder.
//!
//! One thread leads the rounds. The others play all the time, and so does the leader while it waits for games.

mod folder;
mod history;
mod players;
mod round;

use std::{
    fs,
    num::NonZeroUsize,
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use folder::{Folder, NEW_SHARE};
use history::{FORMAT, History};
use players::{MAX_GAMES_PER_FILE, Players};
use round::{NextRound, Settings};
use uttt_core::Variant;

use crate::{
    files::{self, StoredNet},
    games::{self, BYTES_PER_POSITION},
    selfplay,
};

const DEFAULT_MAX_MB: u64 = 160;

/// A file holds at most one game for each this many positions of a round, which is well under half of them.
const POSITIONS_PER_GAME_IN_A_FILE: u64 = 200;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The training folder. A new one is made, and an old one goes on
    folder: PathBuf,
    /// How long to run, by the clock. With 0 it only shows the curve
    #[arg(long, value_parser = hours)]
    hours: Duration,
    /// ultimate or ultimate-count [default: the folder's, or ultimate-count]
    #[arg(long, value_parser = games::variant)]
    variant: Option<Variant>,
    /// The net that a new folder starts from [default: the one that best plays with]
    #[arg(long)]
    net: Option<PathBuf>,
    /// Only add self-play, to a folder that another machine leads
    #[arg(long, conflicts_with_all = ["net", "max_mb", "rounds"])]
    play_only: bool,
    /// The most that the folder's games may take, in MiB. The oldest go first [default: the folder's, or 160]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..1 << 30))]
    max_mb: Option<u64>,
    /// Stop sooner, once the folder has this many rounds
    #[arg(long)]
    rounds: Option<usize>,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Iterations of search for each move of self-play
    #[arg(long, default_value_t = selfplay::DEFAULT_ITERATIONS)]
    iterations: u64,
    #[command(flatten)]
    settings: Settings,
}

fn hours(text: &str) -> Result<Duration> {
    let hours = text.parse::<f64>().ok().filter(|hours| (0.0..=100_000.0).contains(hours));
    Ok(Duration::from_secs_f64(3600.0 * hours.context("it must be a number from 0 to 100000, such as 1.5")?))
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let folder = &Folder::new(&args.folder)?;
    let leads = !args.play_only && !args.hours.is_zero();
    let _lock = leads.then(|| folder.lock()).transpose()?;
    let stored = folder.history()?;
    if let Some((stored, asked)) = stored.as_ref().map(|history| history.variant).zip(args.variant) {
        ensure!(
            stored == asked,
            "{:?} trains {stored}, not {asked}: each rule has its own folder",
            args.folder
        );
    }
    let mut history = if leads {
        prepare(folder, stored, args)?
    } else {
        stored.with_context(|| format!("{:?} is no training folder: it has no history.json", args.folder))?
    };

    let deadline = Instant::now() + args.hours;
    let has_ended = AtomicBool::new(false);
    let must_stop = &|| has_ended.load(Relaxed) || Instant::now() >= deadline;
    let ending_all = |result: Result<()>| {
        has_ended.store(true, Relaxed);
        result
    };
    let games_per_file = MAX_GAMES_PER_FILE.min(args.settings.positions / POSITIONS_PER_GAME_IN_A_FILE);
    let players = &Players::new(folder, history.variant, args.iterations, games_per_file);
    let threads = args.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    if args.play_only {
        eprintln!("adding games of {} on {threads} threads", history.variant);
    }
    thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().spawn_scoped(scope, || ending_all(players.keep_playing(must_stop)));
        let helpers = (1..threads).map(spawn).collect::<Result<Vec<_>, _>>();
        let helpers =
            helpers.inspect_err(|_| has_ended.store(true, Relaxed)).context("cannot start a thread")?;
        let own = if leads {
            lead(folder, &mut history, players, args, must_stop)
        } else {
            players.keep_playing(must_stop)
        };
        ending_all(own)?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("self-play does not panic"))
    })?;
    print!("{}", folder.history()?.unwrap_or(history));
    println!("The best net is {}", folder.best_net().display());
    Ok(())
}

/// Starts a new folder, or finishes what a kill left undone in an old one.
fn prepare(folder: &Folder, stored: Option<History>, args: &Args) -> Result<History> {
    let variant = args.variant.unwrap_or(Variant::UltimateCount);
    let is_new = stored.is_none();
    let mut history =
        stored.unwrap_or(History { format: FORMAT, variant, max_mb: DEFAULT_MAX_MB, rounds: Vec::new() });
    history.max_mb = args.max_mb.unwrap_or(history.max_mb);
    let least_mb = (NEW_SHARE * BYTES_PER_POSITION * args.settings.positions).div_ceil(1 << 20);
    ensure!(
        history.max_mb >= least_mb,
        "rounds of {} positions need --max-mb {least_mb} or more, or give fewer --positions",
        args.settings.positions
    );
    let given =
        args.net.as_ref().map(|path| StoredNet::read(path).and_then(|_| Ok(fs::read(path)?))).transpose()?;
    if is_new {
        let embedded = engine::net::embedded(variant).expect("only variants with a net are parsed");
        files::replace(&folder.net(0), given.as_deref().unwrap_or(embedded))?;
    } else if let Some(given) = given {
        ensure!(
            fs::read(folder.net(0)).is_ok_and(|start| start == given),
            "{:?} started from another net: leave out --net to go on, or name a new folder",
            args.folder
        );
    }
    folder.commit(&history)?;
    Ok(history)
}

fn lead(
    folder: &Folder,
    history: &mut History,
    players: &Players<'_>,
    args: &Args,
    must_stop: &dyn Fn() -> bool,
) -> Result<()> {
    while args.rounds.is_none_or(|rounds| history.rounds.len() < rounds)
        && let Some(round) =
            (NextRound { folder, history, settings: &args.settings, must_stop }).play(players)?
    {
        history.rounds.push(round);
        folder.commit(history)?;
        eprint!("{history}");
    }
    Ok(())
}
