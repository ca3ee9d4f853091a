//! A player's view of a position.

use uttt_core::{Cell, Game, Position};

use crate::{
    Budget, Limits, Spec, SpecError, Value,
    alphabeta::AlphaBeta,
    mcts::Mcts,
    players::{algorithm::Algorithm, best::Best, net_player::NetPlayer},
    rng::Rng,
    state::with_state,
};

/// The same question gets the same answer from a player that uses no clock.
const SEED: u64 = 0;

/// What [`analyze`] found.
#[derive(Clone, Debug, PartialEq)]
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
    let algorithm = spec.algorithm(position.variant(), limits)?;
    if let Some(value) = Value::finished(position) {
        return Ok(Analysis { value, moves: Vec::new(), line: Vec::new() });
    }
    let budget = &budget.within_ms(spec.ms());
    let bytes = spec.bytes(limits);
    let rng = Rng::new(SEED);
    let legal: Vec<_> = position.moves().collect();
    let (proven, mut moves, line) = match algorithm {
        Algorithm::Best { options, solver_nodes } => {
            Best::new(bytes, options, solver_nodes, rng).analyze(position, budget)
        }
        Algorithm::Net { net, limits, solver_nodes } => {
            NetPlayer::new(net, bytes, limits, solver_nodes, rng).analyze(position, budget)
        }
        Algorithm::Mcts { iterations } => {
            let (moves, line) = Mcts::new(bytes, rng).analyze(position, iterations, budget);
            (None, moves, line)
        }
        Algorithm::Minimax { options, .. } => with_state!(position, state => {
            let mut search = AlphaBeta::new(bytes);
            let moves = search.analyze(&state, &legal, options, budget);
            let line = search.principal_variation(&state, moves[0].0);
            (None, moves, line)
        }),
        Algorithm::Random | Algorithm::First | Algorithm::Next | Algorithm::Ways => {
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
