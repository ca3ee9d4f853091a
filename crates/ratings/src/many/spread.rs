//! How far the fitted strengths would move, about their mean, if the games were played again.
//!
//! Luck adds independent noise to each link's points, and the inverse of the curvature carries that noise
//! into the strengths.

use super::{
    centred,
    fit::{Curvature, dot},
};

/// Beyond this many players the inverse takes too long, and the noise is simulated instead.
const MOST_TO_INVERT: usize = 400;

/// The simulations; this many leave an interval's width uncertain by about a tenth.
const SIMULATIONS: u32 = 48;

pub(super) fn variances(curvature: &Curvature) -> Vec<f64> {
    if curvature.anchors.len() <= MOST_TO_INVERT { exact(curvature) } else { simulated(curvature) }
}

/// Each link's players, and the variance of its points.
fn noise(curvature: &Curvature) -> Vec<(usize, usize, f64)> {
    let links = curvature.links.iter().zip(&curvature.weights);
    links.map(|(link, weight)| (link.a, link.b, weight * link.dispersion)).collect()
}

fn exact(curvature: &Curvature) -> Vec<f64> {
    let players = curvature.anchors.len();
    let (lower, noise) = (cholesky(curvature), noise(curvature));
    let variance = |player: usize| {
        let mut response = centred((0..players).map(|other| f64::from(other == player)).collect());
        for (i, row) in lower.iter().enumerate() {
            response[i] = (response[i] - dot(&row[..i], &response)) / row[i];
        }
        for (i, row) in lower.iter().enumerate().rev() {
            response[i] /= row[i];
            let solved = response[i];
            response.iter_mut().zip(&row[..i]).for_each(|(part, factor)| *part -= factor * solved);
        }
        let from_links = noise.iter().map(|&(a, b, variance)| variance * (response[a] - response[b]).powi(2));
        let from_anchors =
            curvature.anchors.iter().zip(&response).map(|(variance, part)| variance * part * part);
        from_links.chain(from_anchors).sum()
    };
    (0..players).map(variance).collect()
}

/// The rows of the lower triangle that, times its transpose, is the curvature.
fn cholesky(curvature: &Curvature) -> Vec<Vec<f64>> {
    let mut rows: Vec<Vec<f64>> = (1..=curvature.anchors.len()).map(|length| vec![0.0; length]).collect();
    for (link, weight) in curvature.links.iter().zip(&curvature.weights) {
        rows[link.b][link.a] = -weight;
    }
    for i in 0..rows.len() {
        let (above, rest) = rows.split_at_mut(i);
        let row = &mut rest[0];
        for (j, other) in above.iter().enumerate() {
            row[j] = (row[j] - dot(&row[..j], other)) / other[j];
        }
        // The pivot is at least the anchor, but for rounding.
        row[i] = (curvature.diagonal[i] - dot(&row[..i], row)).max(curvature.anchors[i]).sqrt();
    }
    rows
}

fn simulated(curvature: &Curvature) -> Vec<f64> {
    let mut state = 0_u64;
    let mut jolt = |variance: f64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        if state >> 63 == 0 { variance.sqrt() } else { -variance.sqrt() }
    };
    let noise = noise(curvature);
    let mut variances = vec![0.0; curvature.anchors.len()];
    for _ in 0..SIMULATIONS {
        let mut luck: Vec<f64> = curvature.anchors.iter().map(|&variance| jolt(variance)).collect();
        for &(a, b, variance) in &noise {
            let points = jolt(variance);
            luck[a] += points;
            luck[b] -= points;
        }
        for (variance, shift) in variances.iter_mut().zip(centred(curvature.solve(&luck, 1e-3))) {
            *variance += shift * shift / f64::from(SIMULATIONS);
        }
    }
    variances
}

#[cfg(test)]
mod tests {
    use super::{super::Link, *};

    #[test]
    fn simulation_agrees_with_the_inverse() {
        let link = |a: usize| Link { a, b: a + 1 + a % 7, games: 40.0, score: 0.5, dispersion: 0.7 };
        let links: Vec<Link> = (0..90).map(link).collect();
        let curvature = Curvature::at(&[0.0; 100], &links);
        for (exact, simulated) in exact(&curvature).into_iter().zip(simulated(&curvature)) {
            assert!((0.65..1.35).contains(&(simulated / exact).sqrt()), "{simulated} against {exact}");
        }
    }
}
