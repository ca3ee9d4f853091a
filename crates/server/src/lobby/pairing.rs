//! Finding opponents for players who name no room.

use std::collections::{BTreeSet, HashMap};

use protocol::Name;
use uttt_core::Player;

use super::{Entry, Lobby, MAIN};
use crate::{
    context::RoomId,
    room::{Kind, Occupant, Purpose, Room, Settings},
};

/// Whom a room is waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Want {
    /// A player in it has no opponent, or only a built-in one that gives way.
    Partner(Settings),
    /// Only built-in players are in it.
    Anyone(Settings),
    /// A seat is held for an agent of this name, or of none.
    Restart(Settings, Option<Name>),
}

/// The seat of a player who could start a game now but has nobody to play.
fn lonely(room: &Room) -> Option<Player> {
    let mut seats = room.occupants().filter(|(_, occupant)| occupant.is_ready() && !occupant.is_builtin());
    let lonely = seats.find(|(seat, occupant)| match room.occupant(seat.opponent()) {
        Some(other) if other.kind != Kind::Guest => occupant.roams && other.is_behind(),
        _ => occupant.roams || room.id == MAIN,
    });
    lonely.map(|(seat, _)| seat)
}

fn wants(room: &Room) -> Vec<Want> {
    if room.purpose != Purpose::Pairing {
        return Vec::new();
    }
    let settings = || room.settings.clone();
    let held =
        room.occupants().filter_map(|(_, occupant)| occupant.claimable_by().filter(|_| occupant.roams));
    let only_guests = !room.is_vacant() && room.occupants().all(|(_, occupant)| occupant.kind == Kind::Guest);
    held.map(|name| Want::Restart(settings(), name.cloned()))
        .chain(only_guests.then(|| Want::Anyone(settings())))
        .chain(lonely(room).map(|_| Want::Partner(settings())))
        .collect()
}

/// Lists a room under what it wants now. Returns its wish for a partner, if it has one.
pub(super) fn index(
    wanted: &mut HashMap<Want, BTreeSet<RoomId>>,
    id: RoomId,
    entry: &mut Entry,
) -> Option<Want> {
    let wants = wants(&entry.room);
    if wants != entry.wants {
        for old in std::mem::replace(&mut entry.wants, wants) {
            if wanted.get_mut(&old).is_some_and(|rooms| rooms.remove(&id) && rooms.is_empty()) {
                wanted.remove(&old);
            }
        }
        for new in &entry.wants {
            wanted.entry(new.clone()).or_default().insert(id);
        }
    }
    entry.wants.last().filter(|want| matches!(want, Want::Partner(_))).cloned()
}

impl Lobby {
    /// The rooms that want this, oldest first.
    fn wanting(&self, want: &Want) -> impl DoubleEndedIterator<Item = &Room> + use<'_> {
        self.wanted.get(want).into_iter().flatten().map(|id| self.room(*id))
    }

    /// Where a player who names no room is to sit.
    pub(super) fn room_for(&mut self, settings: Settings, name: Option<&Name>) -> RoomId {
        let has_place =
            |room: &&Room| room.open_seat(None).is_some() && room.find(Occupant::is_behind).is_none();
        let main =
            Some(self.room(MAIN)).filter(|main| main.settings == settings && settings == self.defaults);
        let found = (self.wanting(&Want::Restart(settings.clone(), name.cloned())).next())
            .or_else(|| main.filter(has_place))
            .or_else(|| self.wanting(&Want::Partner(settings.clone())).find(has_place))
            .or_else(|| self.wanting(&Want::Anyone(settings.clone())).next());
        found.map(|room| room.id).unwrap_or_else(|| self.open_table(settings))
    }

    /// Opens a room with a name that is not in use.
    pub(super) fn open_table(&mut self, settings: Settings) -> RoomId {
        let mut names = (self.next_room..).filter_map(|number| format!("table-{number}").parse().ok());
        let name = names.find(|name| !self.names.contains_key(name)).expect("fewer rooms than numbers");
        let id = self.open_room(name, Purpose::Pairing);
        let (room, _) = self.room_mut(id);
        room.preset = settings.clone();
        room.configure(settings);
        id
    }

    /// Takes one step towards seating two waiting players together, and says whether there was one to take.
    pub(super) fn pair_two(&mut self, want: &Want) -> bool {
        // `main` is the oldest room, so nobody moves out of it while it has a seat to offer.
        let host = self.wanting(want).find(|room| room.open_seat(None).is_some()).map(|room| room.id);
        let mut movers = self.wanting(want).rev().filter(|room| Some(room.id) != host && !room.is_storing());
        let Some((from, seat)) = movers.next().and_then(|room| Some((room.id, lonely(room)?))) else {
            return false;
        };
        if host.is_none() && movers.next().is_none() {
            return false;
        }
        drop(movers);

        self.unsettled.push(from);
        let (room, cx) = self.room_mut(from);
        if room.find(Occupant::is_builtin).is_some() {
            // That may abort a game, which must be settled before its player can move.
            room.unseat_bots(None, cx);
            return true;
        }
        let (mover, settings) = (room.unseat(seat, cx), room.settings.clone());
        let to = host.unwrap_or_else(|| self.open_table(settings));
        self.unsettled.push(to);
        let (room, cx) = self.room_mut(to);
        if let (Some(seat), Some(mover)) = (room.open_seat(None), mover) {
            room.sit(seat, mover, cx);
        }
        true
    }
}
