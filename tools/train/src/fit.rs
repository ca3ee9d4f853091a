//! `train fit`: AdamW on the squared error, with a checkpoint to go on from.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use engine::net::inputs::PHASES;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    files,
    model::Model,
    progress::Progress,
    samples::{self, Sample},
};

const BATCH_SIZE: usize = 2048;
/// Adam's decay rates for the running means of the gradient and of its square.
const BETA1: f32 = 0.9;
const BETA2: f32 = 0.995;

/// How much an error counts in each phase. Errors in endings are ten times those in openings and would drown them.
const PHASE_WEIGHTS: [f32; PHASES] = [1.0, 1.0, 1.0, 1.6, 3.5, 7.0, 11.0, 16.0];

/// How much the uncertainty's loss counts beside the value's. It is the likelihood of the error under a Laplace distribution.
const UNCERTAINTY_LOSS_WEIGHT: f32 = 0.02;

const WARM_UP_STEPS: f32 = 100.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of games, all of one variant
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Where to write the net. Until it is done, OUT.checkpoint holds the run
    #[arg(long)]
    out: PathBuf,
    /// The net to start from [default: one of random weights]
    #[arg(long)]
    net: Option<PathBuf>,
    /// How many batches of 2,048 positions to learn from
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    steps: u64,
    /// The learning rate at the start. It falls evenly to 0
    #[arg(long, default_value_t = 0.001, value_parser = fraction)]
    rate: f32,
    /// The weight decay, as a share of the rate
    #[arg(long, default_value_t = 0.02, value_parser = fraction)]
    decay: f32,
    /// How much of a target comes from the later positions of its game: the λ of TD(λ)
    #[arg(long, default_value_t = 0.75, value_parser = fraction)]
    lookahead: f32,
}

fn fraction(text: &str) -> Result<f32> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("it must be a number from 0 to 1")
}

/// All that a run needs to go on exactly as if it had not stopped.
struct Trainer {
    step: u64,
    model: Box<Model>,
    /// Running means of the gradient and of its square.
    moments: [Box<Model>; 2],
}

impl Trainer {
    fn new(model: Box<Model>) -> Self {
        Self { step: 0, model, moments: [Model::zero(), Model::zero()] }
    }

    /// A checkpoint is `header`, the step, and the three sets of floats, in the machine's byte order.
    fn save(&self, path: &Path, header: &str) -> Result<()> {
        let floats = [&self.model, &self.moments[0], &self.moments[1]]
            .map(|part| bytemuck::cast_slice(part.parameters()));
        files::replace(path, &[header.as_bytes(), &self.step.to_ne_bytes(), &floats.concat()].concat())
    }

    fn restore(&mut self, bytes: &[u8], header: &str) -> Result<()> {
        let rest = bytes.strip_prefix(header.as_bytes());
        let rest = rest.context("it is of a run with other games or flags; delete it to start again")?;
        let (step, floats) = rest
            .split_first_chunk()
            .filter(|(_, floats)| floats.len() == 3 * size_of::<Model>())
            .context("it is damaged; delete it to start again")?;
        self.step = u64::from_ne_bytes(*step);
        for (part, floats) in
            [&mut self.model].into_iter().chain(&mut self.moments).zip(floats.chunks(size_of::<Model>()))
        {
            bytemuck::cast_slice_mut(part.parameters_mut()).copy_from_slice(floats);
        }
        Ok(())
    }

    /// Learns from the next batch, and returns its mean squared error.
    fn train_batch(&mut self, samples: &[Sample], args: &Args, gradient: &mut Model) -> f32 {
        let mut inputs = Vec::new();
        let mut ends = vec![0];
        let mut total = 0.0;
        let first = self.step as usize * BATCH_SIZE;
        for position in first..first + BATCH_SIZE {
            // Eight passes over the samples show each in all its symmetries.
            let pass = position / samples.len();
            let index = position % samples.len();
            samples[index].inputs((index + pass) % 8, &mut inputs);
            ends.push(inputs.len());
        }
        for (position, ends) in (first..).zip(ends.windows(2)) {
            let inputs = &inputs[ends[0]..ends[1]];
            let Sample { phase, target, .. } = samples[position % samples.len()];
            let pass = self.model.forward(inputs, phase);
            let error = pass.value() - target;
            let relative_error = ((error.abs() + 0.005) / pass.uncertainty()).min(20.0);
            self.model.backward(
                inputs,
                &pass,
                [PHASE_WEIGHTS[usize::from(phase)] * error, UNCERTAINTY_LOSS_WEIGHT * (1.0 - relative_error)],
                gradient,
            );
            total += error * error;
        }

        self.step += 1;
        let left = 1.0 - (self.step - 1) as f32 / args.steps as f32;
        let rate = args.rate * left * (self.step as f32 / WARM_UP_STEPS).min(1.0);
        let bias_correction = (1.0 - BETA2.powf(self.step as f32)).sqrt();
        let [mean, square] = self.moments.each_mut().map(|moment| moment.parameters_mut());
        let weights = self.model.parameters_mut().iter_mut().zip(gradient.parameters_mut());
        for ((weight, derivative), (mean, square)) in weights.zip(mean.iter_mut().zip(square)) {
            // The tiny term keeps the moments of an input that never occurs clear of the slow subnormal floats.
            let derivative = std::mem::take(derivative) + 1e-15;
            *mean += (1.0 - BETA1) * (derivative - *mean);
            *square += (1.0 - BETA2) * (derivative * derivative - *square);
            *weight -= rate * (bias_correction * *mean / (square.sqrt() + 1e-3) + args.decay * *weight);
        }
        // In the last tenth of the steps the second layer is kept quantised, so that the rest adapts to it.
        self.model.constrain(left < 0.1);
        total / BATCH_SIZE as f32
    }
}

fn loss(model: &Model, samples: &[Sample]) -> f64 {
    let mut inputs = Vec::new();
    let square = |(index, sample): (usize, &Sample)| {
        inputs.clear();
        sample.inputs(index % 8, &mut inputs);
        f64::from(model.forward(&inputs, sample.phase).value() - sample.target).powi(2)
    };
    samples.iter().enumerate().map(square).sum::<f64>() / samples.len() as f64
}

pub(crate) fn run(args: &Args) -> Result<()> {
    ensure!(
        !args.out.exists() || files::read_net(&args.out).is_ok(),
        "{:?} exists and is not a net: name another file with --out",
        args.out
    );
    let model = match &args.net {
        Some(path) => Model::from_weights(&files::read_net(path)?),
        None => Model::random(),
    };
    let [mut samples, held_out] = samples::load(&args.games, args.lookahead)?;
    ensure!(!samples.is_empty(), "there are no games to learn from: the first of each file is held out");
    samples.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));

    let Args { games, net, steps, rate, decay, lookahead, .. } = args;
    let header = &format!(
        "uttt-checkpoint 1 {games:?} {} {net:?} {steps} {rate} {decay} {lookahead}\n",
        samples.len()
    );
    let checkpoint = &args.out.with_added_extension("checkpoint");
    let mut run = Trainer::new(model);
    match fs::read(checkpoint) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => run.save(checkpoint, header)?,
        bytes => bytes
            .map_err(Into::into)
            .and_then(|bytes| run.restore(&bytes, header))
            .with_context(|| format!("cannot go on from {checkpoint:?}"))?,
    }
    eprintln!(
        "{} positions, and {} held out with a loss of {:.5}",
        samples.len(),
        held_out.len(),
        loss(&run.model, &held_out)
    );

    let mut progress = Progress::new("steps", run.step, *steps);
    let mut gradient = Model::zero();
    let mut losses = Vec::new();
    while run.step < *steps {
        losses.push(run.train_batch(&samples, args, &mut gradient));
        if progress.is_due(run.step) {
            let recent = losses.iter().sum::<f32>() / losses.len() as f32;
            progress
                .show(run.step, &format!("loss {recent:.5}, held out {:.5}", loss(&run.model, &held_out)));
            losses.clear();
            run.save(checkpoint, header)?;
        }
    }
    files::replace(&args.out, &run.model.quantised().to_bytes())?;
    fs::remove_file(checkpoint).with_context(|| format!("cannot remove {checkpoint:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restored_run_goes_on_as_if_it_had_not_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let games = vec![concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.games").into()];
        let [samples, _] = samples::load(&games, 0.5).unwrap();
        let args = Args {
            games,
            out: folder.path().join("run"),
            net: None,
            steps: 6,
            rate: 0.01,
            decay: 0.1,
            lookahead: 0.5,
        };
        let train_batch = |run: &mut Trainer| {
            (0..3).map(|_| run.train_batch(&samples, &args, &mut Model::zero())).collect::<Vec<_>>()
        };

        let mut first = Trainer::new(Model::random());
        let mut second = Trainer::new(Model::zero());
        train_batch(&mut first);
        first.save(&args.out, "plan").unwrap();
        let bytes = fs::read(&args.out).unwrap();
        assert!(second.restore(&bytes[..bytes.len() - 1], "plan").is_err());
        second.restore(&bytes, "plan").unwrap();
        assert_eq!(train_batch(&mut first), train_batch(&mut second));
        assert!(first.model.parameters() == second.model.parameters());
    }
}
