//! A program that plays outside a run, over a link of its own: for `uttt connect`, `ask` and puzzles.

mod agent_link;

use std::{future::pending, io, path::Path, sync::Arc, time::Duration};

use protocol::{ServerMessage, State};
use tokio::select;
use uttt_core::Cell;

pub(crate) use agent_link::{AgentLink, AgentListener, NoAnswer};

use crate::{
    command_line::CommandLine,
    diagnosis::{Stage, explain_exit, explain_program},
    entrant::PlayerKind,
    error::Error,
    inspect,
    players::{Driver, NoMove, Reply, Session},
    process::{Attachment, Family, LogFile, OutputKind, Process, Program, Spawner, Transport},
    timer::timeout,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const DISMISS_TIMEOUT: Duration = Duration::from_millis(300);

/// Why a program plays no more.
pub(crate) enum Failure {
    /// Starting it again may help. This is a clause, as in "it exited with status 1".
    Bot(String),
    Fatal(Error),
}

enum Link {
    Socket(Box<AgentLink>),
    /// A CodinGame bot, with the id of its game once it has been asked for a move.
    Streams {
        game: Option<Option<String>>,
    },
}

pub(crate) struct Guest<'a> {
    kind: &'a PlayerKind,
    command: &'a CommandLine,
    spawner: &'a Spawner,
    log: LogFile,
    process: Process,
    link: Link,
    shuffle_seed: Option<u64>,
}

fn spawn(
    command: &CommandLine,
    spawner: &Spawner,
    transport: Transport<'_>,
    log: LogFile,
    attachment: Option<&Attachment>,
) -> Result<Process, Failure> {
    let program = Program { words: command.words(), folder: None, sandbox: None, log, attachment };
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
    /// With an `attachment` it may take for ever, since it may wait in a debugger.
    pub async fn start(
        kind: &'a PlayerKind,
        spawner: &'a Spawner,
        log: LogFile,
        attachment: Option<&Attachment>,
    ) -> Result<Self, Failure> {
        let command = kind.command().expect("only a program is a guest");
        let is_stdio = matches!(kind, PlayerKind::Stdio(_));
        let listener = (!is_stdio).then(|| match (kind, attachment) {
            (PlayerKind::Plain(_), None) => AgentListener::plain(
                "If the server has it, start that with --listen 8080, and give --server ws://localhost:8080 here",
            ),
            (PlayerKind::Plain(_), Some(_)) => AgentListener::plain("If a server has it, stop that first"),
            _ => AgentListener::with_ticket(None),
        });
        let listener = listener.transpose().map_err(Failure::Fatal)?;
        let url = listener.as_ref().and_then(AgentListener::url);
        let transport = match is_stdio {
            true => Transport::Streams(OutputKind::Terminal),
            false => Transport::Socket { url: url.as_deref(), link: None },
        };
        let process = spawn(command, spawner, transport, log.clone(), attachment)?;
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
            let accepted = listener.accept(Some(process.family()));
            let link = match attachment {
                Some(_) => accepted.await,
                None => timeout(CONNECT_TIMEOUT, accepted).await.unwrap_or_else(late),
            };
            link.map(|link| Link::Socket(Box::new(link))).map_err(Failure::Bot)
        };
        let link = select! {
            link = ready => link?,
            _ = process.exited() => return Err(explain(kind, &process, Stage::Starting, "at once").await),
        };
        Ok(Self { kind, command, spawner, log, process, link, shuffle_seed: None })
    }

    /// The processes of the program.
    pub fn family(&self) -> &Family {
        self.process.family()
    }

    /// The last line that the program printed.
    pub fn last_line(&self) -> Option<String> {
        Some(self.process.output().tail()?.lines().last()?.to_owned())
    }

    /// With a seed, a CodinGame bot gets the legal moves in a shuffled order.
    pub fn shuffle_moves(&mut self, seed: Option<u64>) {
        self.shuffle_seed = seed;
    }

    /// Waits until the program has left by itself, and drops what it sends meanwhile. A CodinGame bot is heard
    /// from only when it is asked.
    pub async fn until_gone(&mut self) {
        match &mut self.link {
            Link::Socket(link) => while link.receive().await.is_some() {},
            Link::Streams { .. } => pending().await,
        }
    }

    /// Why it has left at this `stage`.
    pub async fn explain_absence(&self, stage: Stage) -> Failure {
        explain(self.kind, &self.process, stage, "by itself").await
    }

    /// Whether `state` begins a game for a CodinGame bot on a board that it cannot be told of.
    pub fn cannot_set_up(&self, state: &State) -> bool {
        let marks = state.view.board.iter().flatten().filter(|mark| **mark != 0).count();
        marks > 1 && matches!(&self.link, Link::Streams { game } if game.as_ref() != Some(&state.game_id))
    }

    /// Gives an agent a moment to exit by itself, before it is ended.
    pub async fn dismiss(mut self) {
        if let Link::Socket(link) = &mut self.link {
            link.close().await;
            timeout(DISMISS_TIMEOUT, self.process.exited()).await;
        }
    }

    /// Passes on any message but a prompt.
    pub async fn hear(&mut self, message: ServerMessage) -> Result<(), Failure> {
        match (&mut self.link, message) {
            (Link::Socket(link), message) => link.send(message).await,
            (Link::Streams { game: Some(_) }, ServerMessage::GameOver(_)) => self.restart_for_next_game()?,
            (Link::Streams { .. }, _) => {}
        }
        Ok(())
    }

    /// A CodinGame bot plays one game.
    fn restart_for_next_game(&mut self) -> Result<(), Failure> {
        self.process = spawn(
            self.command,
            self.spawner,
            Transport::Streams(OutputKind::Terminal),
            self.log.clone(),
            None,
        )?;
        self.link = Link::Streams { game: None };
        Ok(())
    }

    /// Takes a CodinGame bot through an earlier turn, by listing only the move that was `made` at `ply`.
    pub async fn lead(&mut self, mut state: State, ply: usize, made: Cell) -> Result<(), Failure> {
        state.view.valid_actions = vec![made];
        match self.ask(state).await {
            Err(Failure::Bot(why)) => Err(Failure::Bot(format!(
                "at ply {ply}, on the way to the position, {}. Only the move that it made in the game was listed, \
                 row {} and column {}: a CodinGame bot can be led to a position only if it plays a lone listed move",
                why.split(", an illegal move").next().unwrap_or_default().trim_end_matches('.'),
                made.y,
                made.x,
            ))),
            other => other.map(drop),
        }
    }

    /// Its move, or `None` if it resigns.
    pub async fn ask(&mut self, state: State) -> Result<Option<Reply>, Failure> {
        // A game that the server's stop cut short has had no `game_over`.
        if matches!(&self.link, Link::Streams { game: Some(game) } if *game != state.game_id) {
            self.restart_for_next_game()?;
        }
        let answer = match &mut self.link {
            Link::Socket(link) => {
                link.send(ServerMessage::State(state)).await;
                link.answer().await.map_err(|why| match why {
                    NoAnswer::Closed => NoMove::Ended,
                    NoAnswer::Wrong(why) => NoMove::Wrong(why),
                })
            }
            Link::Streams { game } => {
                *game = Some(state.game_id.clone());
                let output = self.process.output().clone();
                let session = Session { shuffle_seed: self.shuffle_seed, ..Session::default() };
                let driver = Driver { output, session: Arc::new(session.into()), max_hold: Duration::ZERO };
                match self.process.streams() {
                    Some(streams) => driver.answer(streams, &state).await.map(Some),
                    None => Err(NoMove::Ended),
                }
            }
        };
        match answer {
            Ok(reply) => Ok(reply),
            Err(NoMove::Wrong(why)) => Err(Failure::Bot(format!("it {why}"))),
            Err(NoMove::Ended) => {
                Err(explain(self.kind, &self.process, Stage::Playing, "during a game").await)
            }
        }
    }
}
