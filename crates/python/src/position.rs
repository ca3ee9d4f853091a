//! `uttt.Position`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use engine::Playouts;
use protocol::View;
use pyo3::{
    exceptions::PyIndexError,
    prelude::*,
    types::{PyBytes, PyList, PyString, PyTuple, PyType},
};
use terminal::{Diagram, Style};
use uttt_core::{Game, Player, Variant, Wdl};

use crate::{
    arguments::{self, not_negative, value_error, within},
    line::Line,
    moves::{self, illegal},
    svg,
};

/// So few playouts take less time than it may take to get the GIL back.
const PLAYOUTS_WITH_GIL: u64 = 32;
/// How many playouts are made between two looks for Ctrl-C: at most some tens of milliseconds' worth.
const PLAYOUTS_PER_CHECK: u64 = 4096;

/// A position of any variant, with the moves that were pushed to reach it.
///
/// With no `notation` it is the empty board, with `starter` to move. Moves are `(x, y)`, and players 1 and 2.
#[pyclass(module = "uttt", subclass, from_py_object)]
#[derive(Clone)]
pub struct Position(pub Line);

impl From<uttt_core::Position> for Position {
    fn from(position: uttt_core::Position) -> Self {
        Self(Line::new(position))
    }
}

impl Position {
    fn view(&self) -> View {
        View::new(self.0.position(), None)
    }
}

/// Lists of numbers. PyO3 would turn bytes into `bytes`.
fn numbers<Row: IntoIterator<Item = u8>>(rows: impl IntoIterator<Item = Row>) -> Vec<Vec<u32>> {
    rows.into_iter().map(|row| row.into_iter().map(u32::from).collect()).collect()
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (notation=None, variant="ultimate", *, starter=1))]
    fn new(notation: Option<&str>, variant: &str, starter: i64) -> PyResult<Self> {
        if let Some(name) = notation.filter(|notation| notation.parse::<Variant>().is_ok()) {
            return Err(value_error(format!("{name:?} is a variant: write Position(variant={name:?})")));
        }
        let starter = Player::try_from(u8::try_from(starter).unwrap_or(0)).map_err(value_error)?;
        let start = uttt_core::Position::start(arguments::variant(variant)?, notation, Some(starter));
        start.map(Self::from).map_err(value_error)
    }

    /// The position in one of the protocol's `state` messages, as a dict or as its JSON.
    #[staticmethod]
    fn from_state(message: &Bound<'_, PyAny>) -> PyResult<Self> {
        let json = message.py().import("json")?;
        let is_text = message.is_instance_of::<PyString>() || message.is_instance_of::<PyBytes>();
        let message = if is_text { json.call_method1("loads", (message,))? } else { message.clone() };
        let text: String = json.call_method1("dumps", (message,))?.extract()?;
        let view: View = serde_json::from_str(&text)
            .map_err(|error| value_error(format!("this is not a state message: {error}")))?;
        view.to_position().map(Self::from).map_err(value_error)
    }

    /// The legal moves, by y and then by x. There are none exactly when the game is over.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        moves::to_list(py, self.0.moves())
    }

    /// Plays a move. An illegal one raises IllegalMove, and changes nothing.
    #[pyo3(signature = (r#move, /))]
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.push(moves::from_python(r#move)?).map_err(illegal)
    }

    /// Takes back the last move that was pushed, and returns it. With none, it raises IndexError.
    fn pop(&mut self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        let cell = self.0.pop().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        moves::to_python(py, cell)
    }

    /// A new position, with this move played.
    #[pyo3(signature = (r#move, /))]
    fn after(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut next = self.clone();
        next.push(r#move).map(|()| next)
    }

    /// A new position that equals this one, and has its history.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// Mirror image number 0 to 7, with its history mirrored too. A board that is not square repeats 0 to 3.
    ///
    /// Bit 0 of the number flips left and right, bit 1 top and bottom, and bit 2 then swaps x and y.
    #[pyo3(signature = (image, /))]
    fn mirrored(&self, image: i64) -> PyResult<Self> {
        let image = within("the number of a mirror image", image, 0..=7)?;
        Ok(Self(Line::of(&self.0.scoresheet().mirrored(image as usize))))
    }

    /// The mirror image that stands for all of them: the one whose notation sorts first.
    fn canonical(&self) -> Self {
        Self(Line::of(&self.0.scoresheet().mirrored(self.0.position().canonical_image())))
    }

    /// Plays `count` games of random moves, and returns (wins, draws, losses) for the side to move.
    #[pyo3(signature = (count, seed=None))]
    fn playouts(
        slf: &Bound<'_, Self>,
        count: i64,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(u64, u64, u64)> {
        let mut left = not_negative("count", count)?;
        let mut playouts = Playouts::new(arguments::seed(seed)?);
        let line = slf.try_borrow()?.0.clone();
        let position = line.position();
        if line.outcome() != position.outcome() {
            // The move limit has drawn the game.
            return Ok((0, left, 0));
        }
        let mut totals = Wdl::default();
        while left > PLAYOUTS_WITH_GIL {
            let count = left.min(PLAYOUTS_PER_CHECK);
            slf.py().detach(|| playouts.add(position, count, &mut totals));
            slf.py().check_signals()?;
            left -= count;
        }
        playouts.add(position, left, &mut totals);
        Ok((totals.wins, totals.draws, totals.losses))
    }

    /// The name of the rules, such as "ultimate" or "grid:15:5".
    #[getter]
    fn variant(&self) -> String {
        self.0.position().variant().to_string()
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u8 {
        self.0.position().variant().width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u8 {
        self.0.position().variant().height()
    }

    /// Who acts next: 1 (X) or 2 (O). In ultimate-sender a player can act twice in a row.
    #[getter]
    fn to_move(&self) -> u8 {
        self.0.position().to_move().number()
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// 1, 2, 0 for a draw, or None while the game goes on.
    #[getter]
    fn winner(&self) -> Option<u8> {
        self.0.outcome().map(u8::from)
    }

    /// `board[y][x]` is 0 for an empty cell, or a player. Each access makes new lists.
    #[getter]
    fn board(&self) -> Vec<Vec<u32>> {
        numbers(self.view().board)
    }

    /// `macro_board[row][col]` is 0 (open), 1, 2 or 3 (drawn). None where the variant has no small boards.
    #[getter]
    fn macro_board(&self) -> Option<Vec<Vec<u32>>> {
        self.view().macro_board.map(numbers)
    }

    /// The board to play in as `[row, col]`, the other way round from a move. None for a free move.
    #[getter]
    fn active_macro(&self) -> Option<[u32; 2]> {
        self.view().active_macro.map(|board| board.map(u32::from))
    }

    /// The position as text, which `Position` and the commands' --position read.
    #[getter]
    fn notation(&self) -> String {
        self.0.position().to_string()
    }

    /// A 64-bit hash for transposition tables. It may change between releases.
    #[getter]
    fn key(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.0.position())
    }

    /// The moves that were pushed, oldest first.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        moves::to_list(py, self.0.scoresheet().moves().iter().copied())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.position() == other.0.position() && self.0.outcome() == other.0.outcome()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}', variant='{}')", self.notation(), self.variant())
    }

    fn __str__(&self) -> String {
        let diagram = Diagram::new(self.0.position(), Style::Plain).last_move(self.0.last_move());
        format!("{}{}", if self.is_over() { diagram.closed() } else { diagram }, svg::caption(&self.0))
    }

    fn _repr_svg_(&self) -> String {
        svg::Picture(&self.0).to_string()
    }

    /// `copy` and `pickle` make the start position anew, and hand the moves to `__setstate__`.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let py = slf.py();
        let sheet = slf.try_borrow()?.0.scoresheet();
        let start = sheet.start();
        let class: Bound<'py, PyType> = slf.get_type();
        let arguments = (class, start.to_string(), start.variant().to_string());
        let state = (moves::to_list(py, sheet.moves().iter().copied())?, slf.getattr_opt("__dict__")?);
        (py.import("copyreg")?.getattr("__newobj__")?, arguments, state).into_pyobject(py)
    }

    /// A subclass's attributes come with the moves.
    fn __setstate__<'py>(
        slf: &Bound<'py, Self>,
        state: (Vec<Bound<'py, PyAny>>, Option<Bound<'py, PyAny>>),
    ) -> PyResult<()> {
        let (history, attributes) = state;
        if let Some(attributes) = attributes {
            slf.getattr("__dict__")?.call_method1("update", (attributes,))?;
        }
        history.iter().try_for_each(|cell| slf.try_borrow_mut()?.push(cell))
    }
}
