//! The net's outputs for a batch of positions, and the gradient of a loss on them.

use std::array::from_fn;

use engine::net::weights::{L1, L2, OUTPUTS, POOL_DIVISOR};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::{
    first_layer::FirstLayer,
    model::{Head, Model, TILES},
    samples::Sample,
    vectors::{LANES, Vectors, clip, load},
};

type Pooled<S> = Vectors<S, TILES>;
type Hidden<S> = Vectors<S, { L2 / LANES }>;

/// Takes a sample and its raw outputs, and gives a loss's derivatives in those.
type Loss<'a> = dyn FnMut(&Sample, [f32; OUTPUTS]) -> [f32; OUTPUTS] + 'a;

/// Calls `loss` for each sample, and adds the whole gradient to `gradient`, if there is one.
pub(crate) fn run_batch(
    first_layer: &mut FirstLayer,
    model: &Model,
    samples: &[Sample],
    gradient: Option<&mut Model>,
    loss: &mut Loss<'_>,
) {
    // One phase at a time keeps its head in the cache.
    let mut samples = samples.to_vec();
    samples.sort_by_key(|sample| sample.encoding.phase());
    dispatch!(Level::new(), simd => run_sorted(simd, first_layer, model, &samples, gradient, loss));
}

#[inline(always)]
fn run_sorted<S: Simd>(
    simd: S,
    first_layer: &mut FirstLayer,
    model: &Model,
    samples: &[Sample],
    mut gradient: Option<&mut Model>,
    loss: &mut Loss<'_>,
) {
    first_layer.forward(simd, model, &samples.iter().map(|sample| sample.encoding).collect::<Vec<_>>());
    let mut position = 0;
    for samples in samples.chunk_by(|a, b| a.encoding.phase() == b.encoding.phase()) {
        let phase = samples[0].encoding.phase();
        let head = &model.heads[phase];
        let by_input = from_fn(|from| from_fn(|to| head.l2[to][from]));
        for sample in samples {
            let pooled = pool(simd, first_layer, position);
            let hidden = second_layer(simd, head, &by_input, pooled);
            let mut outputs = [0.0; OUTPUTS];
            for (output, out) in outputs.iter_mut().enumerate() {
                *out = head.output_bias[output] + hidden.dot(&head.output[output]);
            }
            let derivatives = loss(sample, outputs);
            if let Some(gradient) = &mut gradient {
                let d_pooled = backward_through_head(
                    simd,
                    head,
                    pooled,
                    hidden,
                    derivatives,
                    &mut gradient.heads[phase],
                );
                backward_through_pool(simd, first_layer, position, d_pooled);
            }
            position += 1;
        }
    }
    if let Some(gradient) = gradient {
        first_layer.backward(simd, model, gradient);
    }
}

#[inline(always)]
fn pool<S: Simd>(simd: S, first_layer: &FirstLayer, position: usize) -> Pooled<S> {
    let mut pooled = Pooled::zero(simd);
    for (total, tiles) in pooled.0.iter_mut().zip(&first_layer.values) {
        for sums in &tiles[position].0 {
            let clipped = clip(load(simd, sums));
            *total = clipped.mul_add(clipped, *total);
        }
        *total *= 1.0 / POOL_DIVISOR as f32;
    }
    pooled
}

/// `by_input` is the head's second layer, transposed.
#[inline(always)]
fn second_layer<S: Simd>(simd: S, head: &Head, by_input: &[[f32; L2]; L1], pooled: Pooled<S>) -> Hidden<S> {
    let mut hidden = Hidden::zero(simd);
    hidden.add_scaled(&head.l2_bias, 1.0);
    for (weights, unit) in by_input.iter().zip(pooled.to_array::<L1>()) {
        hidden.add_scaled(weights, unit);
    }
    for sums in &mut hidden.0 {
        *sums = clip(*sums);
    }
    hidden
}

/// Returns the derivatives in the pooled units.
#[inline(always)]
fn backward_through_head<S: Simd>(
    simd: S,
    head: &Head,
    pooled: Pooled<S>,
    hidden: Hidden<S>,
    derivatives: [f32; OUTPUTS],
    gradient: &mut Head,
) -> Pooled<S> {
    let mut d_hidden = Hidden::zero(simd);
    for (output, derivative) in derivatives.into_iter().enumerate() {
        gradient.output_bias[output] += derivative;
        hidden.add_scaled_to(&mut gradient.output[output], derivative);
        d_hidden.add_scaled(&head.output[output], derivative);
    }
    let d_hidden = d_hidden.to_array::<L2>();
    // Clipped units pass nothing back. A branch on each would often be mispredicted.
    let mut active = [0; L2];
    let mut count = 0;
    for (unit, value) in hidden.to_array::<L2>().into_iter().enumerate() {
        active[count % L2] = unit;
        count += usize::from((value > 0.0) & (value < 1.0));
    }
    let mut d_pooled = Pooled::zero(simd);
    for &unit in &active[..count] {
        gradient.l2_bias[unit] += d_hidden[unit];
        pooled.add_scaled_to(&mut gradient.l2[unit], d_hidden[unit]);
        d_pooled.add_scaled(&head.l2[unit], d_hidden[unit]);
    }
    d_pooled
}

/// Turns the first layer's sums into its derivatives.
#[inline(always)]
fn backward_through_pool<S: Simd>(
    simd: S,
    first_layer: &mut FirstLayer,
    position: usize,
    d_pooled: Pooled<S>,
) {
    for (&d_pooled, tiles) in d_pooled.0.iter().zip(&mut first_layer.values) {
        let scale = d_pooled * (2.0 / POOL_DIVISOR as f32);
        for units in &mut tiles[position].0 {
            let sums = load(simd, units);
            sums.simd_lt(1.0).select(sums.max(0.0) * scale, f32x16::splat(simd, 0.0)).store_array(units);
        }
    }
}

#[cfg(test)]
mod tests {
    use engine::net::{Evaluator, Net, embedded, parts::Encoding, squash, weights::Weights};
    use uttt_core::{Game, Ultimate, Variant};

    use super::*;
    use crate::games;

    fn positions() -> Vec<Ultimate> {
        let mut ply = 0;
        let next = |game: &Ultimate| {
            ply += 1;
            Some(game.after(game.moves().nth(ply % game.moves().len())?))
                .filter(|next| next.outcome().is_none())
        };
        std::iter::successors(Some(games::start(Variant::UltimateCount)), next).collect()
    }

    fn sample(game: &Ultimate) -> Sample {
        Sample { encoding: Encoding::of(game), target: 0.0 }
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let weights = Weights::from_bytes(embedded(Variant::UltimateCount).unwrap()).unwrap();
        let model = Model::from_weights(&weights);
        assert!(model.quantised() == weights);
        let net = Net::new(weights);
        let layer = &mut FirstLayer::default();
        for game in positions() {
            let guess = net.score(&game);
            run_batch(layer, &model, &[sample(&game)], None, &mut |_, [value, uncertainty]| {
                assert!((squash(value) - guess.value).abs() < 0.01, "{game}");
                assert!((0.9..1.15).contains(&(guess.uncertainty / uncertainty.exp2().min(1.0))), "{game}");
                [0.0; OUTPUTS]
            });
        }
    }

    #[test]
    fn the_gradient_is_the_slope() {
        let mut model = Model::random();
        model.heads.iter_mut().for_each(|head| head.output[1] = [0.3; L2]);
        let projections = model.encoder.projections.as_flattened_mut().as_flattened_mut();
        (0..).zip(projections).for_each(|(i, weight)| *weight = (i % 7 - 3) as f32 / 20.0);
        let samples: Vec<_> = positions().iter().step_by(15).map(sample).collect();
        let layer = &mut FirstLayer::default();
        let mut loss = |model: &Model, gradient: Option<&mut Model>| {
            let mut total = 0.0;
            run_batch(layer, model, &samples, gradient, &mut |_, [value, uncertainty]| {
                total += 2.0 * value - uncertainty;
                [2.0, -1.0]
            });
            total
        };
        let mut gradient = Model::zero();
        loss(&model, Some(&mut gradient));
        let steep = gradient.parameters().iter().enumerate().filter(|(_, derivative)| derivative.abs() > 0.1);
        let mut is_slope = |(index, derivative): (usize, &f32)| {
            let weight = model.parameters()[index];
            let [below, above, _] = [-1e-3, 1e-3, 0.0].map(|shift| {
                model.parameters_mut()[index] = weight + shift;
                loss(&model, None)
            });
            ((above - below) / 2e-3 - derivative).abs() < 0.02
        };
        let checks: Vec<_> = steep.step_by(29).map(&mut is_slope).collect();
        // A shift can carry a unit across a corner of its clipping.
        assert!(checks.len() > 200 && checks.iter().filter(|&&is| !is).count() < checks.len() / 50);
    }
}
