//! One player's lead over another.

use crate::{
    Pairs,
    elo::{Z_95, elo_of_score, score_of_elo},
    sample::Sample,
};

/// Fewer trials than this say too little about their own variance, so the largest is assumed.
pub(crate) const MIN_TRIALS: f64 = 5.0;
const MAX_VARIANCE: f64 = 0.25;

/// An interval that reaches a score of 0 or 1 has no end in Elo, and is cut this near to it: 1200 Elo.
const SCORE_EPSILON: f64 = 0.001;

/// A lead in Elo, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The lead; negative for the weaker player.
    pub elo: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
    /// The likelihood of superiority: the chance that the true lead is above 0.
    pub los: f64,
    /// Whether the results put no limit on the size of the lead, so that the interval was cut.
    pub open_ended: bool,
    variance: f64,
}

impl Estimate {
    /// From independent games.
    pub fn of_games(wins: u64, draws: u64, losses: u64) -> Self {
        Self::of_pairs(Pairs([losses, 0, draws, 0, wins]))
    }

    /// From game pairs that all differ.
    pub fn of_pairs(pairs: Pairs) -> Self {
        Self::with_repeats(pairs, pairs)
    }

    /// From game pairs of which some repeat others. The lead follows the score of `all`, but only the
    /// `distinct` ones are evidence: they set the interval's width, and it surrounds their score too.
    pub fn with_repeats(all: Pairs, distinct: Pairs) -> Self {
        let trials = distinct.count() as f64;
        let evidence = Sample::from(distinct).regularized();
        let score = Sample::from(all).resized(trials).regularized().mean();
        let variance = if trials < MIN_TRIALS { MAX_VARIANCE } else { evidence.variance() };
        let error = (variance / evidence.size()).sqrt();

        let min_score = score.min(evidence.mean());
        let max_score = score.max(evidence.mean());
        let low = min_score - Z_95 * error;
        let high = max_score + Z_95 * error;
        let floor = SCORE_EPSILON.min(min_score / 2.0);
        let ceiling = 1.0 - SCORE_EPSILON.min((1.0 - max_score) / 2.0);
        let cautious_lead = 0.5_f64.clamp(min_score, max_score) - 0.5;
        Self {
            elo: elo_of_score(score),
            low: elo_of_score(low.max(floor)),
            high: elo_of_score(high.min(ceiling)),
            los: libm::erfc(-cautious_lead / error / std::f64::consts::SQRT_2) / 2.0,
            open_ended: low < floor || high > ceiling,
            variance,
        }
    }

    /// Half the width of the interval.
    pub fn error(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether the interval leaves out 0.
    pub fn is_decisive(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// How many trials in all, varying as these do, make a lead of `elo` decisive.
    pub fn trials_to_show(&self, elo: f64) -> u64 {
        (self.variance * (Z_95 / (score_of_elo(elo) - 0.5)).powi(2)).ceil().max(MIN_TRIALS) as u64
    }
}
