//! The eight symmetries of the square, through each of which the net looks at a position.

use crate::bitboard;

/// How many symmetries there are. Number 0 is the identity.
pub const VIEWS: usize = 8;

/// The number of a view. As an enum it indexes a row with no check of bounds.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "they are only numbers")]
pub enum View {
    V0,
    V1,
    V2,
    V3,
    V4,
    V5,
    V6,
    V7,
}

impl View {
    const ALL: [Self; VIEWS] =
        [Self::V0, Self::V1, Self::V2, Self::V3, Self::V4, Self::V5, Self::V6, Self::V7];
}

/// Where `view` takes one of the nine squares.
pub(super) const fn square(view: usize, square: usize) -> usize {
    let x = if view & 1 == 0 { square % 3 } else { 2 - square % 3 };
    let y = if view & 2 == 0 { square / 3 } else { 2 - square / 3 };
    if view & 4 == 0 { 3 * y + x } else { 3 * x + y }
}

/// Where `view` takes a set of squares.
pub(super) fn squares(view: usize, set: u16) -> u16 {
    bitboard::squares(set).iter().fold(0, |image, &from| image | 1 << square(view, from.into()))
}

/// By view and square, the square that the view takes there.
pub(super) static SOURCES: [[u8; 9]; VIEWS] = {
    let mut sources = [[0; 9]; VIEWS];
    let mut i = 0;
    while i < VIEWS * 9 {
        sources[i / 9][square(i / 9, i % 9)] = (i % 9) as u8;
        i += 1;
    }
    sources
};

/// By two views, the one that does the first and then the second.
pub(super) static PRODUCTS: [[View; VIEWS]; VIEWS] = {
    let mut products = [[View::V0; VIEWS]; VIEWS];
    let mut i = 0;
    while i < VIEWS * VIEWS * VIEWS {
        let first = i / VIEWS / VIEWS;
        let second = i / VIEWS % VIEWS;
        let both = i % VIEWS;
        // A corner and an edge beside it decide a symmetry.
        if square(both, 0) == square(second, square(first, 0))
            && square(both, 1) == square(second, square(first, 1))
        {
            products[first][second] = View::ALL[both];
        }
        i += 1;
    }
    products
};
