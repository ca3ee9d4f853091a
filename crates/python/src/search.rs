//! The trees of `uttt.alphazero`. Its Python side calls the net, and checks the answers.

use std::borrow::Cow;

use alphazero::{Evaluations, Job, Report, Selection, Settings, Tree};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec, try_cast_slice};
use pyo3::{
    exceptions::PyRuntimeError,
    prelude::*,
    types::{PyByteArray, PyTuple},
};
use uttt_core::Cell;

use crate::{
    arguments::{self, value_error, within},
    line::Line,
    moves::{self, illegal},
    pickle,
    planes::{self, Bytes},
    position::Position,
};

/// That of a pickled search.
const STATE_FORMAT: u32 = 1;

/// The keywords that all of `uttt.alphazero`'s searches take, in the order in which `settings` names them.
pub type Options<'py> = (String, f32, f32, Option<Bound<'py, PyAny>>, i64, Option<i64>);

pub fn settings(
    (selection, noise, exploration, seed, memory_mb, threads): Options<'_>,
) -> PyResult<Settings> {
    let selection = match selection.to_lowercase().as_str() {
        "puct" => Selection::Puct,
        "gumbel" => Selection::Gumbel,
        _ => return Err(value_error(format!("selection must be \"puct\" or \"gumbel\", not {selection:?}"))),
    };
    Ok(Settings {
        selection,
        noise: within("noise", noise, 0.0..=4.0)?,
        exploration: within("exploration", exploration, 0.0..=1000.0)?,
        seed: arguments::seed(seed.as_ref())?,
        memory_mb: within("memory_mb", memory_mb, 1..=1 << 24)? as usize,
        threads: arguments::threads(threads)?,
    })
}

pub fn simulations(count: i64) -> PyResult<u32> {
    Ok(within("simulations", count, 1..=1_000_000_000)? as u32)
}

pub fn temperature(temperature: f32) -> PyResult<f32> {
    within("temperature", temperature, 0.0..=1000.0)
}

/// It copies only bytes that are not aligned.
fn floats(bytes: &[u8]) -> Cow<'_, [f32]> {
    try_cast_slice(bytes).map_or_else(|_| pod_collect_to_vec(bytes).into(), Cow::Borrowed)
}

/// Whether every prior is finite and not negative, and every value from -1 to 1. It is quicker than numpy.
#[pyfunction]
pub fn are_in_range(priors: &[u8], values: &[u8]) -> bool {
    // With no early exit the loops are vectorised.
    let all = |bytes, low, high| floats(bytes).iter().fold(true, |all, &it| all & (low <= it) & (it <= high));
    all(priors, 0.0, f32::MAX) && all(values, -1.0, 1.0)
}

/// Hands `job` the net's answers, which are 32-bit floats. It returns the next leaves as `Batch.observe` does, or
/// `None` when the work is done.
pub fn step<'py>(
    py: Python<'py>,
    job: &mut (impl Job + Send + Sync),
    [priors, values]: [&[u8]; 2],
    size: usize,
) -> PyResult<Option<Bytes<'py>>> {
    let variant = job.variant();
    let [priors, values] = [priors, values].map(floats);
    let rows = job.leaves().count();
    if values.len() != rows || priors.len() != rows * variant.area() as usize {
        return Err(PyRuntimeError::new_err("the search was changed while evaluate() ran"));
    }
    if !py.detach(|| job.step(Evaluations { priors: &priors, values: &values }, size.max(1))) {
        return Ok(None);
    }
    planes::batch(py, variant, job.leaves().count(), || job.leaves().copied()).map(Some)
}

#[pyclass(module = "uttt._native")]
pub struct Trees {
    search: alphazero::Search,
    lines: Vec<Line>,
}

impl Trees {
    /// An array with one number for each tree.
    fn column<'py, T: Pod + Send>(&self, py: Python<'py>, number: impl Fn(&Tree) -> T + Sync) -> Bytes<'py> {
        let numbers: Vec<_> = py.detach(|| self.search.trees().iter().map(&number).collect());
        PyByteArray::new(py, cast_slice(&numbers))
    }

    /// An array with a row for each tree, and one number for each action.
    fn table<'py, T: Pod + Send>(&self, py: Python<'py>, numbers: fn(&Report) -> &[T]) -> Bytes<'py> {
        let variant = self.search.variant();
        let mut table = vec![T::zeroed(); self.lines.len() * variant.area() as usize];
        py.detach(|| {
            for (row, tree) in table.chunks_mut(variant.area() as usize).zip(self.search.trees()) {
                let report = tree.report();
                for (&cell, &number) in report.moves.iter().zip(numbers(&report)) {
                    row[variant.action(cell)] = number;
                }
            }
        });
        PyByteArray::new(py, cast_slice(&table))
    }
}

#[pymethods]
impl Trees {
    #[new]
    fn new(positions: Vec<PyRef<'_, Position>>, options: Options<'_>) -> PyResult<Self> {
        let lines: Vec<_> = positions.iter().map(|position| position.0.clone()).collect();
        let roots: Vec<_> = lines.iter().map(|line| (*line.position(), line.plies())).collect();
        Ok(Self { search: alphazero::Search::new(&roots, settings(options)?).map_err(value_error)?, lines })
    }

    fn start(&mut self, count: i64) -> PyResult<()> {
        self.search.start(simulations(count)?);
        Ok(())
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        priors: &[u8],
        values: &[u8],
        size: usize,
    ) -> PyResult<Option<Bytes<'py>>> {
        step(py, &mut self.search, [priors, values], size)
    }

    fn stop(&mut self) {
        self.search.stop();
    }

    /// Unsigned 32-bit integers.
    fn visits<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        self.table(py, |report| &report.visits)
    }

    fn policies<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        self.table(py, |report| &report.policy)
    }

    fn values<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        self.column(py, |tree| tree.report().value)
    }

    fn proven<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        self.column(py, |tree| u8::from(tree.is_proven()))
    }

    /// 64-bit integers. A game that is over gets 0, and one that has not been searched -1.
    fn actions<'py>(&self, py: Python<'py>, temperature: f32) -> PyResult<Bytes<'py>> {
        let temperature = self::temperature(temperature)?;
        let variant = self.search.variant();
        Ok(self.column(py, |tree| match tree.draw(&tree.report(), temperature) {
            Some(cell) => variant.action(cell) as i64,
            None => -i64::from(tree.outcome().is_none()),
        }))
    }

    /// Takes 64-bit integers.
    fn play(&mut self, py: Python<'_>, actions: &[u8]) -> PyResult<()> {
        let actions = pod_collect_to_vec::<u8, i64>(actions);
        let cell = |(index, (line, &action)): (usize, (&Line, &i64))| match line.outcome() {
            Some(_) => Ok(Cell::new(0, 0)),
            None => moves::of_action(line.position(), index, action),
        };
        let cells = self.lines.iter().zip(&actions).enumerate().map(cell).collect::<PyResult<Vec<_>>>()?;
        py.detach(|| self.search.play(&cells)).map_err(illegal)?;
        let mut running = self.lines.iter_mut().zip(cells).filter(|(line, _)| line.outcome().is_none());
        running.try_for_each(|(line, cell)| line.push(cell)).map_err(illegal)
    }

    fn positions(&self) -> Vec<Position> {
        self.lines.iter().cloned().map(Position).collect()
    }

    fn memory(&self) -> usize {
        self.search.trees().iter().map(Tree::bytes).sum()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let this = slf.try_borrow()?;
        let mut search = this.search.clone();
        search.stop();
        pickle::reduce(slf.as_any(), STATE_FORMAT, &(search, &this.lines))
    }

    #[staticmethod]
    fn _restore(format: u32, state: &[u8]) -> PyResult<Self> {
        pickle::read(STATE_FORMAT, format, state).map(|(search, lines)| Self { search, lines })
    }
}

/// For each mirror image of a board, the action that each action comes from.
#[pyfunction]
pub fn mirror_images(width: u8, height: u8) -> Vec<Vec<usize>> {
    let cells = || (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y)));
    let sources = |image| {
        let mut sources: Vec<_> = cells().enumerate().collect();
        sources.sort_by_key(|(_, cell)| {
            let Cell { x, y } = cell.mirrored(width, height, image);
            (y, x)
        });
        sources.into_iter().map(|(action, _)| action).collect()
    };
    (0..Cell::images(width, height)).map(sources).collect()
}
