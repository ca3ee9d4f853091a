//! A 3×3 board as nine bits in reading order.

use crate::Cell;

pub(crate) const FULL: u16 = 0o777;

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

static HAS_LINE: [bool; 512] = {
    let mut table = [false; 512];
    let mut mask = 0;
    while mask < 512 {
        let mut i = 0;
        while i < LINES.len() {
            table[mask] |= mask as u16 & LINES[i] == LINES[i];
            i += 1;
        }
        mask += 1;
    }
    table
};

#[inline]
pub(crate) fn has_line(mask: u16) -> bool {
    HAS_LINE[usize::from(mask & FULL)]
}

/// The squares of the first line in `mask`, or none.
pub(crate) fn line(mask: u16) -> impl Iterator<Item = u8> {
    squares(LINES.into_iter().find(|line| mask & line == *line).unwrap_or(0))
}

/// Whether play went on after a line was made: no single square completes all the lines in `mask`.
pub(crate) fn has_marks_after_win(mask: u16) -> bool {
    has_line(mask) && squares(mask).all(|square| has_line(mask & !(1 << square)))
}

/// The square in [mirror image](Cell::mirrored) number `image`.
pub(crate) fn mirrored_square(square: u8, image: usize) -> u8 {
    let Cell { x, y } = Cell::new(square % 3, square / 3).mirrored(3, 3, image);
    y * 3 + x
}

pub(crate) fn mirrored(mask: u16, image: usize) -> u16 {
    squares(mask).fold(0, |mask, square| mask | 1 << mirrored_square(square, image))
}

#[inline]
pub(crate) fn squares(mut mask: u16) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        square
    })
}
