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
use uttt_core::Wdl;
use variance::Origin;

use crate::{
    Pairs,
    elo::{ELO_PER_LOGIT, Z_95},
    sample::{Sample, Trial, Trials},
};

/// A player who has won every game, or lost every one, has no bound on that side. This many Elo stand for none.
const OPEN_END: f64 = 1200.0;

/// Player `a`'s results against player `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    /// One player's index.
    pub a: usize,
    /// The other's.
    pub b: usize,
    /// What `a` scored.
    pub trials: Trials,
}

impl Pairing {
    /// The pairing of single games that all differ.
    pub fn of_games(a: usize, b: usize, results: Wdl) -> Self {
        Self { a, b, trials: Trials::independent(results.into()) }
    }
}

/// A strength in Elo, with its 95% interval. Unless it is anchored, the mean of all players is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// Rates `players` players, in the order of their indices. The order of `pairings` makes no difference,
/// and one that names a player twice or an index out of range is ignored.
///
/// ```
/// use ratings::{Pairing, Trial, bradley_terry};
/// use uttt_core::Wdl;
///
/// let pairing = Pairing::of_games(0, 1, Wdl { wins: 760, draws: 0, losses: 240 });
/// assert_eq!(bradley_terry(2, &[pairing], Trial::Game)[0].rating.round(), 100.0);
/// ```
pub fn bradley_terry(players: usize, pairings: &[Pairing], trial: Trial) -> Vec<Rating> {
    let evidence = Evidence::with_prior(players, matchups(players, pairings, trial), 1.0);
    let strengths = fit::strengths(&evidence);
    let variances = variance::variances(&Hessian::at(&strengths, &evidence), Origin::Mean);
    std::iter::zip(centred(strengths), variances)
        .map(|(strength, variance)| Rating::new(strength, variance))
        .collect()
}

fn matchups(players: usize, pairings: &[Pairing], trial: Trial) -> Vec<Matchup> {
    let mut merged = BTreeMap::<_, [Pairs; 2]>::new();
    for &Pairing { a, b, trials } in pairings.iter().filter(|it| it.a != it.b && it.a.max(it.b) < players) {
        for (sum, pairs) in
            merged.entry((a.min(b), a.max(b))).or_default().iter_mut().zip([trials.all, trials.distinct])
        {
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

/// Rates players on the scale of those whose rating is `pinned`, which get no interval.
///
/// ```
/// use ratings::{Pairing, Trial, anchored_ratings};
/// use uttt_core::Wdl;
///
/// let pairing = Pairing::of_games(0, 1, Wdl { wins: 7600, draws: 0, losses: 2400 });
/// let ratings = anchored_ratings(&[None, Some(920.0)], &[pairing], Trial::Game);
/// assert_eq!([ratings[0].rating.round(), ratings[1].rating], [1120.0, 920.0]);
/// ```
pub fn anchored_ratings(pinned: &[Option<f64>], pairings: &[Pairing], trial: Trial) -> Vec<Rating> {
    let matchups = matchups(pinned.len(), pairings, trial);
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
