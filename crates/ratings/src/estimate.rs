//! One player's lead over another.

use crate::{
    Pairs,
    elo::{Z_95, elo_of_score, score_of_elo},
    sample::{STUDENT_TRIALS, Sample, Trial, Trials},
};

/// Fewer trials than this say too little about their own variance, so the largest is assumed.
pub(crate) const MIN_TRIALS: f64 = 5.0;

/// An interval that reaches a score of 0 or 1 has no end in Elo, and is cut this near to it: 1200 Elo.
const SCORE_EPSILON: f64 = 0.001;

/// A lead in Elo, with its 95% interval.
///
/// The interval is Wilson's score interval with a continuity correction, for as many coin flips as would
/// vary like these trials.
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
    /// What a trial would be worth, in coin flips, if there were many that varied as these do.
    flips_in_the_long_run: f64,
    trial: Trial,
}

impl Estimate {
    /// From game pairs that all differ.
    pub fn of_pairs(pairs: Pairs) -> Self {
        Self::with_repeats(Trials::independent(pairs), Trial::Pair)
    }

    /// From trials of which some repeat others. The lead follows the score of `all`, but only the
    /// `distinct` ones are evidence: they set the interval's width, and it surrounds their score too.
    pub fn with_repeats(Trials { all, distinct }: Trials, trial: Trial) -> Self {
        if distinct.count() == 0 {
            let high = elo_of_score(1.0 - SCORE_EPSILON);
            return Self {
                elo: 0.0,
                low: -high,
                high,
                los: 0.5,
                open_ended: true,
                flips_in_the_long_run: 1.0,
                trial,
            };
        }
        let evidence = Sample::from(distinct);
        let trials = evidence.size();
        let all = Sample::from(all).resized(trials);
        let score = all.regularized().mean();
        let flips_per_trial = |variance| {
            if trials < MIN_TRIALS { 1.0 } else { trial.games() / evidence.dispersion(variance, trial) }
        };
        let flips = trials * flips_per_trial(evidence.variance() / evidence.reliability());

        let correction = half_point(trial) / trials;
        let min_score = all.mean().min(evidence.mean()) - correction;
        let max_score = all.mean().max(evidence.mean()) + correction;
        let low = wilson_low(min_score, flips);
        let high = 1.0 - wilson_low(1.0 - max_score, flips);
        let floor = SCORE_EPSILON.min(score / 2.0);
        let ceiling = 1.0 - SCORE_EPSILON.min((1.0 - score) / 2.0);
        let cautious_lead = 0.5_f64.clamp(min_score, max_score) - 0.5;
        Self {
            elo: elo_of_score(score),
            low: elo_of_score(low.max(floor)),
            high: elo_of_score(high.min(ceiling)),
            los: libm::erfc(-cautious_lead * (2.0 * flips).sqrt()) / 2.0,
            open_ended: low < floor || high > ceiling,
            flips_in_the_long_run: flips_per_trial(evidence.variance()),
            trial,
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
        // This solves `lead − half_point / n = margin / √n` for √n.
        let lead = (score_of_elo(elo) - 0.5).abs();
        let margin = Z_95 / (2.0 * self.flips_in_the_long_run.sqrt());
        let root = (margin + (margin * margin + 4.0 * lead * half_point(self.trial)).sqrt()) / (2.0 * lead);
        (root * root + STUDENT_TRIALS).ceil().max(MIN_TRIALS) as u64
    }
}

/// What half a point adds to the score of one trial.
fn half_point(trial: Trial) -> f64 {
    0.5 / trial.games()
}

/// The lowest chance of heads that a share `score` of heads in `flips` coin flips does not rule out.
fn wilson_low(score: f64, flips: f64) -> f64 {
    if score <= 0.0 {
        return 0.0;
    }
    let weight = Z_95 * Z_95 / flips;
    (score + weight / 2.0 - (weight * (score * (1.0 - score) + weight / 4.0)).sqrt()) / (1.0 + weight)
}
