//! Moves as people type them.

use std::io::{self, BufRead, Read};

use uttt_core::{
    Board, Cell, Game, Position, Ultimate, Variant,
    text::{quoted, trim},
};

const MAX_LINE_BYTES: u64 = 4096;

/// Typed text that is not a legal move. The message says why, and what to type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

/// Reads one move, which takes two lines where a board is chosen before its cell.
#[derive(Clone, Copy, Debug)]
pub struct MoveInput {
    position: Position,
    chosen: Option<Board>,
}

/// The forms that a line may have. Keys are typed from 1, but stored from 0.
enum ParsedLine {
    Key(u8),
    BoardAndCell(Board, u8),
    Coordinates(Cell),
}

pub(crate) fn has_nine_cells(variant: Variant) -> bool {
    (variant.width(), variant.height()) == (3, 3)
}

fn board_of(key: u8) -> Board {
    Board::ALL[usize::from(key)]
}

impl MoveInput {
    /// Starts on a move in `position`.
    pub fn new(position: Position) -> Self {
        Self { position, chosen: None }
    }

    /// The small board that the next key is a cell of, whether it was forced or chosen.
    pub fn board(&self) -> Option<Board> {
        self.position.as_ultimate().and_then(Ultimate::forced_board).or(self.chosen)
    }

    /// Takes back the choice of a board, and says whether there was one.
    pub fn back(&mut self) -> bool {
        self.chosen.take().is_some()
    }

    /// What to type next, as in `cell in board 5 (1-9)`.
    pub fn prompt(&self) -> String {
        let variant = self.position.variant();
        let mover = self.position.to_move();
        match (&self.position, self.board()) {
            (_, Some(board)) => format!("cell in board {} (1-9)", board.index() + 1),
            (Position::Ultimate(game), _) if game.is_picking() => {
                format!("board that {} must play in (1-9)", mover.opponent())
            }
            (Position::Ultimate(_), _) => "board to play in (1-9)".into(),
            (Position::OddsEvens(game), _) => format!("square for number {} (1-9)", game.next_number()),
            (Position::Grid(_), _) if has_nine_cells(variant) => "cell (1-9)".into(),
            (Position::Grid(_), _) => "cell (x,y)".into(),
        }
    }

    /// Reads a line. It gives a legal move, or `None` where it chose a board and the cell is still to come.
    pub fn read(&mut self, line: &str) -> Result<Option<Cell>, InputError> {
        let typed = self.parse_line(line).ok_or_else(|| {
            let problem =
                if line.trim().is_empty() { String::new() } else { quoted(line) + " is not a move. " };
            InputError(format!("{problem}Type the {}.", self.prompt()))
        })?;
        let cell = match (typed, self.position.as_ultimate(), self.board()) {
            (ParsedLine::Coordinates(cell), ..) => cell,
            (ParsedLine::Key(key), None, _) => self.vacant(Cell::new(key % 3, key / 3))?,
            (ParsedLine::Key(key), _, Some(board)) => self.vacant(board.cell(key))?,
            (ParsedLine::Key(key), Some(game), None) if game.is_picking() => {
                self.playable(board_of(key))?.centre()
            }
            (ParsedLine::Key(key), Some(_), None) => {
                self.chosen = Some(self.playable(board_of(key))?);
                return Ok(None);
            }
            (ParsedLine::BoardAndCell(board, key), ..) => self.vacant(self.playable(board)?.cell(key))?,
        };
        self.position.check(cell).map(|()| Some(cell)).map_err(|error| InputError(error.to_string()))
    }

    fn parse_line(&self, line: &str) -> Option<ParsedLine> {
        let line = line.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let variant = self.position.variant();
        if line.contains(',') {
            return line.parse().ok().map(ParsedLine::Coordinates);
        }
        if !variant.is_ultimate() && !has_nine_cells(variant) {
            return line.replacen(char::is_whitespace, ",", 1).parse().ok().map(ParsedLine::Coordinates);
        }
        let key = |byte: &u8| (b'1'..=b'9').contains(byte).then(|| byte - b'1');
        let marking = self.position.as_ultimate().is_some_and(|game| !game.is_picking());
        match line.split_whitespace().collect::<String>().as_bytes() {
            [only] => key(only).map(ParsedLine::Key),
            [board, cell] | [board, b'-', cell] if marking => {
                Some(ParsedLine::BoardAndCell(board_of(key(board)?), key(cell)?))
            }
            _ => None,
        }
    }

    fn playable(&self, board: Board) -> Result<Board, InputError> {
        let game = self.position.as_ultimate();
        let number = board.index() + 1;
        if let Some(forced) = game.and_then(Ultimate::forced_board).filter(|forced| *forced != board) {
            return Err(InputError(format!("You must play in board {}, not {number}.", forced.index() + 1)));
        }
        match game.and_then(|game| game.board_outcome(board)) {
            Some(_) => Err(InputError(format!("Board {number} is already won or full. Choose an open one."))),
            None => Ok(board),
        }
    }

    /// Refuses a taken cell by its key, since the rules' own message would give coordinates.
    fn vacant(&self, cell: Cell) -> Result<Cell, InputError> {
        let key = Board::target_of(cell).index() + 1;
        match &self.position {
            _ if self.position.mark(cell).is_none() => Ok(cell),
            Position::OddsEvens(game) if game.vanishing() == Some(cell) => Err(InputError(format!(
                "Square {key} is still taken: its number vanishes only after this move."
            ))),
            Position::OddsEvens(_) => Err(InputError(format!("Square {key} is already taken."))),
            Position::Ultimate(_) | Position::Grid(_) => {
                Err(InputError(format!("Cell {key} is already taken.")))
            }
        }
    }
}

/// A move in `position` as it would be typed, in words: `board 5, cell 3`, `board 5`, `cell 3` or `7,4`.
pub fn move_name(position: &Position, cell: Cell) -> String {
    let board = Board::containing(cell).index() + 1;
    let key = Board::target_of(cell).index() + 1;
    match position {
        Position::Ultimate(game) if game.is_picking() => format!("board {board}"),
        Position::Ultimate(_) => format!("board {board}, cell {key}"),
        Position::OddsEvens(_) => format!("square {key}"),
        Position::Grid(_) if has_nine_cells(position.variant()) => format!("cell {key}"),
        Position::Grid(_) => cell.to_string(),
    }
}

/// The ways to type a move of `variant`, as whole lines.
pub fn how_to_type(variant: Variant) -> &'static str {
    match variant {
        Variant::Ultimate | Variant::UltimateCount | Variant::UltimateSender => {
            "Boards and cells are 1-9 in reading order. On a free move type the board and\n\
             then the cell, or both at once: 5 3. Or type x,y from 0 at the top left.\n"
        }
        Variant::Grid(_) if !has_nine_cells(variant) => {
            "Type x,y: the column and then the row, from 0 at the top left.\n"
        }
        Variant::Classic | Variant::Grid(_) | Variant::OddsEvens => {
            "Type 1-9 in reading order, or x,y from 0 at the top left.\n"
        }
    }
}

/// The next line without the space around it, or `None` at the end of input. Bytes that are not UTF-8
/// are replaced and a huge line is cut short, so neither ends the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == MAX_LINE_BYTES && bytes.last() != Some(&b'\n') {
        input.skip_until(b'\n')?;
    }
    Ok(Some(trim(&String::from_utf8_lossy(&bytes)).to_owned()))
}

/// Whether a typed line asks to leave.
pub fn is_quit(line: &str) -> bool {
    ["quit", "q", "exit"].iter().any(|word| line.eq_ignore_ascii_case(word))
}
