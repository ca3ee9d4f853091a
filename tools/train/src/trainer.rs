//! AdamW on the squared error, with a checkpoint to go on from.

use std::path::Path;

use anyhow::{Context, Result};
use engine::net::{inputs::PHASES, squash, weights::OUTPUTS};
use fearless_simd::{Level, dispatch};

use crate::{
    backprop::run_batch,
    files,
    first_layer::FirstLayer,
    model::{Model, Section},
    samples::Sample,
};

/// The encoder costs much the same for a batch of any size.
pub(crate) const BATCH_SIZE: usize = 8192;

/// Adam's decay rates for the running means of the gradient and of its square.
const BETA1: f32 = 0.9;
const BETA2: f32 = 0.995;

/// How much an error counts in each phase. Errors in endings are ten times those in openings and would drown them.
const PHASE_WEIGHTS: [f32; PHASES] = [1.0, 1.0, 1.0, 1.6, 3.5, 7.0, 11.0, 16.0];

/// How much the uncertainty's loss counts beside the value's. It is the likelihood of the error under a Laplace distribution.
const UNCERTAINTY_LOSS_WEIGHT: f32 = 0.02;

const WARM_UP_STEPS: f32 = 25.0;

/// How a run learns.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) steps: u64,
    /// The learning rate at the start. It falls evenly to 0.
    pub(crate) rate: f32,
    /// The weight decay, as a share of the rate.
    pub(crate) decay: f32,
}

/// Adam's settings for one step of some weights.
#[derive(Clone, Copy)]
struct Update {
    rate: f32,
    decay: f32,
    epsilon: f32,
    bias_correction: f32,
}

/// All that a run needs to go on exactly as if it had not stopped.
pub(crate) struct Trainer {
    pub(crate) step: u64,
    pub(crate) model: Box<Model>,
    /// Running means of the gradient and of its square.
    moments: [Box<Model>; 2],
    /// All 0 between steps.
    gradient: Box<Model>,
    first_layer: FirstLayer,
}

impl Trainer {
    pub(crate) fn new(model: Box<Model>) -> Self {
        Self {
            step: 0,
            model,
            moments: [Model::zero(), Model::zero()],
            gradient: Model::zero(),
            first_layer: FirstLayer::default(),
        }
    }

    /// A checkpoint is `header`, the step, and the three sets of floats, in the machine's byte order.
    pub(crate) fn save(&self, path: &Path, header: &str) -> Result<()> {
        let floats = [&self.model, &self.moments[0], &self.moments[1]]
            .map(|part| bytemuck::cast_slice(part.parameters()));
        files::replace(path, &[header.as_bytes(), &self.step.to_ne_bytes(), &floats.concat()].concat())
    }

    pub(crate) fn restore(bytes: &[u8], header: &str) -> Result<Self> {
        let rest = bytes.strip_prefix(header.as_bytes());
        let rest = rest.context("it is of a run with other games or flags; delete it to start again")?;
        let (step, floats) = rest
            .split_first_chunk()
            .filter(|(_, floats)| floats.len() == 3 * size_of::<Model>())
            .context("it is damaged; delete it to start again")?;
        let mut run = Self { step: u64::from_ne_bytes(*step), ..Self::new(Model::zero()) };
        for (part, floats) in
            [&mut run.model].into_iter().chain(&mut run.moments).zip(floats.chunks(size_of::<Model>()))
        {
            bytemuck::cast_slice_mut(part.parameters_mut()).copy_from_slice(floats);
        }
        Ok(run)
    }

    /// Learns from the next batch, and returns its mean squared error.
    pub(crate) fn train_batch(&mut self, samples: &[Sample], schedule: Schedule) -> f32 {
        let first = self.step as usize * BATCH_SIZE;
        let batch: Vec<_> =
            (first..first + BATCH_SIZE).map(|position| samples[position % samples.len()]).collect();
        let mut total = 0.0;
        let mut derivatives = |sample: &Sample, [output, log_uncertainty]: [f32; OUTPUTS]| {
            let error = squash(output) - sample.target;
            total += error * error;
            let one_plus_square = 1.0 + output * output;
            let relative_error = ((error.abs() + 0.005) / log_uncertainty.exp2()).min(20.0);
            [
                PHASE_WEIGHTS[sample.encoding.phase()] * error / (one_plus_square * one_plus_square.sqrt()),
                UNCERTAINTY_LOSS_WEIGHT * (1.0 - relative_error),
            ]
        };
        run_batch(&mut self.first_layer, &self.model, &batch, Some(&mut self.gradient), &mut derivatives);

        let left = 1.0 - self.step as f32 / schedule.steps as f32;
        self.step += 1;
        let usual = Update {
            rate: schedule.rate * left * (self.step as f32 / WARM_UP_STEPS).min(1.0),
            decay: schedule.decay,
            epsilon: 1e-3,
            bias_correction: (1.0 - BETA2.powf(self.step as f32)).sqrt(),
        };
        for (range, section) in Model::sections() {
            let update = match section {
                Section::Usual => usual,
                // Most are rare, and at the usual rate their weights would learn the few games that have them.
                Section::Censuses => {
                    Update { rate: 0.3 * usual.rate, decay: 10.0 * usual.decay, epsilon: 0.05, ..usual }
                }
                // These are several times as large as the other weights.
                Section::EncoderInputs => Update { rate: 5.0 * usual.rate, ..usual },
            };
            let [mean, square] = &mut self.moments;
            let parts = [&mut self.model, &mut self.gradient, mean, square];
            let parts = parts.map(|part| &mut part.parameters_mut()[range.clone()]);
            dispatch!(Level::new(), _simd => adam(parts, update));
        }
        total / BATCH_SIZE as f32
    }

    /// The mean squared error.
    pub(crate) fn loss(&mut self, samples: &[Sample]) -> f64 {
        let mut total = 0.0;
        for batch in samples.chunks(BATCH_SIZE) {
            run_batch(&mut self.first_layer, &self.model, batch, None, &mut |sample, [output, _]| {
                total += f64::from(squash(output) - sample.target).powi(2);
                [0.0; OUTPUTS]
            });
        }
        total / samples.len() as f64
    }
}

/// Moves the weights, and clears the gradient.
#[inline(always)]
fn adam(parts: [&mut [f32]; 4], update: Update) {
    let [weights, gradient, means, squares] = parts;
    let Update { rate, decay, epsilon, bias_correction } = update;
    for ((weight, derivative), (mean, square)) in
        weights.iter_mut().zip(gradient).zip(means.iter_mut().zip(squares))
    {
        // The tiny term keeps the moments of an input that never occurs clear of the slow subnormal floats.
        let derivative = std::mem::take(derivative) + 1e-15;
        *mean += (1.0 - BETA1) * (derivative - *mean);
        *square += (1.0 - BETA2) * (derivative * derivative - *square);
        *weight -= rate * (bias_correction * *mean / (square.sqrt() + epsilon) + decay * *weight);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples;

    #[test]
    fn a_restored_run_goes_on_as_if_it_had_not_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("run");
        let games = [concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.games").into()];
        let [samples, _] = samples::load(&games, 0.5).unwrap();
        let schedule = Schedule { steps: 6, rate: 0.01, decay: 0.1 };
        let train =
            |run: &mut Trainer| (0..3).map(|_| run.train_batch(&samples, schedule)).collect::<Vec<_>>();

        let mut first = Trainer::new(Model::random());
        train(&mut first);
        first.save(path, "plan").unwrap();
        let bytes = std::fs::read(path).unwrap();
        assert!(Trainer::restore(&bytes[..bytes.len() - 1], "plan").is_err());
        let mut second = Trainer::restore(&bytes, "plan").unwrap();
        assert_eq!(train(&mut first), train(&mut second));
        assert!(first.model.parameters() == second.model.parameters());
    }
}
