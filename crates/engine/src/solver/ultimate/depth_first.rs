//! Depth-first search with a limit on its plies, for the distance to a win.

use std::hint::select_unpredictable;

use super::{
    cache::Cache,
    estimates::order,
    outline::{Boards, Child, Move, Outline},
    small_board::{ATTACKER, DEFENDER},
};
use crate::budget::{NodeCounter, SearchAborted};

/// A position with fewer cells than this is solved sooner than it is looked up.
const MIN_CACHED_CELLS: u8 = 5;

pub(super) struct DepthFirst<'a> {
    pub(super) boards: Boards,
    pub(super) counter: NodeCounter<'a>,
    cache: &'a mut Cache,
    /// The open moves of all the nodes on the path, end to end, each with its order.
    children: Vec<(Child, f32)>,
}

impl<'a> DepthFirst<'a> {
    pub(super) fn new(boards: Boards, counter: NodeCounter<'a>, cache: &'a mut Cache) -> Self {
        Self { boards, counter, cache, children: Vec::new() }
    }

    /// A move that reaches the mover's goal, as [`Boards::expand`] defines it. After an abort this cannot be used again.
    pub(super) fn search<const MOVER: usize>(
        &mut self,
        outline: &Outline,
        plies: u8,
    ) -> Result<Option<Move>, SearchAborted> {
        self.counter.tick()?;
        let first = self.children.len();
        let found = self.try_moves::<MOVER>(outline, plies, first);
        self.children.truncate(first);
        found
    }

    #[inline(always)]
    fn try_moves<const MOVER: usize>(
        &mut self,
        outline: &Outline,
        plies: u8,
        first: usize,
    ) -> Result<Option<Move>, SearchAborted> {
        const TRIED: f32 = f32::INFINITY;
        let plies_after = |child: &Child| (plies - 1).min(child.outline.cells);
        let children = &mut self.children;
        if let found @ Some(_) =
            self.boards.expand::<MOVER>(outline, plies, |child| children.push((child, 0.0)))
        {
            return Ok(found);
        }
        let children = &mut children[first..];
        if outline.cells > MIN_CACHED_CELLS {
            for (child, order) in &mut *children {
                match self.cache.attacker_wins(child.key, plies_after(child)) {
                    Some(wins) if wins == (MOVER == ATTACKER) => return Ok(Some((child.board, child.cell))),
                    Some(_) => *order = TRIED,
                    None => {}
                }
            }
        }
        if children.len() > 1 {
            children.iter_mut().for_each(|(child, rank)| *rank += order::<MOVER>(&self.boards, child));
        }
        loop {
            let (mut next, mut lowest) = (0, TRIED);
            for (index, &(_, order)) in self.children[first..].iter().enumerate() {
                next = select_unpredictable(order < lowest, index, next);
                lowest = if order < lowest { order } else { lowest };
            }
            if lowest == TRIED {
                return Ok(None);
            }
            self.children[first + next].1 = TRIED;
            let (child, _) = self.children[first + next];
            let plies = plies_after(&child);
            let undo = self.boards.play(MOVER, (child.board, child.cell));
            let reply = if MOVER == ATTACKER {
                self.search::<DEFENDER>(&child.outline, plies)?
            } else {
                self.search::<ATTACKER>(&child.outline, plies)?
            };
            self.boards.undo(child.board, undo);
            if child.outline.cells >= MIN_CACHED_CELLS {
                self.cache.store(child.key, plies, reply.is_none() == (MOVER == ATTACKER));
            }
            if reply.is_none() {
                return Ok(Some((child.board, child.cell)));
            }
        }
    }
}
