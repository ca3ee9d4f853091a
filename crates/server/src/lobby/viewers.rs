//! Who watches what, and which rooms have news for them.

use std::{collections::BTreeSet, ops::Bound};

use protocol::{Action, BadAction, ErrorCode, Hello, Refusal, RoomName, ServerMessage};

use super::{Entry, Lobby, MAIN, Rights};
use crate::{
    context::{Close, ConnId, Role, RoomId},
    room::{Kind, Purpose, Summary},
};

#[derive(Debug)]
pub(super) struct Audience {
    /// Viewers that named no room. They see the featured one.
    followers: BTreeSet<ConnId>,
    featured: RoomId,
    /// The rooms that could be featured.
    on_show: BTreeSet<RoomId>,
    /// Rooms that have changed since their viewers were last told.
    pub(super) stale: BTreeSet<RoomId>,
}

impl Default for Audience {
    fn default() -> Self {
        Self { followers: BTreeSet::new(), featured: MAIN, on_show: BTreeSet::new(), stale: BTreeSet::new() }
    }
}

impl Audience {
    pub(super) fn follows(&self, id: RoomId) -> bool {
        self.followers_of(id).len() > 0
    }

    fn followers_of(&self, id: RoomId) -> impl ExactSizeIterator<Item = ConnId> {
        self.followers.iter().copied().take(if id == self.featured { usize::MAX } else { 0 })
    }

    pub(super) fn index(&mut self, id: RoomId, entry: &mut Entry) {
        // People who open a table to play at are not put on the lecture hall's screen.
        let shows = entry.room.find(|it| id == MAIN || it.is_agent() || it.kind == Kind::Guest).is_some();
        let on_show = shows && entry.room.purpose == Purpose::Pairing;
        match (std::mem::replace(&mut entry.on_show, on_show), on_show) {
            (false, true) => self.on_show.insert(id),
            (true, false) => self.on_show.remove(&id),
            _ => false,
        };
    }
}

impl Lobby {
    pub(super) fn watch(&mut self, hello: &Hello, may_act: bool) -> Result<ConnId, Refusal> {
        let named = hello.room.as_ref().map(|name| self.room_named(name));
        let conn = self.cx.connect(Role::Viewer { room: named, may_act });
        match named {
            Some(id) => {
                self.room_mut(id).0.viewers.insert(conn);
                if may_act && let Err(refusal) = self.take_settings(id, hello) {
                    self.viewer_leaves(conn, named, Close::Refused(refusal.code));
                    return Err(refusal);
                }
            }
            None => drop(self.audience.followers.insert(conn)),
        }
        let update = self.room(named.unwrap_or(self.audience.featured)).update(self.cx.now.at);
        self.cx.send(conn, ServerMessage::Update(Box::new(update)));
        Ok(conn)
    }

    fn take_settings(&mut self, id: RoomId, hello: &Hello) -> Result<(), Refusal> {
        let room = self.room(id);
        if !room.is_vacant() {
            return room.settings.confirm(&hello.settings);
        }
        let preset = room.preset.with(&hello.settings)?;
        if preset != room.preset {
            self.change(id, |room, _| {
                room.preset = preset.clone();
                room.configure(preset);
            });
        }
        Ok(())
    }

    pub(super) fn viewer_says(
        &mut self,
        conn: ConnId,
        named: Option<RoomId>,
        may_act: bool,
        message: Result<Action, BadAction>,
    ) {
        let id = named.unwrap_or(self.audience.featured);
        let only_watches =
            || Refusal::new(ErrorCode::UnknownAction, "A viewer can only seat_bot and unseat_bot.");
        let outcome = match message {
            Ok(Action::SeatBot { .. } | Action::UnseatBot { .. }) if !may_act => Rights::NoToken.check(),
            Ok(Action::SeatBot { player, seat, .. }) => {
                self.change(id, |room, cx| room.seat_bot(&player, seat, cx))
            }
            Ok(Action::UnseatBot { seat, .. }) => {
                self.change(id, |room, cx| room.unseat_bots(seat, cx));
                Ok(())
            }
            Err(bad) if bad.refusal.code != ErrorCode::IllegalMove => Err(bad.refusal),
            _ => Err(only_watches()),
        };
        match outcome {
            Ok(()) => self.cx.accept(conn),
            Err(refusal) => self.cx.refuse(conn, refusal),
        }
    }

    pub(super) fn viewer_leaves(&mut self, conn: ConnId, named: Option<RoomId>, why: Close) {
        self.cx.close(conn, why);
        self.audience.followers.remove(&conn);
        let id = named.unwrap_or(self.audience.featured);
        let (room, _) = self.room_mut(id);
        room.viewers.remove(&conn);
        if room.viewers.is_empty() && (named.is_some() || !self.audience.follows(id)) {
            self.change(id, |_, _| ());
        }
    }

    /// Features `main`, or while that is empty the oldest table. Says whether that was a change.
    pub(super) fn refeature(&mut self) -> bool {
        let featured = self.audience.on_show.first().copied().unwrap_or(MAIN);
        let before = std::mem::replace(&mut self.audience.featured, featured);
        if before != featured {
            self.unsettled.extend([before, featured]);
        }
        before != featured
    }

    pub fn has_news(&self) -> bool {
        !self.audience.stale.is_empty()
    }

    /// The rooms that have changed since the last call.
    pub fn take_news(&mut self) -> BTreeSet<RoomId> {
        std::mem::take(&mut self.audience.stale)
    }

    /// A room's update and whom it is for, unless the room is gone.
    pub fn update(&mut self, id: RoomId) -> Option<(ServerMessage, Vec<ConnId>)> {
        self.audience.stale.remove(&id);
        let room = &self.rooms.get(&id)?.room;
        self.cx.totals.updates += 1;
        let audience = room.audience().chain(self.audience.followers_of(id)).collect();
        Some((ServerMessage::Update(Box::new(room.update(self.cx.now.at))), audience))
    }

    pub(super) fn is_listed(&self, id: RoomId) -> bool {
        !self.room(id).is_vacant() || !self.room(id).viewers.is_empty()
    }

    /// The rooms whose names come after `after`, in order.
    pub fn summaries(&self, after: Option<&RoomName>) -> impl Iterator<Item = Summary> {
        let ids = self.names.range((after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        ids.filter(|(_, id)| self.is_listed(**id))
            .map(|(_, id)| self.room(*id).summary(self.audience.followers_of(*id).len()))
    }
}
