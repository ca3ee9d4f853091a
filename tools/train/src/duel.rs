//! `train duel`: two nets under the same search, judged by the arena's sequential test.

use std::{fmt, path::PathBuf};

use anyhow::Result;
use engine::{
    Budget,
    net::Evaluator,
    puct::{Puct, SearchLimits},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};
use ratings::{Decision, Estimate, Pairs, Sprt};
use serde::{Deserialize, Serialize};
use uttt_core::{Game, Player, Ultimate, Variant};

use crate::{files::StoredNet, games, progress::Progress};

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

/// One net's lead over another in Elo, with its 95% interval.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub(crate) elo: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) games: u64,
}

impl Lead {
    pub(crate) fn of(pairs: Pairs) -> Self {
        let Estimate { elo, low, high, .. } = Estimate::of_pairs(pairs);
        Self { elo, low, high, games: 2 * pairs.count() }
    }
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:+.0} Elo ({:+.0} to {:+.0})", self.elo, self.low, self.high))
    }
}

/// The terms of a duel.
#[derive(Clone, Copy)]
pub(crate) struct Duel {
    pub(crate) variant: Variant,
    pub(crate) iterations: u64,
    pub(crate) games: u64,
    /// With none, all the games are played.
    pub(crate) sprt: Option<Sprt>,
    pub(crate) first_opening: u64,
}

impl Duel {
    /// The results of the first net, as far as it got before `must_stop` said so.
    pub(crate) fn play(&self, nets: [&dyn Evaluator; 2], must_stop: &dyn Fn() -> bool) -> Pairs {
        let mut searches = nets.map(|net| Puct::new(net, 64 << 20));
        let mut pairs = Pairs([0; 5]);
        let mut progress = Progress::new("games", 0, self.games);
        let limits = SearchLimits::iterations(self.iterations);
        while 2 * pairs.count() < self.games
            && self.sprt.and_then(|sprt| sprt.decide(pairs)).is_none()
            && !must_stop()
        {
            let points = Player::BOTH.map(|new| {
                let mut game = opening(self.variant, self.first_opening + pairs.count());
                loop {
                    if let Some(outcome) = game.outcome() {
                        return outcome.result_for(new).half_points();
                    }
                    let search = &mut searches[usize::from(game.to_move() != new)];
                    game.play_unchecked(search.search(&game, limits, &Budget::default()).moves()[0].cell);
                }
            });
            pairs.0[points[0] + points[1]] += 1;
            if progress.is_due(2 * pairs.count()) {
                progress.show(2 * pairs.count(), &Lead::of(pairs).to_string());
            }
        }
        pairs
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let new = StoredNet::read(&args.new)?.evaluator();
    let old = StoredNet::read(&args.old)?.evaluator();
    let &Args { variant, iterations, games, sprt, .. } = args;
    let pairs = Duel { variant, iterations, games, sprt: Some(sprt), first_opening: 0 }
        .play([&*new, &*old], &|| false);
    let verdict = match sprt.decide(pairs) {
        Some(Decision::H1) => "the new net wins",
        Some(Decision::H0) => "the new net does not win",
        None => "undecided",
    };
    println!("{} in {} games: {verdict}", Lead::of(pairs), 2 * pairs.count());
    Ok(())
}
