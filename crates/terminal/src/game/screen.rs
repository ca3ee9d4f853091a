//! The game's input and output: redrawn in place on a terminal, and a transcript anywhere else.

use std::{
    fmt::Display,
    io::{self, BufRead, Write},
    thread,
    time::Duration,
};

use uttt_core::{Board, Cell, Player, Scoresheet, Ultimate, text::printable_line};

use crate::{Diagram, Style, is_quit, read_line};

/// Where a game is typed and shown.
pub struct Console<'a> {
    /// The moves and commands.
    pub input: &'a mut dyn BufRead,
    /// Whether a person types `input` at a terminal, which echoes it.
    pub input_is_terminal: bool,
    /// The boards and all messages.
    pub output: &'a mut dyn Write,
    /// With colour, each board also replaces the one before.
    pub style: Style,
}

pub(super) struct Screen<'a> {
    console: Console<'a>,
    title: String,
    /// Whether the title has been shown. A transcript has it once for each game.
    titled: bool,
    /// What to say under the next board.
    notes: Vec<String>,
    greeted: bool,
    cleared: bool,
}

impl<'a> Screen<'a> {
    pub(super) fn new(console: Console<'a>) -> Self {
        Self {
            console,
            title: String::new(),
            titled: false,
            notes: Vec::new(),
            greeted: false,
            cleared: false,
        }
    }

    pub(super) fn style(&self) -> Style {
        self.console.style
    }

    pub(super) fn set_title(&mut self, title: String) {
        self.title = title;
        self.titled = false;
    }

    pub(super) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub(super) fn draw(&mut self, sheet: &Scoresheet, chosen: Option<Board>) -> io::Result<()> {
        let diagram =
            Diagram::new(sheet.position(), self.style()).last_move(last_mark(sheet)).chosen_board(chosen);
        let diagram = if sheet.result().is_some() { diagram.closed() } else { diagram };
        let notes: String = self.notes.drain(..).map(|note| note + "\n").collect();
        let frame = match self.style() {
            Style::Plain if self.titled => format!("\n{diagram}{notes}"),
            Style::Plain => format!("{}\n\n{diagram}{notes}", self.title),
            // Writing over the last frame, line by line, does not flicker as clearing first would.
            Style::Colour => {
                let lines = format!("{}\n\n{diagram}{notes}", self.title).replace('\n', "\x1b[K\n");
                format!("{}\x1b[H{lines}\x1b[J", if self.cleared { "" } else { "\x1b[2J" })
            }
        };
        self.titled = true;
        self.cleared = true;
        self.write(frame)
    }

    pub(super) fn say(&mut self, text: impl Display) -> io::Result<()> {
        self.write(format!("{text}\n"))
    }

    /// Shows who is thinking, until the next board replaces it. A transcript leaves this out.
    pub(super) fn thinking(&mut self, mark: Player) -> io::Result<()> {
        match self.style() {
            Style::Plain => Ok(()),
            Style::Colour => self.say(format_args!("{} is thinking…", Style::Colour.mark(mark))),
        }
    }

    /// Says `text` the first time only.
    pub(super) fn say_once(&mut self, text: &str) -> io::Result<()> {
        if std::mem::replace(&mut self.greeted, true) { Ok(()) } else { self.say(text) }
    }

    /// The line typed after `prompt`, or `None` at the end of input.
    pub(super) fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.write(prompt.to_owned())?;
        let line = read_line(&mut self.console.input)?;
        if line.is_none() || !self.console.input_is_terminal {
            self.say(printable_line(line.as_deref().unwrap_or_default()))?;
        }
        Ok(line)
    }

    /// Leaves a result in view before the next board replaces it. Says whether to go on.
    pub(super) fn between_games(&mut self, has_person: bool, pause: Duration) -> io::Result<bool> {
        match self.style() {
            Style::Plain => self.say("")?,
            Style::Colour if has_person && self.console.input_is_terminal => {
                let line = self.ask("Press Enter for the next game, or type quit: ")?;
                return Ok(line.is_some_and(|line| !is_quit(&line)));
            }
            Style::Colour => thread::sleep(pause),
        }
        Ok(true)
    }

    fn write(&mut self, text: String) -> io::Result<()> {
        self.console.output.write_all(text.as_bytes())?;
        self.console.output.flush()
    }
}

/// The last action that left a mark, which a pick does not.
fn last_mark(sheet: &Scoresheet) -> Option<Cell> {
    let actions = sheet.positions().zip(sheet.moves());
    actions
        .filter(|(before, _)| !before.as_ultimate().is_some_and(Ultimate::is_picking))
        .last()
        .map(|(_, cell)| *cell)
}
