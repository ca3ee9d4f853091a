//! The value net of `ultimate` and `ultimate-count`. `docs/net.md` describes it and how it is trained.
//!
//! The items here are public for the trainer.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod inputs;
mod kernel;
mod layers;
#[cfg(test)]
mod tests;
pub mod weights;

use std::{collections::HashMap, sync::LazyLock};

use inputs::{BoardClass, BoardClasses, CLASSES, FREE_MOVE, PHASES, phase};
use kernel::Kernel;
use layers::{BatchItem, Head, Row};
use uttt_core::{Board, Game, Player, Ultimate, Variant, exhaustive::VariantKind};
use weights::{L1, OUTPUT_SCALE, OUTPUTS, Weights};

use crate::bitboard;

static PLAIN: &[u8] = include_bytes!("../../nets/ultimate.net");
static COUNT: &[u8] = include_bytes!("../../nets/ultimate-count.net");

/// The expected result, between -1 and 1, for which an output stands. Unlike `tanh`, it is the same on every machine.
#[inline]
pub fn squash(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

/// The net's output for a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// How far a search is expected to move `value`.
    pub uncertainty: f32,
}

impl Prediction {
    /// Decodes the raw outputs, from the other player's point of view.
    #[inline]
    fn for_opponent([value, log_uncertainty]: [i32; OUTPUTS]) -> Self {
        // An output's unit is that of a float's exponent, so adding it to a float's bits is a rough power of 2.
        const { assert!(OUTPUT_SCALE == 1 << (f32::MANTISSA_DIGITS - 1)) };
        let uncertainty =
            f32::from_bits(1_f32.to_bits().wrapping_add_signed(log_uncertainty.clamp(-12 * OUTPUT_SCALE, 0)));
        Self { value: squash(value as f32 / -OUTPUT_SCALE as f32), uncertainty }
    }
}

/// A net, ready to score. The first layer is summed in advance for each class on each board, so that a move
/// takes one row out of the accumulator and puts one in.
pub struct Net {
    classes: &'static BoardClasses,
    boards: Vec<[Row; 9]>,
    class_info: Vec<ClassInfo>,
    /// The rows added for the board that the player is sent to. Many classes share them.
    target_rows: Vec<[Row; 9]>,
    free_move: Row,
    heads: Box<[Head; PHASES]>,
    kernel: Kernel,
}

/// What scoring needs to know of a class, besides its rows.
#[derive(Clone, Copy)]
struct ClassInfo {
    /// An index into `target_rows`.
    target: u16,
    vacant: u8,
}

/// The first layer's sums for the marks of a position, as the player who is *not* to move sees them.
pub(crate) struct Accumulator {
    sums: Row,
    classes: [u16; 9],
    vacant: u8,
}

impl Net {
    /// The embedded net for `variant`, if it has one. It is made ready on first use, and all players share it.
    pub fn of(variant: Variant) -> Option<&'static Self> {
        fn embedded(bytes: &[u8]) -> Net {
            Net::new(&Weights::from_bytes(bytes).expect("the embedded nets are tested"))
        }
        static PLAIN_NET: LazyLock<Net> = LazyLock::new(|| embedded(PLAIN));
        static COUNT_NET: LazyLock<Net> = LazyLock::new(|| embedded(COUNT));
        match variant.kind() {
            VariantKind::Ultimate => Some(&PLAIN_NET),
            VariantKind::UltimateCount => Some(&COUNT_NET),
            VariantKind::UltimateSender
            | VariantKind::Classic
            | VariantKind::Grid(_)
            | VariantKind::OddsEvens => None,
        }
    }

    /// Sums the first layer for each class, which takes some tens of milliseconds.
    pub fn new(weights: &Weights) -> Self {
        let classes: &BoardClasses = &CLASSES;
        let rows = weights.l1.as_chunks::<L1>().0;
        let sum = |inputs: &mut dyn Iterator<Item = usize>| {
            let mut sum = Row::ZERO;
            inputs.for_each(|input| sum.add(&rows[input]));
            sum
        };
        let mut known = HashMap::new();
        let mut target_rows = Vec::new();
        let info = |class: &BoardClass| {
            let target = *known.entry(class.inputs_as_target(0).collect::<Vec<_>>()).or_insert_with(|| {
                target_rows.push(std::array::from_fn(|board| sum(&mut class.inputs_as_target(board))));
                target_rows.len() as u16 - 1
            });
            ClassInfo { target, vacant: class.vacant() }
        };
        Self {
            classes,
            boards: classes
                .all
                .iter()
                .map(|class| std::array::from_fn(|board| sum(&mut class.inputs(board))))
                .collect(),
            class_info: classes.all.iter().map(info).collect(),
            target_rows,
            free_move: Row(rows[FREE_MOVE]),
            heads: Box::new(std::array::from_fn(|phase| Head::new(&weights.heads[phase]))),
            kernel: Kernel::fastest(),
        }
    }

    #[inline]
    fn row(&self, board: usize, class: u16) -> &Row {
        &self.boards[usize::from(class)][board]
    }

    #[inline]
    fn target_row(&self, board: usize, class: u16) -> &Row {
        &self.target_rows[usize::from(self.class_info[usize::from(class)].target)][board]
    }

    #[inline]
    fn vacant(&self, class: u16) -> u8 {
        self.class_info[usize::from(class)].vacant
    }

    #[inline]
    fn accumulator_for(&self, game: &Ultimate, viewer: Player) -> Accumulator {
        let class =
            |board| self.classes.number(game.marks(viewer, board), game.marks(viewer.opponent(), board));
        let classes = Board::ALL.map(class);
        let vacant = classes.iter().map(|&class| self.vacant(class)).sum();
        let mut accumulator = Accumulator { sums: Row::ZERO, classes, vacant };
        self.kernel.sum(
            &std::array::from_fn(|board| self.row(board, accumulator.classes[board])),
            &mut accumulator.sums,
        );
        accumulator
    }

    /// What [`Self::score_moves`] starts from.
    #[inline]
    pub(crate) fn accumulator(&self, game: &Ultimate) -> Accumulator {
        self.accumulator_for(game, game.to_move().opponent())
    }

    /// The prediction for the side to move, in a game that is not over.
    #[inline]
    pub fn score(&self, game: &Ultimate) -> Prediction {
        let Accumulator { sums, classes, vacant } = &self.accumulator_for(game, game.to_move());
        let forced = game.forced_board().map(Board::index);
        let target = forced.map_or(&self.free_move, |board| self.target_row(board, classes[board]));
        let mut out = [[0; OUTPUTS]; 9];
        self.kernel.score(
            sums,
            &Row::ZERO,
            &[BatchItem { added: [&Row::ZERO, target], head: &self.heads[phase(*vacant)] }],
            &mut out,
        );
        let Prediction { value, uncertainty } = Prediction::for_opponent(out[0]);
        Prediction { value: -value, uncertainty }
    }

    /// The prediction for the mover after a move on each of `cells` in `board`, from the lowest cell up. It means
    /// nothing for a move that ends the game.
    #[inline]
    pub(crate) fn score_moves(
        &self,
        game: &Ultimate,
        before: &Accumulator,
        board: Board,
        cells: u16,
    ) -> impl Iterator<Item = Prediction> + use<> {
        let mover = game.to_move();
        let at = board.index();
        let cells = bitboard::squares(cells);
        let movers = game.marks(mover, board);
        let others = game.marks(mover.opponent(), board);
        let elsewhere = before.vacant - self.vacant(before.classes[at]);
        let mut batch = [BatchItem { added: [&self.free_move; 2], head: &self.heads[0] }; 9];
        for (item, &cell) in batch.iter_mut().zip(cells) {
            let class = self.classes.number(others, movers | 1 << cell);
            let target = usize::from(cell);
            let target_class = if target == at { class } else { before.classes[target] };
            item.added = [self.row(at, class), self.target_row(target, target_class)];
            item.head = &self.heads[phase(elsewhere + self.vacant(class))];
        }
        let mut out = [[0; OUTPUTS]; 9];
        self.kernel.score(&before.sums, self.row(at, before.classes[at]), &batch[..cells.len()], &mut out);
        out.into_iter().map(Prediction::for_opponent)
    }
}
