//! A person at the keyboard as an agent.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Instant,
};

use terminal::{Diagram, MoveInput, Style, how_to_type, is_quit, read_line};
use uttt_core::{Cell, Game, Position};

use super::flags::{Flags, exit_code};
use crate::{Agent, Turn, connection::READ_TIMEOUT, session::Controller};

struct Manual {
    /// Read on another thread, so that a game can end while nothing is typed.
    lines: Receiver<String>,
    quit: Arc<AtomicBool>,
    has_seen_help: bool,
}

/// Plays the moves typed on standard input, until `quit` or its end.
pub fn play_by_hand(flags: Flags) -> ExitCode {
    let (sender, lines) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while read_line(&mut input).is_ok_and(|line| line.is_some_and(|line| sender.send(line).is_ok())) {}
    });
    let quit = Arc::default();
    let mut client = flags.client(Arc::clone(&quit));
    client.controller = Controller::Person;
    exit_code(client, Manual { lines, quit, has_seen_help: false })
}

fn diagram(position: &Position, last_move: Option<Cell>) -> Diagram<'_> {
    Diagram::new(position, Style::for_stdout()).last_move(last_move)
}

fn say(text: impl Display) {
    let mut out = io::stdout().lock();
    let _ = write!(out, "{text}").and_then(|()| out.flush());
}

impl Manual {
    /// `None` if the move is no longer wanted or the person has left.
    fn ask(&mut self, turn: &Turn) -> Option<Cell> {
        let variant = turn.position.variant();
        let back = if variant.is_ultimate() { "back to choose another board, or " } else { "" };
        let help = format!("{}Type {back}quit to leave.\n", how_to_type(variant));
        let mut input = MoveInput::new(turn.position);
        let draw = |input: &MoveInput| {
            say(format_args!("\n{}", diagram(&turn.position, turn.last_move).chosen_board(input.board())));
        };
        draw(&input);
        if !std::mem::replace(&mut self.has_seen_help, true) {
            say(&help);
        }
        loop {
            let left = turn.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let clock = left.map(|left| format!(" [{} s]", left.as_secs())).unwrap_or_default();
            say(format_args!(
                "{}, {}{clock}: ",
                Style::for_stdout().mark(turn.position.to_move()),
                input.prompt()
            ));
            match self.line(turn)?.to_lowercase().as_str() {
                word if is_quit(word) => return self.leave(),
                "help" | "?" => say(&help),
                "back" | "undo" if input.back() => draw(&input),
                line => match input.read(line) {
                    Ok(Some(cell)) => return Some(cell),
                    Ok(None) => draw(&input),
                    Err(error) => say(format_args!("{error}\n")),
                },
            }
        }
    }

    fn line(&self, turn: &Turn) -> Option<String> {
        // The deadline is not heeded: a person's time is up only when the server says so.
        while !turn.is_cancelled() {
            match self.lines.recv_timeout(READ_TIMEOUT) {
                Ok(line) => return Some(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.leave(),
            }
        }
        None
    }

    fn leave<T>(&self) -> Option<T> {
        say("\n");
        self.quit.store(true, Ordering::Relaxed);
        None
    }
}

impl Agent for Manual {
    fn choose(&mut self, turn: &Turn) -> Cell {
        // What a person typed before seeing this position was not meant for it. A script's lines were.
        if io::stdin().is_terminal() && self.lines.try_iter().any(|line| is_quit(&line)) {
            self.leave::<()>();
        } else if let Some(cell) = self.ask(turn) {
            let next = turn.position.after(cell);
            if next.outcome().is_none() && next.to_move() != turn.position.to_move() {
                say(format_args!(
                    "\n{}Waiting for {}.\n",
                    diagram(&next, Some(cell)).closed(),
                    next.to_move()
                ));
            }
            return cell;
        }
        // This is never played: it is either not sent, or sent as the late answer that the server awaits.
        turn.position.moves().next().expect("a turn has a legal move")
    }
}
