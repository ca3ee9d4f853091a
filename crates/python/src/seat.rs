//! The agents' client, on a thread of its own, handing its turns to Python's thread.
//!
//! So a bot thinks where Python code expects to run: Ctrl-C interrupts it, and a debugger can stop in it.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use agents::{
    Error, Results,
    cli::{Flags, own_words},
};
use bot_code::Code;
use clap::{CommandFactory, FromArgMatches};
use parking_lot::Mutex;
use pyo3::{
    exceptions::{PyException, PySystemExit},
    prelude::*,
    types::PyString,
};
use uttt_core::Cell;

use crate::{interrupt, moves, turn::Turn};

/// How long leaving waits for the server to be told. A client that is still dialling takes longer to notice.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(1);

enum Event {
    Asked(Box<agents::Turn>),
    Ended(Result<Results, Error>),
}

/// A place on a server, which a bot's command line describes.
#[pyclass(module = "uttt._native")]
pub struct Seat {
    /// The lock is only there to make the class `Sync`.
    events: Mutex<Receiver<Event>>,
    answers: Option<Sender<Cell>>,
    stop: Arc<AtomicBool>,
    crash: Arc<OnceLock<String>>,
    has_ended: bool,
}

/// Prints `message`, and ends the program as a Rust bot would.
fn exit(py: Python<'_>, stream: &str, message: &str, status: i32) -> PyErr {
    let written = py.import("sys").and_then(|sys| sys.getattr(stream)?.call_method1("write", (message,)));
    written.err().unwrap_or_else(|| PySystemExit::new_err(status))
}

/// The code of the bot that `describe` tells of, as `uttt._code.describe` does.
fn code(describe: &Bound<'_, PyAny>) -> PyResult<Code> {
    let (words, folder, traits): (Vec<String>, PathBuf, Vec<String>) = describe.call0()?.extract()?;
    let code = Code::of_command(&own_words(words), &folder);
    if traits.is_empty() {
        return Ok(code);
    }
    Ok(Code::of_parts([&code.digest].into_iter().chain(&traits).map(String::as_bytes)))
}

#[pymethods]
impl Seat {
    /// `params` are those that the bot declares, and `help` lists their flags.
    #[new]
    fn new(
        py: Python<'_>,
        argv: Vec<OsString>,
        describe: &Bound<'_, PyAny>,
        params: String,
        help: String,
    ) -> PyResult<Self> {
        let matches = Flags::command().after_help(help).try_get_matches_from(argv);
        let flags = matches.and_then(|matches| Flags::from_arg_matches(&matches)).map_err(|error| {
            let stream = if error.use_stderr() { "stderr" } else { "stdout" };
            exit(py, stream, &error.to_string(), error.exit_code())
        })?;
        let stop = Arc::new(AtomicBool::new(false));
        let crash = Arc::<OnceLock<_>>::default();
        let mut client = flags.into_client().stop_on(stop.clone()).reporting(crash.clone()).params(params);
        if client.needs_version() {
            match code(describe) {
                Ok(code) => client = client.version_of(&code),
                // A bot can play without a digest.
                Err(error) if error.is_instance_of::<PyException>(py) => {}
                Err(interrupt) => return Err(interrupt),
            }
        }
        let (ended, events) = mpsc::channel();
        let (answers, answered) = mpsc::channel();
        let asked = ended.clone();
        let choose = move |turn: &agents::Turn| {
            asked.send(Event::Asked(Box::new(turn.clone()))).ok()?;
            answered.recv().ok()
        };
        thread::Builder::new()
            .spawn(move || drop(ended.send(Event::Ended(client.play_for(|_| (), choose)))))?;
        Ok(Self { events: Mutex::new(events), answers: Some(answers), stop, crash, has_ended: false })
    }

    /// Waits for the next turn. It returns None once play is over, and exits if the client gives up.
    fn next_turn(&mut self, py: Python<'_>) -> PyResult<Option<Turn>> {
        let end = match interrupt::receive(py, self.events.get_mut())? {
            Some(Event::Asked(turn)) => return Turn::asked(py, *turn).map(Some),
            Some(Event::Ended(end)) => end.err(),
            None => None,
        };
        self.has_ended = true;
        let Some(error) = end else { return Ok(None) };
        let message = format!("error: {}\n", uttt_core::text::printable_line(&error.to_string()));
        Err(exit(py, "stderr", &message, agents::cli::exit_status(&error).into()))
    }

    fn answer(&self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let cell = moves::from_python(r#move)?;
        // If play has ended meanwhile, the next call says so.
        let _ = self.answers.as_ref().map(|answers| answers.send(cell));
        Ok(())
    }

    /// Has `leave` tell the server of this exception.
    fn note_crash(&self, exception: &Bound<'_, PyString>) {
        self.crash.get_or_init(|| exception.to_string_lossy().into());
    }

    /// Frees the seat. A game in progress is lost.
    fn leave(&mut self, py: Python<'_>) {
        self.stop.store(true, Ordering::Relaxed);
        self.answers = None;
        if !self.has_ended {
            let events = self.events.get_mut();
            py.detach(move || while let Ok(Event::Asked(_)) = events.recv_timeout(LEAVE_TIMEOUT) {});
        }
    }
}
