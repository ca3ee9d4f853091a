//! An agent's side of the protocol, across as many connections as it takes.

use std::time::{Duration, Instant};

use protocol::{ErrorCode, Hello, Refusal, ServerMessage, Setup, State};
use uttt_core::{Cell, Game};

use crate::{
    Error, Results, Turn,
    address::Address,
    link::{Incoming, Link, PATIENCE, Unreachable},
    prompts::{Prompt, Prompts},
    report::{self, note},
};

const LONGEST_RETRY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Briefly,
    No,
}

/// Who is behind the agent, and so reads what is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plays {
    Program,
    Person,
}

pub(crate) struct Session {
    address: Address,
    hello: Hello,
    link: Option<Link>,
    retry_at: Instant,
    retry_after: Duration,
    /// The last complaint about the connection, so that it is printed once.
    trouble: Option<String>,
    /// The latest `setup`, which may be from an earlier connection.
    setup: Option<Setup>,
    seated: bool,
    prompts: Prompts,
    player: Plays,
    latest: Option<State>,
    results: Results,
    /// Set once, when there is nothing more to do.
    end: Option<Result<(), Error>>,
}

impl Session {
    pub(crate) fn new(address: Address, hello: Hello, player: Plays) -> Self {
        Self {
            address,
            hello,
            link: None,
            retry_at: Instant::now(),
            retry_after: Duration::ZERO,
            trouble: None,
            setup: None,
            seated: false,
            prompts: Prompts::default(),
            player,
            latest: None,
            results: Results::default(),
            end: None,
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Leaves the server. The first reason given stands.
    pub(crate) fn end(&mut self, how: Result<(), Error>) {
        self.end.get_or_insert(how);
        self.prompts.expire();
        if let Some(link) = self.link.take() {
            link.close();
        }
    }

    pub(crate) fn verdict(&mut self) -> Result<Results, Error> {
        self.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| self.results)
    }

    pub(crate) fn next_turn(&mut self) -> Option<Turn> {
        self.prompts.take()
    }

    pub(crate) fn answer(&mut self, cell: Cell) {
        match (self.prompts.answer(cell), &mut self.link) {
            (Ok(Some(action)), Some(link)) => link.send(&action),
            (Ok(_), _) => {}
            (Err(error), _) => self.end(Err(error)),
        }
    }

    /// Connects or handles one message, and says whether a message came.
    pub(crate) fn step(&mut self, wait: Wait) -> bool {
        let incoming = match &mut self.link {
            Some(link) if wait == Wait::No => link.receive_now(),
            Some(link) => link.receive(),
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
            Incoming::Expelled(why) => self.end(Err(Error::Closed(why))),
        }
        true
    }

    fn connect(&mut self, wait: Wait) {
        if let Some(left) = self.retry_at.checked_duration_since(Instant::now()) {
            if wait == Wait::Briefly {
                std::thread::sleep(left.min(PATIENCE));
            }
            return;
        }
        match Link::open(&self.address) {
            Ok(link) => {
                let mut hello = self.hello.clone();
                hello.max_games = self.games_left();
                hello.resume = self.setup.as_ref().and_then(|setup| setup.resume.clone());
                self.link.insert(link).send(&hello);
            }
            Err(Unreachable::ForNow(why)) => {
                self.retry(format!(
                    "Waiting for a server at {}: {why}. Start one with: uttt serve",
                    self.address
                ));
            }
            Err(Unreachable::ForGood(error)) => self.end(Err(error)),
        }
    }

    fn retry(&mut self, trouble: String) {
        if self.trouble.as_ref() != Some(&trouble) {
            note(self.trouble.insert(trouble));
        }
        (self.link, self.seated) = (None, false);
        self.prompts.cut();
        self.retry_at = Instant::now() + self.retry_after;
        self.retry_after = (self.retry_after * 2).clamp(PATIENCE, LONGEST_RETRY);
    }

    fn games_left(&self) -> Option<u32> {
        self.hello
            .max_games
            .map(|games| games.saturating_sub(self.results.games().try_into().unwrap_or(u32::MAX)))
    }

    fn handle(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let message = ServerMessage::parse(bytes)
            .map_err(|error| Error::Protocol(format!("cannot read the server's message: {error}")))?;
        match (message, self.setup.as_ref().map(|setup| setup.player_id)) {
            (ServerMessage::Setup(setup), _) => self.sit(setup),
            (ServerMessage::Error(refusal), _) => self.refused(refusal)?,
            (ServerMessage::State(state), Some(seat)) => {
                // Only a connection that gets as far as a game earns a quick retry.
                self.retry_after = Duration::ZERO;
                if state.view.current_turn == seat {
                    self.prompted(&state)?;
                } else {
                    self.prompts.expire();
                }
                self.latest = Some(state);
            }
            (ServerMessage::GameOver(over), Some(seat)) => {
                self.prompts.expire();
                if self.player == Plays::Person {
                    report::ending(self.latest.take(), &over);
                }
                self.results.add(&over, seat);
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

    fn sit(&mut self, setup: Setup) {
        let place = |setup: &Setup| (setup.player_id, setup.room.clone());
        if !self.seated || self.setup.as_ref().map(place) != Some(place(&setup)) {
            report::seated(&setup);
        }
        (self.setup, self.seated, self.trouble) = (Some(setup), true, None);
    }

    fn refused(&mut self, refusal: Refusal) -> Result<(), Error> {
        match refusal.code {
            // That move was not theirs: the manual agent makes one up when its game ends.
            ErrorCode::LateMove if self.player == Plays::Person => {}
            _ if self.seated => note(format_args!("The server says: {refusal}")),
            ErrorCode::BadResume if self.setup.take().is_some() => {
                self.prompts.expire();
                self.retry_after = Duration::ZERO;
                self.retry("The seat is no longer held. Joining afresh.".into());
            }
            ErrorCode::ServerFull | ErrorCode::Busy => self.retry(format!("Waiting for a seat: {refusal}")),
            _ => return Err(Error::Refused(refusal)),
        }
        Ok(())
    }

    fn prompted(&mut self, state: &State) -> Result<(), Error> {
        let position = state
            .view
            .to_position()
            .map_err(|error| Error::Protocol(format!("the server sent an impossible position: {error}")))?;
        if position.outcome().is_some() {
            return Ok(());
        }
        let mut turn = Turn::new(position);
        turn.last_move = state.view.last_move;
        turn.start_clock(state);
        let known = self.prompts.ask(Prompt { turn, number: state.turn, game_id: state.game_id.clone() });
        if let (Some(action), Some(link)) = (known, &mut self.link) {
            link.send(&action);
        }
        Ok(())
    }
}
