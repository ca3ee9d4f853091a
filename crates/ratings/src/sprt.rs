//! The sequential probability ratio test, over game pairs and in logistic Elo.

use std::{fmt, str::FromStr};

use crate::{
    Pairs,
    elo::score_of_elo,
    estimate::{Estimate, MIN_TRIALS},
    sample::{SCORES, Sample, Trial, Trials},
};

/// The chance of accepting either hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;

/// The weight of a result that has not been seen, so that no hypothesis is impossible.
const MIN_WEIGHT: f64 = 1e-3;

/// A test of whether a lead is `elo0` or `elo1`. As text it is `ELO0,ELO1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// The hypothesis that a test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The lead is `elo0` or less, rather than `elo1`.
    H0,
    /// The lead is `elo1` or more, rather than `elo0`.
    H1,
}

/// Text that is not two hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write ELO0,ELO1, two numbers from -1000 to 1000 with the smaller first, as in 0,10")]
pub struct SprtError;

impl Sprt {
    /// The lead under the null hypothesis.
    pub fn elo0(&self) -> f64 {
        self.elo0
    }

    /// The lead under the alternative.
    pub fn elo1(&self) -> f64 {
        self.elo1
    }

    /// The log-likelihood ratio at which a test accepts `elo1`; at its negative it accepts `elo0`.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio of `elo1` to `elo0`, discounted while the pairs are few.
    pub fn llr(&self, pairs: Pairs) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let sample = Sample(Sample::from(pairs).regularized().0.map(|weight| weight.max(MIN_WEIGHT)));
        let [under_h0, under_h1] =
            [self.elo0, self.elo1].map(|elo| log_likelihood(&sample, score_of_elo(elo)));
        (under_h1 - under_h0) * Sample::from(pairs).reliability()
    }

    /// The hypothesis that `pairs` are enough to accept, if any.
    pub fn decide(&self, pairs: impl Into<Trials>) -> Option<Decision> {
        let pairs = pairs.into();
        let llr = self.llr(pairs.distinct);
        if (pairs.distinct.count() as f64) < MIN_TRIALS || llr.abs() < Self::bound() {
            return None;
        }
        // A verdict gives the interval too, so that must agree.
        let estimate = Estimate::with_repeats(pairs, Trial::Pair);
        if llr > 0.0 {
            (estimate.low > self.elo0).then_some(Decision::H1)
        } else {
            (estimate.high < self.elo1).then_some(Decision::H0)
        }
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution whose mean is `mean`.
///
/// That distribution divides each observed share by `1 + θ (score − mean)`, and its mean falls as θ rises.
fn log_likelihood(sample: &Sample, mean: f64) -> f64 {
    let terms = || sample.0.iter().zip(SCORES).map(|(&weight, score)| (weight, score - mean));
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..60 {
        let theta = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(weight, gap)| weight * gap / (1.0 + theta * gap)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = theta;
    }
    let theta = f64::midpoint(low, high);
    -terms().map(|(weight, gap)| weight * (1.0 + theta * gap).max(f64::MIN_POSITIVE).ln()).sum::<f64>()
}

impl FromStr for Sprt {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        // Adding zero turns -0 into 0.
        let elo = |text: &str| {
            text.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 1000.0).map(|elo| elo + 0.0)
        };
        match text.split_once(',').and_then(|(elo0, elo1)| elo(elo0).zip(elo(elo1))) {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            _ => Err(SprtError),
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.elo0, self.elo1)
    }
}
