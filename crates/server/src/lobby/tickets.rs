//! An arena's bots. Each holds a ticket, waits on a bench of its own, and is moved to each game.

use std::{collections::HashMap, time::Duration};

use protocol::{ErrorCode, Hello, Name, Refusal};
use uttt_core::{Player, Seats};

use super::Lobby;
use crate::{
    context::{Close, ConnId, Output, Role, RoomId, TicketId},
    room::{GameSpec, Kind, Occupant, Presence, Purpose},
};

/// Why a game could not be started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    /// This seat's ticket is not [`Presence::Ready`].
    #[error("player {} is not ready", .0.number())]
    NotReady(Player),
    /// The room has another game, the opening has ended this one, or both tickets are the same.
    #[error("the game cannot be set up: {0}")]
    Unplayable(&'static str),
}

#[derive(Debug)]
struct Ticket {
    name: Name,
    secret: String,
    reported: Presence,
}

#[derive(Debug, Default)]
pub(super) struct Tickets {
    issued: HashMap<TicketId, Ticket>,
    /// The ticket of the next agent that connects with none.
    expected: Option<TicketId>,
    last: u64,
}

impl Lobby {
    pub fn issue_ticket(&mut self, name: Name) -> (TicketId, String) {
        self.tickets.last += 1;
        let (id, secret) = (TicketId(self.tickets.last), self.cx.mint.secret());
        self.tickets.issued.insert(id, Ticket { name, secret: secret.clone(), reported: Presence::Absent });
        (id, secret)
    }

    pub fn expect_plain(&mut self, ticket: TicketId) {
        self.tickets.expected = Some(ticket);
    }

    /// Closes the ticket's holder, and stops expecting one.
    pub fn kick(&mut self, ticket: TicketId, why: &'static str) {
        self.tickets.expected.take_if(|expected| *expected == ticket);
        if let Some((id, seat, _)) = self.holder(ticket) {
            self.change(id, |room, cx| room.leave(seat, Close::Done(why), cx));
        }
    }

    pub fn revoke(&mut self, ticket: TicketId) {
        self.kick(ticket, "the arena has finished");
        self.tickets.issued.remove(&ticket);
    }

    fn holder(&self, ticket: TicketId) -> Option<(RoomId, Player, Presence)> {
        let room = self.room(*self.cx.holders.get(&ticket)?);
        let (seat, holder) = room.occupants().find(|(_, occupant)| occupant.ticket == Some(ticket))?;
        Some((room.id, seat, room.presence(holder)))
    }

    pub(super) fn redeem(&mut self, hello: &Hello) -> Result<ConnId, Refusal> {
        let id = match &hello.ticket {
            Some(secret) => {
                let mut issued = self.tickets.issued.iter();
                issued
                    .find(|(_, ticket)| crate::access::same_secret(&ticket.secret, secret))
                    .map(|(id, _)| *id)
            }
            None => self.tickets.expected.take(),
        };
        let Some((id, name)) = id.and_then(|id| Some((id, self.tickets.issued.get(&id)?.name.clone())))
        else {
            let why = "No seat goes with that ticket. Connect to the exact URL that the arena gave this bot.";
            return Err(Refusal::new(ErrorCode::Unauthorized, why));
        };
        self.kick(id, "another connection has this ticket");
        let bench = self.open_bench();
        Ok(self.change(bench, |room, cx| {
            let conn = cx.connect(Role::Player(bench));
            let client = Occupant::client(hello, conn, cx);
            let kind = if client.kind == Kind::Plain { Kind::Plain } else { Kind::Numbered };
            let (ticket, hold) = (Some(id), Duration::ZERO);
            let holder =
                Occupant { kind, name, named: true, ticket, hold, games_left: None, roams: false, ..client };
            room.sit(Player::X, holder, cx);
            conn
        }))
    }

    fn open_bench(&mut self) -> RoomId {
        self.open_room("arena".parse().expect("a plain name"), Purpose::Bench)
    }

    pub(super) fn bench(&mut self, holder: Occupant) {
        let bench = self.open_bench();
        let (room, cx) = self.room_mut(bench);
        room.place(Player::X, holder, cx);
        self.unsettled.push(bench);
    }

    /// Starts a game, whose end is an [`Output::FinishedGame`] for the room returned.
    pub fn host(&mut self, fixture: GameSpec, tickets: Seats<TicketId>) -> Result<RoomId, HostError> {
        let [x, o] = Player::BOTH.map(|seat| match self.holder(tickets[seat]) {
            Some((bench, _, Presence::Ready)) => Ok(bench),
            _ => Err(HostError::NotReady(seat)),
        });
        let benches = Seats::new(x?, o?);
        if x == o {
            return Err(HostError::Unplayable("both seats have the same ticket"));
        } else if fixture.sheet.result().is_some() {
            return Err(HostError::Unplayable("the opening has ended it"));
        }
        let id = self.room_named(&fixture.room);
        if !self.room(id).is_vacant() {
            return Err(HostError::Unplayable("its room has another game"));
        }
        let players = Seats::from_fn(|seat| {
            self.unsettled.push(benches[seat]);
            let (bench, cx) = self.room_mut(benches[seat]);
            bench.unseat(Player::X, cx)
        });
        self.change(id, |room, cx| room.host(fixture, players, cx));
        Ok(id)
    }

    pub(super) fn report_presence(&mut self) {
        let mut issued = std::mem::take(&mut self.tickets.issued);
        for (&id, ticket) in &mut issued {
            let presence = self.holder(id).map_or(Presence::Absent, |(_, _, presence)| presence);
            if std::mem::replace(&mut ticket.reported, presence) != presence {
                self.cx.outputs.push_back(Output::Presence(id, presence));
            }
        }
        self.tickets.issued = issued;
    }
}
