//! The value net of `ultimate` and `ultimate-count`. `docs/development/engine.md` describes it.
//!
//! The items here are public for the trainer.

mod encoder;
pub mod inputs;
mod kernel;
mod layers;
pub mod parts;
mod prediction;
#[cfg(test)]
mod tests;
mod views;
pub mod weights;

use std::{
    array::from_fn,
    hint::select_unpredictable,
    sync::{LazyLock, OnceLock},
};

use encoder::Encoder;
use inputs::{PHASES, phase};
use kernel::Kernel;
use layers::{BatchItem, Head, Outputs, Row, Term};
use parts::{PARTS_PER_SHAPE, Part, SHAPES, Shapes, place_in_view};
pub use prediction::{Evaluator, Prediction, squash};
use uttt_core::{Board, Game, Position, Ultimate, Variant};
pub use views::{VIEWS, View};
use weights::{L1, Weights};

use crate::bitboard;

/// The files of the nets for `ultimate` and for `ultimate-count`.
static EMBEDDED: [&[u8]; 2] =
    [include_bytes!("../../nets/ultimate.net"), include_bytes!("../../nets/ultimate-count.net")];

pub(crate) fn embedded_index(variant: Variant) -> Option<usize> {
    match variant {
        Variant::Ultimate => Some(0),
        Variant::UltimateCount => Some(1),
        Variant::UltimateSender | Variant::Classic | Variant::Grid(_) | Variant::OddsEvens => None,
    }
}

/// The file of the embedded net for `variant`, if it has one.
pub fn embedded(variant: Variant) -> Option<&'static [u8]> {
    embedded_index(variant).map(|index| EMBEDDED[index])
}

/// The first layer's sums for each part of one shape, in each view.
type ShapeSums = [[Row; VIEWS]; PARTS_PER_SHAPE];

/// A net, ready to score.
pub struct Net {
    shapes: &'static Shapes,
    l1: Vec<i16>,
    encoder: Encoder,
    /// By shape, made when a search first meets it. So nobody waits for the whole table.
    sums: Vec<OnceLock<Box<ShapeSums>>>,
    heads: Box<[Head; PHASES]>,
    kernel: Kernel,
}

impl Net {
    /// The embedded net for `variant`, if it has one. All players share it.
    pub fn of(variant: Variant) -> Option<&'static Self> {
        static NETS: [OnceLock<Net>; 2] = [const { OnceLock::new() }; 2];
        let read = |index: usize| Weights::from_bytes(EMBEDDED[index]).expect("the embedded nets are tested");
        embedded_index(variant).map(|index| NETS[index].get_or_init(|| Self::new(read(index))))
    }

    /// The embedded net for the variant of `position`, if it has one, and the game as that net takes it.
    pub fn with_game(position: &Position) -> Option<(&'static Self, &Ultimate)> {
        Self::of(position.variant()).zip(position.as_ultimate())
    }

    /// A net with these weights.
    pub fn new(weights: Weights) -> Self {
        let shapes = LazyLock::force(&SHAPES);
        Self {
            shapes,
            sums: vec![OnceLock::new(); shapes.count()],
            heads: Box::new(from_fn(|phase| Head::new(&weights.heads[phase]))),
            encoder: Encoder::new(&weights.encoder),
            l1: weights.l1,
            kernel: Kernel::fastest(),
        }
    }

    /// Sums the first layer for every part now, so that no search allocates for it.
    pub fn sum_all_parts(&self) {
        (0..self.sums.len()).for_each(|shape| _ = self.sums(shape));
    }

    #[inline(always)]
    fn sums(&self, shape: usize) -> &ShapeSums {
        self.sums[shape].get_or_init(|| self.sum_parts(shape))
    }

    #[cold]
    fn sum_parts(&self, shape: usize) -> Box<ShapeSums> {
        let codes = self.shapes.classes(shape).map(|class| self.encoder.code(&class.encoder_inputs()));
        let mut sums: Box<ShapeSums> = bytemuck::zeroed_box();
        for (place, (sums, inputs)) in sums.iter_mut().zip(self.shapes.inputs(shape)).enumerate() {
            for (view, (sum, inputs)) in sums.iter_mut().zip(inputs).enumerate() {
                sum.add(&self.encoder.row(&codes[view], place_in_view(place, view)));
                inputs.iter().for_each(|&input| sum.add(&self.l1.as_chunks::<L1>().0[input]));
            }
        }
        sums
    }

    #[inline(always)]
    fn term(&self, part: Part) -> Term<'_> {
        Term { rows: &self.sums(part.shape)[part.place], views: part.views }
    }
}

impl Evaluator for Net {
    fn score(&self, game: &Ultimate) -> Prediction {
        let encoding = self.shapes.encode(game, game.to_move());
        let [boards @ .., target] = encoding.parts().map(|part| self.term(part));
        let item = BatchItem { added: [boards[0], target], head: &self.heads[encoding.phase()] };
        let mut out = Outputs::default();
        self.kernel.score(&self.kernel.sum(&boards), &boards[0], &[item], &mut out);
        Prediction::new(out[0])
    }

    /// All the moves share the sum of the boards as they are.
    fn score_moves(&self, game: &Ultimate, moves: &[(Board, u16)], out: &mut [Prediction]) {
        let mover = game.to_move();
        let before = self.shapes.encode(game, mover.opponent());
        let mut terms = [self.term(before.boards[0].on(0)); 9];
        for (board, term) in terms.iter_mut().enumerate().skip(1) {
            *term = self.term(before.boards[board].on(board));
        }
        let sums = self.kernel.sum(&terms);
        let mut batch = [BatchItem { added: [terms[0]; 2], head: &self.heads[0] }; 9];
        let mut outputs = Outputs::default();
        let mut done = 0;
        for &(board, cells) in moves {
            let at = board.index();
            let cells = bitboard::squares(cells);
            let movers = game.marks(mover, board);
            let others = game.marks(mover.opponent(), board);
            let elsewhere = before.vacant - self.shapes.vacant(before.boards[at]);
            for (item, &cell) in batch.iter_mut().zip(cells) {
                let marked = self.shapes.arrangement(others, movers | 1 << cell);
                let target = usize::from(cell);
                let there = select_unpredictable(target == at, marked, before.boards[target]);
                item.added = [self.term(marked.on(at)), self.term(there.as_target(target))];
                item.head = &self.heads[phase(elsewhere + self.shapes.vacant(marked))];
            }
            self.kernel.score(&sums, &terms[at], &batch[..cells.len()], &mut outputs);
            for (out, &outputs) in out[done..][..cells.len()].iter_mut().zip(&outputs) {
                *out = Prediction::new(outputs).for_opponent();
            }
            done += cells.len();
        }
    }
}
