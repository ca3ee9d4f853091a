//! Compares the blunders that a review names at its default effort with those that a long search finds.
//!
//! `cargo bench -p engine --bench review`
//!
//! It judges every fifth move of games between built-in players. With `-- N`, it stops after N moves.

use std::time::Duration;

use engine::{
    Budget, CpuClock, Limits, MoveReview, Scope, Spec, StopOnDrop, Value,
    net::Net,
    puct::{Puct, SearchLimits},
    review_move, solve,
};
use uttt_core::{Cell, Game, Player, Position, Variant};

const PLAYERS: [&str; 5] = ["level:3", "level:4", "level:5", "level:6", "best:iters=300"];
const MOVES: usize = 2000;
const PLIES_BETWEEN_SAMPLES: usize = 5;

/// The long search gives the solver this many nodes for a position, and then searches for this many iterations.
const SOLVER_NODES: u64 = 10_000_000;
const ITERATIONS: u64 = 1_800_000;

/// The solver gets no nodes in the opening.
const MIN_PLIES_TO_SOLVE: usize = 20;

const LIMITS: Limits = Limits { memory_mb: 256, threads: 1 };

/// Each move of game number `number`, with the position before it. Every pair of players has its turn.
fn game(number: usize) -> Vec<(Position, Cell)> {
    let mut bots = [number, number / PLAYERS.len()].map(|index| {
        let spec: Spec = PLAYERS[index % PLAYERS.len()].parse().expect("the specs are valid");
        spec.build(Variant::Ultimate, number as u64, LIMITS).expect("they all play ultimate")
    });
    let mut position = Position::new(Variant::Ultimate, Player::X);
    let mut moves = Vec::new();
    while let Some(cell) = bots[position.to_move().index()].choose(&position, &Budget::default()) {
        moves.push((position, cell));
        position = position.after(cell);
    }
    moves
}

/// The best move and the value of the position after `ply` plies.
fn long_search(position: &Position, ply: usize) -> (Option<Cell>, Value) {
    let stop = StopOnDrop::default();
    let budget = stop.budget(None);
    let mut stop = (ply >= MIN_PLIES_TO_SOLVE).then_some(stop);
    let solution = solve(position, Scope::Position, LIMITS, &budget, &mut |progress| {
        stop.take_if(|_| progress.nodes >= SOLVER_NODES);
    });
    if let Some(value) = solution.value {
        return (solution.best, value);
    }
    let (net, game) = Net::with_game(position).expect("ultimate has a net");
    let mut search = Puct::new(net, LIMITS.memory_mb << 20);
    let best = search.search(game, SearchLimits::iterations(ITERATIONS), &Budget::default()).moves()[0];
    (Some(best.cell), best.value)
}

/// The position and the move each get a long search, unless the move is the best.
fn long_review(position: &Position, played: Cell, ply: usize) -> MoveReview {
    let (best, best_value) = long_search(position, ply);
    let best = best.expect("the game is not over");
    let played_value =
        if best == played { best_value } else { long_search(&position.after(played), ply + 1).1.reversed() };
    MoveReview { best, best_value, played_value }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = CpuClock::start();
    let result = work();
    *total += start.elapsed();
    result
}

fn main() {
    let moves = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(MOVES);
    let samples = (0..).flat_map(|number| {
        let plies = game(number).into_iter().enumerate();
        let sampled = plies.skip(number % PLIES_BETWEEN_SAMPLES).step_by(PLIES_BETWEEN_SAMPLES);
        sampled.map(move |(ply, (position, played))| (number, ply, position, played))
    });
    let (mut review_time, mut long_time) = (Duration::ZERO, Duration::ZERO);
    let (mut blunders, mut named, mut found) = (0, 0, 0);
    for (number, ply, position, played) in samples.take(moves) {
        let review = timed(&mut review_time, || {
            review_move(&position, played, MoveReview::DEFAULT_MS, &Budget::default())
        });
        let long = timed(&mut long_time, || long_review(&position, played, ply));
        println!(
            "game {number:>3}, ply {ply:>2}: loses {:.3}, and {:.3} at length",
            review.loss(),
            long.loss()
        );
        blunders += u32::from(long.is_blunder());
        named += u32::from(review.is_blunder());
        found += u32::from(long.is_blunder() && review.is_blunder());
    }
    println!("found {found} of {blunders} blunders, and {} of the {named} named are false", named - found);
    println!("CPU time for {moves} moves: {review_time:.1?}, and {long_time:.1?} for the long search");
}
