//! A person's turn.

use std::io;

use uttt_core::{Cell, Game, Scoresheet};

use super::{advice, screen::Screen, words};
use crate::{Entry, is_quit};

pub(super) enum Wish {
    Play(Cell),
    UndoTo(usize),
    Quit,
}

/// Asks until it has a legal move or a command that ends the turn. `undo_to` is the ply that `undo` goes to.
pub(super) fn ask(screen: &mut Screen<'_>, sheet: &Scoresheet, undo_to: Option<usize>) -> io::Result<Wish> {
    let position = sheet.position();
    let mut entry = Entry::new(*position);
    screen.greet("Type a move, or undo, hint, best, help or quit.")?;
    loop {
        let prompt = format!("{}, {}: ", screen.style().mark(position.to_move()), entry.prompt());
        let Some(line) = screen.ask(&prompt)? else { return Ok(Wish::Quit) };
        match line.to_lowercase().as_str() {
            word if is_quit(word) => return Ok(Wish::Quit),
            "undo" | "u" | "back" if entry.back() => screen.draw(sheet, None)?,
            "undo" | "u" | "back" => match undo_to {
                Some(ply) => return Ok(Wish::UndoTo(ply)),
                None => screen.say("There is nothing to undo.")?,
            },
            // Slips and advice may have scrolled the board away.
            "" => screen.draw(sheet, entry.board())?,
            "hint" => screen.say(advice::hint(position))?,
            "best" => screen.say(advice::best(position))?,
            "help" | "h" | "?" => screen.say(words::help(position.variant()))?,
            _ => match entry.read(&line) {
                Ok(Some(cell)) => return Ok(Wish::Play(cell)),
                Ok(None) => screen.draw(sheet, entry.board())?,
                Err(slip) => screen.say(slip)?,
            },
        }
    }
}
