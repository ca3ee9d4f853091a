//! `uttt.Turn`.

use std::{
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};
use serde::{Deserialize, Serialize};
use uttt_core::Cell;

use crate::{line::Line, pickle, position::Position};

/// That of a pickled turn.
const STATE_FORMAT: u32 = 1;

/// A request for a move. `Turn(position)` makes one with no clock, to try an agent without a server.
#[pyclass(module = "uttt", frozen)]
pub struct Turn {
    /// The position, with its history and the agent to move. The agent may push and pop on it.
    #[pyo3(get)]
    pub position: Py<Position>,
    pub turn: agents::Turn,
    asked_at: Instant,
    note: Arc<Mutex<Note>>,
}

/// What the agent has said of its move so far.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Note {
    text: Option<String>,
    numbers: Vec<(String, String)>,
}

/// A turn on its way to another process. Its clock runs meanwhile.
#[derive(Serialize, Deserialize)]
struct Pickled {
    asked: Line,
    position: Line,
    last_move: Option<Cell>,
    seed: u64,
    note: Note,
    asked_at: SystemTime,
    /// These three count from then.
    time_left: Option<Duration>,
    bank: Option<Duration>,
    think_time: Option<Duration>,
}

impl Turn {
    pub fn asked(py: Python<'_>, turn: agents::Turn) -> PyResult<Self> {
        Ok(Self {
            position: Py::new(py, Position(Line::of(&turn.history)))?,
            turn,
            asked_at: Instant::now(),
            note: Arc::default(),
        })
    }

    fn seconds_left_of(&self, time: Option<Duration>) -> Option<f64> {
        time.map(|time| time.saturating_sub(self.asked_at.elapsed()).as_secs_f64())
    }
}

#[pymethods]
impl Turn {
    #[new]
    fn new(py: Python<'_>, position: &Position) -> PyResult<Self> {
        let mut turn = agents::Turn::new(*position.0.position());
        turn.last_move = position.0.last_move();
        turn.history = position.0.scoresheet();
        Ok(Self {
            position: Py::new(py, position.clone())?,
            turn,
            asked_at: Instant::now(),
            note: Arc::default(),
        })
    }

    /// The seconds that are left for this move as of now, or None with no clock.
    #[getter]
    fn time_left(&self) -> Option<f64> {
        self.seconds_left_of(self.turn.time_left)
    }

    /// The seconds that are left for the rest of the game as of now, or None with no bank.
    #[getter]
    fn bank(&self) -> Option<f64> {
        self.seconds_left_of(self.turn.bank)
    }

    /// The seconds until `should_stop` is true by the clock, or None with no clock.
    #[getter]
    fn think_time(&self) -> Option<f64> {
        self.turn.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// The move that led here, or None.
    #[getter]
    fn last_move(&self) -> Option<(u8, u8)> {
        self.turn.last_move.map(|cell| (cell.x, cell.y))
    }

    /// A number for random choices. It differs from turn to turn, and --seed fixes the sequence.
    #[getter]
    fn seed(&self) -> u64 {
        self.turn.seed
    }

    /// Whether to answer now: this move's share of the clock is spent, or the game has ended.
    ///
    /// With no clock it stays False for as long as the game runs.
    fn should_stop(&self) -> bool {
        self.turn.should_stop()
    }

    /// Sends `text` with the move, in place of any earlier text, and each keyword as in `nodes=1200`.
    ///
    /// An arena makes a column of `moves.csv` of each such number. The whole note is cut to 1,000 characters.
    #[pyo3(signature = (text=None, **numbers))]
    fn note(&self, text: Option<&Bound<'_, PyAny>>, numbers: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let shown = |object: &Bound<'_, PyAny>| PyResult::Ok(object.str()?.to_string_lossy().into_owned());
        let text = text.map(shown).transpose()?;
        let mut given = Vec::new();
        for (name, number) in numbers.into_iter().flatten() {
            let truth = number.extract::<bool>().ok().map(|truth| u8::from(truth).to_string());
            given.push((shown(&name)?, truth.map_or_else(|| shown(&number), Ok)?));
        }
        let note = &mut *self.note.lock();
        note.text = text.or(note.text.take());
        note.numbers.retain(|(name, _)| given.iter().all(|(newer, _)| newer != name));
        note.numbers.extend(given);
        // The numbers come first, so that a long text cannot cut them off.
        let numbers = note.numbers.iter().map(|(name, number)| format!("{name}={number}"));
        self.turn.note(numbers.chain(note.text.clone()).collect::<Vec<_>>().join(" "));
        Ok(())
    }

    /// A copy has a position of its own, and the same clock. Its notes go with the same move.
    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self {
            position: Py::new(py, self.position.try_borrow(py)?.clone())?,
            turn: self.turn.clone(),
            asked_at: self.asked_at,
            note: Arc::clone(&self.note),
        })
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__(py)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Self { position, turn, asked_at, note } = slf.get();
        let deadline = if turn.should_stop() { Some(*asked_at) } else { turn.deadline };
        let state = Pickled {
            asked: Line::of(&turn.history),
            position: position.try_borrow(slf.py())?.0.clone(),
            last_move: turn.last_move,
            seed: turn.seed,
            note: note.lock().clone(),
            asked_at: SystemTime::now() - asked_at.elapsed(),
            time_left: turn.time_left,
            bank: turn.bank,
            think_time: deadline.map(|deadline| deadline.saturating_duration_since(*asked_at)),
        };
        pickle::reduce(slf.as_any(), STATE_FORMAT, &state)
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, format: u32, state: &[u8]) -> PyResult<Self> {
        let state: Pickled = pickle::read(STATE_FORMAT, format, state)?;
        let elapsed = state.asked_at.elapsed().unwrap_or_default();
        let left = |time: Option<Duration>| time.map(|time| time.saturating_sub(elapsed));
        let asked_at = Instant::now();
        let mut turn = agents::Turn::new(*state.asked.position());
        turn.history = state.asked.scoresheet();
        (turn.last_move, turn.seed) = (state.last_move, state.seed);
        (turn.time_left, turn.bank) = (left(state.time_left), left(state.bank));
        turn.deadline = left(state.think_time).map(|time| asked_at + time);
        Ok(Self {
            position: Py::new(py, Position(state.position))?,
            turn,
            asked_at,
            note: Arc::new(state.note.into()),
        })
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Turn({})", self.position.bind(py).repr()?))
    }
}
