//! The parts that every way of pairing builds on.

use std::time::SystemTime;

use uttt_core::Seats;

use super::{
    clients::Clients,
    games::{GameSpec, GameTerms, Games, Participant, RunningGame, Verdict},
    output::Close,
    time::Now,
    viewers::Viewers,
};
use crate::ids::{ClientId, GameId, IdGenerator, RoomId};

/// The lobby lends these to one way of pairing at a time. Each keeps its own state private.
#[derive(Debug)]
pub struct Services {
    /// The lobby's time.
    pub now: Now,
    pub clients: Clients,
    pub games: Games,
    pub viewers: Viewers,
}

impl Services {
    pub fn new(ids: &mut IdGenerator, has_store: bool, now: Now) -> Self {
        Self {
            now,
            clients: Clients::new(ids.fork()),
            games: Games::new(ids.fork(), has_store),
            viewers: Viewers::new(),
        }
    }

    pub fn start_game(
        &mut self,
        spec: GameSpec,
        room: RoomId,
        players: Seats<Participant>,
        terms: GameTerms,
    ) -> GameId {
        self.games.start(spec, room, players, terms, &mut self.clients, self.now)
    }

    /// Gives a game that is not played the result of `verdict`, and the date `started_at`.
    pub fn award_game(
        &mut self,
        spec: GameSpec,
        room: RoomId,
        players: Seats<Participant>,
        terms: GameTerms,
        verdict: Verdict,
        started_at: SystemTime,
    ) -> GameId {
        let game =
            RunningGame::new(spec, room, players, terms, &self.clients, Now { wall: started_at, ..self.now });
        self.games.award(game, verdict, &mut self.clients, self.now.at)
    }

    pub fn close(&mut self, client: ClientId, why: Close) {
        self.clients.close(client, why, self.now.at);
    }
}
