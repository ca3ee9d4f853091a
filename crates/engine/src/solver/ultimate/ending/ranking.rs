//! The order in which an ending's moves are tried. It changes a proof's cost, and never its result.
//!
//! Each move has a few features, each a number below 16, and its rank is the sum of their weights.

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::{
    lanes::{Lanes, halves, look_up, table},
    traits::Traits,
    weights::{FEATURES, WEIGHTS},
};
use crate::{
    bitboard::{self, LINES},
    solver::ultimate::{
        outline::{Boards, Outline},
        small_board::{
            DEFENDER, FILLED, LAST_CELL_VACANT, MOVER_THREATENS, OPPONENT_BLOCKABLE, OPPONENT_BLOCKED,
            THREATENED_BY, WON,
        },
    },
};

/// The first, second and third board of each line, twice over.
const BOARDS_OF_LINES: [[u8; 16]; 3] = {
    let mut boards = [[0; 16]; 3];
    let mut i = 0;
    while i < 3 * 16 {
        boards[i / 16][i % 16] = LINES[i % 8][i / 16] as u8;
        i += 1;
    }
    boards
};

/// The up to four lines through each board. One that has fewer repeats its last.
const LINES_OF_BOARDS: [[u8; 16]; 4] = {
    let mut lines = [[0; 16]; 4];
    let mut found = [0; 9];
    let mut i = 0;
    while i < 3 * LINES.len() {
        let board = LINES[i / 3][i % 3];
        let mut place = found[board];
        while place < 4 {
            lines[place][board] = (i / 3) as u8;
            place += 1;
        }
        found[board] += 1;
        i += 1;
    }
    lines
};

/// By lane, lowest for the move to try first.
#[inline(always)]
pub(super) fn ranks<S: Simd, const MOVER: usize>(
    outline: &Outline,
    traits: &Traits<S>,
    boards: &Boards,
    lanes: &Lanes,
) -> u8x32<S> {
    let simd = traits.kinds.simd;
    let weights = &WEIGHTS[usize::from(boards.is_counted)][MOVER];
    let mut ranks = u8x32::splat(simd, 0);
    for (feature, weights) in features::<S, MOVER>(outline, traits, boards, lanes).into_iter().zip(weights) {
        ranks = ranks.saturating_add(look_up(table(simd, weights), feature));
    }
    ranks
}

/// From the rarities of the boards: that of the likeliest line through each, and that of the likeliest of all.
#[inline(always)]
fn likeliest_lines<S: Simd>(rarities: u8x32<S>) -> (u8x32<S>, u8x32<S>) {
    let simd = rarities.simd;
    let mut lines = u8x32::splat(simd, 0);
    for boards in &BOARDS_OF_LINES {
        lines += look_up(rarities, table(simd, boards));
    }
    let mut through = u8x32::splat(simd, u8::MAX);
    for numbers in &LINES_OF_BOARDS {
        through = through.min(look_up(lines, table(simd, numbers)));
    }
    let best = lines.min(lines.slide_within_blocks::<4>(lines));
    let best = best.min(best.slide_within_blocks::<2>(best));
    // With no line left, every board should still look far from one.
    (through, best.min(best.slide_within_blocks::<1>(best)).min(50))
}

/// Roughly, the moves that leave the mover a new way to reach the goal with one mark.
#[inline(always)]
fn new_threats<S: Simd, const MOVER: usize>(
    kinds: u8x32<S>,
    outline: &Outline,
    lanes: &Lanes,
) -> mask8x32<S> {
    let simd = kinds.simd;
    let (won, threats) = (outline.sets.won(MOVER), outline.sets.threats(MOVER));
    let last_on_line = bitboard::completions(won);
    let last_but_one = bitboard::completions(won | threats) & !bitboard::completions(threats) & !last_on_line;
    let to_win = lanes.mask_within(simd, last_on_line) & (kinds & WON).simd_eq(MOVER_THREATENS)
        | lanes.mask_within(simd, last_but_one) & kinds.simd_ge(WON);
    if MOVER != DEFENDER {
        return to_win;
    }
    let (lines, for_attacker) = (outline.attackers_lines(), kinds & OPPONENT_BLOCKED);
    to_win
        | lanes.mask_within(simd, lines.all) & for_attacker.simd_eq(OPPONENT_BLOCKABLE)
        | lanes.mask_within(simd, lines.narrowing) & for_attacker.simd_eq(OPPONENT_BLOCKED)
}

/// `value` in the lanes of `mask`, and `otherwise` in the rest.
#[inline(always)]
fn where_set<S: Simd>(mask: mask8x32<S>, value: u8, otherwise: impl SimdInto<u8x32<S>, S>) -> u8x32<S> {
    let simd = mask.token();
    mask.select(u8x32::splat(simd, value), otherwise.simd_into(simd))
}

/// What a side has in the board that a move sends the opponent to: how likely its line through it is, and any threat.
#[inline(always)]
fn stake<S: Simd>(line: u8x32<S>, status: u8x32<S>, side: usize) -> u8x32<S> {
    (line >> 1).min(6) + where_set((status & THREATENED_BY[side]).simd_eq(0), 0, 7)
}

/// In the order of [`WEIGHTS`], which names them.
#[inline(always)]
fn features<S: Simd, const MOVER: usize>(
    outline: &Outline,
    traits: &Traits<S>,
    boards: &Boards,
    lanes: &Lanes,
) -> [u8x32<S>; FEATURES] {
    const CELLS: u8 = LAST_CELL_VACANT - 1;
    let simd = traits.kinds.simd;
    let opponent = 1 - MOVER;
    let (own, target) = (u8x32::load_array(simd, lanes.boards), u8x32::load_array(simd, lanes.cells));
    let kinds = traits.kinds >> (4 * MOVER as u32) & 15;
    let (gain, harm) = (traits.changes[MOVER] >> 4, traits.changes[MOVER] & 15);

    let (through, best) = likeliest_lines(traits.rarities);
    let (rest_of_line, through, best) = (halves(through - traits.rarities), halves(through), halves(best));

    let [vacant, statuses] = halves(traits.contents);
    let there = look_up(statuses, target);
    let (closes, stays) = (kinds.simd_ge(FILLED), own.simd_eq(target));
    let is_free = (there & CELLS).simd_eq(0) | stays & closes;

    let deciding = boards.deciding(outline, MOVER);
    let [first_safe, last_safe] = (outline.sets.open() & !deciding).to_le_bytes();
    let safe_replies =
        (look_up(vacant, target) & first_safe).count_ones() + (there >> LAST_CELL_VACANT.ilog2() & last_safe);
    let threatens = new_threats::<S, MOVER>(kinds, outline, lanes);
    let forces = threatens | mask8x32::splat(simd, deciding != 0);
    let replies = forces.select(safe_replies, (there & CELLS).saturating_sub(where_set(stays, 1, 0)));
    let old_threat = forces.select(where_set(is_free, 14, 13), u8x32::splat(simd, 0));
    [
        where_set(is_free, 10 + outline.cells / 6, replies),
        threatens.select(where_set(is_free, 15, safe_replies + 1), old_threat),
        kinds,
        closes.select(look_up(statuses, own) & CELLS, where_set(stays, 10, 0)),
        gain,
        harm,
        (look_up(rest_of_line[MOVER], own) + gain).min(15),
        (look_up(rest_of_line[opponent], own) + harm).saturating_sub(best[opponent]).min(15),
        where_set(is_free, 15, stake(look_up(through[MOVER], target), there, MOVER)),
        where_set(is_free, 15, stake(look_up(through[opponent], target), there, opponent)),
    ]
}
