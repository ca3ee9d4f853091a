//! Times the solver, by CPU time, on the small grids and on each position of `testdata/solved.jsonl`.
//!
//! `cargo bench -p engine --bench solve`
//!
//! With `-- PLY`, it gives 10 seconds on every core to the position after that many plies of each game in `games.txt`.
//! Those are the first 32 plies of games that `best:iters=10000` played against itself from random openings.

use std::time::{Duration, Instant};

use engine::{Budget, CpuClock, Limits, Scope, solve};
use uttt_core::{Cell, Game, Player, Position, Variant};

fn time(name: &str, position: &Position, expected: &str) -> Duration {
    let start = CpuClock::start();
    let solution = solve(position, Scope::Position, Limits::default(), &Budget::default(), &mut |_| {});
    let spent = start.elapsed();
    let value = solution.value.expect("with no deadline the solver finishes");
    assert_eq!(value.outcome(), expected, "{name}");
    let plies = value.plies().map_or(String::new(), |plies| format!("in {plies}"));
    println!(
        "{name:<20} {expected:<4} {plies:<5} {:>10} nodes {:>7.3} s",
        solution.nodes,
        spent.as_secs_f64()
    );
    spent
}

fn middlegames(ply: usize) -> Result<(), Box<dyn std::error::Error>> {
    let (mut solved, mut games) = (0, 0);
    for line in include_str!("games.txt").lines() {
        let mut position = Position::new(Variant::Ultimate, Player::X);
        Cell::parse_list(line)?.into_iter().take(ply).try_for_each(|cell| position.play(cell))?;
        let start = Instant::now();
        let budget = Budget::default().within_ms(Some(10_000));
        let solution = solve(&position, Scope::Position, Limits::for_solver(), &budget, &mut |_| {});
        let outcome = solution.value.map_or("unknown", |value| value.outcome());
        println!("{outcome:<8} {:>10} nodes {:>7.3} s", solution.nodes, start.elapsed().as_secs_f64());
        solved += u32::from(solution.value.is_some());
        games += 1;
    }
    println!("{solved} of {games} solved at ply {ply}");
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(ply) = std::env::args().find_map(|argument| argument.parse().ok()) {
        return middlegames(ply);
    }
    for (variant, expected) in [("odds-evens", "win"), ("grid:4:3", "win"), ("grid:4", "draw")] {
        time(variant, &Position::new(variant.parse()?, Player::X), expected);
    }
    let mut times = Vec::new();
    for (number, line) in (1..).zip(include_str!("../../../testdata/solved.jsonl").lines()) {
        let mut line: serde_json::Value = serde_json::from_str(line)?;
        let mut position = Position::new(serde_json::from_value(line["variant"].take())?, Player::X);
        let moves: Vec<Cell> = serde_json::from_value(line["moves"].take())?;
        moves.iter().try_for_each(|&cell| position.play(cell))?;
        let name = format!("line {number}, ply {}", moves.len());
        times.push(time(&name, &position, line["outcome"].as_str().unwrap_or_default()));
    }
    times.sort();
    let median = times[times.len() / 2];
    let slowest = times[times.len() - 1];
    let total = times.iter().sum::<Duration>();
    println!("solved.jsonl: median {median:.3?}, slowest {slowest:.3?}, total {total:.3?}");
    Ok(())
}
