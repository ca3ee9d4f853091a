//! Why a game was lost. The page and `uttt review` both ask here.

use uttt_core::{Cell, Game, Player, Position, Reason, Scoresheet};

use crate::{
    Budget, MoveReview,
    review::{LOST_BELOW, SUSPECT_LOSS, review_resistance, stands_lost},
};

/// A game that one side lost.
#[derive(Clone, Copy, Debug)]
pub struct Defeat<'a> {
    /// Its moves.
    pub sheet: &'a Scoresheet,
    /// Who lost it.
    pub loser: Player,
    /// How it ended.
    pub reason: Reason,
    /// How many of its moves were an opening that the players were given.
    pub opening_plies: usize,
}

/// What a defeat is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefeatCause {
    /// The loser ran out of time, gave no legal move, or left.
    Fault,
    /// A move that the loser chose.
    Move,
    /// The game was lost before the loser's first choice, and stayed so.
    Start,
    /// The loser gave up a position that was not lost.
    Resignation,
    /// The search finds nothing better than any of the loser's moves.
    Unclear,
}

impl DefeatCause {
    /// The name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Move => "move",
            Self::Start => "start",
            Self::Resignation => "resignation",
            Self::Unclear => "unclear",
        }
    }
}

/// Why a game was lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation {
    /// The cause.
    pub cause: DefeatCause,
    /// The loser's move to look at, with its place among the game's. After a fault it is the move that had lost the
    /// position already, and after a lost start the one that hastened the end.
    pub turning_point: Option<(usize, MoveReview)>,
}

impl Defeat<'_> {
    /// Finds the cause. `review` judges one of the loser's moves, and any further search has the effort `ms`.
    pub fn explain(
        &self,
        mut review: impl FnMut(&Position, Cell) -> MoveReview,
        ms: u32,
        budget: &Budget,
    ) -> Explanation {
        let is_lost = self.sheet.result().is_some() || stands_lost(self.sheet.position(), self.loser);
        let on_the_board = if is_lost {
            self.explain_position(&mut review, ms, budget)
        } else {
            Explanation { cause: DefeatCause::Resignation, turning_point: None }
        };
        if !self.reason.is_fault() {
            return on_the_board;
        }
        let turning_point = on_the_board.turning_point.filter(|_| on_the_board.cause == DefeatCause::Move);
        Explanation { cause: DefeatCause::Fault, turning_point }
    }

    /// The moves that the loser chose, from the last, each with its place and the position before it.
    fn choices(&self) -> impl Iterator<Item = (usize, Position, Cell)> {
        let turns = self.sheet.positions().zip(self.sheet.moves()).enumerate().skip(self.opening_plies);
        let own = turns.filter(|(_, (position, _))| position.to_move() == self.loser);
        own.map(|(ply, (position, &cell))| (ply, position, cell)).collect::<Vec<_>>().into_iter().rev()
    }

    /// Blames the last move that gave something away in a position that was not yet lost, or else the costliest.
    fn explain_position(
        &self,
        review: &mut impl FnMut(&Position, Cell) -> MoveReview,
        ms: u32,
        budget: &Budget,
    ) -> Explanation {
        let choices = || self.choices().take_while(|_| !budget.is_spent());
        let mut had_a_chance = false;
        let mut costliest: Option<(usize, MoveReview)> = None;
        for (ply, position, cell) in choices() {
            let review = review(&position, cell);
            let is_open = review.best_value.expected() >= LOST_BELOW;
            if is_open && review.loss() >= SUSPECT_LOSS {
                return Explanation { cause: DefeatCause::Move, turning_point: Some((ply, review)) };
            }
            had_a_chance |= is_open;
            if review.loss() > costliest.map_or(0.0, |(_, worst)| worst.loss()) {
                costliest = Some((ply, review));
            }
        }
        if had_a_chance {
            let cause = if costliest.is_some() { DefeatCause::Move } else { DefeatCause::Unclear };
            return Explanation { cause, turning_point: costliest };
        }
        let hastened = choices()
            .find_map(|(ply, position, cell)| Some((ply, review_resistance(&position, cell, ms, budget)?)));
        Explanation { cause: DefeatCause::Start, turning_point: hastened.or(costliest) }
    }
}
