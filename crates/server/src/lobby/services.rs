//! The parts that every way of pairing builds on.

use protocol::{GameOver, SeriesOver};
use uttt_core::{Game, Outcome, Score, Seats};

use super::{
    clients::{Clients, Placement},
    games::{FinishedGame, GameSpec, Games, Matchup, Participant},
    output::Close,
    time::Now,
    viewers::Viewers,
};
use crate::ids::{ClientId, GameId, IdGenerator};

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
            viewers: Viewers::default(),
        }
    }

    /// Tells players who have no seat in a room where they sit in the game of `spec`.
    pub fn place(&mut self, spec: &GameSpec, players: &Seats<Participant>) {
        for (player, &Participant { client, .. }) in players.iter() {
            // Faults are counted game by game, so earlier games' must not add up to a flood.
            self.clients.reset_refusals(client);
            self.clients.seat(
                client,
                Placement { player, room: spec.room.clone(), variant: spec.sheet.start().variant() },
            );
        }
    }

    pub fn start_game(&mut self, matchup: Matchup) -> GameId {
        self.games.start(matchup, &mut self.clients, self.now)
    }

    /// Tells the players of `game` how it ended. `score` counts it already.
    pub fn announce(&mut self, game: &FinishedGame, score: Score, series_winner: Option<Outcome>) {
        let game_over = GameOver { match_scores: Some(score.wins), ..game.game_over.clone() };
        let series_over =
            series_winner.map(|winner| SeriesOver { winner, match_scores: score.wins, draws: score.draws });
        self.clients.announce(game.players, game_over, series_over, self.now.at);
    }

    pub fn close(&mut self, client: ClientId, why: Close) {
        self.clients.close(client, why, self.now.at);
    }
}
