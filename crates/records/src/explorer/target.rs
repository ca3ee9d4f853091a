//! Telling whether a line of moves leads to a position.

use uttt_core::{Board, Cell, Game, Player, Position, Scoresheet, Variant};

use super::line::{bytes_per_move, decode};

/// The position that is looked for.
pub(super) struct Target {
    pub(super) variant: Variant,
    pub(super) plies: usize,
    /// The position's mirror images.
    images: [Position; 8],
    /// By action, the images in which a game on its way there can have played it, as bits.
    on_the_way: Vec<u8>,
    pub(super) cells: Vec<Cell>,
}

/// How a line of moves comes to the target.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) image: usize,
    /// 0 if the player who began is then to move, or else 1.
    pub(super) mover: usize,
}

/// Each mark of a set position stands for a move.
pub(super) fn plies(sheet: &Scoresheet) -> usize {
    let start = sheet.start();
    start.variant().cells().filter(|&cell| start.mark(cell).is_some()).count() + sheet.moves().len()
}

impl Target {
    pub(super) fn new(sheet: &Scoresheet) -> Self {
        let variant = sheet.start().variant();
        let cells: Vec<Cell> = variant.cells().collect();
        let images: [Position; 8] = std::array::from_fn(|image| sheet.position().mirrored(image));
        // Marks vanish in `odds-evens`, and a pick leaves none.
        let leaves_no_mark = |cell| match variant {
            Variant::OddsEvens => true,
            Variant::UltimateSender => Board::containing(cell).centre() == cell,
            Variant::Ultimate | Variant::UltimateCount | Variant::Classic | Variant::Grid(_) => false,
        };
        let bits = |&cell: &Cell| {
            let may_be_played = |image: &Position| image.mark(cell).is_some() || leaves_no_mark(cell);
            images.iter().rev().fold(0, |bits, image| bits << 1 | u8::from(may_be_played(image)))
        };
        Self { variant, plies: plies(sheet), images, on_the_way: cells.iter().map(bits).collect(), cells }
    }

    /// A quick test that nearly every other line fails at its first or second move.
    #[inline]
    pub(super) fn may_be_reached_by(&self, line: &[u8]) -> bool {
        let mut images = u8::MAX;
        line.chunks(bytes_per_move(self.variant)).all(|bytes| {
            images &= self.on_the_way.get(decode(bytes)).copied().unwrap_or(0);
            images != 0
        })
    }

    pub(super) fn arrival(&self, line: &[u8]) -> Option<Arrival> {
        Player::BOTH.into_iter().find_map(|starter| {
            let mut position = Position::new(self.variant, starter);
            for bytes in line.chunks(bytes_per_move(self.variant)) {
                position.play(*self.cells.get(decode(bytes))?).ok()?;
            }
            let image = self.images.iter().position(|image| *image == position)?;
            Some(Arrival { image, mover: usize::from(position.to_move() != starter) })
        })
    }

    /// The first move of the target's, in reading order, that is this action in that image or a mirror image of it.
    pub(super) fn move_for(&self, image: usize, action: usize) -> Option<Cell> {
        let (played, variant) = (*self.cells.get(action)?, self.variant);
        let is_alike = |cell: &Cell| {
            let mut alike = (0..8).filter(|&other| self.images[other] == self.images[image]);
            alike.any(|other| cell.mirrored(variant.width(), variant.height(), other) == played)
        };
        self.images[0].moves().filter(is_alike).min_by_key(|&cell| variant.action(cell))
    }
}
