//! `train duel`: two nets under the same search, judged by the arena's sequential test.

use std::path::PathBuf;

use anyhow::Result;
use engine::{
    Budget,
    net::Net,
    puct::{Puct, SearchLimits},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};
use ratings::{Decision, Estimate, Pairs, Sprt};
use uttt_core::{Game, Player, Ultimate, Variant};

use crate::{files, games, progress::Progress};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The net whose lead is measured
    new: PathBuf,
    /// The net to beat
    old: PathBuf,
    /// ultimate or ultimate-count
    #[arg(long, default_value = "ultimate-count", value_parser = games::variant)]
    variant: Variant,
    /// The most games to play
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(2..))]
    games: u64,
    /// Iterations of search for each move
    #[arg(long, default_value_t = 5000)]
    iterations: u64,
    /// The two leads to choose between
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,20", allow_hyphen_values = true)]
    sprt: Sprt,
}

/// Four random plies, as in the arena.
fn opening(variant: Variant, number: u64) -> Ultimate {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(number);
    (0..4)
        .fold(games::start(variant), |game, _| game.moves().choose(rng).map_or(game, |cell| game.after(cell)))
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let nets = [Net::new(&files::read_net(&args.new)?), Net::new(&files::read_net(&args.old)?)];
    let mut searches = nets.each_ref().map(|net| Puct::new(net, 64 << 20));
    let mut pairs = Pairs([0; 5]);
    let mut progress = Progress::new("games", 0, args.games);
    let summary = |pairs: Pairs| {
        let Estimate { elo, low, high, .. } = Estimate::of_pairs(pairs);
        format!("{elo:+.0} Elo ({low:+.0} to {high:+.0})")
    };
    while 2 * pairs.count() < args.games && args.sprt.decide(pairs).is_none() {
        let points = Player::BOTH.map(|new| {
            let mut game = opening(args.variant, pairs.count());
            while game.outcome().is_none() {
                let search = &mut searches[usize::from(game.to_move() != new)];
                let result =
                    search.search(&game, SearchLimits::iterations(args.iterations), &Budget::default());
                game.play_unchecked(result.moves()[0].cell);
            }
            game.outcome()
                .and_then(|outcome| outcome.winner())
                .map_or(1, |winner| 2 * usize::from(winner == new))
        });
        pairs.0[points[0] + points[1]] += 1;
        if progress.is_due(2 * pairs.count()) {
            progress.show(2 * pairs.count(), &summary(pairs));
        }
    }
    let verdict = match args.sprt.decide(pairs) {
        Some(Decision::H1) => "the new net wins",
        Some(Decision::H0) => "the new net does not win",
        None => "undecided",
    };
    println!("{} in {} games: {verdict}", summary(pairs), 2 * pairs.count());
    Ok(())
}
