//! Depth-first search of a small ending, to the end of the game. Most of a proof's nodes are here.
//!
//! A node filters and ranks all its moves at once, with no branch, and makes only those that it tries.

mod lanes;
mod ranking;
#[cfg(test)]
mod tests;
mod traits;
mod weights;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};
pub(super) use lanes::LANES;
use lanes::{LaneSet, Lanes, lowest};
use traits::Traits;

use super::{
    cache::Cache,
    outline::{Boards, Move, Outline},
    small_board::{ATTACKER, DEFENDER},
};
use crate::budget::{NodeCounter, SearchAborted};

pub(super) struct Ending<'a> {
    pub(super) boards: Boards,
    pub(super) counter: NodeCounter<'a>,
    cache: &'a mut Cache,
    lanes: Lanes,
    level: Level,
}

/// A position on the search's path.
struct Node<S: Simd> {
    outline: Outline,
    traits: Traits<S>,
    vacant: LaneSet,
}

impl<'a> Ending<'a> {
    pub(super) fn new(boards: Boards, counter: NodeCounter<'a>, cache: &'a mut Cache) -> Self {
        Self { boards, counter, cache, lanes: Lanes::new(), level: Level::new() }
    }

    /// A move that reaches the mover's goal, in a position with at most [`LANES`] cells. The mover must not have a win
    /// in one. After an abort this cannot be used again.
    pub(super) fn solve<const MOVER: usize>(
        &mut self,
        outline: &Outline,
    ) -> Result<Option<Move>, SearchAborted> {
        let vacant = self.lanes.assign(&self.boards);
        let moves = self.candidates(outline, MOVER, vacant);
        let found = dispatch!(self.level, simd => {
            let traits = Traits::new(simd, &self.boards, &self.lanes);
            self.search::<_, MOVER>(simd, &Node { outline: *outline, traits, vacant }, moves)
        })?;
        Ok(found.map(|lane| self.lanes.action(lane)))
    }

    /// The legal moves, less most of those that let the opponent decide the game at once.
    #[inline(always)]
    fn candidates(&self, outline: &Outline, mover: usize, vacant: LaneSet) -> LaneSet {
        let fatal = self.boards.deciding(outline, 1 - mover);
        // A move within such a board may end the threat.
        let safe = self.lanes.sending_to(outline.safe_targets(fatal)) | self.lanes.within(fatal);
        vacant & self.lanes.within(outline.playable) & safe
    }

    /// The lane of one of `moves` that reaches the mover's goal.
    fn search<S: Simd, const MOVER: usize>(
        &mut self,
        simd: S,
        node: &Node<S>,
        mut moves: LaneSet,
    ) -> Result<Option<u8>, SearchAborted> {
        simd.vectorize(
            #[inline(always)]
            || {
                self.counter.tick()?;
                let ranks = if moves.is_power_of_two() {
                    u8x32::splat(simd, 0)
                } else {
                    ranking::ranks::<S, MOVER>(&node.outline, &node.traits, &self.boards, &self.lanes)
                };
                while moves != 0 {
                    let lane = lowest(ranks, moves);
                    if self.succeeds::<S, MOVER>(simd, node, lane)? {
                        return Ok(Some(lane));
                    }
                    moves ^= 1 << lane;
                }
                Ok(None)
            },
        )
    }

    /// Whether the move in `lane` reaches the mover's goal.
    #[inline(always)]
    fn succeeds<S: Simd, const MOVER: usize>(
        &mut self,
        simd: S,
        node: &Node<S>,
        lane: u8,
    ) -> Result<bool, SearchAborted> {
        let is_attacking = MOVER == ATTACKER;
        let action @ (board, _) = self.lanes.action(lane);
        let (outline, marked) = self.boards.after(&node.outline, MOVER, action);
        if let Some(attacker_wins) = self.boards.attacker_wins(&outline, 1 - MOVER, false) {
            return Ok(attacker_wins == is_attacking);
        }
        let vacant = node.vacant & !(1 << lane) & self.lanes.within(outline.sets.open());
        let replies = self.candidates(&outline, 1 - MOVER, vacant);
        if replies == 0 {
            return Ok(true);
        }
        let key = self.boards.key(&outline, 1 - MOVER);
        if let Some(attacker_wins) = self.cache.attacker_wins(key, outline.cells) {
            return Ok(attacker_wins == is_attacking);
        }
        let child = Node { outline, traits: node.traits.with(board, &marked.traits, &self.lanes), vacant };
        let undo = self.boards.play(MOVER, action);
        let refutation = if is_attacking {
            self.search::<S, DEFENDER>(simd, &child, replies)?
        } else {
            self.search::<S, ATTACKER>(simd, &child, replies)?
        };
        self.boards.undo(board, undo);
        self.cache.store(key, outline.cells, refutation.is_none() == is_attacking);
        Ok(refutation.is_none())
    }
}
