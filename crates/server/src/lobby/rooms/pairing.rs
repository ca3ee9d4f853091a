//! Finding opponents for players who name no room.

use std::collections::{BTreeSet, HashMap};

use protocol::Name;
use rustc_hash::FxHashMap;

use super::{
    directory::Directory,
    room::{Purpose, Room},
    seats::{Occupant, SeatPolicy},
    settings::Settings,
};
use crate::{
    ids::{ClientId, RoomId},
    lobby::{
        clients::{Client, Clients},
        services::Services,
    },
};

/// Whom a room is waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Want {
    /// A player in it has no opponent, or only a built-in one that gives way.
    Partner(Settings),
    /// Only built-in players are in it.
    Anyone(Settings),
    /// A seat is held for an agent of this name, or of none.
    Restart(Settings, Option<Name>),
}

/// An index of the pairing rooms by what they wait for.
#[derive(Debug, Default)]
pub struct Pairing {
    by_want: HashMap<Want, BTreeSet<RoomId>>,
    by_room: FxHashMap<RoomId, Vec<Want>>,
    /// Wishes for a partner that two rooms may now share.
    unchecked: Vec<Want>,
}

/// Whether a seat is held for an agent, so that a newcomer of the same name, or of none, may take it.
pub fn is_claimable(client: &Client) -> bool {
    client.is_agent() && client.conn().is_none()
}

fn is_late(client: &Client) -> bool {
    client.late_since().is_some()
}

/// A player who could start a game now but has nobody to play.
fn unpaired(room: &Room, clients: &Clients) -> Option<ClientId> {
    let is = |occupant: &Occupant, test: fn(&Client) -> bool| clients.get(occupant.client).is_some_and(test);
    let mut ready = room.seats().iter().filter(|(_, it)| !it.is_builtin() && is(it, Client::is_ready));
    let found = ready.find(|(seat, occupant)| {
        let roams = occupant.policy == SeatPolicy::Roaming;
        match room.seats().get(seat.opponent()) {
            Some(other) if other.policy != SeatPolicy::StandIn => roams && is(other, is_late),
            _ => roams || room.id == RoomId::MAIN,
        }
    });
    found.map(|(_, occupant)| occupant.client)
}

fn wants(room: &Room, clients: &Clients) -> Vec<Want> {
    if room.purpose != Purpose::Pairing {
        return Vec::new();
    }
    let settings = || room.settings().clone();
    let roaming = room.seats().iter().filter(|(_, occupant)| occupant.policy == SeatPolicy::Roaming);
    let held = roaming
        .filter_map(|(_, occupant)| clients.get(occupant.client))
        .filter(|client| is_claimable(client));
    let only_stand_ins =
        room.seats().len() > 0 && room.seats().find(|it| it.policy != SeatPolicy::StandIn).is_none();
    held.map(|client| Want::Restart(settings(), client.chosen_name().cloned()))
        .chain(only_stand_ins.then(|| Want::Anyone(settings())))
        .chain(unpaired(room, clients).map(|_| Want::Partner(settings())))
        .collect()
}

impl Pairing {
    /// Lists a room under what it wants now.
    pub fn index(&mut self, room: &Room, clients: &Clients) {
        let id = room.id;
        for old in self.by_room.remove(&id).unwrap_or_default() {
            if self.by_want.get_mut(&old).is_some_and(|rooms| rooms.remove(&id) && rooms.is_empty()) {
                self.by_want.remove(&old);
            }
        }
        let wants = wants(room, clients);
        for want in &wants {
            self.by_want.entry(want.clone()).or_default().insert(id);
            self.unchecked.extend(matches!(want, Want::Partner(_)).then(|| want.clone()));
        }
        if !wants.is_empty() {
            self.by_room.insert(id, wants);
        }
    }

    /// The rooms that want this, oldest first.
    fn wanting<'a>(
        &'a self,
        want: &Want,
        rooms: &'a Directory,
    ) -> impl DoubleEndedIterator<Item = &'a Room> + use<'a> {
        self.by_want.get(want).into_iter().flatten().map(|id| rooms.room(*id))
    }

    /// Where a player who names no room is to sit, unless it needs a new table.
    pub fn room_for(
        &self,
        settings: &Settings,
        name: Option<&Name>,
        rooms: &Directory,
        clients: &Clients,
    ) -> Option<RoomId> {
        let has_place =
            |room: &&Room| room.open_seat(None).is_some() && room.find_client(clients, is_late).is_none();
        let main = Some(rooms.room(RoomId::MAIN))
            .filter(|main| main.settings() == settings && settings == rooms.defaults());
        let found = (self.wanting(&Want::Restart(settings.clone(), name.cloned()), rooms).next())
            .or_else(|| main.filter(has_place))
            .or_else(|| self.wanting(&Want::Partner(settings.clone()), rooms).find(has_place))
            .or_else(|| self.wanting(&Want::Anyone(settings.clone()), rooms).next());
        found.map(|room| room.id)
    }

    /// Takes one step towards seating two waiting players together. False if there is none to take.
    /// Every room that has changed must have been indexed.
    pub fn step(&mut self, rooms: &mut Directory, services: &mut Services) -> bool {
        while let Some(want) = self.unchecked.last() {
            if let Some((mover, host)) = self.find_pair(want, rooms, services) {
                move_player(mover, host, rooms, services);
                return true;
            }
            self.unchecked.pop();
        }
        false
    }

    /// A player to move, and the room to move it to. With none it starts a new table, for another to join.
    fn find_pair(
        &self,
        want: &Want,
        rooms: &Directory,
        services: &Services,
    ) -> Option<(ClientId, Option<RoomId>)> {
        // `main` is the oldest room, so nobody moves out of it while it has a seat to offer.
        let host = self.wanting(want, rooms).find(|room| room.open_seat(None).is_some()).map(|room| room.id);
        let awaits_result =
            |room: &Room| room.game().is_some_and(|game| services.games.running(game).is_none());
        let mut movers =
            self.wanting(want, rooms).rev().filter(|room| Some(room.id) != host && !awaits_result(room));
        let mover = unpaired(movers.next()?, &services.clients)?;
        (host.is_some() || movers.next().is_some()).then_some((mover, host))
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.by_want.is_empty() && self.by_room.is_empty()
    }
}

fn move_player(mover: ClientId, host: Option<RoomId>, rooms: &mut Directory, services: &mut Services) {
    let Some(from) = rooms.room_of(mover) else { return };
    let settings = from.settings().clone();
    // That may abort a game, which must be announced before its player can move.
    if rooms.dismiss_builtins(from.id, |_, _| true, services) {
        return;
    }
    let to = host.unwrap_or_else(|| rooms.open_table(settings));
    let seat = rooms.room(to).open_seat(None);
    if let Some((seat, occupant)) = seat.zip(rooms.unseat(mover)) {
        rooms.sit(to, seat, occupant, services);
    }
}
