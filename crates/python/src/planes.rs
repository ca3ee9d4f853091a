//! A position as the planes that a net reads. `docs/python.md` lists them.

use pyo3::{prelude::*, types::PyByteArray};
use uttt_core::{Board, Cell, Game, Grid, OddsEvens, Outcome, Player, Position, Ultimate, Variant};

use crate::arguments;

pub type Bytes<'py> = Bound<'py, PyByteArray>;

const OWN: usize = 0;
const OPPONENT: usize = 1;
const PLAYABLE: usize = 2;
/// In the ultimate variants. The two planes before it have the boards that the viewer and its opponent have won.
const DRAWN_BOARDS: usize = 5;
const PICKING: usize = 6;
/// In `odds-evens`: the newest number, the one before it, and so on.
const AGES: usize = 3;

/// The height, the width and the number of planes, which is the order of an observation's bytes.
pub fn shape(variant: Variant) -> [usize; 3] {
    let planes = match variant {
        Variant::Classic | Variant::Grid(_) => PLAYABLE + 1,
        Variant::Ultimate | Variant::UltimateCount => PICKING,
        Variant::UltimateSender => PICKING + 1,
        Variant::OddsEvens => AGES + 6,
    };
    [variant.height().into(), variant.width().into(), planes]
}

/// The action that plays `cell`.
fn action(cell: Cell, width: usize) -> usize {
    usize::from(cell.y) * width + usize::from(cell.x)
}

/// 1 for a win, 0 for a draw and -1 for a loss.
pub fn reward(outcome: Outcome, player: Player) -> f32 {
    outcome.winner().map_or(0.0, |winner| if winner == player { 1.0 } else { -1.0 })
}

/// The planes of `count` positions, each as its side to move sees it, followed by their masks.
pub fn batch<I: Iterator<Item = Position>>(
    py: Python<'_>,
    variant: Variant,
    count: usize,
    positions: impl FnOnce() -> I + Send,
) -> PyResult<Bytes<'_>> {
    let [height, width, depth] = shape(variant);
    let area = height * width;
    PyByteArray::new_with(py, count * area * (depth + 1), |bytes| {
        let (observations, masks) = bytes.split_at_mut(count * area * depth);
        let outputs = observations.chunks_mut(area * depth).zip(masks.chunks_mut(area));
        py.detach(|| {
            for (position, (planes, mask)) in positions().zip(outputs) {
                write(&position, position.to_move(), planes, mask);
            }
        });
        Ok(())
    })
}

/// Writes what `viewer` sees into `planes`, and the legal actions into `mask`. Both must be zeros.
fn write(position: &Position, viewer: Player, planes: &mut [u8], mask: &mut [u8]) {
    let [_, width, depth] = shape(position.variant());
    match position {
        Position::Ultimate(game) if depth > PICKING => ultimate::<{ PICKING + 1 }>(game, viewer, planes),
        Position::Ultimate(game) => ultimate::<PICKING>(game, viewer, planes),
        Position::Grid(game) => grid(game, viewer, planes),
        Position::OddsEvens(game) => odds_evens(game, viewer, planes),
    }
    let allow = |cell| {
        let action = action(cell, width);
        planes[action * depth + PLAYABLE] = 1;
        mask[action] = 1;
    };
    match position.as_ultimate() {
        Some(game) => game.moves().for_each(allow),
        None => position.moves().for_each(allow),
    }
}

fn side(player: Player, viewer: Player) -> usize {
    if player == viewer { OWN } else { OPPONENT }
}

/// The planes of three cells in a row, for each three bits of the viewer's marks and three of its opponent's.
const fn rows<const DEPTH: usize>() -> [[[u8; DEPTH]; 3]; 64] {
    let mut rows = [[[0; DEPTH]; 3]; 64];
    let mut index = 0;
    while index < 64 * 6 {
        let marks = index / 6;
        let bit = index % 6;
        rows[marks][bit % 3][bit / 3] = (marks >> bit & 1) as u8;
        index += 1;
    }
    rows
}

/// It copies the marks from a table, since a branch on each would take several times as long.
fn ultimate<const DEPTH: usize>(game: &Ultimate, viewer: Player, planes: &mut [u8]) {
    let table = const { &rows::<DEPTH>() };
    let (cells, _) = planes[..81 * DEPTH].as_chunks_mut::<DEPTH>();
    // Three bands, each of three rows that cross three boards.
    let bands = cells.as_chunks_mut::<3>().0.as_chunks_mut::<3>().0.as_chunks_mut::<3>().0;
    for (band, boards) in bands.iter_mut().zip(Board::ALL.as_chunks::<3>().0) {
        for (column, &board) in boards.iter().enumerate() {
            let [own, opponent] =
                [viewer, viewer.opponent()].map(|player| usize::from(game.marks(player, board)));
            for (y, row) in band.iter_mut().enumerate() {
                row[column] = table[(own >> (3 * y) & 7) | (opponent >> (3 * y) & 7) << 3];
            }
        }
    }
    let mut closed = game.closed_boards();
    while closed != 0 {
        let board = Board::ALL[closed.trailing_zeros() as usize];
        let has_won = |player| usize::from(game.won_boards(player) >> board.index() & 1);
        let plane = DRAWN_BOARDS - 2 * has_won(viewer) - has_won(viewer.opponent());
        (0..9).for_each(|index| cells[action(board.cell(index), 9)][plane] = 1);
        closed &= closed - 1;
    }
    if game.is_picking() {
        cells.iter_mut().for_each(|cell| cell[DEPTH - 1] = 1);
    }
}

fn grid(game: &Grid, viewer: Player, planes: &mut [u8]) {
    let [_, width, depth] = shape(game.variant());
    for (y, row) in (0..).zip(planes.chunks_mut(width * depth)) {
        for (x, cell) in (0..).zip(row.chunks_mut(depth)) {
            if let Some(player) = game.mark(Cell::new(x, y)) {
                cell[side(player, viewer)] = 1;
            }
        }
    }
}

fn odds_evens(game: &OddsEvens, viewer: Player, planes: &mut [u8]) {
    let [_, width, depth] = shape(game.variant());
    for (number, cell) in game.numbers() {
        let planes = &mut planes[action(cell, width) * depth..];
        planes[AGES + (game.next_number() - 1 - number) as usize] = 1;
        if let Some(player) = game.mark(cell) {
            planes[side(player, viewer)] = 1;
        }
    }
}

#[pyfunction]
pub fn observation_shape(variant: &str) -> PyResult<(usize, usize, usize)> {
    Ok(shape(arguments::variant(variant)?).into())
}

#[pyfunction]
pub fn observation<'py>(
    py: Python<'py>,
    position: &crate::position::Position,
    viewer: u8,
) -> PyResult<Bound<'py, PyByteArray>> {
    let viewer = viewer.try_into().map_err(arguments::value_error)?;
    let position = position.0.position();
    let [height, width, depth] = shape(position.variant());
    PyByteArray::new_with(py, height * width * depth, |planes| {
        write(position, viewer, planes, &mut vec![0; height * width]);
        Ok(())
    })
}
