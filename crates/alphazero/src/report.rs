//! What a search says of its root.

use rand::{Rng, seq::IndexedRandom};
use uttt_core::{Cell, Outcome, Player};

use crate::{
    gumbel::{self, Halving},
    node::{Node, sign},
};

/// The moves of a position, as a search sees them. It has none if the game is over or nothing was searched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The legal moves, by row and then by column.
    pub moves: Vec<Cell>,
    /// Each move's visits. The best move has more than any other, and gets those of the moves that are proven worse.
    pub visits: Vec<u32>,
    /// What a net should learn to give each move. It sums to 1.
    pub policy: Vec<f32>,
    /// The expected result for the side to move. It is exact once that is proven.
    pub value: f32,
    best: usize,
}

impl Report {
    pub(crate) fn finished(outcome: Outcome, mover: Player) -> Self {
        Self { value: outcome.winner().map_or(0.0, |winner| sign(winner) * sign(mover)), ..Self::default() }
    }

    pub(crate) fn new(root: &Node, children: &[Node], mover: Player, halving: Option<&Halving>) -> Self {
        if !root.has_value() || children.is_empty() {
            return Self::default();
        }
        // A move that is not proven ranks with a draw.
        let rank = |child: &Node| child.proof().map_or(0, |proof| proof.rank(mover));
        let top_rank = children.iter().map(rank).max().unwrap_or(0);
        let is_open = |number: &usize| rank(&children[*number]) == top_rank;
        let halving = halving.filter(|_| root.proof().is_none());

        let most_visited = || {
            let key = |number: usize| {
                let child = &children[number];
                (child.visits, sign(mover) * child.value, child.prior)
            };
            (0..children.len()).filter(is_open).reduce(|a, b| if key(b) > key(a) { b } else { a })
        };
        let winner = halving.and_then(|halving| halving.winner(root, children, mover));
        let best = winner.or_else(most_visited).unwrap_or(0);

        let weights: Vec<f32> = if halving.is_some() {
            let logits: Vec<_> = gumbel::improved_logits(root, children, mover).collect();
            let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            logits.iter().map(|logit| (logit - top).exp()).collect()
        } else {
            let visits = |number: usize| children[number].visits.max((number == best).into());
            (0..children.len())
                .map(|number| if is_open(&number) { visits(number) as f32 } else { 0.0 })
                .collect()
        };
        let total: f32 = weights.iter().sum();
        let policy: Vec<_> = weights.iter().map(|weight| weight / total).collect();

        let known = || children.iter().zip(&policy).filter(|(child, _)| child.has_value());
        let value = match known().map(|(_, share)| share).sum::<f32>() {
            total if total > 0.0 && root.proof().is_none() => {
                known().map(|(child, share)| child.value * share).sum::<f32>() / total
            }
            _ => root.value,
        };
        Self {
            moves: children.iter().map(|child| child.cell).collect(),
            visits: visits_led_by(best, children, is_open),
            policy,
            // Adding 0 turns -0 into 0.
            value: (sign(mover) * value).clamp(-1.0, 1.0) + 0.0,
            best,
        }
    }

    /// The move to play.
    pub fn best(&self) -> Option<Cell> {
        self.moves.get(self.best).copied()
    }

    pub(crate) fn draw(&self, temperature: f32, rng: &mut impl Rng) -> Option<Cell> {
        if temperature <= 0.0 {
            return self.best();
        }
        let top = self.policy.iter().copied().fold(0.0, f32::max);
        let shares: Vec<_> = self.moves.iter().zip(&self.policy).filter(|(_, share)| **share > 0.0).collect();
        let drawn = shares.choose_weighted(rng, |(_, share)| (*share / top).powf(temperature.recip()));
        drawn.ok().map(|(cell, _)| **cell)
    }
}

/// The children's visits, with as few as possible moved to `best` so that it leads.
fn visits_led_by(best: usize, children: &[Node], is_open: impl Fn(&usize) -> bool) -> Vec<u32> {
    let mut visits: Vec<_> = children.iter().map(|child| child.visits).collect();
    visits[best] = visits[best].max(u32::from(visits.iter().all(|&count| count == 0)));
    for other in (0..children.len()).filter(|&other| other != best) {
        let moved = match visits[other].checked_sub(visits[best]) {
            _ if !is_open(&other) => visits[other],
            Some(lead) => (lead / 2 + 1).min(visits[other]),
            None => 0,
        };
        visits[other] -= moved;
        visits[best] = visits[best].saturating_add(moved);
    }
    visits
}
