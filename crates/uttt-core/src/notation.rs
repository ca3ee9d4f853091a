//! The parts of `ROWS[;SIDE[;BOARD]]` that every variant reads and writes alike.

use std::fmt;

use crate::{Cell, Game, Player, Variant};

/// Text that is not a position, or a position that breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub(crate) String);

macro_rules! bail {
    ($($reason:tt)*) => { return Err($crate::NotationError(format!($($reason)*))) };
}
pub(crate) use bail;

/// Several times the notation of the largest grid, with a comma and a space after each cell.
const MAX_BYTES: usize = 4096;

/// Notation split into its fields, not yet checked against any rules.
pub(crate) struct Fields<'a> {
    pub(crate) rows: &'a str,
    pub(crate) side: Option<Player>,
    /// Who moved first, where neither `side` nor the marks tell.
    pub(crate) starter: Player,
    /// Empty where it is left out or `-`.
    pub(crate) board: &'a str,
}

impl<'a> Fields<'a> {
    pub(crate) fn split(text: &'a str, starter: Player) -> Result<Self, NotationError> {
        if text.len() > MAX_BYTES {
            bail!("a position takes at most {MAX_BYTES} bytes, and this text has {}", text.len());
        }
        // A space is an empty cell, so only what an editor or a paste adds is trimmed.
        let mut fields = text.trim_matches(['\u{feff}', '\r', '\n', '\t']).split(';');
        let rows = fields.next().unwrap_or_default();
        let side = match fields.next().unwrap_or_default().trim() {
            "" => None,
            "X" | "x" => Some(Player::X),
            "O" | "o" => Some(Player::O),
            other => bail!("the side to move must be X or O, not {other:?}"),
        };
        let board = fields.next().map(str::trim).filter(|board| *board != "-").unwrap_or_default();
        if fields.next().is_some() {
            bail!("a position has at most three fields: ROWS;SIDE;BOARD");
        }
        Ok(Self { rows, side, starter, board })
    }

    pub(crate) fn forbid_board(&self, variant: Variant) -> Result<(), NotationError> {
        if !self.board.is_empty() {
            bail!("{variant} has no small boards, so {:?} cannot be the forced board", self.board);
        }
        Ok(())
    }

    /// The text of each cell in reading order. A row with commas has a cell between each two; any
    /// other has one to a character.
    pub(crate) fn cells(&self, variant: Variant) -> Result<Vec<&'a str>, NotationError> {
        let exact = Self::split_cells(self.rows, variant);
        exact.or_else(|error| Self::split_cells(self.rows.trim(), variant).or(Err(error)))
    }

    fn split_cells(rows: &'a str, variant: Variant) -> Result<Vec<&'a str>, NotationError> {
        let width = usize::from(variant.width());
        let height = usize::from(variant.height());
        let cells_of = |row: &'a str| -> Vec<&'a str> {
            let row = row.trim_end_matches('\r');
            if row.contains(',') { row.split(',').collect() } else { row.split_inclusive(|_| true).collect() }
        };
        let separator = if rows.contains('/') { '/' } else { '\n' };
        let rows: Vec<_> = rows.split(separator).map(cells_of).collect();
        match rows.as_slice() {
            [all] if all.len() == width * height => {}
            [all] => {
                bail!("{variant} has {height} rows of {width} cells, but {} cells are given", all.len())
            }
            _ if rows.len() != height => bail!("{variant} has {height} rows, but {} are given", rows.len()),
            _ => {
                if let Some((i, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != width) {
                    bail!("row {} has {} cells, but {variant} has {width} in a row", i + 1, row.len());
                }
            }
        }
        Ok(rows.concat())
    }

    pub(crate) fn marks(&self, variant: Variant) -> Result<Vec<(Cell, Player)>, NotationError> {
        let mut marks = Vec::new();
        for (cell, text) in variant.cells().zip(self.cells(variant)?) {
            match text.trim() {
                "X" | "x" => marks.push((cell, Player::X)),
                "O" | "o" => marks.push((cell, Player::O)),
                blank if is_blank(blank) => {}
                other => bail!("{other:?} at {cell} is not a mark: write X, O, or . for an empty cell"),
            }
        }
        Ok(marks)
    }
}

pub(crate) fn is_blank(text: &str) -> bool {
    matches!(text.trim(), "" | "." | "-" | "_")
}

/// Who writes the next mark, given the marks so far, the side claimed for it and any winner by a line.
pub(crate) fn next_to_mark(
    marks: &[(Cell, Player)],
    claimed: Option<Player>,
    starter: Player,
    has_line: [bool; 2],
) -> Result<Player, NotationError> {
    let [x, o] = Player::BOTH.map(|player| marks.iter().filter(|(_, owner)| *owner == player).count());
    if has_line == [true, true] {
        bail!("both X and O have a winning line, but the game ends at the first");
    }
    if x.abs_diff(o) > 1 {
        bail!("X has {x} marks and O has {o}, but players take turns, so they can differ by at most one");
    }
    let winner = Player::BOTH.into_iter().find(|player| has_line[player.index()]);
    let behind = (x != o).then_some(if x < o { Player::X } else { Player::O });
    let next = claimed.or(behind).or(winner.map(Player::opponent)).unwrap_or(starter);
    if let Some(behind) = behind.filter(|behind| *behind != next) {
        bail!("X has {x} marks and O has {o}, so the next mark must be {behind}'s");
    }
    if winner == Some(next) {
        bail!("{next} has a winning line, so {} cannot have moved last", next.opponent());
    }
    Ok(next)
}

/// Writes `ROWS;SIDE`.
pub(crate) fn write_marks(game: &impl Game, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for cell in game.variant().cells() {
        if cell.x == 0 && cell.y > 0 {
            f.write_str("/")?;
        }
        f.write_str(game.mark(cell).map_or(".", |player| ["X", "O"][player.index()]))?;
    }
    write!(f, ";{}", game.to_move())
}
