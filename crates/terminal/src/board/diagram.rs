//! What to draw, and how a single cell looks.

use uttt_core::{Board, Cell, Game, Position};

use crate::{
    Style,
    style::{DIM, mark_style},
};

/// A position as lines of text, each ending in a line break.
///
/// In plain text the last move is `[X]`, a winning line is `*X*`, and a playable or winning small board
/// has a frame of `#`.
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a> {
    pub(super) position: &'a Position,
    pub(super) style: Style,
    last_move: Option<Cell>,
    pub(super) chosen: Option<Board>,
    /// Whether legal moves are marked.
    pub(super) open: bool,
    /// Whether they are marked with the keys that play them.
    pub(super) has_keys: bool,
}

impl<'a> Diagram<'a> {
    /// `position` with its legal moves marked.
    pub fn new(position: &'a Position, style: Style) -> Self {
        Self {
            position,
            style,
            last_move: None,
            chosen: None,
            open: position.outcome().is_none(),
            has_keys: true,
        }
    }

    /// Points out the mark that was made last.
    #[must_use]
    pub fn last_move(self, last_move: Option<Cell>) -> Self {
        Self { last_move, ..self }
    }

    /// Shows only this small board as playable: see [`MoveInput::board`](crate::MoveInput::board).
    #[must_use]
    pub fn chosen_board(self, chosen: Option<Board>) -> Self {
        Self { chosen, ..self }
    }

    /// Marks no move as legal, for a game that a forfeit or the move limit has ended.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { open: false, ..self }
    }

    /// Marks legal moves with dots, for a reader who is not asked to type one.
    #[must_use]
    pub fn without_keys(self) -> Self {
        Self { has_keys: false, ..self }
    }

    /// What is written on `cell`, if anything, with a character on each side of it.
    pub(super) fn marked(&self, cell: Cell, in_line: bool) -> Option<String> {
        let player = self.position.mark(cell)?;
        let numbered = self.position.as_odds_evens();
        let text = match numbered.and_then(|game| game.number(cell)) {
            Some(number) => format!("{player}{number}"),
            None => player.to_string(),
        };
        let (text_style, [before, after]) = if in_line {
            (mark_style(player).invert(), self.style.pick(['*', '*'], [' ', ' ']))
        } else if self.last_move == Some(cell) {
            (mark_style(player), ['[', ']'])
        } else if numbered.is_some_and(|game| game.vanishing() == Some(cell)) {
            (DIM.fg_color(mark_style(player).get_fg_color()), ['(', ')'])
        } else {
            (mark_style(player), [' ', ' '])
        };
        Some(self.style.paint(text_style, format_args!("{before}{text}{after}")))
    }

    pub(super) fn dot(&self) -> String {
        self.style.paint(DIM, self.style.pick(" . ", " · "))
    }
}
