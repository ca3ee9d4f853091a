//! The small boards of the ultimate variants.

use std::fmt;

use crate::Cell;

/// One of the nine small boards of an ultimate game.
///
/// ```
/// use uttt_core::{Board, Cell};
///
/// let cell = Cell::new(7, 0);
/// assert_eq!(Board::containing(cell).index(), 2);
/// assert_eq!(Board::target_of(cell).index(), 1);
/// assert_eq!(Board::ALL[2].cell(1), cell);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(BoardIndex);

/// An enum, so that it indexes an array of nine with no bounds check and an `Option` of it is one byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum BoardIndex {
    TopLeft,
    Top,
    TopRight,
    Left,
    Centre,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.index()).finish()
    }
}

impl Board {
    /// The boards in reading order.
    pub const ALL: [Self; 9] = [
        Self(BoardIndex::TopLeft),
        Self(BoardIndex::Top),
        Self(BoardIndex::TopRight),
        Self(BoardIndex::Left),
        Self(BoardIndex::Centre),
        Self(BoardIndex::Right),
        Self(BoardIndex::BottomLeft),
        Self(BoardIndex::Bottom),
        Self(BoardIndex::BottomRight),
    ];

    /// The board that holds `cell`, which must be on the 9×9 board.
    #[inline]
    pub const fn containing(cell: Cell) -> Self {
        Self::ALL[((cell.y / 3 % 3) * 3 + cell.x / 3 % 3) as usize]
    }

    /// The board that playing `cell` names for the opponent. Its index is that of the cell within its own board.
    #[inline]
    pub const fn target_of(cell: Cell) -> Self {
        Self::ALL[(cell.y % 3 * 3 + cell.x % 3) as usize]
    }

    /// From 0 to 8, in reading order.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// From 0 at the top.
    #[inline]
    pub const fn row(self) -> u8 {
        self.0 as u8 / 3
    }

    /// From 0 at the left.
    #[inline]
    pub const fn column(self) -> u8 {
        self.0 as u8 % 3
    }

    /// This board's cell number `index`, from 0 to 8 in reading order.
    #[inline]
    pub const fn cell(self, index: u8) -> Cell {
        Cell::new(self.column() * 3 + index % 3, self.row() * 3 + index / 3)
    }

    /// The centre cell, which stands for the board in a pick and in a winning line.
    #[inline]
    pub const fn centre(self) -> Cell {
        self.cell(4)
    }
}
