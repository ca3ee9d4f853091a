//! What a search needs from each variant.

use uttt_core::{Cell, Game, Outcome, Player};

use crate::rng::Rng;

/// An evaluation of `SCALE * x` stands for an expected result of `tanh(x)`.
pub(crate) const SCALE: f32 = 1000.0;

/// No evaluation is further from 0.
pub(crate) const MAX_EVALUATION: i32 = 20_000;

/// A distance in plies that is never reached.
pub(crate) const NEVER: u16 = u16::MAX;

/// A move with its score for move ordering. The highest is tried first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredMove {
    pub(crate) cell: Cell,
    pub(crate) score: i32,
}

/// Brings the best of `moves` to the front, and returns it. A cut-off usually comes too soon for a sort to pay.
#[inline]
pub(crate) fn pick_best(moves: &mut [ScoredMove]) -> ScoredMove {
    let best = (1..moves.len()).fold(0, |best, i| if moves[i].score > moves[best].score { i } else { best });
    moves.swap(0, best);
    moves[0]
}

/// Which moves [`SearchState::moves`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveFilter {
    /// All but those that are provably no better than one that is listed.
    Sound,
    /// On a large board, only those of them that are near a mark.
    Near,
    /// Those that change the evaluation too much for it to be trusted before them.
    Noisy,
}

pub(crate) trait SearchState: Clone + Send + Sync {
    type Game: Game;
    type Undo;

    /// Whether a copy costs less than undoing a few moves.
    const IS_CHEAP_TO_COPY: bool = false;

    fn game(&self) -> &Self::Game;

    fn play(&mut self, cell: Cell) -> Self::Undo;

    fn undo(&mut self, undo: Self::Undo);

    /// A hash that is equal for positions from which the same moves lead to the same results.
    fn key(&self) -> u64;

    /// Equal for mirror images too, where the state tracks them.
    fn symmetric_key(&self) -> u64 {
        self.key()
    }

    /// The prospects of the side to move, in units of [`SCALE`].
    fn evaluate(&self) -> i32;

    /// A move that wins at once by making a line, in a game that is not over.
    fn winning_move(&self) -> Option<Cell>;

    /// Appends moves to `out`, with scores within ±2²⁰. Unless they are `Noisy`, there is at least one
    /// in a game that is not over.
    fn moves(&self, filter: MoveFilter, out: &mut Vec<ScoredMove>);

    /// Whether `MoveFilter::Near` leaves moves out, so that a search of it proves nothing.
    fn is_large(&self) -> bool {
        false
    }

    /// Whether the side to move must answer a threat, and so cannot stand pat.
    fn is_threatened(&self) -> bool {
        false
    }

    /// The game ends within this many plies.
    fn max_plies_left(&self) -> u16;

    /// `player` cannot force a win in fewer plies than this, which may be [`NEVER`].
    fn min_plies_to_win(&self, _player: Player) -> u16 {
        1
    }

    /// The solver's move ordering: higher where a win for `attacker` looks easier to prove than to refute.
    fn proof_score(&self, attacker: Player) -> i32 {
        if self.game().to_move() == attacker { self.evaluate() } else { -self.evaluate() }
    }

    /// Whether the solver has a fair chance within the time of a move.
    fn is_endgame(&self) -> bool;

    /// The result of playing on at random.
    fn rollout(&self, rng: &mut Rng) -> Outcome;

    /// Runs `visit` on the position after `cell`.
    #[inline]
    fn with_move<T>(&mut self, cell: Cell, visit: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.play(cell);
        let result = visit(self);
        self.undo(undo);
        result
    }

    /// The moves worth a search, likeliest first and with ties in random order. A win in one is the only candidate.
    fn candidates(&self, rng: &mut Rng) -> Vec<Cell> {
        if self.game().outcome().is_some() {
            return Vec::new();
        }
        if let Some(cell) = self.winning_move() {
            return vec![cell];
        }
        let mut moves = Vec::new();
        self.moves(MoveFilter::Near, &mut moves);
        rng.shuffle(&mut moves);
        moves.sort_by_key(|scored| -scored.score);
        moves.into_iter().map(|scored| scored.cell).collect()
    }
}
