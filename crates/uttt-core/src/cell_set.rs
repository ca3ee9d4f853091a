//! Sets of cells as bits in reading order, which is also the order in which moves are listed.

use crate::Cell;

/// A set of cells on a board of any size up to 19×19. Iterating empties it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellSet {
    words: [u64; 6],
    width: u8,
}

impl CellSet {
    pub(crate) const fn empty(width: u8) -> Self {
        Self { words: [0; 6], width }
    }

    pub(crate) const fn from_bits(bits: u128, width: u8) -> Self {
        Self { words: [bits as u64, (bits >> 64) as u64, 0, 0, 0, 0], width }
    }

    /// The cells among the first `area` that are in neither set.
    pub(crate) fn vacant_of([a, b]: &[Self; 2], area: usize) -> Self {
        let words = std::array::from_fn(|i| {
            let on_board = match area.saturating_sub(64 * i) {
                64.. => u64::MAX,
                bits => (1 << bits) - 1,
            };
            on_board & !(a.words[i] | b.words[i])
        });
        Self { words, width: a.width }
    }

    fn locate(&self, cell: Cell) -> (usize, u64) {
        let index = usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x);
        (index / 64, 1 << (index % 64))
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.words[word] & bit != 0
    }

    #[inline]
    pub(crate) fn toggle(&mut self, cell: Cell) {
        let (word, bit) = self.locate(cell);
        self.words[word] ^= bit;
    }
}

impl Iterator for CellSet {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let (i, word) = self.words.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let index = 64 * i as u16 + word.trailing_zeros() as u16;
        *word &= *word - 1;
        let width = u16::from(self.width);
        Some(Cell::new((index % width) as u8, (index / width) as u8))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.words.iter().map(|word| word.count_ones() as usize).sum();
        (len, Some(len))
    }
}

impl ExactSizeIterator for CellSet {}

/// A set of cells on the 9×9 board, small enough to stay in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellSet81(pub(crate) u128);

impl Iterator for CellSet81 {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.0 == 0 {
            return None;
        }
        let index = self.0.trailing_zeros() as u8;
        self.0 &= self.0 - 1;
        Some(Cell::new(index % 9, index / 9))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Cell> {
        for _ in 0..n.min(81) {
            self.0 &= self.0.wrapping_sub(1);
        }
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for CellSet81 {}
