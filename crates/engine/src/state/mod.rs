//! A game together with what a search needs to know of it, kept up to date move by move.
//!
//! The rules stay in `uttt-core`. A [`State`] adds a key, an evaluation and an order of moves, and every
//! search is generic over it. A stronger evaluation is a new `State`, and needs no change to a search.

pub(crate) mod grid;
pub(crate) mod odds_evens;
pub(crate) mod ultimate;

use uttt_core::{Cell, Game, Outcome, Player};

use crate::dice::Dice;

/// An evaluation of `SCALE * x` stands for an expected result of `tanh(x)`.
pub(crate) const SCALE: f32 = 1000.0;

/// No evaluation is further from 0.
pub(crate) const MOST_EVALUATION: i32 = 20_000;

/// A distance in plies that is never reached.
pub(crate) const NEVER: u16 = u16::MAX;

/// A move, and how soon to try it: the highest rank first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub(crate) cell: Cell,
    pub(crate) rank: i32,
}

/// Brings the best of `moves` to the front, and returns it. A cut-off usually comes too soon for a sort to pay.
#[inline]
pub(crate) fn take_best(moves: &mut [Ranked]) -> Ranked {
    let best = (1..moves.len()).fold(0, |best, i| if moves[i].rank > moves[best].rank { i } else { best });
    moves.swap(0, best);
    moves[0]
}

/// Which moves [`State::moves`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breadth {
    /// All but those that are provably no better than one that is listed.
    Sound,
    /// On a large board, only those of them that are near a mark.
    Near,
    /// Those that change the evaluation too much for it to be trusted before them.
    Noisy,
}

pub(crate) trait State: Clone + Send + Sync {
    type Game: Game;
    type Undo;

    fn game(&self) -> &Self::Game;

    fn play(&mut self, cell: Cell) -> Self::Undo;

    fn undo(&mut self, undo: Self::Undo);

    /// Equal for positions with the same future, move for move.
    fn key(&self) -> u64;

    /// Equal for mirror images too, where the state tracks them.
    fn symmetric_key(&self) -> u64 {
        self.key()
    }

    /// The prospects of the side to move, in units of [`SCALE`].
    fn evaluate(&self) -> i32;

    /// A move that wins at once by making a line, in a game that is not over.
    fn winning_move(&self) -> Option<Cell>;

    /// Appends moves to `out`, with ranks within ±2²⁰. Unless they are `Noisy`, there is at least one
    /// in a game that is not over.
    fn moves(&self, breadth: Breadth, out: &mut Vec<Ranked>);

    /// Whether `Breadth::Near` leaves moves out, so that a search of it proves nothing.
    fn is_large(&self) -> bool {
        false
    }

    /// Whether the side to move must answer a threat, and so cannot settle for the evaluation.
    fn is_threatened(&self) -> bool {
        false
    }

    /// The game ends within this many plies.
    fn plies_left(&self) -> u16;

    /// `player` cannot force a win in fewer plies than this, which may be [`NEVER`].
    fn soonest_win(&self, _player: Player) -> u16 {
        1
    }

    /// How easy a win for `attacker` looks to prove, as against to refute.
    fn promise(&self, attacker: Player) -> i32 {
        if self.game().to_move() == attacker { self.evaluate() } else { -self.evaluate() }
    }

    /// Whether the solver has a fair chance within the time of a move.
    fn is_ending(&self) -> bool;

    /// The result of playing on at random.
    fn rollout(&self, dice: &mut Dice) -> Outcome;

    /// Runs `visit` on the position after `cell`.
    #[inline]
    fn peek<T>(&mut self, cell: Cell, visit: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.play(cell);
        let result = visit(self);
        self.undo(undo);
        result
    }

    /// The moves worth a search, likeliest first and with ties in random order. A win in one stands alone.
    fn candidates(&self, dice: &mut Dice) -> Vec<Cell> {
        if self.game().outcome().is_some() {
            return Vec::new();
        }
        if let Some(cell) = self.winning_move() {
            return vec![cell];
        }
        let mut moves = Vec::new();
        self.moves(Breadth::Near, &mut moves);
        dice.shuffle(&mut moves);
        moves.sort_by_key(|ranked| -ranked.rank);
        moves.into_iter().map(|ranked| ranked.cell).collect()
    }
}

/// Evaluates `$body` with `$state` bound to the [`State`] of `$position`, once for each type of state.
macro_rules! with_state {
    ($position:expr, $state:pat => $body:expr) => {
        match *$position {
            uttt_core::Position::Ultimate(game) => {
                let $state = $crate::state::ultimate::UltimateState::new(game);
                $body
            }
            uttt_core::Position::Grid(game) => {
                let $state = $crate::state::grid::GridState::new(game);
                $body
            }
            uttt_core::Position::OddsEvens(game) => {
                let $state = $crate::state::odds_evens::OddsEvensState(game);
                $body
            }
            _ => unreachable!("every variant has a search state"),
        }
    };
}
pub(crate) use with_state;
