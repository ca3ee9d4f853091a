//! Results counted by score.

/// Game pairs, counted by one player's points in them: 0, ½, 1, 1½ and 2.
///
/// A pair is one opening played from both sides. Its two games share their luck, so it is one trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    /// How many pairs there are.
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs as the opponent counts them.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }
}

/// The score of each slot of a [`Sample`].
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The weight of independent trials at each score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample(pub [f64; 5]);

impl From<Pairs> for Sample {
    fn from(pairs: Pairs) -> Self {
        Self(pairs.0.map(|count| count as f64))
    }
}

impl Sample {
    pub fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.average(|score| score)
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.average(|score| (score - mean).powi(2))
    }

    fn average(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(weight, score)| weight * value(score)).sum::<f64>() / self.size()
    }

    /// The same proportions in `size` trials.
    pub fn resized(self, size: f64) -> Self {
        let scale = size / self.size().max(f64::MIN_POSITIVE);
        Self(self.0.map(|weight| if weight > 0.0 { weight * scale } else { 0.0 }))
    }

    /// Adds half a won and half a lost trial if all are alike: a variance of zero would claim certainty.
    pub fn regularized(mut self) -> Self {
        if self.0.iter().filter(|&&weight| weight > 0.0).count() < 2 {
            self.0[0] += 0.5;
            self.0[4] += 0.5;
        }
        self
    }
}
