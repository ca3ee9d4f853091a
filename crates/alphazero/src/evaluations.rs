//! What the net says of a batch.

use uttt_core::Variant;

/// The net's answers, in the order of the [leaves](crate::Job::leaves).
#[derive(Clone, Copy, Debug, Default)]
pub struct Evaluations<'a> {
    /// For each leaf, a weight of 0 or more for every [action](Variant::action), on any scale.
    pub priors: &'a [f32],
    /// For each leaf, the expected result for the side to move, from -1 to 1.
    pub values: &'a [f32],
}

impl<'a> Evaluations<'a> {
    pub(crate) fn rows(self, variant: Variant) -> impl Iterator<Item = (&'a [f32], f32)> {
        self.priors.chunks_exact(variant.area() as usize).zip(self.values.iter().copied())
    }

    /// Takes the first `rows` away.
    pub(crate) fn split_off(&mut self, rows: usize, variant: Variant) -> Self {
        let (priors, values);
        (priors, self.priors) = self.priors.split_at(rows * variant.area() as usize);
        (values, self.values) = self.values.split_at(rows);
        Self { priors, values }
    }
}
