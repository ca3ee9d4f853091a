//! A player's view of a position.

use std::collections::HashMap;

use uttt_core::{Cell, Game, Position};

use crate::{
    Budget, Limits, Spec, SpecError, Value,
    alphabeta::AlphaBeta,
    book,
    findings::Analysis,
    mcts::Mcts,
    players::{algorithm::Algorithm, best::Best, net_player::NetPlayer},
    rng::Rng,
    spec::SpecKind,
    state::{SearchState, with_state},
    symmetry::Symmetries,
};

/// The same question gets the same answer from a player that uses no clock.
const SEED: u64 = 0;

/// About what one thread does in a millisecond, with the net.
const ITERATIONS_PER_MS: u64 = 1000;

/// The effort of [`glance`], and how many times as long an iteration takes on a large board.
const GLANCE_ITERATIONS: u64 = 10_000;
const LARGE_BOARD_COST: u64 = 20;

/// `best`'s view from the book, or else from a search of about 10 ms that gives the same values on every run.
pub fn glance(position: &Position, budget: &Budget) -> Analysis {
    book::analysis(position).unwrap_or_else(|| {
        let cost = if with_state!(position, state => state.is_large()) { LARGE_BOARD_COST } else { 1 };
        let spec = Spec(SpecKind::Best { iters: Some(GLANCE_ITERATIONS / cost), ms: None, threads: None });
        analyze(position, &spec, Limits { memory_mb: 16, threads: 1 }, budget)
            .expect("best plays every variant")
    })
}

/// Every legal move, with one value for all its mirror images: a proof, or that of the `best` move, or else their mean.
fn with_mirror_images(
    position: &Position,
    found: &[(Cell, Value)],
    best: Option<Cell>,
) -> Vec<(Cell, Value)> {
    let symmetries = Symmetries::of(position);
    let mut classes: HashMap<Cell, Vec<(Cell, Value)>> = HashMap::new();
    for &(cell, value) in found {
        classes.entry(symmetries.first_image(cell)).or_default().push((cell, value));
    }
    let value = |class: &Vec<(Cell, Value)>| {
        let certainty = |&&(cell, value): &&(Cell, Value)| {
            (value.plies().is_some(), value.is_exact(), Some(cell) == best)
        };
        let mean = || {
            Value::Estimate(class.iter().map(|(_, value)| value.expected()).sum::<f32>() / class.len() as f32)
        };
        let surest = class.iter().max_by_key(certainty).filter(|it| certainty(it) != (false, false, false));
        surest.map_or_else(mean, |&(_, value)| value)
    };
    position
        .moves()
        .filter_map(|cell| Some((cell, value(classes.get(&symmetries.first_image(cell))?))))
        .collect()
}

/// A player's view of each move, within its spec's limit and `budget`. With `best` it is exact where it can be.
///
/// Where the [`book`] has searched longer than `best` is given time to, its answer comes at once.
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
    if let (SpecKind::Best { iters: None, threads, .. }, Some(ms)) = (spec.0, spec.ms())
        && let Some(entry) = book::entry(position)
        && entry.iterations / ITERATIONS_PER_MS >= u64::from(ms) * u64::from(threads.unwrap_or(1))
    {
        return Ok(entry.analysis);
    }
    let budget = &budget.within_ms(spec.ms());
    let bytes = spec.bytes(limits);
    let rng = Rng::new(SEED);
    let legal: Vec<_> = position.moves().collect();
    let (proven, moves, line) = match algorithm {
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
    let mut moves = with_mirror_images(position, &moves, line.first().copied());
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
