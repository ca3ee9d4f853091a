//! A person's turn.

use std::io;

use uttt_core::{Cell, Game, Scoresheet};

use super::{advice, messages, screen::Screen};
use crate::{MoveInput, is_quit};

pub(super) enum Command {
    Play(Cell),
    UndoTo(usize),
    Quit,
}

/// Asks until it has a legal move or a command that ends the turn. `undo_to` is the ply that `undo` goes to.
pub(super) fn ask(
    screen: &mut Screen<'_>,
    sheet: &Scoresheet,
    undo_to: Option<usize>,
) -> io::Result<Command> {
    let position = sheet.position();
    let mut input = MoveInput::new(*position);
    screen.say_once("Type a move, or undo, hint, best, help or quit.")?;
    loop {
        let prompt = format!("{}, {}: ", screen.style().mark(position.to_move()), input.prompt());
        let Some(line) = screen.ask(&prompt)? else { return Ok(Command::Quit) };
        match line.to_lowercase().as_str() {
            word if is_quit(word) => return Ok(Command::Quit),
            "undo" | "u" | "back" if input.back() => screen.draw(sheet, None)?,
            "undo" | "u" | "back" => match undo_to {
                Some(ply) => return Ok(Command::UndoTo(ply)),
                None => screen.say("There is nothing to undo.")?,
            },
            // Errors and advice may have scrolled the board away.
            "" => screen.draw(sheet, input.board())?,
            "hint" => screen.say(advice::hint(position))?,
            "best" => screen.say(advice::best(position))?,
            "help" | "h" | "?" => screen.say(messages::help(position.variant()))?,
            _ => match input.read(&line) {
                Ok(Some(cell)) => return Ok(Command::Play(cell)),
                Ok(None) => screen.draw(sheet, input.board())?,
                Err(error) => screen.say(error)?,
            },
        }
    }
}
