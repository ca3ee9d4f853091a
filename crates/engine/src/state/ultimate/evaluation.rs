//! The evaluation of the ultimate variants: a weighted sum of a few features of the small boards' chances.

use uttt_core::{Game, Player, Ultimate, Variant};

use super::UltimateState;
use crate::three::{self, LINES};

const FEATURES: usize = 12;

/// What `cargo run --release -p engine --example fit -- VARIANT` prints.
pub(super) const fn weights(variant: Variant) -> &'static [f32; FEATURES] {
    match variant {
        Variant::UltimateCount => {
            &[136.0, 646.0, 867.0, 4.0, 89.0, 74.0, 260.0, 187.0, -16.0, 475.0, 581.0, -1165.0]
        }
        Variant::UltimateSender => {
            &[86.0, 990.0, 9.0, -196.0, 139.0, 58.0, 339.0, -210.0, -2.0, 55.0, 7.0, -522.0]
        }
        _ => &[86.0, 1082.0, -98.0, -138.0, 148.0, 65.0, 235.0, 39.0, -23.0, 684.0, -61.0, -526.0],
    }
}

/// The terms that the evaluation weighs, for the side to move. They are public so that the weights can be fitted.
pub fn features(game: &Ultimate) -> [f32; FEATURES] {
    UltimateState::new(*game).features()
}

impl UltimateState {
    /// How many lines of boards `player` may expect to complete.
    #[inline]
    pub(super) fn expected_lines(&self, player: Player) -> f32 {
        let chance = |board: usize| self.boards[board].chance[player.index()];
        LINES.iter().map(|&[a, b, c]| chance(a) * chance(b) * chance(c)).sum()
    }

    #[inline]
    pub(super) fn features(&self) -> [f32; FEATURES] {
        let me = self.game.to_move();
        let count = |set| three::squares(set).len() as f32;
        let side = |player: Player| {
            let lines = self.expected_lines(player);
            let (mut boards, mut threatened, mut winnable) = (0.0, 0, 0);
            for (index, board) in self.boards.iter().enumerate() {
                boards += board.chance[player.index()];
                threatened |= u16::from(board.threats[player.index()] != 0) << index;
                winnable |= u16::from(board.chance[player.index()] > 0.0) << index;
            }
            let won = self.game.won_boards(player);
            let deciding = three::completions(won) & winnable;
            (
                [lines, lines.sqrt(), boards, count(won), count(threatened), count(deciding & threatened)],
                threatened,
            )
        };
        let ((mine, takeable), (theirs, _)) = (side(me), side(me.opponent()));
        let lead = |i: usize| mine[i] - theirs[i];
        let free = f32::from(self.game.forced_board().is_none());
        let can_take = f32::from(takeable & self.playable() != 0 && !self.game.is_picking());
        let closed = count(self.game.closed_boards()) / 9.0;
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
}
