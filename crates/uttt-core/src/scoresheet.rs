//! A game in progress: where it began and what has been played.

use crate::{Cell, Game, IllegalMove, Outcome, Position, Reason, illegal::IllegalMoveKind};

/// A start position and the moves since. Unlike a bare [`Position`], it can take moves back, and it
/// applies the variant's move limit.
///
/// ```
/// use uttt_core::{Cell, Outcome, Player, Position, Reason, Scoresheet, Variant};
///
/// let mut sheet = Scoresheet::new(Position::new(Variant::Classic, Player::O));
/// for cell in Cell::parse_list("0,0 0,1 1,0 1,1 2,0")? {
///     sheet.play(cell)?;
/// }
/// assert_eq!(sheet.result(), Some((Outcome::Win(Player::O), Reason::Line)));
/// assert_eq!(sheet.undo(), Some(Cell::new(2, 0)));
/// assert_eq!(sheet.result(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoresheet {
    start: Position,
    position: Position,
    moves: Vec<Cell>,
}

impl Scoresheet {
    /// A game that begins at `start`.
    pub fn new(start: Position) -> Self {
        Self { start, position: start, moves: Vec::new() }
    }

    /// Where the game began.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Every action so far.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The start position, then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let later = self.moves.iter().scan(self.start, |position, &cell| {
            position.play_unchecked(cell);
            Some(*position)
        });
        std::iter::once(self.start).chain(later)
    }

    /// Plays `cell` if it is legal, and otherwise changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        if self.at_move_limit() {
            return Err(IllegalMove { cell, kind: IllegalMoveKind::GameOver, legal_if_swapped: false });
        }
        self.position.play(cell)?;
        self.moves.push(cell);
        Ok(())
    }

    /// Takes the last action back.
    pub fn undo(&mut self) -> Option<Cell> {
        let last = self.moves.pop()?;
        self.position = self.positions().last()?;
        Some(last)
    }

    /// The same game in [mirror image](Game::mirrored) number `image`.
    #[must_use]
    pub fn mirrored(&self, image: usize) -> Self {
        let variant = self.start.variant();
        let moves = self.moves.iter().map(|cell| cell.mirrored(variant.width(), variant.height(), image));
        Self {
            start: self.start.mirrored(image),
            position: self.position.mirrored(image),
            moves: moves.collect(),
        }
    }

    /// The result and its reason, once the game is over.
    pub fn result(&self) -> Option<(Outcome, Reason)> {
        match self.position.outcome() {
            Some(Outcome::Draw) => Some((Outcome::Draw, Reason::Full)),
            Some(win) if self.position.line().is_empty() => Some((win, Reason::Count)),
            Some(win) => Some((win, Reason::Line)),
            None => self.at_move_limit().then_some((Outcome::Draw, Reason::MoveLimit)),
        }
    }

    fn at_move_limit(&self) -> bool {
        self.position.variant().is_at_move_limit(self.moves.len())
    }
}
