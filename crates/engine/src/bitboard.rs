//! Tables over a 3×3 board, as nine bits in reading order.

use uttt_core::{Cell, Game, Player};

pub(crate) const FULL: u16 = 0o777;

/// The squares of each line.
pub(crate) const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub(crate) const fn mask([a, b, c]: [usize; 3]) -> u16 {
    1 << a | 1 << b | 1 << c
}

#[derive(Clone, Copy)]
struct SetInfo {
    completions: u16,
    has_line: bool,
    count: u8,
    squares: [u8; 9],
}

static SET_INFO: [SetInfo; 512] = {
    let mut table = [SetInfo { completions: 0, has_line: false, count: 0, squares: [0; 9] }; 512];
    let mut marks = 0;
    while marks < 512 {
        let info = &mut table[marks as usize];
        let mut i = 0;
        while i < 9 {
            if i < LINES.len() && (mask(LINES[i]) & !marks).count_ones() == 1 {
                info.completions |= mask(LINES[i]) & !marks;
            }
            info.has_line |= i < LINES.len() && mask(LINES[i]) & !marks == 0;
            if marks & 1 << i != 0 {
                info.squares[info.count as usize] = i as u8;
                info.count += 1;
            }
            i += 1;
        }
        marks += 1;
    }
    table
};

/// The squares, vacant or not, on which one more mark makes a line of `marks`.
#[inline]
pub(crate) const fn completions(marks: u16) -> u16 {
    SET_INFO[(marks & FULL) as usize].completions
}

pub(crate) const fn has_line(marks: u16) -> bool {
    SET_INFO[(marks & FULL) as usize].has_line
}

/// The squares of `set`. The slice gives their count and the k-th of them with no loop.
#[inline]
pub(crate) fn squares(set: u16) -> &'static [u8] {
    let info = &SET_INFO[usize::from(set & FULL)];
    &info.squares[..usize::from(info.count)]
}

/// How many squares `set` has. The baseline x86-64 has no instruction for it.
#[inline]
pub(crate) fn count(set: u16) -> usize {
    SET_INFO[usize::from(set & FULL)].count.into()
}

/// How many lines free of `blocked` need 0, 1, 2 and 3 more than `marks`.
pub(crate) fn ways(marks: u16, blocked: u16) -> [i32; 4] {
    let mut slots = [0; 4];
    for line in LINES.map(mask).into_iter().filter(|line| line & blocked == 0) {
        slots[(line & !marks).count_ones() as usize] += 1;
    }
    slots
}

/// `player`'s marks in a game on a 3×3 board.
pub(crate) fn marks(game: &impl Game, player: Player) -> u16 {
    (0..9).filter(|i| game.mark(Cell::new(i % 3, i / 3)) == Some(player)).fold(0, |set, i| set | 1 << i)
}

/// How many arrangements of two players' marks a board has.
pub(crate) const TERNARY_INDICES: usize = 19_683;

static TERNARY: [u16; 512] = {
    let mut table = [0; 512];
    let mut set = 1;
    while set < 512 {
        table[set] = 3 * table[set >> 1] + (set & 1) as u16;
        set += 1;
    }
    table
};

/// The board as a number in base 3, below [`TERNARY_INDICES`].
#[inline]
pub(crate) const fn ternary_index(first: u16, second: u16) -> usize {
    TERNARY[(first & FULL) as usize] as usize + 2 * TERNARY[(second & FULL) as usize] as usize
}

/// What a mark on `cell` adds to that number. `side` is 0 for the first player and 1 for the second.
#[inline(always)]
pub(crate) fn ternary_mark(side: usize, cell: u8) -> u16 {
    const POWERS: [u16; 16] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 0, 0, 0, 0, 0, 0, 0];
    POWERS[usize::from(cell) % 16] << side
}
