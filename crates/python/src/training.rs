//! Games to train a net on: its own, and those of `best`.

use alphazero::{Job, Plan, Ply, TrainingGame};
use bytemuck::{Pod, bytes_of};
use engine::{Analysis, Budget, Limits, Spec, Value};
use pyo3::{prelude::*, types::PyByteArray};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use uttt_core::{Game, Player, Position, Variant, stable_hash};

use crate::{
    arguments::{self, value_error, within},
    interrupt,
    planes::{self, Bytes},
    search::{self, Options},
};

/// So many games of `ultimate` make arrays of 50 GB.
const MAX_GAMES: i64 = 1_000_000;

/// A move that `best` values this much lower gets 1/e of the share in its policy.
const VALUE_TEMPERATURE: f32 = 0.05;

/// The observations with their masks, and then the policies, results, estimates, actions and games' numbers.
type Arrays<'py> = [Bytes<'py>; 6];

/// A row for each action of `games`.
fn arrays<'py>(py: Python<'py>, variant: Variant, games: &[&TrainingGame]) -> PyResult<Arrays<'py>> {
    let rows = games.iter().map(|game| game.plies.len()).sum();
    let steps = || games.iter().flat_map(|game| game.positions());
    let observations = planes::batch(py, variant, rows, || steps().map(|(position, _)| position))?;
    let actions = variant.area() as usize;
    let policies = PyByteArray::new_with(py, rows * actions * size_of::<f32>(), |bytes| {
        py.detach(|| {
            for (row, (position, ply)) in bytes.as_chunks_mut().0.chunks_mut(actions).zip(steps()) {
                for (cell, share) in position.moves().zip(&ply.policy) {
                    row[variant.action(cell)] = share.to_ne_bytes();
                }
            }
        });
        Ok(())
    })?;
    let results = games.iter().flat_map(|game| {
        game.positions().map(|(position, _)| planes::reward(game.outcome, position.to_move()))
    });
    let plies = || games.iter().flat_map(|game| &game.plies);
    let numbers = (0_i64..).zip(games).flat_map(|(number, game)| game.plies.iter().map(move |_| number));
    Ok([
        observations,
        policies,
        column(py, rows, results)?,
        column(py, rows, plies().map(|ply| ply.estimate))?,
        column(py, rows, plies().map(|ply| variant.action(ply.cell) as i64))?,
        column(py, rows, numbers)?,
    ])
}

fn column<T: Pod>(py: Python<'_>, rows: usize, numbers: impl Iterator<Item = T>) -> PyResult<Bytes<'_>> {
    PyByteArray::new_with(py, rows * size_of::<T>(), |bytes| {
        for (slot, number) in bytes.chunks_exact_mut(size_of::<T>()).zip(numbers) {
            slot.copy_from_slice(bytes_of(&number));
        }
        Ok(())
    })
}

fn games(count: i64) -> PyResult<usize> {
    Ok(within("games", count, 1..=MAX_GAMES)? as usize)
}

#[pyclass(module = "uttt._native")]
pub struct SelfPlay(alphazero::SelfPlay);

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(
        variant: &str,
        games: i64,
        at_once: usize,
        simulations: i64,
        variety: (f32, i64, i64),
        options: Options<'_>,
    ) -> PyResult<Self> {
        let (temperature, temperature_plies, random_plies) = variety;
        let plan = Plan {
            variant: arguments::variant(variant)?,
            games: self::games(games)?,
            at_once,
            simulations: search::simulations(simulations)?,
            temperature: search::temperature(temperature)?,
            temperature_plies: arguments::not_negative("temperature_plies", temperature_plies)? as usize,
            random_plies: arguments::not_negative("random_plies", random_plies)? as usize,
        };
        alphazero::SelfPlay::new(plan, search::settings(options)?).map(Self).map_err(value_error)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        priors: &[u8],
        values: &[u8],
        size: usize,
    ) -> PyResult<Option<Bytes<'py>>> {
        search::step(py, &mut self.0, [priors, values], size)
    }

    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        arrays(py, self.0.variant(), &self.0.games())
    }
}

/// A share for each move, which falls with its value. If some moves are proven to win, they have it all.
fn policy(analysis: &Analysis) -> Vec<f32> {
    let values = || analysis.moves.iter().map(|(_, value)| *value);
    let best = values().max_by_key(|value| value.sort_key()).unwrap_or(Value::Draw);
    let weight = |value: Value| match (best, value) {
        (Value::Win { .. } | Value::Loss { .. }, _) => f32::from(value == best),
        (_, Value::Loss { .. }) => 0.0,
        _ => ((value.expected() - best.expected()) / VALUE_TEMPERATURE).exp(),
    };
    let total: f32 = values().map(weight).sum();
    values().map(|value| weight(value) / total).collect()
}

/// A game in which each move is drawn from `player`'s policy.
fn game_of(player: &Spec, variant: Variant, seed: u64, budget: &Budget) -> PyResult<TrainingGame> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let start = Position::new(variant, Player::X);
    let (mut position, mut plies) = (start, Vec::new());
    loop {
        if let Some(outcome) = position.outcome_at(plies.len()) {
            return Ok(TrainingGame { start, plies, outcome });
        }
        let analysis = engine::analyze(&position, player, Limits::default(), budget).map_err(value_error)?;
        let policy = policy(&analysis);
        let shares: Vec<_> = position.moves().zip(&policy).collect();
        let cell = shares.choose_weighted(&mut rng, |(_, share)| **share).map_err(value_error)?.0;
        plies.push(Ply { cell, policy, estimate: analysis.value.expected() });
        position.play_unchecked(cell);
    }
}

#[pyfunction]
pub fn best_play<'py>(
    py: Python<'py>,
    variant: &str,
    games: i64,
    iterations: i64,
    seed: Option<&Bound<'_, PyAny>>,
    threads: Option<i64>,
) -> PyResult<Arrays<'py>> {
    arguments::ensure_engine()?;
    let variant = arguments::variant(variant)?;
    let iterations = within("iterations", iterations, 1..=1_000_000_000)?;
    let player: Spec = format!("best:iters={iterations}").parse().map_err(value_error)?;
    let seed = arguments::seed(seed)?;
    let game = |number: usize, budget: &Budget| {
        game_of(&player, variant, stable_hash([seed, number as u64].map(u64::to_le_bytes)), budget)
    };
    let played = interrupt::search_each(py, self::games(games)?, arguments::threads(threads)?, game)?;
    arrays(py, variant, &Vec::from_iter(&played))
}
