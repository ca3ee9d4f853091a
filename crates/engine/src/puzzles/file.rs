//! The file of puzzles: a header, then `GRADE GAME SOLUTION` on each line, with one character for each move.

use std::sync::LazyLock;

use uttt_core::{Cell, Game, Outcome, Scoresheet};

use super::puzzle::{Puzzle, empty_sheet};

const HEADER: &str = "uttt-puzzles 1";

/// The character of cell 0,0. The other cells follow by rows.
const FIRST_CELL: u8 = b'(';

static SHIPPED: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    read_puzzles(include_str!("../../puzzles/ultimate.txt")).expect("the shipped puzzles are tested")
});

impl Puzzle {
    /// The set that comes with uttt: the shortest first, and among those the easiest.
    pub fn shipped() -> &'static [Self] {
        &SHIPPED
    }
}

/// Why a text is not a file of puzzles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct PuzzleFileError {
    line: usize,
    why: &'static str,
}

/// The text of a file that holds `puzzles`.
pub fn write_puzzles(puzzles: &[Puzzle]) -> String {
    let text = |cells: &[Cell]| -> String {
        cells.iter().map(|cell| char::from(FIRST_CELL + 9 * cell.y + cell.x)).collect()
    };
    let line = |puzzle: &Puzzle| {
        format!("{} {} {}\n", puzzle.grade, text(puzzle.sheet.moves()), text(&puzzle.solution))
    };
    format!("{HEADER}\n{}", puzzles.iter().map(line).collect::<String>())
}

/// The puzzles in a file. Their moves are checked, but not their proofs.
pub fn read_puzzles(text: &str) -> Result<Vec<Puzzle>, PuzzleFileError> {
    let mut lines = text.lines();
    if lines.next() != Some(HEADER) {
        return Err(PuzzleFileError { line: 1, why: "it is not the header of this version of the format" });
    }
    (2..)
        .zip(lines)
        .map(|(line, text)| read_line(text).map_err(|why| PuzzleFileError { line, why }))
        .collect()
}

fn read_line(line: &str) -> Result<Puzzle, &'static str> {
    let [grade, game, solution] = line.split(' ').collect::<Vec<_>>()[..] else {
        return Err("it must have a grade, a game and a solution");
    };
    let grade = grade.parse().ok().filter(|grade| (1..=Puzzle::MAX_GRADE).contains(grade));
    let sheet = play(empty_sheet(), game)?;
    let solved = play(sheet.clone(), solution)?;
    if solved.position().outcome() != Some(Outcome::Win(sheet.position().to_move())) {
        return Err("the solution does not win");
    }
    let solution = solved.moves()[sheet.moves().len()..].to_vec();
    Ok(Puzzle { sheet, solution, grade: grade.ok_or("the grade must be from 1 to 9")? })
}

fn play(mut sheet: Scoresheet, moves: &str) -> Result<Scoresheet, &'static str> {
    for index in moves.bytes().map(|byte| byte.wrapping_sub(FIRST_CELL)) {
        sheet.play(Cell::new(index % 9, index / 9)).map_err(|_| "a move is illegal")?;
    }
    Ok(sheet)
}
