//! What a search asks of a net, and what it gets.

use uttt_core::{Board, Game, Ultimate};

use super::weights::{OUTPUT_SCALE, OUTPUTS};
use crate::bitboard;

/// The expected result, between -1 and 1, for which an output stands. Unlike `tanh`, it is the same on every machine.
#[inline]
pub fn squash(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

/// The net's output for a position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prediction {
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// How far a search is expected to move `value`.
    pub uncertainty: f32,
}

impl Prediction {
    /// Decodes the raw outputs.
    #[inline]
    pub fn new([value, log_uncertainty]: [i32; OUTPUTS]) -> Self {
        // An output's unit is that of a float's exponent, so adding it to a float's bits is a rough power of 2.
        const { assert!(OUTPUT_SCALE == 1 << (f32::MANTISSA_DIGITS - 1)) };
        let uncertainty =
            f32::from_bits(1_f32.to_bits().wrapping_add_signed(log_uncertainty.clamp(-12 * OUTPUT_SCALE, 0)));
        Self { value: squash(value as f32 / OUTPUT_SCALE as f32), uncertainty }
    }

    #[inline]
    pub(super) fn for_opponent(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

/// Judges positions for a search.
pub trait Evaluator: Send + Sync {
    /// The prediction for the side to move. It means nothing in a game that is over.
    fn score(&self, game: &Ultimate) -> Prediction;

    /// The prediction for the mover after each of `moves`, which are boards with sets of their cells. Those of one
    /// board go from the lowest cell up.
    fn score_moves(&self, game: &Ultimate, moves: &[(Board, u16)], out: &mut [Prediction]) {
        let cells = moves
            .iter()
            .flat_map(|&(board, cells)| bitboard::squares(cells).iter().map(move |&cell| board.cell(cell)));
        for (out, cell) in out.iter_mut().zip(cells) {
            *out = self.score(&game.after(cell)).for_opponent();
        }
    }
}
