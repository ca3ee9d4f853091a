//! What a client's message does. Above all, a move never lands on a position that it was not made for.

use protocol::{Action, BadAction, ErrorCode, Refusal, ServerMessage};
use uttt_core::Cell;

use super::{
    clients::{Client, ClientKind},
    games::Answer,
    output::Close,
    rooms::Rooms,
    services::Services,
    viewers::Denial,
};
use crate::{
    access::Rights,
    ids::{ClientId, ConnId, RoomId},
};

enum Rejected {
    /// A move, or a message that should have been one. On turn it counts against its sender.
    Answer(Refusal),
    /// An answer for a game that has ended. A sound bot sends one whenever its opponent leaves first.
    AfterTheGame(Refusal),
    /// Anything else. It changes nothing.
    Message(Refusal),
}

/// Acts on a message from `conn`, which is what `text` reads as.
pub fn receive(
    conn: ConnId,
    message: Result<Action, BadAction>,
    text: &[u8],
    rooms: &mut Rooms,
    services: &mut Services,
) {
    let Some(kind) = services.clients.on(conn).map(|client| client.kind) else { return };
    let id = conn.client;
    let is_person = matches!(kind, ClientKind::Viewer | ClientKind::Human);
    if is_person && matches!(message, Ok(Action::Ping)) {
        return services.clients.send(id, ServerMessage::Pong);
    }
    let cell = if let Ok(Action::Move { x, y, .. }) = message { Some(Cell::new(x, y)) } else { None };
    let outcome = match kind {
        ClientKind::Viewer => from_viewer(id, message, rooms, services).map_err(Rejected::Message),
        _ => from_player(id, kind, message, rooms, services),
    };
    let rejected = match outcome {
        Ok(()) => return services.clients.reset_refusals(id),
        // A built-in player's move is late whenever its opponent resigns first, which is nobody's fault.
        Err(_) if kind == ClientKind::Builtin => return,
        Err(rejected) => rejected,
    };

    let (refusal, is_fault) = match &rejected {
        Rejected::Answer(refusal) => (refusal, true),
        Rejected::AfterTheGame(refusal) => (refusal, false),
        Rejected::Message(refusal) => (refusal, !is_person),
    };
    if is_fault {
        rooms.note_refusal(id, refusal.clone(), cell, services);
    }
    let Services { clients, games, now, .. } = services;
    games.note_refusal(id, text, refusal, cell);
    clients.refuse(id, refusal.clone());
    if let Rejected::Answer(refusal) = &rejected {
        games.ask_again(id, refusal, clients, now.at);
    }
    if clients.get(id).is_some_and(Client::is_flooding) {
        clients.close(id, Close::Flood, now.at);
    }
}

fn late(why: &str) -> Refusal {
    Refusal::new(ErrorCode::LateMove, format!("That answer was dropped: {why}"))
}

fn from_player(
    id: ClientId,
    kind: ClientKind,
    message: Result<Action, BadAction>,
    rooms: &mut Rooms,
    services: &mut Services,
) -> Result<(), Rejected> {
    let Services { clients, games, now, .. } = services;
    let turn = match &message {
        Ok(Action::Move { turn, .. }) | Err(BadAction { turn, .. }) => *turn,
        Ok(_) => None,
    };
    if clients.is_late_answer(id, matches!(message, Ok(Action::Move { turn: None, .. }))) {
        return Err(Rejected::AfterTheGame(late("its game ended before it arrived.")));
    }
    if turn.is_some() && turn != games.of(id).map(|game| game.referee.turn()) {
        let refusal = late("its turn is not that of the current state.");
        let is_of_ended_game = clients.get(id).is_some_and(|client| turn < Some(client.next_turn));
        return Err(if is_of_ended_game {
            Rejected::AfterTheGame(refusal)
        } else {
            Rejected::Message(refusal)
        });
    }
    let answer = match message {
        Ok(Action::Move { x, y, note, .. }) => Ok(Answer { cell: Cell::new(x, y), note }),
        Err(bad) => Err(bad.refusal),
        Ok(Action::Resign) => return games.resign(id, clients, now.at).map_err(Rejected::Message),
        Ok(action) => match rooms.room_of(id).filter(|_| kind == ClientKind::Human) {
            Some(room) => return in_room(room, id, action, rooms, services).map_err(Rejected::Message),
            None => Err(Refusal::new(ErrorCode::UnknownAction, "An agent can only move or resign.")),
        },
    };
    let room = games.answer(id, answer, clients, now.at).map_err(Rejected::Answer)?;
    rooms.publish(room, services);
    Ok(())
}

fn from_viewer(
    id: ClientId,
    message: Result<Action, BadAction>,
    rooms: &mut Rooms,
    services: &mut Services,
) -> Result<(), Refusal> {
    match (message, services.viewers.view_of(id)) {
        (Ok(action @ (Action::SeatBot { .. } | Action::UnseatBot { .. })), Some((room, denial))) => {
            match denial {
                None => in_room(room, id, action, rooms, services),
                Some(Denial::NoToken) => Rights::NoToken.check(),
                Some(Denial::TicketsOnly) => {
                    Err(Refusal::new(ErrorCode::Unauthorized, "An arena seats only its own bots."))
                }
            }
        }
        (Err(bad), _) if bad.refusal.code != ErrorCode::IllegalMove => Err(bad.refusal),
        _ => Err(Refusal::new(ErrorCode::UnknownAction, "A viewer can only seat_bot and unseat_bot.")),
    }
}

fn in_room(
    room: RoomId,
    id: ClientId,
    action: Action,
    rooms: &mut Rooms,
    services: &mut Services,
) -> Result<(), Refusal> {
    match action {
        Action::Rematch => rooms.ask_rematch(room, id, services),
        Action::Takeback => {
            services.games.take_back(id, &mut services.clients, services.now.at)?;
            rooms.publish(room, services);
            Ok(())
        }
        Action::Hint => {
            services.games.note_hint(id)?;
            rooms.publish(room, services);
            Ok(())
        }
        Action::SeatBot { player, seat } => rooms.seat_bot(room, &player, seat, services),
        Action::UnseatBot { seat } => {
            rooms.unseat_bots(room, seat, services);
            Ok(())
        }
        Action::Move { .. } | Action::Resign | Action::Ping => {
            Err(Refusal::new(ErrorCode::UnknownAction, "That is not an action for a room."))
        }
    }
}
