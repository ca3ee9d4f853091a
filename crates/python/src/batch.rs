//! Many games that take one step together. Arrays cross as bytes, so that nothing here needs numpy.

use pyo3::{
    prelude::*,
    types::{PyByteArray, PyTuple},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};
use uttt_core::{Cell, Game, Player, Variant};

use crate::{
    arguments::{self, value_error},
    moves, pickle,
    planes::{self, Bytes},
    position::Position,
};

/// A step of this many games on the largest board returns 1.5 GB.
const MAX_SIZE: usize = 1 << 20;

/// That of a pickled batch.
const STATE_FORMAT: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Episode {
    position: uttt_core::Position,
    plies: usize,
}

impl Episode {
    fn new(variant: Variant) -> Self {
        Self { position: uttt_core::Position::new(variant, Player::X), plies: 0 }
    }

    /// Plays a legal move. If that ends the game, it starts again and returns the mover's reward.
    fn step(&mut self, cell: Cell) -> Option<f32> {
        let mover = self.position.to_move();
        self.position.play_unchecked(cell);
        self.plies += 1;
        let outcome = self.position.outcome_at(self.plies)?;
        *self = Self::new(self.position.variant());
        Some(planes::reward(outcome, mover))
    }
}

#[pyclass(module = "uttt._native")]
#[derive(Serialize, Deserialize)]
pub struct Batch {
    variant: Variant,
    episodes: Vec<Episode>,
    rng: Xoshiro256PlusPlus,
}

impl Batch {
    /// The cell of each action, which is a native 64-bit integer, if all are legal.
    fn cells(&self, actions: &[u8]) -> PyResult<Vec<Cell>> {
        let cell = |(index, (episode, action)): (usize, (&Episode, &[u8; 8]))| {
            moves::of_action(&episode.position, index, i64::from_ne_bytes(*action))
        };
        self.episodes.iter().zip(actions.as_chunks().0).enumerate().map(cell).collect()
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(size: i64, variant: &str, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let variant = arguments::variant(variant)?;
        let size = usize::try_from(size)
            .ok()
            .filter(|size| (1..=MAX_SIZE).contains(size))
            .ok_or_else(|| value_error(format!("a batch holds from 1 to {MAX_SIZE} games, not {size}")))?;
        let rng = Xoshiro256PlusPlus::seed_from_u64(arguments::seed(seed)?);
        Ok(Self { variant, episodes: vec![Episode::new(variant); size], rng })
    }

    fn reset(&mut self) {
        self.episodes.fill(Episode::new(self.variant));
    }

    /// Returns the rewards as 32-bit floats, and a byte for each game that says whether it ended.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let mut rewards = vec![[0; 4]; self.episodes.len()];
        let mut done = vec![0; self.episodes.len()];
        py.detach(|| {
            for (index, cell) in self.cells(actions)?.into_iter().enumerate() {
                if let Some(reward) = self.episodes[index].step(cell) {
                    rewards[index] = reward.to_ne_bytes();
                    done[index] = 1;
                }
            }
            PyResult::Ok(())
        })?;
        Ok((PyByteArray::new(py, rewards.as_flattened()), PyByteArray::new(py, &done)))
    }

    /// Returns every game's planes, followed by every game's mask.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        planes::batch(py, self.variant, self.episodes.len(), || self.episodes.iter().map(|it| it.position))
    }

    /// Returns a random legal action for each game, as 64-bit integers.
    fn sample<'py>(&mut self, py: Python<'py>) -> Bytes<'py> {
        let pick = |episode: &Episode| {
            let mut moves = episode.position.moves();
            let cell = moves.nth(self.rng.random_range(0..moves.len()));
            (cell.map_or(0, |cell| self.variant.action(cell)) as u64).to_ne_bytes()
        };
        PyByteArray::new(py, self.episodes.iter().map(pick).collect::<Vec<_>>().as_flattened())
    }

    fn to_move<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        let players: Vec<_> =
            self.episodes.iter().map(|episode| episode.position.to_move().number()).collect();
        PyByteArray::new(py, &players)
    }

    fn position(&self, index: usize) -> Option<Position> {
        self.episodes.get(index).map(|episode| episode.position.into())
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        pickle::reduce(slf.as_any(), STATE_FORMAT, &*slf.try_borrow()?)
    }

    #[staticmethod]
    fn _restore(format: u32, state: &[u8]) -> PyResult<Self> {
        pickle::read(STATE_FORMAT, format, state)
    }
}
