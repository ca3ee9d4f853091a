//! `uttt.Player`.

use engine::{Bot, Budget, Limits, Spec};
use parking_lot::Mutex;
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyTuple};
use uttt_core::{Cell, Game, stable_hash};

use crate::{
    arguments::{self, value_error},
    interrupt, moves,
    position::Position,
    turn::Turn,
};

/// More than one side plays in any game. A bot that has been asked this often makes way for a new one.
const MAX_ASKED: usize = 200;

/// A built-in player, such as "random", "level:4" or "best:ms=50". It plays any variant that its kind does.
///
/// With a `seed`, one that uses no clock makes the same moves every time, and a copy goes on as it does.
#[pyclass(module = "uttt", frozen)]
pub struct Player {
    spec: Spec,
    seed: u64,
    state: Mutex<State>,
}

/// A bot's next move depends on its random numbers, tables and trees, and those on what it has been asked. So a
/// copy is asked the same again. Each game has a bot of its own, which keeps that short.
#[derive(Default)]
struct State {
    /// How many bots have been built.
    bots: u64,
    current: Option<Current>,
}

struct Current {
    number: u64,
    bot: Box<dyn Bot>,
    asked: Vec<uttt_core::Position>,
}

/// How many bots have been built, and the number of the current one with what it has been asked.
type Pickled = (u64, Option<(u64, Vec<Position>)>);

fn marks(position: &uttt_core::Position) -> usize {
    position.variant().cells().filter(|&cell| position.mark(cell).is_some()).count()
}

impl Current {
    fn goes_on_to(&self, position: &uttt_core::Position) -> bool {
        let is_same_game = |last: &uttt_core::Position| {
            last.variant() == position.variant() && marks(last) <= marks(position)
        };
        self.asked.len() < MAX_ASKED && self.asked.last().is_some_and(is_same_game)
    }
}

impl Player {
    fn build(&self, spec: &Spec, position: &uttt_core::Position, number: u64) -> PyResult<Current> {
        let seed =
            if number == 0 { self.seed } else { stable_hash([self.seed, number].map(u64::to_le_bytes)) };
        let bot = spec.build(position.variant(), seed, Limits::default()).map_err(value_error)?;
        Ok(Current { number, bot, asked: Vec::new() })
    }

    fn search(&self, spec: Spec, position: &uttt_core::Position, budget: &Budget) -> PyResult<Option<Cell>> {
        // Threads that share a player do not wait for each other: all but the first get a new bot.
        let mut current = {
            let mut state = self.state.lock();
            match state.current.take().filter(|current| current.goes_on_to(position)) {
                Some(current) => current,
                None => self.build(&spec, position, state.bots).inspect(|_| state.bots += 1)?,
            }
        };
        let cell = current.bot.choose(position, budget);
        current.asked.push(*position);
        self.state.lock().current = Some(current);
        Ok(cell)
    }
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (spec, seed=None))]
    fn new(spec: &str, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        arguments::ensure_engine()?;
        Ok(Self {
            spec: spec.parse().map_err(value_error)?,
            seed: arguments::seed(seed)?,
            state: Mutex::default(),
        })
    }

    /// Its move in a position. Given a Turn, it also keeps to that turn's clock.
    #[pyo3(signature = (position, /))]
    fn choose(&self, position: &Bound<'_, PyAny>) -> PyResult<Py<PyTuple>> {
        let py = position.py();
        let (position, turn) = match position.cast::<Turn>() {
            Ok(turn) => (turn.get().position.bind(py).as_any(), Some(&turn.get().turn)),
            Err(_) => (position, None),
        };
        let position = position
            .cast::<Position>()
            .map_err(|_| PyTypeError::new_err("choose takes a Position or a Turn"))?;
        let line = position.try_borrow()?.0.clone();
        let spec = self.spec.clone().with_bank(turn.is_some_and(|turn| turn.bank.is_some()));
        let budget = turn.map(agents::Turn::budget).unwrap_or_default();
        let cell = if line.outcome().is_some() {
            None
        } else if spec.searches() {
            interrupt::search(py, budget, |budget| self.search(spec, line.position(), budget))??
        } else {
            self.search(spec, line.position(), &budget)?
        };
        moves::to_python(py, cell.ok_or_else(|| value_error("the game is over, so there is no move"))?)
    }

    /// The player's name, in its usual spelling.
    #[getter]
    fn spec(&self) -> String {
        self.spec.to_string()
    }

    fn __getnewargs__(&self) -> (String, u64) {
        (self.spec(), self.seed)
    }

    /// A player that thinks for a time never repeats itself, so its copy is spared the thinking.
    fn __getstate__(&self) -> Pickled {
        let state = self.state.lock();
        let current = state.current.as_ref().filter(|_| self.spec.ms().is_none());
        (
            state.bots,
            current.map(|it| (it.number, it.asked.iter().map(|&position| position.into()).collect())),
        )
    }

    fn __setstate__(&self, py: Python<'_>, state: Pickled) -> PyResult<()> {
        let (bots, current) = state;
        let (number, asked) = current.unwrap_or_default();
        let asked: Vec<_> = asked.iter().map(|position| *position.0.position()).collect();
        let mut current = asked.first().map(|first| self.build(&self.spec, first, number)).transpose()?;
        if let Some(current) = &mut current {
            interrupt::search(py, Budget::default(), |budget| {
                for position in &asked {
                    current.bot.choose(position, budget);
                }
            })?;
            current.asked = asked;
        }
        *self.state.lock() = State { bots, current };
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("Player('{}', seed={})", self.spec, self.seed)
    }
}
