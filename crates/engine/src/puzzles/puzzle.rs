//! One puzzle.

use uttt_core::{Cell, Game, Player, Position, Scoresheet, Variant, stable_hash};

const ID_ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const ID_LENGTH: usize = 6;

/// A position from a game, and the only way to win it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(super) sheet: Scoresheet,
    pub(super) solution: Vec<Cell>,
    pub(super) grade: u8,
}

impl Puzzle {
    /// The rules of every puzzle.
    pub const VARIANT: Variant = Variant::Ultimate;

    /// The grade of a puzzle that no level solves every time.
    pub const MAX_GRADE: u8 = 9;

    /// A name that follows from the position alone, so that links outlast a new set.
    pub fn id(&self) -> String {
        let hash = stable_hash([self.sheet.position().to_string()]);
        (0..ID_LENGTH).map(|digit| char::from(ID_ALPHABET[(hash >> (5 * digit)) as usize % 32])).collect()
    }

    /// The game up to the puzzle.
    pub fn sheet(&self) -> &Scoresheet {
        &self.sheet
    }

    /// The winning moves, with the longest defence between them.
    pub fn solution(&self) -> &[Cell] {
        &self.solution
    }

    /// How many moves the winner makes.
    pub fn win_in(&self) -> usize {
        self.solution.len().div_ceil(2)
    }

    /// The weakest level that solved it in every try, or [`MAX_GRADE`](Self::MAX_GRADE).
    pub fn grade(&self) -> u8 {
        self.grade
    }

    /// Each position in which the winner is to move, with the move that wins.
    pub fn steps(&self) -> impl Iterator<Item = (Position, Cell)> {
        let advance =
            |position: &mut Position, &cell| Some((std::mem::replace(position, position.after(cell)), cell));
        self.solution.iter().scan(*self.sheet.position(), advance).step_by(2)
    }
}

pub(super) fn empty_sheet() -> Scoresheet {
    Scoresheet::new(Position::new(Puzzle::VARIANT, Player::X))
}
