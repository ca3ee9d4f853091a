//! Bradley-Terry ratings: the strengths that make everyone's results likeliest.
//!
//! A draw is half a win. Each player is also credited with one imagined draw, which keeps perfect
//! scores finite. Ratings of players in different [`groups`](crate::groups) do not compare.

mod anchors;
mod fit;
mod variance;

use std::collections::BTreeMap;

use anchors::Role;
use fit::{Evidence, Hessian, Matchup, centred};
use variance::Origin;

use crate::{
    Pairs,
    elo::{ELO_PER_LOGIT, Z_95},
    sample::{Sample, Trial},
};

/// A player who has won every game, or lost every one, has no bound on that side. This many Elo stand for none.
const OPEN_END: f64 = 1200.0;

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

impl From<&Tally> for PairTally {
    fn from(&Tally { a, b, wins, draws, losses }: &Tally) -> Self {
        let games = Pairs([losses, 0, draws, 0, wins]);
        Self { a, b, all: games, distinct: games }
    }
}

/// A strength in Elo, with its 95% interval. Unless it is anchored, the mean of all players is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The likeliest strength.
    pub rating: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Rating {
    /// From a strength in log-odds, and its variance.
    fn new(strength: f64, variance: f64) -> Self {
        let rating = strength * ELO_PER_LOGIT;
        let error = Z_95 * variance.sqrt() * ELO_PER_LOGIT;
        Self { rating, low: rating - error, high: rating + error }
    }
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
    rate(players, matchups(players, tallies.iter().map(PairTally::from), Trial::Game))
}

/// As [`bradley_terry`], with repeats that count in the score but are no evidence.
pub fn bradley_terry_with_repeats(players: usize, tallies: &[PairTally], trial: Trial) -> Vec<Rating> {
    rate(players, matchups(players, tallies.iter().copied(), trial))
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

fn rate(players: usize, matchups: Vec<Matchup>) -> Vec<Rating> {
    let evidence = Evidence::with_prior(players, matchups, 1.0);
    let strengths = fit::strengths(&evidence);
    let variances = variance::variances(&Hessian::at(&strengths, &evidence), Origin::Mean);
    std::iter::zip(centred(strengths), variances)
        .map(|(strength, variance)| Rating::new(strength, variance))
        .collect()
}

/// Rates players on the scale of those whose rating is `pinned`, which get no interval.
///
/// ```
/// use ratings::{Tally, anchored_ratings};
///
/// let tallies = [Tally { a: 0, b: 1, wins: 7600, draws: 0, losses: 2400 }];
/// let ratings = anchored_ratings(&[None, Some(920.0)], &tallies);
/// assert_eq!([ratings[0].rating.round(), ratings[1].rating], [1120.0, 920.0]);
/// ```
pub fn anchored_ratings(pinned: &[Option<f64>], tallies: &[Tally]) -> Vec<Rating> {
    let matchups = matchups(pinned.len(), tallies.iter().map(PairTally::from), Trial::Game);
    // Whether each player has ever gained a point, and ever dropped one.
    let mut has_scored = vec![[false; 2]; pinned.len()];
    for &Matchup { a, b, score, .. } in &matchups {
        for (player, score) in [(a, score), (b, 1.0 - score)] {
            has_scored[player][0] |= score > 0.0;
            has_scored[player][1] |= score < 1.0;
        }
    }
    let roles = anchors::roles(pinned);
    let evidence = anchors::evidence(&roles, matchups);
    let strengths = fit::strengths(&evidence);
    let variances = variance::variances(&Hessian::at(&strengths, &evidence), Origin::Anchors);
    let rating = |player: usize| {
        let index = match roles[player] {
            Role::Pinned(rating) => return Rating { rating, low: rating, high: rating },
            Role::Fitted(index) => index,
        };
        let Rating { rating, low, high } = Rating::new(strengths[index] + anchors::CENTRE, variances[index]);
        let [below, above] = has_scored[player].map(|is_bounded| if is_bounded { 0.0 } else { OPEN_END });
        Rating { rating, low: low.min(rating - below), high: high.max(rating + above) }
    };
    (0..pinned.len()).map(rating).collect()
}
