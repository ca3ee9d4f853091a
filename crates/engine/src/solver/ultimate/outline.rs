//! A position cut down to what decides whether the attacker wins, and the moves that leave this open.

use std::hint::select_unpredictable;

use uttt_core::{Board, Game, Player, Ultimate, Variant};

use super::small_board::{ATTACKER, BoardSets, DEFENDER, SMALL_BOARDS, SmallBoard};
use crate::{
    bitboard::{self, FULL, LINES},
    state::ultimate::{BOARD_FACTORS, moves::playable},
};

/// Some boards of the lines that lie within a set of boards.
#[derive(Clone, Copy)]
pub(super) struct LinesWithin {
    /// Those that are on any of the lines.
    any: u16,
    /// Those that are on all.
    pub(super) all: u16,
    /// Those without which the remaining lines have one more board in common.
    pub(super) narrowing: u16,
}

static LINES_WITHIN: [LinesWithin; 512] = {
    let mut table = [LinesWithin { any: 0, all: FULL, narrowing: 0 }; 512];
    let mut i = 0;
    while i < 512 * LINES.len() {
        let (set, line) = (i / LINES.len(), bitboard::mask(LINES[i % LINES.len()]));
        if line & set as u16 == line {
            table[set].any |= line;
            table[set].all &= line;
        }
        i += 1;
    }
    i = 0;
    while i < 512 * 9 {
        let (set, board) = (i / 9, 1 << (i % 9));
        if table[set & !board].all & !table[set].all != 0 {
            table[set].narrowing |= board as u16;
        }
        i += 1;
    }
    table
};

/// For each board, the two others on each of its lines. Board 9, which nobody can win, fills the list.
static PARTNERS: [[[u8; 2]; 4]; 9] = {
    let mut partners = [[[9; 2]; 4]; 9];
    let mut found = [0; 9];
    let mut i = 0;
    while i < 3 * LINES.len() {
        let line = LINES[i / 3];
        let board = line[i % 3];
        partners[board][found[board]] = [line[(i + 1) % 3] as u8, line[(i + 2) % 3] as u8];
        found[board] += 1;
        i += 1;
    }
    partners
};

/// What is known of a position as a whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    /// The sum of the boards' keys, each times its board's own odd number.
    boards_key: u64,
    pub(super) sets: BoardSets,
    /// How many lines of boards each side may expect to complete.
    pub(super) expected_lines: [f32; 2],
    pub(super) playable: u16,
    pub(super) blockable: u16,
    /// How many cells can still be played, which no game outlasts.
    pub(super) cells: u8,
}

impl Outline {
    /// The boards on the lines that `side` can still complete.
    #[inline(always)]
    pub(super) fn live(&self, side: usize) -> u16 {
        LINES_WITHIN[usize::from(self.sets.winnable(side))].any
    }

    /// The lines that the attacker can still complete.
    #[inline(always)]
    pub(super) fn attackers_lines(&self) -> LinesWithin {
        LINES_WITHIN[usize::from(self.sets.winnable(ATTACKER))]
    }

    /// The boards in which one mark wins the game for `side`.
    #[inline(always)]
    pub(super) fn winning(&self, side: usize) -> u16 {
        bitboard::completions(self.sets.won(side)) & self.sets.threats(side)
    }

    /// The boards in which one mark of the defender's blocks all the attacker's lines.
    #[inline(always)]
    pub(super) fn blocking(&self) -> u16 {
        self.attackers_lines().all & self.blockable
    }

    /// The boards that a move may send the opponent to, if the opponent's mark in any of `fatal` decides the game.
    #[inline(always)]
    pub(super) fn safe_targets(&self, fatal: u16) -> u16 {
        select_unpredictable(fatal == 0, FULL, self.sets.open() & !fatal)
    }

    /// The largest lead in boards that `side` can end with.
    #[inline(always)]
    fn best_lead(&self, side: usize) -> i32 {
        bitboard::count(self.sets.winnable(side)) as i32 - bitboard::count(self.sets.won(1 - side)) as i32
    }
}

/// A move, as its board and its cell there.
pub(super) type Move = (u8, u8);

/// A move, and the position after it.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) outline: Outline,
    pub(super) key: u64,
    pub(super) board: u8,
    pub(super) cell: u8,
}

/// The small boards of the position that a search has come to. The arrays are longer than 9 to spare checks of bounds.
#[derive(Clone)]
pub(super) struct Boards {
    table: &'static [SmallBoard],
    indices: [u16; 16],
    boards: [&'static SmallBoard; 16],
    /// Whether a game with no line goes to the side with more boards.
    pub(super) is_counted: bool,
}

impl Boards {
    pub(super) fn new(game: &Ultimate, attacker: Player) -> (Self, Outline) {
        let table: &[SmallBoard] = &SMALL_BOARDS;
        let nobodys = &table[bitboard::ternary_index(0o615, 0o162)];
        let is_counted = game.variant() == Variant::UltimateCount;
        let mut boards = Self { table, indices: [0; 16], boards: [nobodys; 16], is_counted };
        let mut outline = Outline { playable: playable(game), ..Outline::default() };
        for (number, board) in (0..).zip(Board::ALL) {
            let [mine, theirs] = [attacker, attacker.opponent()].map(|player| game.marks(player, board));
            boards.set(number, bitboard::ternary_index(mine, theirs) as u16);
            outline = changed(&outline, number, nobodys, boards.get(number));
        }
        outline.expected_lines = [ATTACKER, DEFENDER].map(|side| {
            let chance = |board: usize| boards.boards[board].chance[side];
            LINES.iter().map(|&[a, b, c]| chance(a) * chance(b) * chance(c)).sum()
        });
        (boards, outline)
    }

    #[inline(always)]
    pub(super) fn get(&self, board: u8) -> &'static SmallBoard {
        self.boards[usize::from(board) % 16]
    }

    #[inline(always)]
    fn set(&mut self, board: u8, index: u16) {
        self.indices[usize::from(board) % 16] = index;
        self.boards[usize::from(board) % 16] = &self.table[usize::from(index)];
    }

    #[inline(always)]
    fn index(&self, board: u8) -> u16 {
        self.indices[usize::from(board) % 16]
    }

    /// A board's ternary index with one more mark of `side`'s.
    #[inline(always)]
    fn marked(&self, side: usize, board: u8, cell: u8) -> u16 {
        self.index(board) + bitboard::ternary_mark(side, cell)
    }

    /// Returns what `undo` needs.
    #[inline(always)]
    pub(super) fn play(&mut self, side: usize, (board, cell): Move) -> u16 {
        let before = self.index(board);
        self.set(board, self.marked(side, board, cell));
        before
    }

    #[inline(always)]
    pub(super) fn undo(&mut self, board: u8, before: u16) {
        self.set(board, before);
    }

    /// The outline after a move, but for its expected lines, and what the move makes of its board.
    #[inline(always)]
    pub(super) fn after(
        &self,
        outline: &Outline,
        side: usize,
        (board, cell): Move,
    ) -> (Outline, &'static SmallBoard) {
        let new = &self.table[usize::from(self.marked(side, board, cell))];
        let mut after = changed(outline, board, self.get(board), new);
        let open = after.sets.open();
        after.playable = select_unpredictable(open & 1 << cell != 0, 1 << cell, open);
        (after, new)
    }

    /// The boards in which one mark reaches the goal of `side`.
    #[inline(always)]
    pub(super) fn deciding(&self, outline: &Outline, side: usize) -> u16 {
        let blocks = side == DEFENDER && !(self.is_counted && outline.best_lead(ATTACKER) >= 2);
        outline.winning(side) | if blocks { outline.blocking() } else { 0 }
    }

    /// Gives `open` each move whose result needs a search, until one is found that needs none to reach the mover's
    /// goal. The attacker's is a win within `plies`, from 1 to `outline.cells`. The mover must not have a win in one.
    #[inline(always)]
    pub(super) fn expand<const MOVER: usize>(
        &self,
        outline: &Outline,
        plies: u8,
        mut open: impl FnMut(Child),
    ) -> Option<Move> {
        for &board in bitboard::squares(outline.playable) {
            let old = self.get(board);
            // What the board's chance is multiplied by in the expected lines.
            let mut factors = [0.0; 2];
            for [a, b] in PARTNERS[usize::from(board)] {
                for (side, factor) in factors.iter_mut().enumerate() {
                    *factor += self.get(a).chance[side] * self.get(b).chance[side];
                }
            }
            for &cell in bitboard::squares(old.vacant) {
                let (mut after, new) = self.after(outline, MOVER, (board, cell));
                for (side, factor) in factors.into_iter().enumerate() {
                    after.expected_lines[side] += factor * (new.chance[side] - old.chance[side]);
                }
                let is_hurried = plies - 1 < after.cells;
                let attacker_wins = if is_hurried && self.min_plies(&after, 1 - MOVER, board, new) >= plies {
                    Some(false)
                } else {
                    self.attacker_wins(&after, 1 - MOVER, is_hurried)
                };
                match attacker_wins {
                    Some(wins) if wins == (MOVER == ATTACKER) => return Some((board, cell)),
                    Some(_) => {}
                    None => open(Child { outline: after, key: self.key(&after, 1 - MOVER), board, cell }),
                }
            }
        }
        None
    }

    /// The answer, if it needs no search. `is_hurried` says that a win which takes every cell would come too late.
    #[inline(always)]
    pub(super) fn attacker_wins(&self, outline: &Outline, mover: usize, is_hurried: bool) -> Option<bool> {
        let may_lead_by = |side, boards| self.is_counted && outline.best_lead(side) >= boards;
        if outline.winning(mover) & outline.playable != 0 {
            return Some(mover == ATTACKER);
        }
        if outline.live(ATTACKER) == 0 && !may_lead_by(ATTACKER, 1)
            || mover == DEFENDER && outline.blocking() & outline.playable != 0 && !may_lead_by(ATTACKER, 2)
        {
            return Some(false);
        }
        (self.is_counted && !is_hurried && outline.live(DEFENDER) == 0 && !may_lead_by(DEFENDER, 0))
            .then_some(true)
    }

    /// The attacker cannot win in fewer plies than this, once `board` has become `new`.
    #[inline(always)]
    fn min_plies(&self, outline: &Outline, mover: usize, board: u8, new: &SmallBoard) -> u8 {
        let mut needs = self.boards.map(|board| board.needs);
        needs[usize::from(board) % 16] = new.needs;
        let marks = LINES.iter().map(|&[a, b, c]| needs[a] + needs[b] + needs[c]).fold(u8::MAX, u8::min);
        let for_a_line = marks.saturating_mul(2) - u8::from(mover == ATTACKER);
        if self.is_counted && outline.best_lead(ATTACKER) > 0 {
            // A win on count must wait for every board to close.
            for_a_line.min(bitboard::count(outline.sets.open()) as u8)
        } else {
            for_a_line
        }
    }

    /// Who won a closed board counts only if a line through it is alive, or in the count of boards.
    #[inline(always)]
    pub(super) fn key(&self, outline: &Outline, mover: usize) -> u64 {
        let [attackers, defenders] = [ATTACKER, DEFENDER].map(|side| outline.sets.won(side));
        let lead =
            if self.is_counted { 10 + bitboard::count(attackers) - bitboard::count(defenders) } else { 0 };
        let rest = u64::from(attackers & outline.live(ATTACKER))
            | u64::from(defenders & outline.live(DEFENDER)) << 9
            | u64::from(outline.playable) << 18
            | (mover as u64) << 27
            | (lead as u64) << 28;
        let key = outline.boards_key ^ rest.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (key ^ key >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
    }
}

/// The outline once `board` has turned from `old` into `new`, but for its expected lines and where the next move may be.
#[inline(always)]
fn changed(outline: &Outline, board: u8, old: &SmallBoard, new: &SmallBoard) -> Outline {
    let change = new.key.wrapping_sub(old.key).wrapping_mul(BOARD_FACTORS[usize::from(board)]);
    Outline {
        boards_key: outline.boards_key.wrapping_add(change),
        sets: outline.sets.with(board, old, new),
        expected_lines: outline.expected_lines,
        playable: outline.playable,
        blockable: outline.blockable ^ u16::from(old.is_blockable != new.is_blockable) << board,
        cells: outline.cells + new.cells - old.cells,
    }
}
