//! The lobby itself: it takes each event to the part that it is for, and hands on what follows.

use std::{
    collections::BTreeSet,
    net::IpAddr,
    time::{Duration, Instant},
};

use protocol::{Action, BadAction, ErrorCode, Hello, Refusal, RoomName, ServerMessage};
use uttt_core::{Cell, TimeControl};

use super::{
    clients::{ClientEvent, ClientKind, Profile},
    games::{CpuUse, GameTotals},
    leagues::Leagues,
    messages,
    output::{Close, Output},
    rooms::{Rooms, Settings, Summary},
    services::Services,
    tickets::Tickets,
    time::{Now, StallDetector},
    viewers::{Denial, Viewer},
};
use crate::{
    access::{Pass, Rights},
    config::Config,
    ids::{ClientId, ConnId, IdGenerator, RoomId},
};

/// How much the lobby holds, and has done.
#[derive(Clone, Debug)]
pub struct Metrics {
    pub connections: usize,
    pub held: usize,
    pub builtins: usize,
    pub rooms: usize,
    pub refusals: u64,
    pub updates: u64,
    pub stalled: Duration,
    pub games: GameTotals,
}

pub struct Lobby {
    pub(super) services: Services,
    pub(super) rooms: Rooms,
    pub(super) tickets: Tickets,
    pub(super) leagues: Leagues,
    stalls: StallDetector,
    max_connections: usize,
    /// Whether only the holders of tickets play, so that every game is one that their host has asked for.
    is_tickets_only: bool,
    is_stopped: bool,
    updates: u64,
}

impl Lobby {
    pub fn new(config: &Config, mut ids: IdGenerator, now: Now) -> Self {
        let defaults =
            Settings::new(TimeControl::per_move(config.move_ms), config.pause_ms, config.min_pause_ms);
        Self {
            services: Services::new(&mut ids, config.db.is_some(), now),
            rooms: Rooms::new(defaults, config.max_bots, ids.fork()),
            tickets: Tickets::new(ids.fork()),
            leagues: Leagues::new(config, ids.fork()),
            stalls: StallDetector::new(now),
            max_connections: config.max_connections,
            is_tickets_only: config.arena,
            is_stopped: false,
            updates: 0,
        }
    }

    /// Sets the clock from the machine's time, and acts on every deadline that has passed.
    pub fn advance_to(&mut self, now: Now) {
        self.services.now = self.stalls.advance(now, self.deadline());
        let now = self.services.now.at;
        if self.leagues.void_games_after(self.stalls.last_gap(), &mut self.services) {
            self.settle();
        }
        while self.leagues.expire_one(&mut self.services)
            || self.services.games.expire_one(&mut self.services.clients, now)
            || self.services.clients.expire_one(now)
            || self.rooms.expire_one(now)
            || self.leagues.deadline().is_some_and(|deadline| deadline <= now)
        {
            self.settle();
        }
    }

    /// The machine's time at which to call [`advance_to`](Self::advance_to) again. Any later is a stall.
    pub fn wake_at(&self) -> Instant {
        self.stalls.wake_at(self.deadline())
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [
            self.services.games.deadline(),
            self.services.clients.deadline(),
            self.rooms.deadline(),
            self.leagues.deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.services.clients.poll_output().or_else(|| self.services.games.poll_output())
    }

    /// Lets a client in, or says why not.
    pub fn join(
        &mut self,
        hello: &Hello,
        rights: Rights,
        pass: Pass,
        address: Option<IpAddr>,
    ) -> Result<ConnId, Refusal> {
        let joined = self.admit(hello, rights, pass, address);
        self.settle();
        while self.clients() > self.max_connections
            && let Some(client) = self.next_to_give_way(hello, rights)
        {
            self.services.clients.turn_away(client, self.server_full(), self.services.now.at);
            self.settle();
        }
        joined
    }

    fn admit(
        &mut self,
        hello: &Hello,
        rights: Rights,
        pass: Pass,
        address: Option<IpAddr>,
    ) -> Result<ConnId, Refusal> {
        let profile = Profile::from_hello(hello, address);
        let resume = hello.resume.as_ref().filter(|_| profile.kind != ClientKind::Viewer);
        if self.is_stopped {
            return Err(Refusal::new(ErrorCode::ServerFull, "The server is stopping."));
        }
        // A client that resumes has its place already.
        if resume.is_none()
            && self.clients() >= self.max_connections
            && self.next_to_give_way(hello, rights).is_none()
        {
            return Err(self.server_full());
        }
        if profile.kind == ClientKind::Viewer {
            return self.watch(hello, profile, rights, pass);
        }
        if rights == Rights::WatchOnly {
            rights.check()?;
        }
        if hello.ticket.is_some() || self.is_tickets_only {
            return self.tickets.redeem(hello, address, &mut self.services);
        }
        if let Some(token) = resume {
            let unknown = || {
                Refusal::new(
                    ErrorCode::BadResume,
                    "No seat is held for that token. Join again without resume.",
                )
            };
            let Services { clients, games, now, .. } = &mut self.services;
            let conn = clients.resume(token, address).ok_or_else(unknown)?;
            games.resend_state(conn.client, clients, now.at);
            return Ok(conn);
        }
        if hello.names_a_league() {
            return self.leagues.join(hello, profile, rights, &mut self.services);
        }
        rights.check()?;
        self.rooms.join(hello, profile, &mut self.services)
    }

    fn watch(
        &mut self,
        hello: &Hello,
        profile: Profile,
        rights: Rights,
        pass: Pass,
    ) -> Result<ConnId, Refusal> {
        if !self.leagues.shows(hello.room.as_ref().and_then(|name| self.rooms.league_named(name)), pass) {
            return Err(Pass::refusal());
        }
        let denial = if self.is_tickets_only {
            Some(Denial::TicketsOnly)
        } else {
            (rights != Rights::All).then_some(Denial::NoToken)
        };
        let given = denial.is_none().then_some(&hello.settings);
        let room = hello.room.as_ref().map(|name| self.rooms.watch(name, given)).transpose()?;
        let conn = self.services.clients.connect(profile);
        self.services.viewers.add(conn.client, Viewer { room, denial, pass });
        if let Some(update) =
            self.rooms.update(room.unwrap_or(self.services.viewers.featured()), &self.services)
        {
            self.services.clients.send(conn.client, ServerMessage::Update(Box::new(update)));
        }
        Ok(conn)
    }

    /// The clients that count against `max_connections`.
    fn clients(&self) -> usize {
        self.services.clients.connected() + self.services.clients.held()
    }

    /// Who makes room for this newcomer on a full server: the oldest held client, and then for a player the
    /// newest viewer. A viewer that could not sit displaces nobody.
    fn next_to_give_way(&self, hello: &Hello, rights: Rights) -> Option<ClientId> {
        let is_player = hello.client != protocol::Client::Frontend;
        let held = self.services.clients.oldest_held().filter(|_| is_player || rights == Rights::All);
        held.or_else(|| self.services.viewers.newest().filter(|_| is_player))
    }

    fn server_full(&self) -> Refusal {
        let why =
            format!("The server has all the {} connections it takes. Try again later.", self.max_connections);
        Refusal::new(ErrorCode::ServerFull, why)
    }

    /// A message from `conn`, which is what `text` reads as.
    pub fn receive(&mut self, conn: ConnId, message: Result<Action, BadAction>, text: &[u8]) {
        messages::receive(conn, message, text, &mut self.rooms, &mut self.services);
        // Most messages are moves that end no game, and from those nothing follows.
        if self.services.clients.has_events()
            || self.services.games.has_finished()
            || self.rooms.has_changed()
        {
            self.settle();
        }
    }

    /// A built-in player's answer to the prompt of this `turn`.
    pub fn builtin_moved(&mut self, conn: ConnId, cell: Cell, turn: u64, cpu: CpuUse) {
        self.services.games.note_cpu_use(conn.client, cpu);
        self.receive(conn, Ok(Action::play(cell, Some(turn))), &[]);
    }

    /// A built-in player could not be started, or its search failed. Its game is aborted.
    pub fn builtin_failed(&mut self, conn: ConnId) {
        self.rooms.builtin_failed(self.services.now.at);
        self.disconnect(conn, Some(Close::Failed));
    }

    /// The client on `conn` is about to leave because of this exception.
    pub fn note_crash(&mut self, conn: ConnId, exception: &str) {
        if self.services.clients.on(conn).is_some() {
            self.services.games.note_crash(conn.client, exception);
        }
    }

    /// `conn` is gone for a reason, or with none it has dropped and may resume.
    pub fn disconnect(&mut self, conn: ConnId, why: Option<Close>) {
        if self.services.clients.on(conn).is_some() {
            match why {
                Some(why) => self.services.close(conn.client, why),
                None => self.services.clients.drop_connection(conn, self.services.now.at),
            }
            self.settle();
        }
    }

    /// The peer on a connection that the lobby closed has read all that it was sent.
    pub fn confirm_close(&mut self, conn: ConnId) {
        self.services.clients.confirm_close(conn);
    }

    /// The store's answer to an [`Output::Store`].
    pub fn stored(&mut self, record_id: &str, stored: bool) {
        self.services.games.stored(record_id, stored);
        self.settle();
    }

    /// Aborts every game, closes every client and lets no more in.
    pub fn shut_down(&mut self, why: Close) {
        self.is_stopped = true;
        self.services.games.abort_all(&mut self.services.clients, self.services.now.at);
        self.handle_events();
        self.services.clients.close_all(why, self.services.now.at);
        self.settle();
    }

    /// Starts one game that a league asks for. False if there is none.
    fn start_league_game(&mut self) -> bool {
        let services = &mut self.services;
        let Some((ladder, game)) = self.leagues.next_game(services) else { return false };
        let settings = Settings::of_one_game(game.start, game.time_control);
        if !self.rooms.lend(&game.room, settings, Some(game.league.clone()), |room| {
            ladder.start_game(&game, room, services)
        }) {
            ladder.room_is_taken(&game, services);
        }
        true
    }

    /// Sees to all that follows from an event.
    pub(super) fn settle(&mut self) {
        self.handle_events();
        while self.rooms.step(&mut self.services) || self.start_league_game() {
            self.handle_events();
        }
        // A league dismisses its levels as it looks for a game.
        self.handle_events();
    }

    /// Tells each part what has become of clients and games.
    fn handle_events(&mut self) {
        let services = &mut self.services;
        loop {
            match services.clients.poll_event() {
                Some(ClientEvent::Changed(id)) => {
                    self.rooms.client_changed(id);
                    self.leagues.client_changed(id, services);
                    self.tickets.client_changed(id, services);
                }
                Some(ClientEvent::Left { id, forfeits_at }) => {
                    services.games.abandon(id, forfeits_at, &mut services.clients, services.now.at);
                    if let Some(room) = services.viewers.remove(id) {
                        self.rooms.viewers_changed(room);
                    }
                    self.rooms.client_left(id);
                    self.leagues.client_left(id, forfeits_at.is_some(), services);
                    self.tickets.client_changed(id, services);
                }
                None if let Some((game, late)) = services.games.poll_held() => {
                    self.leagues.game_held(game, late, services)
                }
                None => {
                    let Some(game) = services.games.poll_finished() else { return };
                    self.rooms.game_finished(&game, services);
                    self.leagues.game_finished(&game, services);
                    self.tickets.game_finished(game, services);
                }
            }
        }
    }

    pub fn has_news(&self) -> bool {
        self.services.viewers.has_news()
    }

    /// The rooms that have changed for viewers since the last call.
    pub fn take_news(&mut self) -> BTreeSet<RoomId> {
        self.services.viewers.take_news()
    }

    /// A room's update and whom it is for, unless the room is gone.
    pub fn update(&mut self, id: RoomId) -> Option<(ServerMessage, Vec<ConnId>)> {
        self.services.viewers.mark_fresh(id);
        let update = self.rooms.update(id, &self.services)?;
        self.updates += 1;
        let audience =
            self.rooms.audience(id, &self.services, |league, pass| self.leagues.shows(league, pass));
        Some((ServerMessage::Update(Box::new(update)), audience))
    }

    /// The rooms whose names come after `after` and that `pass` shows, in order.
    pub fn summaries(&self, after: Option<&RoomName>, pass: Pass) -> impl Iterator<Item = Summary> {
        self.rooms.summaries(after, &self.services, move |league| self.leagues.shows(league, pass))
    }

    /// How many rooms have a player or a viewer.
    pub fn rooms(&self) -> usize {
        self.rooms.count(&self.services)
    }

    pub fn metrics(&self) -> Metrics {
        let clients = &self.services.clients;
        Metrics {
            connections: clients.connected(),
            held: clients.held(),
            builtins: clients.builtins().len(),
            rooms: self.rooms(),
            refusals: clients.refusals(),
            updates: self.updates,
            stalled: self.stalls.stalled(),
            games: self.services.games.totals().clone(),
        }
    }
}
