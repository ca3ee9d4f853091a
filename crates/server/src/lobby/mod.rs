//! Every room and every client, as one state machine with no I/O.
//!
//! The shell calls [`Lobby::advance_to`] with the time, then one event method, then drains
//! [`Lobby::next_output`] and sleeps until [`Lobby::deadline`]. Tests do the same on a virtual clock.

mod joining;
mod pairing;
#[cfg(test)]
mod tests;
mod tickets;
mod viewers;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Instant,
};

pub use joining::Rights;
use protocol::{Action, BadAction, RoomName};
pub use tickets::HostError;

use crate::{
    Config,
    context::{Close, ConnId, Context, Now, Output, Role, RoomId, Totals},
    mint::Mint,
    room::{Purpose, Room, Settings},
};

/// `main` always exists, and is the oldest room.
const MAIN: RoomId = RoomId(0);

/// A room, and how the lobby's indexes list it.
#[derive(Debug)]
struct Entry {
    room: Room,
    deadline: Option<Instant>,
    wants: Vec<pairing::Want>,
    on_show: bool,
}

/// How much the lobby holds.
#[derive(Clone, Debug)]
pub struct Census {
    pub rooms: usize,
    pub bots: usize,
    pub totals: Totals,
}

#[derive(Debug)]
pub struct Lobby {
    cx: Context,
    defaults: Settings,
    max_bots: usize,
    tickets_only: bool,
    stopped: bool,
    rooms: HashMap<RoomId, Box<Entry>>,
    names: BTreeMap<RoomName, RoomId>,
    timers: BTreeSet<(Instant, RoomId)>,
    wanted: HashMap<pairing::Want, BTreeSet<RoomId>>,
    audience: viewers::Audience,
    tickets: tickets::Tickets,
    /// Rooms that have changed, and whose indexes are yet to follow.
    unsettled: Vec<RoomId>,
    next_room: u64,
}

impl Lobby {
    pub fn new(config: &Config, mint: Mint, now: Now) -> Self {
        let mut lobby = Self {
            cx: Context::new(now, mint, config.max_bots, config.db.is_some()),
            defaults: Settings::new(config.move_ms, config.pause_ms),
            max_bots: config.max_bots,
            tickets_only: config.arena,
            stopped: false,
            rooms: HashMap::new(),
            names: BTreeMap::new(),
            timers: BTreeSet::new(),
            wanted: HashMap::new(),
            audience: viewers::Audience::default(),
            tickets: tickets::Tickets::default(),
            unsettled: Vec::new(),
            next_room: MAIN.0,
        };
        lobby.open_room(RoomName::main(), Purpose::Pairing);
        lobby
    }

    /// Sets the clock, and acts on every deadline that has passed.
    pub fn advance_to(&mut self, now: Now) {
        self.cx.now = now;
        while let Some(&(_, id)) = self.timers.first().filter(|(deadline, _)| *deadline <= now.at) {
            self.change(id, |_, _| ());
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.timers.first().map(|(deadline, _)| *deadline)
    }

    pub fn next_output(&mut self) -> Option<Output> {
        self.cx.outputs.pop_front()
    }

    /// A message from `conn`, which is what `text` reads as.
    pub fn receive(&mut self, conn: ConnId, message: Result<Action, BadAction>, text: &[u8]) {
        match self.cx.conns.get(&conn).map(|conn| conn.role) {
            Some(Role::Player(id)) => self.change(id, |room, cx| room.receive(conn, message, text, cx)),
            Some(Role::Viewer { room, may_act }) => self.viewer_says(conn, room, may_act, message),
            None => return,
        }
        if self.cx.is_flooding(conn) {
            self.disconnect(conn, Some(Close::Flood));
        }
    }

    /// `conn` is gone for a reason, or with none it has dropped and may resume.
    pub fn disconnect(&mut self, conn: ConnId, why: Option<Close>) {
        match self.cx.conns.get(&conn).map(|conn| conn.role) {
            Some(Role::Player(id)) => self.change(id, |room, cx| match (room.seat_of(conn), why) {
                (Some(seat), Some(why)) => room.leave(seat, why, cx),
                (Some(seat), None) => room.drop_out(seat, cx),
                (None, _) => {}
            }),
            Some(Role::Viewer { room, .. }) => {
                self.viewer_leaves(conn, room, why.unwrap_or(Close::Done("gone")))
            }
            None => {}
        }
    }

    /// The store's answer to an [`Output::Store`].
    pub fn stored(&mut self, id: RoomId, game_id: &str, stored: bool) {
        if self.rooms.contains_key(&id) {
            self.change(id, |room, cx| room.stored(game_id, stored, cx));
        }
    }

    /// Aborts every game, closes every client and lets no more in.
    pub fn shut_down(&mut self) {
        self.stopped = true;
        let ids: BTreeSet<_> = self.rooms.keys().copied().collect();
        for &id in &ids {
            let (room, cx) = self.room_mut(id);
            room.shut_down(cx);
        }
        self.unsettled.extend(ids);
        self.settle();
        for conn in self.cx.conns.keys().copied().collect::<BTreeSet<_>>() {
            self.disconnect(conn, Some(Close::Shutdown));
        }
    }

    /// How many rooms have a player or a viewer.
    pub fn rooms(&self) -> usize {
        self.names.len() - usize::from(!self.is_listed(MAIN))
    }

    pub fn census(&self) -> Census {
        Census {
            rooms: self.rooms(),
            bots: self.max_bots - self.cx.spare_bots,
            totals: self.cx.totals.clone(),
        }
    }

    fn room(&self, id: RoomId) -> &Room {
        &self.rooms[&id].room
    }

    fn room_mut(&mut self, id: RoomId) -> (&mut Room, &mut Context) {
        (&mut self.rooms.get_mut(&id).expect("the indexes list only open rooms").room, &mut self.cx)
    }

    fn open_room(&mut self, name: RoomName, purpose: Purpose) -> RoomId {
        let id = RoomId(self.next_room);
        self.next_room += 1;
        if purpose != Purpose::Bench {
            self.names.insert(name.clone(), id);
        }
        let room = Room::new(id, name, purpose, self.defaults.clone());
        self.rooms.insert(id, Box::new(Entry { room, deadline: None, wants: Vec::new(), on_show: false }));
        id
    }

    fn room_named(&mut self, name: &RoomName) -> RoomId {
        self.names.get(name).copied().unwrap_or_else(|| self.open_room(name.clone(), Purpose::Named))
    }

    /// Changes a room, and sees to all that follows from it.
    fn change<T>(&mut self, id: RoomId, change: impl FnOnce(&mut Room, &mut Context) -> T) -> T {
        let (room, cx) = self.room_mut(id);
        let result = change(room, cx);
        self.unsettled.push(id);
        self.settle();
        result
    }

    fn settle(&mut self) {
        let mut to_pair = Vec::new();
        loop {
            while let Some(id) = self.unsettled.pop() {
                to_pair.extend(self.settle_room(id));
            }
            // Pairing reads the indexes, so it waits until they are all true again.
            if !self.refeature() {
                match to_pair.last() {
                    Some(want) if self.pair_two(want) => {}
                    Some(_) => drop(to_pair.pop()),
                    None => return,
                }
            }
        }
    }

    /// Advances a room and brings the indexes up to date. Returns its wish for a partner, if it has one.
    fn settle_room(&mut self, id: RoomId) -> Option<pairing::Want> {
        let entry = self.rooms.get_mut(&id)?;
        let followed = self.audience.follows(id);
        entry.room.advance(followed || !entry.room.viewers.is_empty(), &mut self.cx);
        if followed || entry.room.audience().next().is_some() {
            self.audience.stale.insert(id);
        }
        let hosted = entry.room.take_hosted();
        let benched = hosted.iter().flat_map(|_| uttt_core::Player::BOTH);
        let benched: Vec<_> = benched.filter_map(|seat| entry.room.unseat(seat, &mut self.cx)).collect();

        let is_empty = entry.room.is_vacant() && entry.room.viewers.is_empty();
        let deadline = entry.room.deadline().filter(|_| !is_empty || id == MAIN);
        if deadline != entry.deadline {
            entry.deadline.map(|old| self.timers.remove(&(old, id)));
            self.timers.extend(deadline.map(|new| (new, id)));
            entry.deadline = deadline;
        }
        self.audience.index(id, entry);
        let want = pairing::index(&mut self.wanted, id, entry);
        if is_empty {
            self.forget(id);
        }
        benched.into_iter().for_each(|holder| self.bench(holder));
        self.report_presence();
        self.cx.outputs.extend(hosted.map(|hosted| Output::FinishedGame(id, Box::new(hosted))));
        want
    }

    fn forget(&mut self, id: RoomId) {
        if id == MAIN {
            // Viewers that name no room still see how its last game ended.
            let defaults = self.defaults.clone();
            let (main, _) = self.room_mut(MAIN);
            main.configure(defaults.clone());
            main.preset = defaults;
        } else if let Some(entry) =
            self.rooms.remove(&id).filter(|entry| entry.room.purpose != Purpose::Bench)
        {
            self.names.remove(&entry.room.name);
        }
    }
}
