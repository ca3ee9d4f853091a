//! `train fit`: a net from stored games.

use std::{fs, io, path::PathBuf};

use anyhow::{Context, Result, ensure};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    files::{self, StoredNet},
    format1,
    model::Model,
    progress::Progress,
    samples::{self, Sample},
    trainer::{BATCH_SIZE, Schedule, Trainer},
};

pub(crate) const DEFAULT_DECAY: f32 = 0.02;
pub(crate) const DEFAULT_LOOKAHEAD: f32 = 0.75;

/// How the values of a net of format 1 are learnt. With few positions it takes fewer steps.
const IMITATION: Schedule = Schedule { steps: 2000, rate: 0.004, decay: DEFAULT_DECAY };
const MAX_IMITATION_PASSES: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of games, all of one variant
    #[arg(required = true)]
    pub(crate) games: Vec<PathBuf>,
    /// Where to write the net. Until it is done, OUT.checkpoint holds the run
    #[arg(long)]
    pub(crate) out: PathBuf,
    /// The net to start from [default: one of random weights]
    #[arg(long)]
    pub(crate) net: Option<PathBuf>,
    /// How many batches of 8,192 positions to learn from
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    pub(crate) steps: u64,
    /// The learning rate at the start. It falls evenly to 0
    #[arg(long, default_value_t = 0.001, value_parser = fraction)]
    pub(crate) rate: f32,
    /// The weight decay, as a share of the rate
    #[arg(long, default_value_t = DEFAULT_DECAY, value_parser = fraction)]
    pub(crate) decay: f32,
    /// How much of a target comes from the later positions of its game: the λ of TD(λ)
    #[arg(long, default_value_t = DEFAULT_LOOKAHEAD, value_parser = fraction)]
    pub(crate) lookahead: f32,
}

pub(crate) fn fraction(text: &str) -> Result<f32> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("it must be a number from 0 to 1")
}

/// A model that gives about the values that `net` does on `samples`.
fn imitate(net: &format1::Net, samples: &[Sample]) -> Box<Model> {
    let steps = IMITATION.steps.min((MAX_IMITATION_PASSES * samples.len()).div_ceil(BATCH_SIZE) as u64);
    let relabel = |sample: &Sample| Sample { target: net.predict(&sample.encoding).value, ..*sample };
    let samples: Vec<_> = samples.iter().take(steps as usize * BATCH_SIZE).map(relabel).collect();
    eprintln!("learning the values of a net of format 1, in {steps} steps");
    let mut run = Trainer::new(Model::random());
    while run.step < steps {
        run.train_batch(&samples, Schedule { steps, ..IMITATION });
    }
    run.model
}

impl Args {
    pub(crate) fn checkpoint(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }
}

/// A checkpoint that this run cannot go on from.
#[derive(Debug, thiserror::Error)]
#[error("cannot go on from {0:?}")]
pub(crate) struct UnusableCheckpoint(PathBuf);

/// Writes the net, or only a checkpoint if `must_stop` says so first.
pub(crate) fn run(args: &Args, must_stop: &dyn Fn() -> bool) -> Result<()> {
    ensure!(
        !args.out.exists() || StoredNet::read(&args.out).is_ok(),
        "{:?} exists and is not a net: name another file with --out",
        args.out
    );
    let start = args.net.as_deref().map(StoredNet::read).transpose()?;
    let [mut samples, held_out] = samples::load(&args.games, args.lookahead)?;
    ensure!(!samples.is_empty(), "there are no games to learn from: the first of each file is held out");
    samples.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));

    let &Args { ref games, ref net, steps, rate, decay, lookahead, .. } = args;
    let header = &format!(
        "uttt-checkpoint 3 {games:?} {} {net:?} {steps} {rate} {decay} {lookahead}\n",
        samples.len()
    );
    let checkpoint = &args.checkpoint();
    let mut run = match fs::read(checkpoint) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Trainer::new(match start {
            Some(StoredNet::Current(weights)) => Model::from_weights(&weights),
            Some(StoredNet::Format1(net)) => imitate(&net, &samples),
            None => Model::random(),
        }),
        bytes => bytes
            .map_err(Into::into)
            .and_then(|bytes| Trainer::restore(&bytes, header))
            .with_context(|| UnusableCheckpoint(checkpoint.clone()))?,
    };
    run.save(checkpoint, header)?;
    eprintln!(
        "{} positions, and {} held out with a loss of {:.5}",
        samples.len(),
        held_out.len(),
        run.loss(&held_out)
    );

    let mut progress = Progress::new("steps", run.step, steps);
    let mut losses = Vec::new();
    while run.step < steps {
        if must_stop() {
            return run.save(checkpoint, header);
        }
        losses.push(run.train_batch(&samples, Schedule { steps, rate, decay }));
        if progress.is_due(run.step) {
            let recent = losses.iter().sum::<f32>() / losses.len() as f32;
            let held_out = run.loss(&held_out);
            progress.show(run.step, &format!("loss {recent:.5}, held out {held_out:.5}"));
            losses.clear();
            run.save(checkpoint, header)?;
        }
    }
    files::replace(&args.out, &run.model.quantised().to_bytes())?;
    files::remove(checkpoint)
}
