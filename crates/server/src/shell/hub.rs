//! The lobby behind one lock, and the carrying out of its outputs.
//!
//! Whichever task has an event runs the lobby itself, which takes microseconds and never waits. So a
//! move reaches the opponent's mailbox with no hop through another task.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, Weak},
    time::{Instant, SystemTime},
};

use parking_lot::Mutex;
use protocol::{Action, Hello, Refusal, ServerMessage};
use tokio::{
    runtime::Handle,
    sync::{Notify, oneshot, watch},
};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_util::sync::CancellationToken;

use super::{Pool, builtin::Builtin, mailbox::Mailbox};
use crate::{
    Config, FinishedGame, Presence, StoreError,
    context::{ConnId, Now, Output, RoomId, TicketId},
    lobby::{Lobby, Rights},
    mint::Mint,
    store::{Batch, Receipt, Store},
};

/// Viewers woken at a time, so that a player's task never queues behind more.
const VIEWERS_PER_YIELD: usize = 8;

/// From here on a game waits a moment for others to be stored with.
const MANY_ROOMS: usize = 16;

pub struct Hub {
    pub store: Option<Store>,
    pub pool: Pool,
    state: Mutex<State>,
    deadline_moved: Notify,
    news: Notify,
    runtime: Handle,
    this: Weak<Hub>,
}

pub(super) struct State {
    pub lobby: Lobby,
    pub presence: HashMap<TicketId, watch::Sender<Presence>>,
    pub hosted: HashMap<RoomId, oneshot::Sender<Box<FinishedGame>>>,
    mailboxes: HashMap<ConnId, Arc<Mailbox>>,
    builtins: HashMap<ConnId, Builtin>,
    storing: HashMap<String, RoomId>,
    /// When the timer task will next wake by itself.
    alarm: Option<Instant>,
}

fn now() -> Now {
    Now { at: Instant::now(), wall: SystemTime::now() }
}

pub(super) fn to_text(message: &ServerMessage) -> Utf8Bytes {
    let mut json = Vec::with_capacity(768);
    serde_json::to_writer(&mut json, message).expect("the server's messages are plain data");
    String::from_utf8(json).expect("JSON is UTF-8").into()
}

impl Hub {
    pub fn start(config: &Config, stopping: &CancellationToken) -> Result<Arc<Self>, StoreError> {
        let started = Arc::new(OnceLock::<Weak<Self>>::new());
        let hub = started.clone();
        let on_receipts =
            move |receipts| hub.get().and_then(Weak::upgrade).map_or((), |hub| hub.stored(receipts));
        let store = config.db.as_deref().map(|path| Store::open(path, config.max_db_mb, on_receipts));
        let store = store.transpose()?;
        let state = State {
            lobby: Lobby::new(config, Mint::new(rand::make_rng()), now()),
            presence: HashMap::new(),
            hosted: HashMap::new(),
            mailboxes: HashMap::new(),
            builtins: HashMap::new(),
            storing: HashMap::new(),
            alarm: None,
        };
        let hub = Arc::new_cyclic(|this: &Weak<Self>| {
            started.get_or_init(|| this.clone());
            Self {
                store,
                pool: Pool::new(config.max_bots),
                state: Mutex::new(state),
                deadline_moved: Notify::new(),
                news: Notify::new(),
                runtime: Handle::current(),
                this: this.clone(),
            }
        });
        tokio::spawn(stopping.clone().run_until_cancelled_owned(hub.clone().keep_time()));
        tokio::spawn(stopping.clone().run_until_cancelled_owned(hub.clone().publish()));
        Ok(hub)
    }

    /// Runs one event on the lobby, at the present time, and carries out what comes of it.
    pub fn with<T>(&self, event: impl FnOnce(&mut Lobby) -> T) -> T {
        self.with_state(|state| event(&mut state.lobby))
    }

    pub(super) fn with_state<T>(&self, event: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *self.state.lock();
        state.lobby.advance_to(now());
        let result = event(state);
        while let Some(output) = state.lobby.next_output() {
            self.carry_out(output, state);
        }
        if state.lobby.deadline().is_some_and(|deadline| state.alarm.is_none_or(|alarm| deadline < alarm)) {
            state.alarm = state.lobby.deadline();
            self.deadline_moved.notify_one();
        }
        if state.lobby.has_news() {
            self.news.notify_one();
        }
        result
    }

    fn carry_out(&self, output: Output, state: &mut State) {
        match output {
            Output::Send(conns, message) => {
                let text = to_text(&message);
                for mailbox in conns.iter().flatten().filter_map(|conn| state.mailboxes.get(conn)) {
                    mailbox.post(text.clone());
                }
            }
            Output::Close(conn, why) => match state.mailboxes.remove(&conn) {
                Some(mailbox) => mailbox.close(why),
                None => drop(state.builtins.remove(&conn)),
            },
            Output::Hire { bot, spec, seed } => {
                state.builtins.insert(bot, Builtin::spawn(bot, spec, seed, self.this.clone(), &self.runtime));
            }
            Output::Think(bot, prompt) => {
                state.builtins.get(&bot).into_iter().for_each(|bot| bot.think(prompt))
            }
            Output::Store(room, record) => {
                let batch = if state.lobby.rooms() < MANY_ROOMS { Batch::Now } else { Batch::Wait };
                let id = record.id.clone();
                if self.store.as_ref().is_some_and(|store| store.submit(record, batch)) {
                    state.storing.insert(id, room);
                } else {
                    state.lobby.stored(room, &id, false);
                }
            }
            Output::Presence(ticket, presence) => {
                state.presence.get(&ticket).map(|watchers| watchers.send_replace(presence));
            }
            Output::FinishedGame(room, hosted) => {
                drop(state.hosted.remove(&room).map(|host| host.send(hosted)))
            }
        }
    }

    pub(super) fn join(&self, hello: &Hello, rights: Rights) -> Result<(ConnId, Arc<Mailbox>), Refusal> {
        self.with_state(|state| {
            let conn = state.lobby.join(hello, rights)?;
            Ok((conn, state.mailboxes.entry(conn).or_default().clone()))
        })
    }

    pub fn receive(&self, conn: ConnId, text: &[u8]) {
        let message = Action::parse(text);
        self.with(|lobby| lobby.receive(conn, message, text));
    }

    fn stored(&self, receipts: Vec<Receipt>) {
        // One lock for each, so that a large group does not hold up the moves of other games.
        for Receipt { game_id, stored } in receipts {
            self.with_state(|state| {
                if let Some(room) = state.storing.remove(&game_id) {
                    state.lobby.stored(room, &game_id, stored);
                }
            });
        }
    }

    async fn keep_time(self: Arc<Self>) {
        loop {
            let alarm = self.with_state(|state| {
                state.alarm = state.lobby.deadline();
                state.alarm
            });
            let moved = self.deadline_moved.notified();
            match alarm {
                Some(alarm) => drop(tokio::time::timeout_at(alarm.into(), moved).await),
                None => moved.await,
            }
        }
    }

    /// Serialises each changed room once and hands the text to its viewers, off the players' path.
    async fn publish(self: Arc<Self>) {
        loop {
            self.news.notified().await;
            for room in self.with(Lobby::take_news) {
                let Some((update, audience)) = self.with(|lobby| lobby.update(room)) else { continue };
                let text = to_text(&update);
                for viewers in audience.chunks(VIEWERS_PER_YIELD) {
                    self.post_update(viewers, &text);
                    tokio::task::yield_now().await;
                }
            }
        }
    }

    fn post_update(&self, viewers: &[ConnId], text: &Utf8Bytes) {
        let state = self.state.lock();
        for mailbox in viewers.iter().filter_map(|conn| state.mailboxes.get(conn)) {
            mailbox.post_update(text.clone());
        }
    }
}
