//! The evaluation of the ultimate variants: a weighted sum of a few features of the small boards' chances.

use uttt_core::{Board, Game, Player, Ultimate, Variant};

use super::{
    moves::playable,
    patterns::{PATTERNS, Pattern},
};
use crate::bitboard::{self, LINES};

const FEATURES: usize = 12;

/// Fitted to self-play by `examples/fit.rs`, in the order of the features.
pub(super) const fn weights(variant: Variant) -> &'static [f32; FEATURES] {
    match variant {
        Variant::UltimateCount => {
            &[128.0, 603.0, 1104.0, -53.0, 100.0, 64.0, 230.0, 126.0, -18.0, 578.0, 468.0, -1519.0]
        }
        Variant::UltimateSender => {
            &[101.0, 1148.0, 158.0, -278.0, 161.0, 46.0, 322.0, -256.0, -17.0, 80.0, 66.0, -742.0]
        }
        Variant::Ultimate => {
            &[100.0, 1241.0, -560.0, -34.0, 93.0, 52.0, 198.0, 99.0, -42.0, 659.0, -134.0, 8.0]
        }
        Variant::Classic | Variant::Grid(_) | Variant::OddsEvens => {
            panic!("not an ultimate variant")
        }
    }
}

/// The terms that the evaluation weighs, for the side to move. They are public so that the weights can be fitted.
pub fn features(game: &Ultimate) -> [f32; FEATURES] {
    let pattern = |board| PATTERNS.get(Player::BOTH.map(|player| game.marks(player, board)));
    compute_features(game, &Board::ALL.map(pattern))
}

/// How many lines of boards `player` may expect to complete.
#[inline]
pub(super) fn expected_lines(patterns: &[&Pattern; 9], player: Player) -> f32 {
    let chance = |board: usize| patterns[board].chance[player.index()];
    LINES.iter().map(|&[a, b, c]| chance(a) * chance(b) * chance(c)).sum()
}

#[inline]
pub(super) fn compute_features(game: &Ultimate, patterns: &[&Pattern; 9]) -> [f32; FEATURES] {
    let me = game.to_move();
    let count = |set| bitboard::count(set) as f32;
    let side = |player: Player| {
        let lines = expected_lines(patterns, player);
        let mut boards = 0.0;
        let mut threatened = 0;
        let mut winnable = 0;
        for (index, board) in patterns.iter().enumerate() {
            boards += board.chance[player.index()];
            threatened |= u16::from(board.threats[player.index()] != 0) << index;
            winnable |= u16::from(board.chance[player.index()] > 0.0) << index;
        }
        let won = game.won_boards(player);
        let deciding = bitboard::completions(won) & winnable;
        (
            [lines, lines.sqrt(), boards, count(won), count(threatened), count(deciding & threatened)],
            threatened,
        )
    };
    let (mine, takeable) = side(me);
    let (theirs, _) = side(me.opponent());
    let lead = |i: usize| mine[i] - theirs[i];
    let free = f32::from(game.forced_board().is_none());
    let can_take = f32::from(takeable & playable(game) != 0 && !game.is_picking());
    let closed = count(game.closed_boards()) / 9.0;
    [
        1.0,
        lead(0),
        lead(1),
        lead(2),
        lead(3),
        lead(4),
        lead(5),
        free,
        can_take,
        free * mine[0],
        closed * lead(2),
        closed * lead(1),
    ]
}
