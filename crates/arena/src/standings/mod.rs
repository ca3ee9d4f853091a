//! What some games add up to: results, ratings and a verdict.

mod json;
mod ledger;
mod seen;
mod times;
mod verdict;

use std::collections::BTreeMap;

pub(crate) use ledger::Ledger;
use ledger::{Pairing, Trials};
use ratings::{Decision, Estimate, PairTally, Pairs, Rating, Sprt, Trial};
pub use times::MoveTimes;

use crate::{Fault, counted};

/// Games, as one player counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Results {
    /// Those it won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those it lost, by faults too.
    pub losses: u64,
}

impl Results {
    /// How many there are.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 100.
    pub fn percent(&self) -> f64 {
        (100 * self.wins + 50 * self.draws) as f64 / self.games().max(1) as f64
    }
}

/// One player's line in the standings.
#[derive(Clone, Debug)]
pub struct Standing {
    /// As its records have it, so not yet safe to print.
    pub name: String,
    /// Its games.
    pub results: Results,
    /// Its strength among these players.
    pub rating: Rating,
    /// The games it lost on time, by illegal moves or by leaving.
    pub faults: u64,
    /// The first few of those.
    pub examples: Vec<Fault>,
    /// How long it thought.
    pub times: MoveTimes,
    /// Its refused answers in games that it did not lose by a fault.
    retries: u64,
}

impl Standing {
    fn new(name: &str) -> Self {
        let (results, examples, times) = Default::default();
        let rating = Rating { rating: 0.0, low: 0.0, high: 0.0 };
        Self { name: name.to_owned(), results, rating, faults: 0, examples, times, retries: 0 }
    }
}

/// One player against another.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    /// The first one's games.
    pub results: Results,
    /// Its distinct pairs.
    pub pairs: Pairs,
    /// Its lead.
    pub estimate: Estimate,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// Its hypotheses.
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// What it has accepted.
    pub decision: Option<Decision>,
}

/// The standings after some games.
#[derive(Clone, Debug)]
pub struct Standings {
    /// The games that count.
    pub games: u64,
    /// Those that repeat no other, move for move.
    pub distinct_games: u64,
    /// The players, strongest first.
    pub players: Vec<Standing>,
    /// The variants played.
    pub variants: Vec<String>,
    /// What a reader should know before trusting the figures.
    pub notes: Vec<String>,
    /// The test of the first player entered against the second.
    pub test: Option<Test>,
    /// The places in `players`, in the order of entry.
    pub entered: Vec<usize>,
    pairings: BTreeMap<(usize, usize), Pairing>,
    trial: Trial,
}

fn trials(pairing: &Pairing, trial: Trial) -> Trials {
    if trial == Trial::Pair { pairing.pairs } else { pairing.games }
}

impl Standings {
    /// The player in place `a` of `players` against the one in place `b`.
    pub fn duel(&self, a: usize, b: usize) -> Duel {
        let pairing = self.pairing(a, b);
        let Trials { all, distinct } = trials(&pairing, self.trial);
        Duel {
            results: pairing.results(),
            pairs: pairing.pairs.distinct,
            estimate: Estimate::with_repeats(all, distinct),
        }
    }

    fn pairing(&self, a: usize, b: usize) -> Pairing {
        let turned = || self.pairings.get(&(b, a)).map(|pairing| pairing.reversed());
        self.pairings.get(&(a, b)).copied().or_else(turned).unwrap_or_default()
    }
}

impl Ledger {
    pub fn standings(&self) -> Standings {
        let trial = if self.has_single_games { Trial::Game } else { Trial::Pair };
        let tally = |(&(a, b), pairing)| {
            let Trials { all, distinct } = trials(pairing, trial);
            PairTally { a, b, all, distinct }
        };
        let tallies: Vec<PairTally> = self.pairings.iter().map(tally).collect();
        let ratings = ratings::bradley_terry_with_repeats(self.players.len(), &tallies, trial);
        let rated = |(player, rating): (&Standing, Rating)| Standing { rating, ..player.clone() };
        let mut ranked: Vec<(usize, Standing)> =
            self.players.iter().zip(ratings).map(rated).enumerate().collect();
        // Rounded, so that equal players stand in the same order however their games were read.
        ranked
            .sort_by_key(|(_, player)| (-(player.rating.rating * 100.0).round() as i64, player.name.clone()));
        let mut entered = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(place, &(index, _))| entered[index] = place);

        let total =
            |count: fn(&Pairing) -> Pairs| self.pairings.values().map(|pairing| count(pairing).count()).sum();
        let (games, distinct_games) =
            (total(|pairing| pairing.games.all), total(|pairing| pairing.games.distinct));
        let unpaired = if trial == Trial::Pair { games - 2 * total(|pairing| pairing.pairs.all) } else { 0 };
        let tested = self.pairings.get(&(0, 1)).map(|pairing| pairing.pairs.distinct).unwrap_or_default();
        Standings {
            games,
            distinct_games,
            players: ranked.into_iter().map(|(_, player)| player).collect(),
            variants: self.variants.iter().cloned().collect(),
            notes: self.notes(games - distinct_games, unpaired),
            test: self.sprt.map(|sprt| Test { sprt, llr: sprt.llr(tested), decision: self.decision }),
            pairings: self
                .pairings
                .iter()
                .map(|(&(a, b), &pairing)| ((entered[a], entered[b]), pairing))
                .collect(),
            entered,
            trial,
        }
    }

    fn notes(&self, repeats: u64, unpaired: u64) -> Vec<String> {
        let left_out = &self.left_out;
        let counts = [
            (
                repeats,
                "game",
                "repeated another move for move. Repeats count in the score, but narrow no interval.",
            ),
            (unpaired, "game", "had no return game yet. Such games count in the score, but not in the Elo."),
            (left_out.copies, "record", "had been read already, and counted once."),
            (
                left_out.clashes,
                "record",
                "had the id of a different game, and did not count. Give each run its own --seed.",
            ),
            (left_out.aborted, "game", "had no result, and did not count."),
            (left_out.self_play, "game", "had one name on both sides, and did not count."),
        ];
        let note = |(count, noun, rest)| (count > 0).then(|| format!("{} {rest}", counted(count, noun)));
        let mut notes: Vec<String> = counts.into_iter().filter_map(note).collect();
        if self.variants.len() > 1 {
            notes.push("These games are of different variants, and are rated together.".into());
        }
        for player in self.players.iter().filter(|player| player.retries > 0) {
            let answers = counted(player.retries, "refused answer");
            notes.push(format!("{} played on after {answers}; `uttt check` explains them.", player.name));
        }
        notes
    }
}
