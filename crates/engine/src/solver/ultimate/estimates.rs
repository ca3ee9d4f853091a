//! Guesses at how much work a proof will take. They change its cost, and never its result.
//!
//! The weights were tuned by SPSA for the fewest nodes, on endings of `best`'s own games.

use std::hint::select_unpredictable;

use super::{
    outline::{Boards, Child},
    small_board::{ATTACKER, DEFENDER},
};
use crate::{bitboard, net::Prediction};

const FEATURES: usize = 10;

/// For [`order`], by rule and by mover.
const ORDER_WEIGHTS: [[[f32; FEATURES]; 2]; 2] = [
    [
        [0.86, 0.145, -2.394, -0.14, 0.46, -1.19, 0.41, -0.4, 0.73, 0.056],
        [2.74, 1.075, 2.961, -0.679, 1.368, -1.17, 0.5, -0.87, -1.54, -0.301],
    ],
    [
        [1.98, 0.5, -3.031, 0.189, 1.372, -0.8, 0.25, -1.83, 0.74, -0.238],
        [4.22, 0.735, 2.632, -2.254, 1.976, -0.74, -0.33, 1.21, -1.92, -0.749],
    ],
];

/// For [`costs`], by mover.
const COST_WEIGHTS: [[[f32; FEATURES]; 2]; 2] = [
    [
        [1.19, -0.357, -0.83, 0.267, -0.03, -0.145, 0.882, -0.289, 1.2, -0.103],
        [5.655, 0.324, 0.41, 0.289, -0.007, 0.295, -0.49, 0.495, 0.99, -0.132],
    ],
    [
        [3.66, -0.534, -0.99, 0.301, 0.02, 0.075, 0.644, 0.392, 2.1, 0.015],
        [3.015, 0.351, -0.13, 0.275, 0.008, -0.29, -0.742, -0.137, -0.09, -0.171],
    ],
];

/// The bits of a float are a rough logarithm of it. Unlike the real one, that is the same on every machine.
const BITS_PER_DOUBLING: f32 = (1 << 23) as f32;
const BITS_OF_ONE: f32 = 127.0 * BITS_PER_DOUBLING;

#[inline(always)]
fn log2(value: f32) -> f32 {
    (value.to_bits() as i32 as f32 - BITS_OF_ONE) * (1.0 / BITS_PER_DOUBLING)
}

#[inline(always)]
fn exp2(value: f32) -> f32 {
    f32::from_bits((value.clamp(-20.0, 50.0) * BITS_PER_DOUBLING + BITS_OF_ONE) as u32)
}

#[inline(always)]
fn dot(features: &[f32; FEATURES], weights: &[f32; FEATURES]) -> f32 {
    let term = |i: usize| features[i] * weights[i];
    // Two sums halve the wait for each addition.
    (term(0) + term(2) + term(4) + term(6) + term(8)) + (term(1) + term(3) + term(5) + term(7) + term(9))
}

#[inline(always)]
fn features<const MOVER: usize>(boards: &Boards, child: &Child) -> [f32; FEATURES] {
    let Child { outline: after, board, cell, .. } = child;
    let (open, threats) = (after.sets.open(), after.sets.threats(MOVER));
    let deciding = after.winning(MOVER) | if MOVER == DEFENDER { after.blocking() } else { 0 };
    let is_free = after.playable != 1 << cell;
    let replies =
        boards.get(*cell).vacant & !(u16::from(board == cell) << cell) & after.safe_targets(deciding);
    let all_replies = usize::from(after.cells) >> u8::from(deciding != 0);
    let safe_replies = select_unpredictable(is_free, all_replies, bitboard::count(replies));
    let quiet_replies = select_unpredictable(is_free, 3, bitboard::count(replies & open & !threats).min(3));
    let their_threats = after.sets.threats(1 - MOVER);
    let their_blows = if MOVER == ATTACKER { after.blockable } else { their_threats };
    [
        log2(safe_replies as i32 as f32 + 0.3),
        quiet_replies as i32 as f32,
        log2(after.expected_lines[ATTACKER] + 0.004),
        log2(after.expected_lines[DEFENDER] + 0.004),
        after.cells.into(),
        (their_threats & after.playable != 0).into(),
        (their_blows & after.playable & after.live(ATTACKER) != 0).into(),
        (deciding != 0).into(),
        is_free.into(),
        (bitboard::count(threats) as i32 - bitboard::count(their_threats) as i32) as f32,
    ]
}

/// Lowest for the move to try first.
#[inline(always)]
pub(super) fn order<const MOVER: usize>(boards: &Boards, child: &Child) -> f32 {
    dot(&features::<MOVER>(boards, child), &ORDER_WEIGHTS[usize::from(boards.is_counted)][MOVER])
}

/// The work to prove that a move reaches the mover's goal, and to prove that it does not. `guess` is the net's for it.
#[inline(always)]
pub(super) fn costs<const MOVER: usize>(boards: &Boards, child: &Child, guess: Prediction) -> [f32; 2] {
    let [replies, _, attackers_lines, defenders_lines, ..] = features::<MOVER>(boards, child);
    let log_odds = log2((1.0005 + guess.value) / (1.0005 - guess.value));
    let size = f32::from(child.outline.cells) - 25.0;
    let features = [
        1.0,
        log_odds,
        guess.value,
        size,
        log_odds * size,
        log2(guess.uncertainty + 0.01),
        replies,
        attackers_lines,
        child.outline.expected_lines[ATTACKER].max(0.0).sqrt(),
        defenders_lines,
    ];
    COST_WEIGHTS[MOVER].map(|weights| exp2(dot(&features, &weights)))
}
