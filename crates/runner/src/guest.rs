//! A player whose connection leads to the caller, which asks it for its moves with no referee in between.

use std::{future::pending, net::SocketAddr, time::Duration};

use axum::Router;
use protocol::{Action, ServerMessage, State};
use server::AgentSocket;
use uttt_core::Cell;

use crate::{
    codingame::{Driver, Reply},
    diagnosis::Stage,
    embedded_server::{EmbeddedServer, url},
    failure::{Cause, Failure},
    launcher::Launcher,
    leading::Opening,
    process::{OutputKind, Process},
    timer::timeout,
};

/// How long an agent has to exit by itself once it is dismissed.
const DISMISS_TIMEOUT: Duration = Duration::from_millis(300);

enum Channel {
    Socket(Box<AgentSocket>),
    /// A CodinGame bot, with the id of its game once it has joined one.
    Streams {
        driver: Driver,
        game: Option<Option<String>>,
    },
}

/// Dropping it disconnects the player and ends its process.
pub struct Guest<'a> {
    /// With a seed, a CodinGame bot gets the legal moves in a shuffled order.
    pub shuffle_seed: Option<u64>,
    /// Its program, unless it is remote.
    pub process: Option<Process>,
    launcher: &'a Launcher<'a>,
    channel: Channel,
}

impl<'a> Guest<'a> {
    /// Starts a program, and waits until it is ready. So no game's clock runs meanwhile.
    pub async fn launch(launcher: &'a Launcher<'a>) -> Result<Self, Failure> {
        let (process, channel) = if launcher.entrant.is_stdio() {
            let (process, driver) = launcher.launch_stdio(OutputKind::Terminal).await?;
            (process, Channel::Streams { driver, game: None })
        } else {
            let advice = match launcher.attachment {
                Some(_) => "If a server has it, stop that first",
                None => {
                    "If the server has it, start that with --listen 8080, and give --server ws://localhost:8080 here"
                }
            };
            // The server lasts only until the agent has come, so that the port is soon free for another.
            let server =
                EmbeddedServer::start(launcher.needs_plain_port().then_some(advice), None, Router::new())?;
            let ticket = server.referee.issue_ticket(launcher.name.clone());
            let launched =
                launcher.launch_agent(&server, &ticket, server.referee.hand_over(ticket.secret())).await;
            server.close().await;
            let (process, socket) = launched?;
            (process, Channel::Socket(socket.or(Err(Cause::LeftEarly))?.into()))
        };
        Ok(Self { shuffle_seed: None, process: Some(process), launcher, channel })
    }

    /// Waits for a remote agent, once `invite` has been given the address for it.
    pub async fn remote(
        launcher: &'a Launcher<'a>,
        listen: Option<SocketAddr>,
        invite: impl FnOnce(&str),
    ) -> Result<Self, Failure> {
        let server = EmbeddedServer::start(None, listen, Router::new())?;
        let ticket = server.referee.issue_ticket(launcher.name.clone());
        let socket = server.referee.hand_over(ticket.secret());
        invite(&url(server.public.unwrap_or(server.private), &ticket));
        let channel = Channel::Socket(socket.await.or(Err(Cause::LeftEarly))?.into());
        Ok(Self { shuffle_seed: None, process: None, launcher, channel })
    }

    /// Waits until it has left by itself, and drops what it sends meanwhile. A CodinGame bot is heard from only
    /// when it is asked.
    pub async fn until_gone(&mut self) {
        match &mut self.channel {
            Channel::Socket(socket) => while socket.receive().await.is_some() {},
            Channel::Streams { .. } => pending().await,
        }
    }

    /// Why it has left at this `stage`.
    pub async fn explain_absence(&self, stage: Stage) -> Failure {
        let Some(process) = &self.process else { return Cause::Closed("").into() };
        if self.launcher.entrant.is_stdio() {
            return Failure::Bot(self.launcher.failure_by_silence(process).await);
        }
        match process.exit_status().await {
            Some(status) => Failure::Bot(self.launcher.failure_by_exit(process, stage, Some(status))),
            None if stage == Stage::Playing => Cause::Closed(" during a game").into(),
            None => Cause::Closed(" by itself").into(),
        }
    }

    /// Gives an agent a moment to exit by itself, before it is ended.
    pub async fn dismiss(mut self) {
        let Channel::Socket(socket) = &mut self.channel else { return };
        socket.close().await;
        if let Some(process) = &self.process {
            timeout(DISMISS_TIMEOUT, process.exited()).await;
        }
    }

    /// Passes on any message but a prompt.
    pub async fn hear(&mut self, message: ServerMessage) -> Result<(), Failure> {
        match (&mut self.channel, message) {
            (Channel::Socket(socket), message) => socket.send(message).await,
            (Channel::Streams { game: Some(_), .. }, ServerMessage::GameOver(_)) => self.restart()?,
            (Channel::Streams { .. }, _) => {}
        }
        Ok(())
    }

    /// A CodinGame bot plays one game. The next one's clock may be running already, so nothing waits for it.
    fn restart(&mut self) -> Result<(), Failure> {
        let (process, driver) = self.launcher.spawn_stdio(OutputKind::Terminal)?;
        self.process = Some(process);
        self.channel = Channel::Streams { driver, game: None };
        Ok(())
    }

    /// Whether it is a CodinGame bot that has yet to join the game with this id.
    pub fn is_new_to(&self, game_id: &Option<String>) -> bool {
        matches!(&self.channel, Channel::Streams { game, .. } if game.as_ref() != Some(game_id))
    }

    /// Readies a CodinGame bot for the game with this id, unless it is in that game already. It is led through its
    /// turns of `opening`, in at most `limit` each.
    pub async fn join(
        &mut self,
        game_id: &Option<String>,
        opening: Opening<'_>,
        limit: Option<Duration>,
    ) -> Result<(), Failure> {
        if !self.is_new_to(game_id) {
            return Ok(());
        }
        // A game that the server's stop cut short has had no `game_over`.
        if matches!(self.channel, Channel::Streams { game: Some(_), .. }) {
            self.restart()?;
        }
        if let (Channel::Streams { driver, game }, Some(process)) = (&mut self.channel, &self.process) {
            *game = Some(game_id.clone());
            self.launcher.lead((process, driver), opening, limit).await.map_err(Failure::Bot)?;
        }
        Ok(())
    }

    /// Its move in the game that it has [joined](Self::join), or `None` if it resigns.
    pub async fn ask(&mut self, state: State) -> Result<Option<Reply>, Failure> {
        match &mut self.channel {
            Channel::Socket(socket) => {
                socket.send(ServerMessage::State(state)).await;
                if let Some(message) = socket.receive().await {
                    return Ok(read_action(&message)?);
                }
            }
            Channel::Streams { driver, .. } => {
                driver.dialogue.lock().shuffle_seed = self.shuffle_seed;
                if let Some(reply) = driver.ask(&state.view).await.map_err(Cause::Wrong)? {
                    return Ok(Some(reply));
                }
            }
        }
        Err(self.explain_absence(Stage::Playing).await)
    }
}

fn read_action(message: &[u8]) -> Result<Option<Reply>, Cause> {
    match Action::parse(message).map_err(|bad| Cause::NoMove(bad.refusal.message))? {
        Action::Move { x, y, note, .. } => Ok(Some(Reply { cell: Cell::new(x, y), note })),
        Action::Resign => Ok(None),
        _ => Err(Cause::NoMove("An agent can only move or resign.".into())),
    }
}
