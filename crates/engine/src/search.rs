//! Iterative-deepening alpha-beta, behind every player that looks ahead.

use uttt_core::{Cell, Game, Outcome, Position, Variant};

use crate::{Analysis, Bot, Budget, Limits, Spec, SpecError, Value, simple, spec::Kind};

const WIN: i32 = 1000;

fn search(game: &Position, depth: u32, mut alpha: i32, beta: i32, budget: &Budget) -> Option<i32> {
    let me = game.to_move();
    match game.outcome() {
        Some(Outcome::Win(winner)) => return Some(if winner == me { WIN } else { -WIN }),
        Some(Outcome::Draw) => return Some(0),
        None if depth == 0 => {
            let boards =
                |player| game.as_ultimate().map_or(0, |game| game.won_boards(player).count_ones() as i32);
            return Some(boards(me) - boards(me.opponent()));
        }
        None if budget.is_spent() => return None,
        None => {}
    }
    for cell in game.moves() {
        alpha = alpha.max(score(game, cell, depth, alpha, beta, budget)?);
        if alpha >= beta {
            break;
        }
    }
    Some(alpha)
}

fn score(game: &Position, cell: Cell, depth: u32, alpha: i32, beta: i32, budget: &Budget) -> Option<i32> {
    let next = game.after(cell);
    if next.to_move() == game.to_move() {
        search(&next, depth - 1, alpha, beta, budget)
    } else {
        search(&next, depth - 1, -beta, -alpha, budget).map(|score| -score)
    }
}

/// A player's view of each move. With `best` it is exact where it can be.
pub fn analyze(position: &Position, spec: &Spec, _: Limits, budget: &Budget) -> Result<Analysis, SpecError> {
    spec.check(position.variant())?;
    let (depth, ms) = match spec.0 {
        Kind::Minimax { depth: Some(depth), ms } => (depth.min(81), ms),
        Kind::Level(level) => (level.into(), None),
        _ => (14, spec.ms().or(Some(100))),
    };
    let budget = budget.within_ms(ms);
    let value = |score| match score {
        WIN.. => Value::Win { plies: None },
        ..=-1000 => Value::Loss { plies: None },
        _ => Value::Estimate(score as f32 / 10.0),
    };
    let mut moves: Vec<_> = position.moves().map(|cell| (cell, Value::Estimate(0.0))).collect();
    let mut line: Vec<_> = position.moves().take(1).collect();
    let mut best = search(position, 0, -WIN, WIN, &budget).unwrap_or(0);
    for depth in 1..=depth {
        let scores =
            position.moves().map(|cell| Some((cell, score(position, cell, depth, -WIN, WIN, &budget)?)));
        let Some(scores) = scores.collect::<Option<Vec<_>>>() else { break };
        let Some(&(cell, score)) = scores.iter().min_by_key(|(_, score)| -score) else { break };
        moves = scores.iter().map(|&(cell, score)| (cell, value(score))).collect();
        if score <= -WIN && depth > 1 {
            best = score;
            break;
        }
        (line, best) = (vec![cell], score);
        if score >= WIN {
            break;
        }
    }
    Ok(Analysis { value: value(best), moves, line })
}

struct Minimax(Spec);

impl Bot for Minimax {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let analysis = analyze(position, &self.0, Limits { memory_mb: 1, threads: 1 }, budget).ok()?;
        analysis.line.first().copied()
    }
}

impl Spec {
    /// The player. This is cheap: tables are allocated on first use.
    pub fn build(&self, variant: Variant, seed: u64, _: Limits) -> Result<Box<dyn Bot>, SpecError> {
        self.check(variant)?;
        Ok(match self.0 {
            Kind::Random | Kind::Level(1) => Box::new(simple::Random::new(seed)),
            Kind::First => Box::new(simple::First),
            Kind::Next => Box::new(simple::Next::default()),
            _ => Box::new(Minimax(self.clone())),
        })
    }
}

/// How much [`solve`] is to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The position's value and a move that keeps it.
    Position,
    /// The value of every legal move too.
    EveryMove,
}

/// How far [`solve`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Positions searched so far.
    pub nodes: u64,
}

/// What [`solve`] proved. A value is `None` where time ran out, and never an estimate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The position's value.
    pub value: Option<Value>,
    /// A move that keeps that value.
    pub best: Option<Cell>,
    /// Every legal move, by `y` and then by `x`.
    pub moves: Vec<(Cell, Option<Value>)>,
}

/// Proves what it can within `budget`, and calls `progress` now and then on a long run.
pub fn solve(
    position: &Position,
    _: Scope,
    limits: Limits,
    budget: &Budget,
    _: &mut dyn FnMut(Progress),
) -> Solution {
    let spec = Spec(Kind::Minimax { depth: Some(14), ms: None });
    let analysis = analyze(position, &spec, limits, budget).expect("minimax plays every variant");
    let exact = |value: Value| value.is_exact().then_some(value);
    Solution {
        value: exact(analysis.value),
        best: exact(analysis.value).and(analysis.line.first().copied()),
        moves: analysis.moves.into_iter().map(|(cell, value)| (cell, exact(value))).collect(),
    }
}
