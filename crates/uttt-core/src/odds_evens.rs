//! Odds and evens: numbers on a 3×3 board, of which only the last six stay.

use std::fmt;

use crate::{
    Cell, Game, IllegalMove, NotationError, Outcome, Player, Variant, bitboard,
    cell_set::CellSet,
    game::check_move,
    illegal::IllegalMoveKind,
    notation::{self, Fields, bail},
};

const NUMBERS_KEPT: u32 = 6;

/// The highest number that notation may hold, which leaves room for any game to go on from it.
const MAX_NUMBER: u32 = 1_000_000_000;

/// A position of `odds-evens`.
///
/// Its notation has numbers in place of marks, `1../.2./...;X`, and commas between the cells once a
/// number has two digits: `5,.,10/.,8,7/6,9,.;X`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OddsEvens {
    /// The square of number `n` is at `(n - 1) % 6`.
    squares: [u8; NUMBERS_KEPT as usize],
    written: u32,
    marks: [u16; 2],
    side: Player,
}

fn cell_of(square: u8) -> Cell {
    Cell::new(square % 3, square / 3)
}

impl OddsEvens {
    pub(crate) fn new(starter: Player) -> Self {
        Self { squares: [0; NUMBERS_KEPT as usize], written: 0, marks: [0; 2], side: starter }
    }

    /// The number that the next move writes.
    #[inline]
    pub fn next_number(&self) -> u32 {
        self.written + 1
    }

    /// The numbers on the board with their cells, oldest first.
    pub fn numbers(&self) -> impl Iterator<Item = (u32, Cell)> + use<> {
        let squares = self.squares;
        (self.written.saturating_sub(NUMBERS_KEPT)..self.written)
            .map(move |before| (before + 1, cell_of(squares[(before % NUMBERS_KEPT) as usize])))
    }

    /// The number on `cell`.
    pub fn number(&self, cell: Cell) -> Option<u32> {
        self.numbers().find(|(_, at)| *at == cell).map(|(number, _)| number)
    }

    /// The cell whose number vanishes after the next move.
    #[inline]
    pub fn vanishing(&self) -> Option<Cell> {
        (self.written >= NUMBERS_KEPT && self.outcome().is_none())
            .then(|| cell_of(self.squares[(self.written % NUMBERS_KEPT) as usize]))
    }

    #[inline]
    pub(crate) fn move_set(&self) -> CellSet {
        let vacant =
            if self.outcome().is_some() { 0 } else { bitboard::FULL & !(self.marks[0] | self.marks[1]) };
        CellSet::from_bits(vacant.into(), 3)
    }

    pub(crate) fn parse(fields: &Fields<'_>) -> Result<Self, NotationError> {
        fields.forbid_board(Variant::OddsEvens)?;
        let mut numbers = Vec::new();
        for (square, text) in (0..).zip(fields.cells(Variant::OddsEvens)?) {
            match text.trim().parse::<u32>() {
                Ok(number @ 1..=MAX_NUMBER) => numbers.push((number, square)),
                _ if notation::is_blank(text) => {}
                _ => bail!(
                    "{text:?} at {} is not a number from 1 up: write odds-evens as in 1../.2./...",
                    cell_of(square)
                ),
            }
        }
        numbers.sort_unstable();
        let written = numbers.last().map_or(0, |(number, _)| *number);
        let oldest = written.saturating_sub(NUMBERS_KEPT) + 1;
        if !numbers.iter().map(|(number, _)| *number).eq(oldest..=written) {
            bail!(
                "with {written} as the last number, the board must hold each of {oldest} to {written} once, and no other"
            );
        }

        let side =
            fields.side.unwrap_or(if written % 2 == 0 { fields.starter } else { fields.starter.opponent() });
        let mut game = Self { written, ..Self::new(side) };
        for (number, square) in numbers {
            let owner = if (written - number) % 2 == 0 { side.opponent() } else { side };
            game.squares[((number - 1) % NUMBERS_KEPT) as usize] = square;
            game.marks[owner.index()] |= 1 << square;
        }
        if bitboard::has_line(game.marks[side.index()]) {
            bail!("{side} already had a line before number {written} was written");
        }
        Ok(game)
    }
}

impl Game for OddsEvens {
    #[inline]
    fn variant(&self) -> Variant {
        Variant::OddsEvens
    }

    #[inline]
    fn to_move(&self) -> Player {
        self.side
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let mover = self.side.opponent();
        bitboard::has_line(self.marks[mover.index()]).then_some(Outcome::Win(mover))
    }

    #[inline]
    fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        self.move_set()
    }

    fn mark(&self, cell: Cell) -> Option<Player> {
        let bit = if cell.x < 3 && cell.y < 3 { 1 << (cell.y * 3 + cell.x) } else { 0 };
        Player::BOTH.into_iter().find(|player| self.marks[player.index()] & bit != 0)
    }

    fn line(&self) -> Vec<Cell> {
        self.marks.into_iter().flat_map(bitboard::line).map(cell_of).collect()
    }

    fn mirrored(&self, image: usize) -> Self {
        let mut squares = self.squares;
        for square in squares.iter_mut().take(self.written as usize) {
            *square = bitboard::mirrored_square(*square, image);
        }
        Self { squares, marks: self.marks.map(|marks| bitboard::mirrored(marks, image)), ..*self }
    }

    fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        check_move(self, cell, |cell| {
            self.mark(cell).map(|_| {
                if self.vanishing() == Some(cell) {
                    IllegalMoveKind::AboutToVanish
                } else {
                    IllegalMoveKind::Taken
                }
            })
        })
    }

    #[inline]
    fn play_unchecked(&mut self, cell: Cell) {
        let marks = &mut self.marks[self.side.index()];
        let slot = &mut self.squares[(self.written % NUMBERS_KEPT) as usize];
        if self.written >= NUMBERS_KEPT {
            *marks &= !(1 << *slot);
        }
        *slot = cell.y * 3 + cell.x;
        *marks |= 1 << *slot;
        self.written += 1;
        self.side = self.side.opponent();
    }
}

impl fmt::Display for OddsEvens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |x, y| self.number(Cell::new(x, y)).map_or(".".into(), |number| number.to_string());
        let between = if self.written > 9 { "," } else { "" };
        let rows = [0, 1, 2].map(|y| [0, 1, 2].map(|x| text(x, y)).join(between));
        write!(f, "{};{}", rows.join("/"), self.side)
    }
}
