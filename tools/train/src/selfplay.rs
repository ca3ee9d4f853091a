//! `train play`: games of the search against itself.

use std::{num::NonZeroU64, ops::Range, path::PathBuf, thread};

use anyhow::{Context, Result};
use engine::{
    Budget,
    net::Evaluator,
    puct::{Puct, RootMove, SearchLimits},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use uttt_core::{Game, Variant};

use crate::{
    files::StoredNet,
    games::{self, Ply, Writer},
    model::Model,
    progress::Progress,
};

/// For the same CPU time, many games with a short search teach more than a few with a long one.
pub(crate) const DEFAULT_ITERATIONS: u64 = 14;

const GAMES_PER_WRITE: u64 = 32;

/// Up to this many of a game's first plies are uniformly random.
const MAX_RANDOM_PLIES: usize = 4;

/// The chance of a uniformly random move later on. A search must judge what follows bad moves too.
const RANDOM_MOVE_RATE: f64 = 0.025;

/// Otherwise a move that is this much worse than the best is `e` times less likely. Most of the positions in a
/// search follow moves that are nearly the best, so the games do too.
const TEMPERATURE: f32 = 0.08;

/// A move this close to the best counts as the search's own.
const BEST_MOVE_MARGIN: f32 = 0.04;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to add the games to
    out: PathBuf,
    /// The net to play with [default: one of random weights]
    #[arg(long)]
    net: Option<PathBuf>,
    /// ultimate or ultimate-count
    #[arg(long, default_value = "ultimate-count", value_parser = games::variant)]
    variant: Variant,
    /// Stop once the file holds this many games
    #[arg(long)]
    games: u64,
    /// Iterations of search for each move
    #[arg(long, default_value_t = DEFAULT_ITERATIONS)]
    iterations: u64,
    /// With the net, this decides the games
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Games to play at once
    #[arg(long, default_value = "1")]
    threads: NonZeroU64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let random = || Ok(StoredNet::Current(Model::random().quantised()));
    let net = &*args.net.as_deref().map_or_else(random, StoredNet::read)?.evaluator();
    let play = |numbers: Range<u64>| {
        let seeds = numbers.map(|number| u64::from(args.seed) << 32 ^ number);
        play(net, args.variant, args.iterations, seeds)
    };
    let cannot_write = || format!("cannot add games to {:?}", args.out);
    let (mut writer, mut done) = Writer::open(&args.out, args.variant).with_context(cannot_write)?;
    let mut progress = Progress::new("games", done, args.games);
    let mut positions = 0;
    while done < args.games {
        let firsts = (done..args.games).step_by(GAMES_PER_WRITE as usize).take(args.threads.get() as usize);
        let games = thread::scope(|scope| {
            let spawn = |first| scope.spawn(move || play(first..args.games.min(first + GAMES_PER_WRITE)));
            let workers: Vec<_> = firsts.map(spawn).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("self-play does not panic"))
                .collect::<Vec<_>>()
        });
        writer.add(&games).with_context(cannot_write)?;
        done += games.len() as u64;
        positions += games.iter().map(Vec::len).sum::<usize>();
        if progress.is_due(done) {
            progress.show(done, &format!("{positions} new positions"));
        }
    }
    Ok(())
}

/// A game for each of `seeds`.
pub(crate) fn play(
    net: &dyn Evaluator,
    variant: Variant,
    iterations: u64,
    seeds: impl Iterator<Item = u64>,
) -> Vec<Vec<Ply>> {
    let mut search = Puct::new(net, 64 << 20);
    let play_one = |seed| {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = games::start(variant);
        let mut plies = Vec::new();
        let random_plies = rng.random_range(0..=MAX_RANDOM_PLIES);
        while game.outcome().is_none() {
            let result = search.search(&game, SearchLimits::iterations(iterations), &Budget::default());
            let moves = result.moves();
            let best = moves[0].value.expected();
            let likelihood =
                |root_move: &RootMove| ((root_move.value.expected() - best).min(0.0) / TEMPERATURE).exp();
            let chosen = if plies.len() < random_plies || rng.random_bool(RANDOM_MOVE_RATE) {
                moves.choose(rng)
            } else {
                moves.choose_weighted(rng, likelihood).ok()
            };
            let RootMove { cell, value, .. } = *chosen.expect("there is a best move, and its weight is 1");
            plies.push(Ply {
                cell,
                value: result.value(),
                is_explored: value.expected() < best - BEST_MOVE_MARGIN,
            });
            game.play_unchecked(cell);
        }
        plies
    };
    seeds.map(play_one).collect()
}
