//! Moves as Python's tuples.

use std::fmt::Display;

use pyo3::{
    create_exception,
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    sync::PyOnceLock,
    types::{PyList, PyTuple},
};
use uttt_core::{Cell, Game, Position};

create_exception!(uttt, IllegalMove, PyValueError, "A move that the rules do not allow. Its text says why.");

/// The longest side of any board.
const MAX_SIDE: u8 = 19;

pub fn illegal(cause: impl Display) -> PyErr {
    IllegalMove::new_err(cause.to_string())
}

/// Reads any pair of whole numbers, numpy's included.
pub fn from_python(object: &Bound<'_, PyAny>) -> PyResult<Cell> {
    if let Ok(tuple) = object.cast_exact::<PyTuple>()
        && let Ok((x, y)) = tuple.extract()
    {
        return Ok(Cell::new(x, y));
    }
    let Ok([x, y]) = object.extract::<[i128; 2]>() else {
        let message = format!("a move is a pair (x, y) of whole numbers, not {}", object.repr()?);
        return Err(PyTypeError::new_err(message));
    };
    match [x, y].map(u8::try_from) {
        [Ok(x), Ok(y)] => Ok(Cell::new(x, y)),
        _ => Err(illegal(format_args!("({x}, {y}) is off the board."))),
    }
}

/// The move that `action` stands for in game number `index` of several, if it is legal.
pub fn of_action(position: &Position, index: usize, action: i64) -> PyResult<Cell> {
    let (width, area) = (i64::from(position.variant().width()), i64::from(position.variant().area()));
    let refuse = |why: &dyn Display| illegal(format_args!("game {index}, action {action}: {why}"));
    if !(0..area).contains(&action) {
        return Err(refuse(&format_args!("actions run from 0 to {}", area - 1)));
    }
    let cell = Cell::new((action % width) as u8, (action / width) as u8);
    position.check(cell).map(|()| cell).map_err(|why| refuse(&why))
}

/// Every cell's tuple, made once. Making them anew would take most of the time of listing moves.
fn tuples(py: Python<'_>) -> PyResult<impl Fn(Cell) -> &'static Py<PyTuple> + use<>> {
    static TUPLES: PyOnceLock<Vec<Py<PyTuple>>> = PyOnceLock::new();
    let tuples = TUPLES.get_or_try_init(py, || {
        let cells = (0..MAX_SIDE).flat_map(|y| (0..MAX_SIDE).map(move |x| [x, y]));
        cells.map(|cell| PyTuple::new(py, cell).map(Bound::unbind)).collect()
    })?;
    Ok(|cell: Cell| &tuples[usize::from(cell.y) * usize::from(MAX_SIDE) + usize::from(cell.x)])
}

/// `cell` must be on a board.
pub fn to_python(py: Python<'_>, cell: Cell) -> PyResult<Py<PyTuple>> {
    Ok(tuples(py)?(cell).clone_ref(py))
}

pub fn to_list(py: Python<'_>, cells: impl ExactSizeIterator<Item = Cell>) -> PyResult<Bound<'_, PyList>> {
    PyList::new(py, cells.map(tuples(py)?))
}
