//! A program that plays on a server through `uttt connect`.

use std::{future::pending, io, path::Path, sync::Arc, time::Duration};

use protocol::{ServerMessage, State};
use tokio::select;
use uttt_core::Cell;

use super::{
    agent_link::{AgentLink, AgentListener, NoAnswer},
    visit::{Failure, Request, Visit},
};
use crate::{
    command_line::CommandLine,
    diagnosis::{Stage, explain_exit, explain_program},
    entrant::PlayerKind,
    error::Error,
    inspect,
    players::{Driver, NoMove},
    process::{LogFile, OutputKind, Process, Program, Spawner, Transport},
    timer::timeout,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// How long an answer is waited for after its game has ended.
const LATE_TIMEOUT: Duration = Duration::from_secs(4);

enum Link {
    Socket(Box<AgentLink>),
    /// A CodinGame bot, with the id of its game once it has been asked for a move.
    Streams {
        game: Option<Option<String>>,
    },
}

pub(super) struct Guest<'a> {
    kind: &'a PlayerKind,
    command: &'a CommandLine,
    spawner: &'a Spawner,
    process: Process,
    link: Link,
}

fn spawn(command: &CommandLine, spawner: &Spawner, transport: Transport<'_>) -> Result<Process, Failure> {
    let program = Program { words: command.words(), folder: None, sandbox: None, log: LogFile::shown() };
    spawner.spawn(program, transport).map_err(|error: io::Error| {
        Failure::Bot(explain_program(command, Path::new("."), None).unwrap_or_else(|| error.to_string()))
    })
}

/// Why `process` has stopped playing, once it has exited or should have.
async fn explain(kind: &PlayerKind, process: &Process, stage: Stage, when: &str) -> Failure {
    let Some(status) = timeout(EXIT_TIMEOUT, process.exited()).await else {
        return Failure::Bot(format!("it closed its connection {when}"));
    };
    let code = status.and_then(|status| status.code());
    let unrunnable = kind.command().filter(|_| stage == Stage::Starting);
    Failure::Bot(
        unrunnable.and_then(|command| explain_program(command, Path::new("."), code)).unwrap_or_else(|| {
            format!("it {}", explain_exit(kind, stage, status, &process.output().tail().unwrap_or_default()))
        }),
    )
}

impl<'a> Guest<'a> {
    /// Starts the program of `kind`, and waits until it is ready. So no game's clock runs meanwhile.
    pub async fn start(kind: &'a PlayerKind, spawner: &'a Spawner) -> Result<Self, Failure> {
        let command = kind.command().expect("only a program is a guest");
        let is_stdio = matches!(kind, PlayerKind::Stdio(_));
        let listener = (!is_stdio).then(|| AgentListener::bind(matches!(kind, PlayerKind::Plain(_))));
        let listener = listener.transpose().map_err(Failure::Fatal)?;
        let url = listener.as_ref().and_then(AgentListener::url);
        let transport = match is_stdio {
            true => Transport::Streams(OutputKind::Terminal),
            false => Transport::Socket { url: url.as_deref(), link: None },
        };
        let process = spawn(command, spawner, transport)?;
        let ready = async {
            let Some(listener) = &listener else {
                if inspect::IS_AVAILABLE {
                    timeout(STARTUP_TIMEOUT, process.until_waiting()).await;
                }
                return Ok(Link::Streams { game: None });
            };
            let late = || {
                let advice = kind.address_advice().unwrap_or_default();
                Err(format!(
                    "it did not connect and say hello within {} s. {advice}",
                    CONNECT_TIMEOUT.as_secs()
                ))
            };
            let link = timeout(CONNECT_TIMEOUT, listener.accept(process.family())).await.unwrap_or_else(late);
            link.map(|link| Link::Socket(Box::new(link))).map_err(Failure::Bot)
        };
        let link = select! {
            link = ready => link?,
            _ = process.exited() => return Err(explain(kind, &process, Stage::Starting, "at once").await),
        };
        Ok(Self { kind, command, spawner, process, link })
    }

    /// Plays until the visit ends or the program fails.
    pub async fn serve(&mut self, visit: &mut Visit) -> Result<(), Failure> {
        loop {
            let request = select! {
                biased;
                request = visit.next() => request,
                () = self.link.until_closed() => {
                    let stage = if visit.is_in_game() { Stage::Playing } else { Stage::Waiting };
                    return Err(explain(self.kind, &self.process, stage, "by itself").await);
                }
            };
            match request {
                None => return Ok(()),
                Some(Request::Hear(message)) => self.hear(message).await?,
                Some(Request::Move(state)) => {
                    let gave_up = async {
                        visit.until_game_ends().await;
                        timeout(LATE_TIMEOUT, pending::<()>()).await;
                    };
                    let cell = select! {
                        cell = self.ask(state) => cell?,
                        () = gave_up => return Err(Failure::Bot("it gave no move, even after its game had ended".into())),
                    };
                    visit.answer(cell);
                }
            }
        }
    }

    async fn hear(&mut self, message: ServerMessage) -> Result<(), Failure> {
        match (&mut self.link, message) {
            (Link::Socket(link), message) => link.send(message).await,
            (Link::Streams { game: Some(_) }, ServerMessage::GameOver(_)) => self.restart_for_next_game()?,
            (Link::Streams { .. }, _) => {}
        }
        Ok(())
    }

    /// A CodinGame bot plays one game.
    fn restart_for_next_game(&mut self) -> Result<(), Failure> {
        self.process = spawn(self.command, self.spawner, Transport::Streams(OutputKind::Terminal))?;
        self.link = Link::Streams { game: None };
        Ok(())
    }

    async fn ask(&mut self, state: State) -> Result<Option<Cell>, Failure> {
        // A game that the server's stop cut short has had no `game_over`.
        if matches!(&self.link, Link::Streams { game: Some(game) } if *game != state.game_id) {
            self.restart_for_next_game()?;
        }
        let answer = match &mut self.link {
            Link::Socket(link) => {
                link.send(ServerMessage::State(state)).await;
                link.answer().await.map_err(|why| match why {
                    NoAnswer::Closed => NoMove::Ended,
                    NoAnswer::Wrong(why) => NoMove::Wrong(format!("sent a message that is no move: {why}")),
                })
            }
            Link::Streams { game } => {
                let marks = state.view.board.iter().flatten().filter(|mark| **mark != 0).count();
                if game.replace(state.game_id.clone()).is_none() && marks > 1 {
                    let why =
                        "the CodinGame protocol cannot set up the position that this room's games start from";
                    return Err(Failure::Fatal(Error::Usage(why.into())));
                }
                let output = self.process.output().clone();
                let driver = Driver { output, session: Arc::default(), max_hold: Duration::ZERO };
                match self.process.streams() {
                    Some(streams) => driver.answer(streams, &state).await.map(Some),
                    None => Err(NoMove::Ended),
                }
            }
        };
        match answer {
            Ok(cell) => Ok(cell),
            Err(NoMove::Wrong(why)) => Err(Failure::Bot(format!("it {why}"))),
            Err(NoMove::Ended) => {
                Err(explain(self.kind, &self.process, Stage::Playing, "during a game").await)
            }
        }
    }
}

impl Link {
    /// Drops what a program sends unasked. A CodinGame bot is heard from only when it is asked.
    async fn until_closed(&mut self) {
        match self {
            Self::Socket(link) => while link.receive().await.is_some() {},
            Self::Streams { .. } => pending().await,
        }
    }
}
