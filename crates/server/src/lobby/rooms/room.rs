//! One room: two seats, and one game after another.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use protocol::{ErrorCode, LastResult, LeagueName, PlayerInfo, Refusal, RefusedMove, RoomName};
use uttt_core::{Game, Outcome, Player, Score, Scoresheet, Seats};

use super::{
    seats::{Occupant, SeatPolicy, Seating, candidates},
    settings::Settings,
};
use crate::{
    ids::{ClientId, GameId, RoomId},
    lobby::{
        clients::{Client, ClientKind, Clients, Placement},
        games::{FinishedGame, GameSpec, GameTerms, Matchup, Participant},
        services::Services,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// `main`, and the tables that are opened for players who name no room.
    Pairing,
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The next game starts once both seats are ready and any pause has passed.
    Idle {
        pause_until: Option<Instant>,
    },
    /// A game is running, or its result is not yet announced. If a seat changes hands meanwhile, the series
    /// `restarts` afterwards.
    Playing {
        game: GameId,
        restarts: bool,
    },
    /// The room shows a game that another way of pairing has started. Nobody can sit.
    Lent(GameId),
    SeriesOver {
        winner: Outcome,
        rematch: Seats<bool>,
    },
}

/// The board that is shown between games.
#[derive(Debug)]
pub struct LastGame {
    pub sheet: Scoresheet,
    pub banks_ms: Option<Seats<u32>>,
}

#[derive(Debug)]
pub struct Room {
    pub id: RoomId,
    pub name: RoomName,
    pub purpose: Purpose,
    /// The league whose games it has shown. Then nobody can sit in it.
    pub league: Option<LeagueName>,
    settings: Settings,
    /// What the next player to find the room vacant starts from: the defaults, and what viewers gave.
    preset: Arc<Settings>,
    seats: Seating,
    stage: Stage,
    score: Score,
    next_starter: Player,

    // The rest is only for viewers to see.
    /// Who has left each free seat, until anyone sits down.
    pub left: Seats<Option<PlayerInfo>>,
    pub last_game: Option<Box<LastGame>>,
    pub last_result: Option<LastResult>,
    pub last_refusal: Option<Box<RefusedMove>>,
}

impl Room {
    pub fn new(id: RoomId, name: RoomName, purpose: Purpose, preset: Arc<Settings>) -> Self {
        Self {
            id,
            name,
            purpose,
            league: None,
            seats: Seating::default(),
            left: Seats::default(),
            stage: Stage::Idle { pause_until: None },
            score: Score::default(),
            next_starter: preset.first_starter(),
            settings: Settings::clone(&preset),
            preset,
            last_game: None,
            last_result: None,
            last_refusal: None,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn preset(&self) -> &Settings {
        &self.preset
    }

    pub fn seats(&self) -> &Seating {
        &self.seats
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn score(&self) -> Score {
        self.score
    }

    pub fn next_starter(&self) -> Player {
        self.next_starter
    }

    /// The game that is running here, or whose result is not yet announced.
    pub fn game(&self) -> Option<GameId> {
        match self.stage {
            Stage::Playing { game, .. } | Stage::Lent(game) => Some(game),
            Stage::Idle { .. } | Stage::SeriesOver { .. } => None,
        }
    }

    pub fn is_vacant(&self) -> bool {
        self.seats.len() == 0 && !matches!(self.stage, Stage::Lent(_))
    }

    /// The first seat whose client is `wanted`.
    pub fn find_client(&self, clients: &Clients, wanted: impl Fn(&Client) -> bool) -> Option<Player> {
        self.seats.find(|occupant| clients.get(occupant.client).is_some_and(&wanted))
    }

    pub fn free_seat(&self, wanted: Option<Player>) -> Option<Player> {
        self.seats
            .free_seat(wanted)
            .filter(|_| !matches!(self.stage, Stage::Lent(_)) && self.league.is_none())
    }

    /// A seat that is free, or whose built-in player gives way.
    pub fn open_seat(&self, wanted: Option<Player>) -> Option<Player> {
        let gives_way =
            |seat: &Player| self.seats.get(*seat).is_some_and(|it| it.policy == SeatPolicy::StandIn);
        self.free_seat(wanted)
            .or_else(|| candidates(wanted).find(gives_way).filter(|_| self.purpose == Purpose::Pairing))
    }

    /// The refusal for someone who finds no seat.
    pub fn full(&self, wanted: Option<Player>) -> Refusal {
        let names: Vec<_> =
            candidates(wanted).filter_map(|seat| Some(self.seats.get(seat)?.name.as_str())).collect();
        let what = wanted.map_or("Room".into(), |seat| format!("Seat {} of room", seat.number()));
        let whom = if names.is_empty() { "a game".into() } else { names.join(" and ") };
        Refusal::new(
            ErrorCode::RoomFull,
            format!("{what} {} is taken by {whom}. Use another room.", self.name),
        )
    }

    /// Changes the settings of a vacant room.
    pub fn configure(&mut self, settings: Settings) {
        if settings != self.settings {
            self.settings = settings;
            self.left = Seats::default();
            self.last_game = None;
            self.last_refusal = None;
            // The players of a game that is still being stored have all gone, so it needs no announcing.
            self.stage = Stage::Idle { pause_until: None };
            self.restart_series();
        }
    }

    /// Changes the settings of a vacant room, and those that its next player starts from.
    pub fn set_preset(&mut self, preset: Arc<Settings>) {
        self.configure(Settings::clone(&preset));
        self.preset = preset;
    }

    /// Shows a game that was started elsewhere in this vacant room.
    pub fn lend(&mut self, game: GameId, settings: Settings, league: Option<LeagueName>) {
        self.league = league;
        self.configure(settings);
        self.left = Seats::default();
        self.score = Score::default();
        self.stage = Stage::Lent(game);
    }

    /// Fills a free seat, and starts the score again.
    pub fn sit(&mut self, seat: Player, occupant: Occupant, clients: &mut Clients) {
        let client = occupant.client;
        let has_a_seat = self.seats.find(|other| other.client == client).is_some();
        self.seats.insert(seat, occupant);
        self.left = Seats::default();
        self.restart_series();
        if !has_a_seat {
            self.send_setup(client, clients);
            if let Some(client) = clients.get(client) {
                client.log("joined");
            }
        }
    }

    pub fn unseat(&mut self, client: ClientId) -> Option<Occupant> {
        let mut symbols = self.seats.symbols();
        for (seat, occupant) in self.seats.iter().filter(|(_, occupant)| occupant.client == client) {
            self.left[seat] = symbols[seat].take().map(|symbol| PlayerInfo {
                name: occupant.name.clone(),
                symbol,
                kind: occupant.kind,
                connected: false,
                held_ms: None,
                rematch: false,
            });
        }
        self.seats.remove(client)
    }

    /// A client that has both seats is told of the first.
    fn send_setup(&self, client: ClientId, clients: &mut Clients) {
        if let Some(player) = self.seats.find(|occupant| occupant.client == client) {
            clients
                .seat(client, Placement { player, room: self.name.clone(), variant: self.settings.variant });
        }
    }

    fn restart_series(&mut self) {
        if let Stage::Playing { restarts, .. } = &mut self.stage {
            *restarts = true;
        } else {
            self.stage = Stage::Idle { pause_until: None };
            self.score = Score::default();
            self.next_starter = self.settings.first_starter();
        }
    }

    /// A new series starts once every person here has asked for one. Its first game is started as a next one would be.
    pub fn ask_rematch(&mut self, client: ClientId, clients: &Clients) -> Result<(), Refusal> {
        let Stage::SeriesOver { rematch, .. } = &mut self.stage else {
            return Err(Refusal::new(
                ErrorCode::NotYourTurn,
                "A rematch can be asked for only after series_over.",
            ));
        };
        let mut is_agreed = true;
        for (seat, occupant) in self.seats.iter() {
            rematch[seat] |= occupant.client == client;
            is_agreed &=
                rematch[seat] || clients.get(occupant.client).is_none_or(|it| it.kind != ClientKind::Human);
        }
        if is_agreed {
            let starter = self.next_starter;
            self.restart_series();
            self.next_starter = starter;
        }
        Ok(())
    }

    /// When the pause between games ends.
    pub fn deadline(&self) -> Option<Instant> {
        if let Stage::Idle { pause_until } = self.stage { pause_until } else { None }
    }

    /// Starts the next game, if any pause is over and both players are ready.
    pub fn start_game_if_due(&mut self, services: &mut Services) {
        let Stage::Idle { pause_until } = &mut self.stage else { return };
        pause_until.take_if(|until| *until <= services.now.at);
        if pause_until.is_some() {
            return;
        }
        let ready = |seat| {
            let Occupant { client, name, .. } = self.seats.get(seat)?;
            services
                .clients
                .get(*client)?
                .is_ready()
                .then(|| Participant { client: *client, name: name.clone() })
        };
        let [Some(x), Some(o)] = Player::BOTH.map(ready) else { return };
        let mut players = Seats::new(x, o);
        let start = self.settings.start(self.next_starter);
        // A position fixes which side starts, so the players change sides instead.
        if start.to_move() != self.next_starter {
            players.swap();
            self.seats.swap();
            self.score.wins.swap();
            let [x, o] = Player::BOTH.map(|seat| players[seat].client);
            self.send_setup(x, &mut services.clients);
            if o != x {
                self.send_setup(o, &mut services.clients);
            }
        }
        let spec = GameSpec {
            id: services.games.new_record_id(services.now.wall),
            room: self.name.clone(),
            sheet: Scoresheet::new(start),
            time_control: self.settings.time_control,
        };
        let paced =
            self.settings.pause_ms > 0 && self.find_client(&services.clients, Client::is_agent).is_none();
        // Only programs with names of their own choosing are rated.
        let is_unrated = |client: &Client| client.chosen_name().is_none() || client.kind == ClientKind::Human;
        let rated = self.find_client(&services.clients, is_unrated).is_none()
            && players[Player::X].name != players[Player::O].name;
        let terms = GameTerms { store: self.settings.record, rated, paced, ..GameTerms::default() };
        let game = services.start_game(Matchup { spec, room: self.id, players, terms });
        self.stage = Stage::Playing { game, restarts: false };
        self.last_game = None;
    }

    /// Scores and shows a game that was played here. If it is the room's own, its players are told.
    pub fn finish_game(&mut self, game: &FinishedGame, services: &mut Services) {
        if self.game() != Some(game.game) {
            return;
        }
        let record = &game.record;
        if let Some(outcome) = record.winner {
            self.score.add(outcome);
            self.next_starter = self.settings.next_starter.after(record.starter, outcome);
        }
        self.last_game = Some(Box::new(LastGame { sheet: game.sheet.clone(), banks_ms: game.banks_ms }));
        self.last_result.insert(LastResult::from(record)).stored = game.game_over.stored;

        let series_winner = self.score.series_result(self.settings.games, self.settings.first_to);
        let pause_until = Some(services.now.at + Duration::from_millis(self.settings.pause_ms.into()));
        let next_stage = match series_winner {
            Some(winner) => Stage::SeriesOver { winner, rematch: Seats::default() },
            None => Stage::Idle { pause_until },
        };
        if let Stage::Playing { restarts, .. } = std::mem::replace(&mut self.stage, next_stage) {
            services.announce(game, self.score, series_winner);
            if restarts {
                self.restart_series();
            }
        }
    }
}
