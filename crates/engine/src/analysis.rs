//! A player's view of a position.

use uttt_core::{Cell, Game, Position};

use crate::{
    Budget, Limits, Spec, SpecError, Value,
    alphabeta::AlphaBeta,
    dice::Dice,
    mcts::Mcts,
    players::{Recipe, best::Best, net_player::NetPlayer},
    state::with_state,
};

/// The same question gets the same answer from a player that uses no clock.
const SEED: u64 = 0;

/// What [`analyze`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The position's value.
    pub value: Value,
    /// Every legal move with its value, by `y` and then by `x`.
    pub moves: Vec<(Cell, Value)>,
    /// The best move and the play expected after it. Empty only if the game is over.
    pub line: Vec<Cell>,
}

/// A player's view of each move, within its spec's limit and `budget`. With `best` it is exact where it can be.
///
/// A player that does not search has a choice but no values: every move that does not end the game is an estimate of 0.
pub fn analyze(
    position: &Position,
    spec: &Spec,
    limits: Limits,
    budget: &Budget,
) -> Result<Analysis, SpecError> {
    let recipe = spec.recipe(position.variant(), limits)?;
    if let Some(value) = Value::finished(position) {
        return Ok(Analysis { value, moves: Vec::new(), line: Vec::new() });
    }
    let (budget, bytes, dice) = (&budget.within_ms(spec.ms()), spec.bytes(limits), Dice::new(SEED));
    let legal: Vec<_> = position.moves().collect();
    let (proven, mut moves, line) = match recipe {
        Recipe::Best { plan } => Best::new(bytes, plan, dice).rate(position, budget),
        Recipe::Net { net, threads } => NetPlayer::new(net, bytes, threads, dice).rate(position, budget),
        Recipe::Mcts { iterations } => {
            let (moves, line) = Mcts::new(bytes, dice).rate(position, iterations, budget);
            (None, moves, line)
        }
        Recipe::Minimax { plan, .. } => with_state!(position, state => {
            let mut search = AlphaBeta::new(bytes);
            let moves = search.rate(&state, &legal, plan, budget);
            let line = search.line(&state, moves[0].0);
            (None, moves, line)
        }),
        Recipe::Random | Recipe::First | Recipe::Next | Recipe::Ways => {
            let choice = spec.build(position.variant(), SEED, limits)?.choose(position, budget);
            (None, legal.iter().map(|&cell| (cell, Value::Estimate(0.0))).collect(), Vec::from_iter(choice))
        }
    };
    for (cell, value) in &mut moves {
        if let Some(outcome) = position.after(*cell).outcome() {
            *value = Value::of(outcome, position.to_move(), Some(1));
        }
    }
    moves.sort_by_key(|(cell, _)| (cell.y, cell.x));
    Ok(Analysis {
        value: proven.unwrap_or_else(|| Value::best_of(moves.iter().map(|(_, value)| *value))),
        moves,
        line,
    })
}
