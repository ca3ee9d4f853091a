//! Fits the weights of the ultimate evaluation to the results of self-play, and prints them.
//!
//! `cargo run --release -p engine --example fit -- ultimate 4000`
//!
//! The model is `tanh(weights · features / 1000)` for the expected result, so the fit also calibrates the
//! estimates that an analysis shows.

use std::error::Error;

use engine::{Budget, Limits, Spec, features};
use uttt_core::{Game, Player, Position, Variant};

struct Sample {
    features: Vec<f64>,
    /// For the side to move: 1, 0 or -1.
    result: f64,
}

fn self_play(variant: Variant, seed: u64, samples: &mut Vec<Sample>) -> Result<(), Box<dyn Error>> {
    let build = |spec: &str| spec.parse::<Spec>()?.build(variant, seed, Limits::default());
    let mut opener = build("random")?;
    let mut player = build("minimax:depth=5")?;
    let mut position = Position::new(variant, Player::X);
    let mut seen = Vec::new();
    for ply in 0.. {
        let is_opening = ply < 4 + seed % 20;
        let bot = if is_opening { &mut opener } else { &mut player };
        let Some(cell) = bot.choose(&position, &Budget::default()) else { break };
        let next = position.after(cell);
        // A search never evaluates a position with a win in one.
        if !is_opening && next.outcome().is_none() {
            seen.push(*position.as_ultimate().ok_or("only the ultimate variants have weights")?);
        }
        position = next;
    }
    let winner = position.outcome().and_then(|outcome| outcome.winner());
    samples.extend(seen.iter().map(|game| Sample {
        features: features(game).map(f64::from).to_vec(),
        result: winner.map_or(0.0, |winner| if winner == game.to_move() { 1.0 } else { -1.0 }),
    }));
    Ok(())
}

fn predict(weights: &[f64], sample: &Sample) -> f64 {
    weights.iter().zip(&sample.features).map(|(weight, feature)| weight * feature).sum::<f64>().tanh()
}

/// One step of Newton's method on the cross-entropy.
fn improve(weights: &mut [f64], samples: &[Sample]) {
    let n = weights.len();
    // The Hessian, with the gradient as its last column. The 1 on the diagonal keeps it invertible.
    let mut rows: Vec<Vec<f64>> = (0..n).map(|i| (0..=n).map(|j| f64::from(i == j)).collect()).collect();
    for sample in samples {
        let predicted = predict(weights, sample);
        for (row, a) in rows.iter_mut().zip(&sample.features) {
            row.iter_mut()
                .zip(&sample.features)
                .for_each(|(sum, b)| *sum += (1.0 - predicted * predicted) * a * b);
            row[n] += (sample.result - predicted) * a;
        }
    }
    for i in 0..n {
        let pivot = rows[i].clone();
        for row in rows.iter_mut().enumerate().filter_map(|(j, row)| (j != i).then_some(row)) {
            let factor = row[i] / pivot[i];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
    }
    weights.iter_mut().enumerate().for_each(|(i, weight)| *weight += rows[i][n] / rows[i][i]);
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [variant, games] = &args[..] else { return Err("usage: fit VARIANT GAMES".into()) };
    let mut samples = Vec::new();
    (0..games.parse()?).try_for_each(|seed| self_play(variant.parse()?, seed, &mut samples))?;
    let (training, held_out) = samples.split_at(samples.len() * 4 / 5);
    let mut weights = vec![0.0; training.first().ok_or("too few games")?.features.len()];
    (0..10).for_each(|_| improve(&mut weights, training));
    println!("{:.1?}", weights.iter().map(|weight| (1000.0 * weight).round()).collect::<Vec<_>>());

    println!("estimate  mean result  positions held out");
    for band in -4..=4 {
        let is_in_band = |sample: &&Sample| (predict(&weights, sample) * 4.0).round() == f64::from(band);
        let results: Vec<f64> = held_out.iter().filter(is_in_band).map(|sample| sample.result).collect();
        let mean = results.iter().sum::<f64>() / results.len().max(1) as f64;
        println!("{:>+8.2}  {mean:>+11.2}  {:>18}", f64::from(band) / 4.0, results.len());
    }
    Ok(())
}
