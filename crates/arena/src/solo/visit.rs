//! One stay on the server, by a client on threads of its own.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use agents::{Client, Results, Turn};
use protocol::{ServerMessage, State};
use runner::{PlayerKind, Reply, SpecError};
use tokio::{
    select,
    sync::{mpsc, oneshot, watch},
    task::{JoinHandle, spawn_blocking},
};
use uttt_core::{Cell, Player, Position, Scoresheet};

use crate::error::Result;

/// What the server has for the player.
pub(super) enum Request {
    /// Any message but a prompt.
    Hear(ServerMessage),
    /// A prompt, to be [answered](Visit::answer), and the game so far.
    Move(State, Box<Scoresheet>),
}

enum FromClient {
    Message(ServerMessage),
    Turn(Box<Scoresheet>, oneshot::Sender<Option<Reply>>),
    /// The player cannot play the server's variant.
    Unfit(SpecError),
}

type Chooser = Box<dyn FnMut(&Turn) -> Cell + Send>;

pub(super) struct Visit {
    inbox: mpsc::UnboundedReceiver<FromClient>,
    client: JoinHandle<Result<Results, agents::Error>>,
    client_ended: watch::Receiver<()>,
    leave: Arc<AtomicBool>,
    /// What the program crashed with, for the server.
    pub crash: Arc<OnceLock<String>>,
    seat: Option<Player>,
    prompt: Option<State>,
    reply: Option<oneshot::Sender<Option<Reply>>>,
    game_ended: watch::Receiver<()>,
    pub is_in_league: bool,
    pub is_in_game: bool,
    unfit: Option<SpecError>,
}

impl Visit {
    /// With a `chooser`, the moves are made on the client's thread and never asked for here.
    pub fn start(client: Client, kind: &PlayerKind, mut chooser: Option<Chooser>) -> Self {
        let leave = Arc::new(AtomicBool::new(false));
        let (outbox, inbox) = mpsc::unbounded_channel();
        let (end_game, game_ended) = watch::channel(());
        let listen = {
            let outbox = outbox.clone();
            let leave = leave.clone();
            let kind = kind.clone();
            move |message: &ServerMessage| {
                if let ServerMessage::Setup(setup) = message
                    && let Err(why) = kind.check(setup.variant)
                {
                    leave.store(true, Ordering::Relaxed);
                    let _ = outbox.send(FromClient::Unfit(why));
                }
                if matches!(message, ServerMessage::GameOver(_)) {
                    end_game.send_replace(());
                }
                let _ = outbox.send(FromClient::Message(message.clone()));
            }
        };
        let choose = move |turn: &Turn| {
            if let Some(chooser) = &mut chooser {
                return Some(chooser(turn));
            }
            let (reply, answer) = oneshot::channel();
            outbox.send(FromClient::Turn(Box::new(turn.history.clone()), reply)).ok()?;
            let Reply { cell, note } = answer.blocking_recv().ok()??;
            if let Some(note) = note {
                turn.note(note);
            }
            Some(cell)
        };
        let (is_running, client_ended) = watch::channel(());
        let crash = Arc::<OnceLock<_>>::default();
        let client = client.stop_on(leave.clone()).reporting(crash.clone());
        let client = spawn_blocking(move || {
            let _is_running = is_running;
            client.play_for(listen, choose)
        });
        Self {
            inbox,
            client,
            client_ended,
            leave,
            crash,
            seat: None,
            prompt: None,
            reply: None,
            game_ended,
            is_in_league: false,
            is_in_game: false,
            unfit: None,
        }
    }

    /// The next request, or `None` once the client has ended. It loses nothing if cancelled.
    pub async fn next(&mut self) -> Option<Request> {
        loop {
            let received = select! {
                biased;
                received = self.inbox.recv() => received?,
                _ = self.client_ended.changed() => return None,
            };
            match received {
                FromClient::Unfit(why) => self.unfit = Some(why),
                FromClient::Turn(game, reply) => match self.prompt_for(game.position()) {
                    Some(prompt) => {
                        self.reply = Some(reply);
                        return Some(Request::Move(prompt, game));
                    }
                    // Its game has ended. The server waits for an answer, and drops it.
                    None => drop(reply.send(Some(Reply { cell: Cell::new(0, 0), note: None }))),
                },
                // The client knows which prompts still need an answer, and asks for those.
                FromClient::Message(ServerMessage::State(state))
                    if Some(state.view.current_turn) == self.seat =>
                {
                    self.is_in_game = true;
                    self.prompt = Some(state);
                }
                FromClient::Message(message) => {
                    self.note(&message);
                    return Some(Request::Hear(message));
                }
            }
        }
    }

    fn prompt_for(&self, position: &Position) -> Option<State> {
        self.prompt.clone().filter(|prompt| prompt.view.to_position().as_ref() == Ok(position))
    }

    fn note(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Setup(setup) => {
                self.seat = Some(setup.player_id);
                self.is_in_league = setup.league.is_some();
            }
            ServerMessage::State(_) => self.is_in_game = true,
            ServerMessage::GameOver(_) => {
                self.is_in_game = false;
                self.prompt = None;
                self.game_ended.mark_unchanged();
            }
            _ => {}
        }
    }

    /// Answers the last [`Request::Move`], and with no move resigns.
    pub fn answer(&mut self, answer: Option<Reply>) {
        if let Some(reply) = self.reply.take() {
            let _ = reply.send(answer);
        }
    }

    /// Waits until the game of the last [`Request::Move`] has ended, or the client has.
    pub async fn until_game_ends(&mut self) {
        select! {
            _ = self.game_ended.changed() => {}
            _ = self.client_ended.changed() => {}
        }
    }

    /// Leaves the server, if the client has not. Returns the results, with the game that leaving has lost.
    pub async fn end(mut self) -> Result<Results> {
        self.leave.store(true, Ordering::Relaxed);
        while self.next().await.is_some() {}
        let left = u64::from(self.is_in_game);
        match (self.unfit, self.client.await?) {
            (Some(unfit), _) => Err(unfit.into()),
            (None, played) => Ok(played.map(|played| Results { losses: played.losses + left, ..played })?),
        }
    }
}
