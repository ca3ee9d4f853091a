//! Newton's method on the log-likelihood, in log-odds. Each step costs time in proportion to the links.

use super::Link;
use crate::logistic;

pub(super) fn strengths(players: usize, links: &[Link]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    let mut slope = gradient(&strengths, links);
    for _ in 0..200 {
        let step = Curvature::at(&strengths, links).solve(&slope, 1e-4);
        let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        // The likelihood is nearly flat far from its peak, where a full step would overshoot.
        let mut length = (2.0 / longest).min(1.0);
        let climb = dot(&slope, &step);
        loop {
            let next: Vec<f64> = strengths.iter().zip(&step).map(|(now, part)| now + length * part).collect();
            slope = gradient(&next, links);
            if dot(&slope, &step) >= -0.5 * climb || length * longest < 1e-9 {
                strengths = next;
                break;
            }
            length /= 2.0;
        }
        if length * longest < 1e-7 {
            break;
        }
    }
    strengths
}

/// Each player's points, less those that `strengths` predict.
fn gradient(strengths: &[f64], links: &[Link]) -> Vec<f64> {
    let mut gradient: Vec<f64> = strengths.iter().map(|&strength| 0.5 - logistic(strength)).collect();
    for link in links {
        let surplus = link.games * (link.score - logistic(strengths[link.a] - strengths[link.b]));
        gradient[link.a] += surplus;
        gradient[link.b] -= surplus;
    }
    gradient
}

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// The negated second derivative of the log-likelihood: a sparse, positive definite matrix.
pub(super) struct Curvature<'a> {
    pub links: &'a [Link],
    /// What each link adds.
    pub weights: Vec<f64>,
    /// What each player's credited draw adds.
    pub anchors: Vec<f64>,
    pub diagonal: Vec<f64>,
}

impl<'a> Curvature<'a> {
    pub fn at(strengths: &[f64], links: &'a [Link]) -> Self {
        let bend = |lead: f64| {
            let expected = logistic(-lead.abs());
            (expected * (1.0 - expected)).max(1e-9)
        };
        let anchors: Vec<f64> = strengths.iter().map(|&strength| bend(strength)).collect();
        let mut diagonal = anchors.clone();
        let weight = |link: &Link| {
            let weight = link.games * bend(strengths[link.a] - strengths[link.b]);
            diagonal[link.a] += weight;
            diagonal[link.b] += weight;
            weight
        };
        Self { links, weights: links.iter().map(weight).collect(), anchors, diagonal }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> =
            self.anchors.iter().zip(vector).map(|(anchor, part)| anchor * part).collect();
        for (link, weight) in self.links.iter().zip(&self.weights) {
            let pull = weight * (vector[link.a] - vector[link.b]);
            product[link.a] += pull;
            product[link.b] -= pull;
        }
        product
    }

    /// The vector that this matrix turns into `target`, by conjugate gradients.
    pub fn solve(&self, target: &[f64], tolerance: f64) -> Vec<f64> {
        let scaled = |vector: &[f64]| -> Vec<f64> {
            vector.iter().zip(&self.diagonal).map(|(part, diagonal)| part / diagonal).collect()
        };
        let (mut solution, mut rest) = (vec![0.0; target.len()], target.to_vec());
        let mut direction = scaled(&rest);
        let mut size = dot(&rest, &direction);
        let small = size * tolerance * tolerance;
        for _ in 0..500 {
            let product = self.times(&direction);
            let length = size / dot(&direction, &product);
            if size <= small || !length.is_finite() {
                break;
            }
            solution.iter_mut().zip(&direction).for_each(|(part, direction)| *part += length * direction);
            rest.iter_mut().zip(&product).for_each(|(part, product)| *part -= length * product);
            let next = scaled(&rest);
            let next_size = dot(&rest, &next);
            direction.iter_mut().zip(next).for_each(|(part, next)| *part = next + *part * next_size / size);
            size = next_size;
        }
        solution
    }
}
