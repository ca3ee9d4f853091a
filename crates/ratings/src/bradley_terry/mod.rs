//! Bradley-Terry ratings: the strengths that make everyone's results likeliest.
//!
//! A draw is half a win. Each player is also credited with one draw against a fixed average player, which
//! keeps perfect scores finite. Ratings of players in different [`groups`](crate::groups) do not compare.

mod fit;
mod variance;

use std::collections::BTreeMap;

use fit::{Matchup, centred};

use crate::{
    Pairs,
    elo::{ELO_PER_LOGIT, Z_95},
    sample::{Sample, Trial},
};

/// Player `a`'s results against player `b`, in independent games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// One player's index.
    pub a: usize,
    /// The other's.
    pub b: usize,
    /// The games that `a` won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games that `b` won.
    pub losses: u64,
}

/// Player `a`'s results against player `b`, in trials of which some may repeat others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairTally {
    /// One player's index.
    pub a: usize,
    /// The other's.
    pub b: usize,
    /// Every trial, which gives the score.
    pub all: Pairs,
    /// The trials that repeat no other, which give the score its weight.
    pub distinct: Pairs,
}

/// A strength in Elo above the mean of all players, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The likeliest strength.
    pub rating: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// Rates `players` players, in the order of their indices. The order of `tallies` makes no difference,
/// and one that names a player twice or an index out of range is ignored.
///
/// ```
/// use ratings::{Tally, bradley_terry};
///
/// let ratings = bradley_terry(2, &[Tally { a: 0, b: 1, wins: 760, draws: 0, losses: 240 }]);
/// assert_eq!(ratings[0].rating.round(), 100.0);
/// ```
pub fn bradley_terry(players: usize, tallies: &[Tally]) -> Vec<Rating> {
    let tallies = tallies.iter().map(|&Tally { a, b, wins, draws, losses }| {
        let games = Pairs([losses, 0, draws, 0, wins]);
        PairTally { a, b, all: games, distinct: games }
    });
    rate(players, &matchups(players, tallies, Trial::Game))
}

/// As [`bradley_terry`], with repeats that count in the score but are no evidence.
pub fn bradley_terry_with_repeats(players: usize, tallies: &[PairTally], trial: Trial) -> Vec<Rating> {
    rate(players, &matchups(players, tallies.iter().copied(), trial))
}

fn matchups(players: usize, tallies: impl Iterator<Item = PairTally>, trial: Trial) -> Vec<Matchup> {
    let mut merged = BTreeMap::<_, [Pairs; 2]>::new();
    for PairTally { a, b, all, distinct } in tallies.filter(|t| t.a != t.b && t.a.max(t.b) < players) {
        for (sum, pairs) in merged.entry((a.min(b), a.max(b))).or_default().iter_mut().zip([all, distinct]) {
            let pairs = if a < b { pairs } else { pairs.reversed() };
            sum.0 = std::array::from_fn(|slot| sum.0[slot].saturating_add(pairs.0[slot]));
        }
    }
    let matchup = |((a, b), samples): ((usize, usize), [Pairs; 2])| {
        let [all, distinct] = samples.map(Sample::from);
        let games = distinct.size() * trial.games();
        let dispersion = distinct.dispersion(distinct.variance(), trial);
        (games > 0.0 && all.size() > 0.0).then(|| Matchup { a, b, games, score: all.mean(), dispersion })
    };
    merged.into_iter().filter_map(matchup).collect()
}

fn rate(players: usize, matchups: &[Matchup]) -> Vec<Rating> {
    let strengths = fit::strengths(players, matchups);
    let variances = variance::variances(&fit::Hessian::at(&strengths, matchups));
    let rating = |(strength, variance): (f64, f64)| {
        let rating = strength * ELO_PER_LOGIT;
        let error = Z_95 * variance.sqrt() * ELO_PER_LOGIT;
        Rating { rating, low: rating - error, high: rating + error }
    };
    centred(strengths).into_iter().zip(variances).map(rating).collect()
}
