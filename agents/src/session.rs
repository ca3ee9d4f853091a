//! An agent's side of the protocol, across as many connections as it takes.

use std::time::{Duration, Instant};

use protocol::{Action, ErrorCode, Hello, Refusal, ServerMessage, Setup, State};
use uttt_core::{Cell, Game, Scoresheet};

use crate::{
    Error, Results, Turn,
    address::Address,
    connection::{Connection, Incoming, READ_TIMEOUT},
    error::ConnectError,
    history,
    prompts::{Prompt, Prompts},
    report::{self, note},
};

const MAX_BACKOFF: Duration = Duration::from_millis(500);
/// A league's server may be away for days, and then has all of its bots come back at once.
const MAX_LEAGUE_BACKOFF: Duration = Duration::from_secs(5);

/// Hears each message from the server.
pub(crate) type Listener = Box<dyn FnMut(&ServerMessage) + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Briefly,
    No,
}

/// Whether a program or a person picks the moves, which decides what is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Controller {
    Program,
    Person,
}

pub(crate) struct AgentSession {
    address: Address,
    hello: Hello,
    connection: Option<Connection>,
    retry_at: Instant,
    backoff: Duration,
    /// The last connection error, so that it is printed once.
    last_error: Option<String>,
    /// The latest `setup`, which may be from an earlier connection.
    setup: Option<Setup>,
    seated: bool,
    /// Whether it has had a seat in a league.
    is_in_league: bool,
    listener: Listener,
    prompts: Prompts,
    controller: Controller,
    latest: Option<State>,
    /// The game as of that state.
    game: Option<Scoresheet>,
    results: Results,
    /// The results that the printed tally starts from.
    earlier: Results,
    /// Set once, when there is nothing more to do.
    end: Option<Result<(), Error>>,
}

impl AgentSession {
    pub(crate) fn new(
        address: Address,
        hello: Hello,
        controller: Controller,
        earlier: Results,
        listener: Listener,
    ) -> Self {
        Self {
            address,
            hello,
            connection: None,
            retry_at: Instant::now(),
            backoff: Duration::ZERO,
            last_error: None,
            setup: None,
            seated: false,
            is_in_league: false,
            listener,
            prompts: Prompts::default(),
            controller,
            latest: None,
            game: None,
            results: Results::default(),
            earlier,
            end: None,
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Leaves the server. Only the first reason is kept.
    pub(crate) fn end(&mut self, how: Result<(), Error>) {
        self.leave(how, None);
    }

    /// As [`end`](Self::end), and tells the server of the exception that the bot crashed with.
    pub(crate) fn leave(&mut self, how: Result<(), Error>, crash: Option<&str>) {
        self.end.get_or_insert(how);
        self.prompts.expire();
        if let Some(connection) = self.connection.take() {
            connection.close(crash);
        }
    }

    pub(crate) fn take_result(&mut self) -> Result<Results, Error> {
        self.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| self.results)
    }

    pub(crate) fn next_turn(&mut self) -> Option<Turn> {
        self.prompts.take()
    }

    pub(crate) fn answer(&mut self, cell: Cell) {
        match (self.prompts.answer(cell), &mut self.connection) {
            (Ok(Some(action)), Some(connection)) => connection.send(&action),
            (Ok(_), _) => {}
            (Err(error), _) => self.end(Err(error)),
        }
    }

    pub(crate) fn resign(&mut self) {
        if let (true, Some(connection)) = (self.prompts.give_up(), &mut self.connection) {
            connection.send(&Action::Resign);
        }
    }

    /// Connects or handles one message, and says whether a message came.
    pub(crate) fn step(&mut self, wait: Wait) -> bool {
        let incoming = match &mut self.connection {
            Some(connection) if wait == Wait::No => connection.receive_now(),
            Some(connection) => connection.receive(),
            None if self.end.is_some() => return false,
            None => {
                self.connect(wait);
                return false;
            }
        };
        match incoming {
            Incoming::Nothing => return false,
            Incoming::Message(bytes) => self.handle(&bytes).unwrap_or_else(|error| self.end(Err(error))),
            Incoming::Dropped(why) => self.retry(format!("Lost {}: {why}. Connecting again.", self.address)),
            Incoming::Finished(why) if self.seated => {
                note(format!("The server closed the connection. {why}").trim_end());
                self.end(Ok(()));
            }
            Incoming::Finished(why) => {
                self.end(Err(Error::Closed(format!("it gave no seat. {why}").trim_end().into())))
            }
            Incoming::Rejected(why) => self.end(Err(Error::Closed(why))),
        }
        true
    }

    fn connect(&mut self, wait: Wait) {
        if let Some(left) = self.retry_at.checked_duration_since(Instant::now()) {
            if wait == Wait::Briefly {
                std::thread::sleep(left.min(READ_TIMEOUT));
            }
            return;
        }
        match Connection::open(&self.address) {
            Ok(connection) => {
                let mut hello = self.hello.clone();
                hello.max_games = self.games_left();
                hello.resume = self.setup.as_ref().and_then(|setup| setup.resume.clone());
                self.connection.insert(connection).send(&hello);
            }
            Err(ConnectError::Transient(why)) => {
                self.retry(format!(
                    "Waiting for a server at {}: {why}. Start one with: uttt serve",
                    self.address
                ));
            }
            Err(ConnectError::Fatal(error)) => self.end(Err(error)),
        }
    }

    fn retry(&mut self, last_error: String) {
        if self.last_error.as_ref() != Some(&last_error) {
            note(self.last_error.insert(last_error));
        }
        self.connection = None;
        self.seated = false;
        self.prompts.disconnect();
        self.retry_at = Instant::now() + self.backoff.mul_f64(rand::random_range(0.75..=1.0));
        let max_backoff = if self.is_in_league { MAX_LEAGUE_BACKOFF } else { MAX_BACKOFF };
        self.backoff = (self.backoff * 2).clamp(READ_TIMEOUT, max_backoff);
    }

    fn games_left(&self) -> Option<u32> {
        self.hello
            .max_games
            .map(|games| games.saturating_sub(self.results.games().try_into().unwrap_or(u32::MAX)))
    }

    fn handle(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let message = ServerMessage::parse(bytes)
            .map_err(|error| Error::Protocol(format!("cannot read the server's message: {error}")))?;
        (self.listener)(&message);
        match (message, self.setup.as_ref().map(|setup| setup.player_id)) {
            (ServerMessage::Setup(setup), _) => self.on_setup(setup),
            (ServerMessage::Error(refusal), _) => self.on_refusal(refusal)?,
            (ServerMessage::State(state), Some(seat)) => {
                // The backoff is reset only once a connection gets as far as a game.
                self.backoff = Duration::ZERO;
                let position = state.view.to_position();
                self.game = position
                    .as_ref()
                    .ok()
                    .map(|&position| history::follow_game(self.game.take(), &state, position));
                if state.view.current_turn == seat {
                    position.map_err(|error| {
                        Error::Protocol(format!("the server sent an impossible position: {error}"))
                    })?;
                    self.on_prompt(&state);
                } else {
                    self.prompts.expire();
                }
                self.latest = Some(state);
            }
            (ServerMessage::GameOver(over), Some(seat)) => {
                self.prompts.expire();
                self.game = None;
                if self.controller == Controller::Person {
                    report::ending(self.latest.take(), &over);
                }
                report::game(&mut self.results, self.earlier, &over, seat);
                if self.games_left() == Some(0) {
                    self.end(Ok(()));
                }
            }
            (ServerMessage::SeriesOver(over), Some(seat)) => {
                report::series(&over, seat);
                self.end(Ok(()));
            }
            _ => {}
        }
        Ok(())
    }

    fn on_setup(&mut self, setup: Setup) {
        let seat_and_room = |setup: &Setup| (setup.player_id, setup.room.clone());
        self.is_in_league = setup.league.is_some();
        let has_moved = self.setup.as_ref().map(seat_and_room) != Some(seat_and_room(&setup));
        // In a league every game has another seat.
        if !self.seated || has_moved && !self.is_in_league {
            report::seated(&setup);
        }
        self.setup = Some(setup);
        self.seated = true;
        self.last_error = None;
    }

    fn on_refusal(&mut self, refusal: Refusal) -> Result<(), Error> {
        match refusal.code {
            // The person did not make that move: the manual agent sends a placeholder when its game ends.
            ErrorCode::LateMove if self.controller == Controller::Person => {}
            _ if self.seated => note(format_args!("The server says: {refusal}")),
            ErrorCode::BadResume if self.setup.take().is_some() => {
                self.prompts.expire();
                self.backoff = Duration::ZERO;
                self.retry("The seat is no longer held. Joining afresh.".into());
            }
            // The server has not yet noticed that this agent's last connection is dead.
            ErrorCode::NameTaken if self.is_in_league => self.retry(format!("Waiting for a seat: {refusal}")),
            ErrorCode::ServerFull | ErrorCode::Busy => self.retry(format!("Waiting for a seat: {refusal}")),
            _ => return Err(Error::Refused(refusal)),
        }
        Ok(())
    }

    fn on_prompt(&mut self, state: &State) {
        let Some(game) = self.game.as_ref().filter(|game| game.position().outcome().is_none()) else {
            return;
        };
        let Some(setup) = &self.setup else { return };
        let turn = Turn::asked(game, setup, state);
        let known = self.prompts.ask(Prompt { turn, number: state.turn, game_id: state.game_id.clone() });
        if let (Some(action), Some(connection)) = (known, &mut self.connection) {
            connection.send(&action);
        }
    }
}
