//! A position drawn as text.

mod flat;
mod ultimate;

use std::fmt;

use uttt_core::{Board, Cell, Game, Position};

use crate::{
    Style,
    style::{FAINT, ink},
};

/// A position as lines of text, each ending in a line break.
///
/// In plain text the last move is `[X]`, a winning line is `*X*`, and a playable or winning small board
/// has a frame of `#`.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    position: &'a Position,
    style: Style,
    last_move: Option<Cell>,
    chosen: Option<Board>,
    open: bool,
}

impl<'a> Picture<'a> {
    /// `position` with its legal moves marked.
    pub fn new(position: &'a Position, style: Style) -> Self {
        Self { position, style, last_move: None, chosen: None, open: position.outcome().is_none() }
    }

    /// Points out the mark that was made last.
    #[must_use]
    pub fn last_move(self, last_move: Option<Cell>) -> Self {
        Self { last_move, ..self }
    }

    /// Shows only this small board as playable: see [`Entry::board`](crate::Entry::board).
    #[must_use]
    pub fn chosen_board(self, chosen: Option<Board>) -> Self {
        Self { chosen, ..self }
    }

    /// Marks no move as legal, for a game that a forfeit or the move limit has ended.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { open: false, ..self }
    }

    /// What is written on `cell`, if anything, with a character on each side of it.
    fn marked(&self, cell: Cell, in_line: bool) -> Option<String> {
        let player = self.position.mark(cell)?;
        let numbered = self.position.as_odds_evens();
        let text = match numbered.and_then(|game| game.number(cell)) {
            Some(number) => format!("{player}{number}"),
            None => player.to_string(),
        };
        let (ink, [before, after]) = if in_line {
            (ink(player).invert(), self.style.pick(['*', '*'], [' ', ' ']))
        } else if self.last_move == Some(cell) {
            (ink(player), ['[', ']'])
        } else if numbered.is_some_and(|game| game.vanishing() == Some(cell)) {
            (FAINT.fg_color(ink(player).get_fg_color()), ['(', ')'])
        } else {
            (ink(player), [' ', ' '])
        };
        Some(self.style.paint(ink, format_args!("{before}{text}{after}")))
    }

    fn dot(&self) -> String {
        self.style.paint(FAINT, self.style.pick(" . ", " · "))
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match self.position.as_ultimate() {
            Some(game) => ultimate::lines(self, game),
            None if crate::entry::has_nine_cells(self.position.variant()) => flat::three_by_three(self),
            None => flat::grid(self),
        };
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}
