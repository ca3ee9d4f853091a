//! One league's connected bots, and the pairs of games between them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use engine::Level;
use protocol::{ErrorCode, Name, Refusal, RoomName, ServerMessage, Version};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use ratings::{Matchmaker, Opponent, Skill};
use rustc_hash::FxHashMap;
use serde::Serialize;
use store::league::{Fit, KeyHash, Online};
use uttt_core::{Player, Position, Reason, Scoresheet, Seats, TimeControl};

use super::{
    admission::{Applicant, LeagueTerms},
    conduct::Conduct,
    pair::{Pair, Side},
};
use crate::{
    ids::{ClientId, ConnId, GameId, IdGenerator, RoomId},
    lobby::{
        clients::{Client, ClientKind, Placement, Profile},
        games::FinishedGame,
        output::Close,
        services::Services,
    },
};

/// The longest that a protocol 2 bot whose link has dropped is waited for.
const MAX_HOLD: Duration = Duration::from_secs(10);
/// After a void game, links that have failed meanwhile get this long to be noticed.
const PAUSE_AFTER_VOID: Duration = Duration::from_secs(2);
/// Where only level 1 is pinned, this share of the games against levels goes to one below the bot's own.
const LOWER_LEVEL_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct PairId(u64);

#[derive(Debug)]
struct Bot {
    identity: Arc<Online>,
    key: Option<KeyHash>,
    takes_openings: bool,
    /// The number of the fit that its skill was last taken from.
    fit_number: u64,
}

/// What the server's operator allows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// Levels are seated while the server has fewer built-in players than this.
    pub max_builtins: usize,
    /// The least time between two pairs of one bot.
    pub min_pause: Duration,
}

/// A game that needs a room.
#[derive(Debug)]
pub struct NextGame {
    pair: PairId,
    pub room: RoomName,
    pub start: Position,
    pub time_control: TimeControl,
}

/// A game that can be watched.
#[derive(Debug, Serialize)]
pub struct LiveGame {
    room: RoomName,
    players: Seats<Name>,
}

#[derive(Debug)]
pub struct Ladder {
    terms: Arc<LeagueTerms>,
    fit: Arc<Fit>,
    fit_number: u64,
    bots: FxHashMap<ClientId, Bot>,
    by_name: BTreeMap<Name, ClientId>,
    matchmaker: Matchmaker<ClientId>,
    pairs: BTreeMap<PairId, Pair>,
    /// The pair that each bot or level is in.
    pair_of: FxHashMap<ClientId, PairId>,
    /// The pairs that may be over, or ready for their next game.
    changed: BTreeSet<PairId>,
    last_pair: u64,
    conduct: Conduct,
    limits: Limits,
    online_changed: bool,
    rng: StdRng,
}

impl Ladder {
    pub(super) fn new(terms: Arc<LeagueTerms>, limits: Limits, mut ids: IdGenerator) -> Self {
        Self {
            fit: Arc::new(Fit::empty(terms.settings.variant)),
            fit_number: 0,
            terms,
            bots: FxHashMap::default(),
            by_name: BTreeMap::new(),
            matchmaker: Matchmaker::default(),
            pairs: BTreeMap::new(),
            pair_of: FxHashMap::default(),
            changed: BTreeSet::new(),
            last_pair: 0,
            conduct: Conduct::default(),
            limits,
            online_changed: false,
            rng: StdRng::seed_from_u64(ids.seed()),
        }
    }

    pub(super) fn terms(&self) -> &LeagueTerms {
        &self.terms
    }

    pub(super) fn set_terms(&mut self, terms: Arc<LeagueTerms>, services: &mut Services) {
        if Arc::ptr_eq(&terms, &std::mem::replace(&mut self.terms, terms.clone())) {
            return;
        }
        let is_revoked =
            |id: &&ClientId| self.bots[id].key.is_some_and(|key| !terms.members.contains_key(&key));
        for &id in self.by_name.values().filter(is_revoked) {
            let why = "This key is no longer valid: it was replaced, or its member was removed.";
            services.clients.send(id, ServerMessage::Error(Refusal::new(ErrorCode::Unauthorized, why)));
            services.close(id, Close::Revoked);
        }
    }

    /// Takes new ratings, and returns the old ones. Each bot takes its own after its next game.
    pub fn set_fit(&mut self, fit: Arc<Fit>) -> Arc<Fit> {
        self.fit_number += 1;
        std::mem::replace(&mut self.fit, fit)
    }

    pub(super) fn join(
        &mut self,
        applicant: Applicant,
        profile: Profile,
        services: &mut Services,
    ) -> Result<ConnId, Refusal> {
        let Applicant { league, identity, key, takes_openings } = applicant;
        if let Some(&other) = self.by_name.get(&identity.name) {
            if key.is_none() && services.clients.get(other).and_then(Client::conn).is_some() {
                let why = format!(
                    "{} is playing in this league already. Stop that bot, or use another name.",
                    identity.name
                );
                return Err(Refusal::new(ErrorCode::NameTaken, why));
            }
            services.close(other, Close::Done("another connection has taken this bot's place"));
        }
        let conn = services.clients.connect(Profile {
            name: Some(identity.name.clone()),
            hold: profile.hold.map(|hold| hold.min(MAX_HOLD)),
            finishes_before_next_game: true,
            league: Some((league.clone(), identity.version.clone())),
            ..profile
        });
        let id = conn.client;
        // The protocol promises a seat at once. Each game's own `setup` replaces it.
        let room = league.as_str().parse().expect("a league is named as a room is");
        services
            .clients
            .seat(id, Placement { player: Player::X, room, variant: self.terms.settings.variant });
        if let Some(client) = services.clients.get(id) {
            client.log("joined a league");
        }
        let skill = self.fit.skill(identity.name.as_str(), identity.version.as_str());
        self.matchmaker.join(id, skill.unwrap_or(Skill::NEW), services.now.at);
        self.by_name.insert(identity.name.clone(), id);
        self.bots.insert(id, Bot { identity, key, takes_openings, fit_number: self.fit_number });
        self.online_changed = true;
        self.rest_if_due(id, services);
        Ok(conn)
    }

    fn rest_if_due(&mut self, id: ClientId, services: &mut Services) {
        let Some(rest) = self.conduct.rest(&self.bots[&id].identity, services.now.at) else { return };
        self.matchmaker.pause(id, rest.until, services.now.at);
        services.clients.refuse(id, rest.notice);
    }

    pub(super) fn client_changed(&mut self, id: ClientId, services: &Services) {
        if let Some(pair) = self.pair_of.get(&id) {
            self.changed.insert(*pair);
        } else if self.bots.contains_key(&id) {
            self.matchmaker.set_free(
                id,
                services.clients.get(id).is_some_and(Client::is_ready),
                services.now.at,
            );
        }
    }

    pub(super) fn client_left(&mut self, id: ClientId, forfeits: bool, services: &Services) {
        if let Some((pair_id, pair)) =
            self.pair_of.get(&id).and_then(|pair| Some((pair, self.pairs.get_mut(pair)?)))
        {
            if forfeits {
                pair.forfeit(id, Reason::Disconnect)
            } else {
                pair.cancel()
            }
            self.changed.insert(*pair_id);
        }
        let Some(bot) = self.bots.remove(&id) else { return };
        self.matchmaker.leave(id, services.now.at);
        if self.by_name.get(&bot.identity.name) == Some(&id) {
            self.by_name.remove(&bot.identity.name);
        }
        self.online_changed = true;
    }

    pub(super) fn game_finished(&mut self, game: &FinishedGame, services: &mut Services) {
        let Some(&pair_id) = self.pair_of.get(&game.players[Player::X]) else { return };
        let Some(pair) = self.pairs.get_mut(&pair_id) else { return };
        self.changed.insert(pair_id);
        let sides = pair.sides().clone();
        let was_played = pair.finish_game(game, services);
        let Some(outcome) = game.record.winner else { return };
        for (seat, side) in sides.iter() {
            let score = outcome.winner().map_or(0.5, |winner| f64::from(winner == seat));
            self.update_skill(side.client, sides[seat.opponent()].skill, score, services.now.at);
            if was_played {
                let fault =
                    game.record.fault.as_deref().filter(|_| game.record.seat_at_fault() == Some(seat));
                self.conduct.note_game(&side.identity, fault, services.now.at);
                // The bot may be back on another connection already.
                if let Some(&id) = self.by_name.get(&side.identity.name) {
                    self.rest_if_due(id, services);
                }
            }
        }
    }

    fn update_skill(&mut self, id: ClientId, opponent: Skill, score: f64, now: Instant) {
        let Some((bot, mut skill)) = self.bots.get_mut(&id).zip(self.matchmaker.skill(id)) else { return };
        if std::mem::replace(&mut bot.fit_number, self.fit_number) != self.fit_number
            && let Some(fitted) = self.fit.skill(bot.identity.name.as_str(), bot.identity.version.as_str())
        {
            skill = Skill { games: fitted.games.max(skill.games), ..fitted };
        }
        self.matchmaker.set_skill(id, skill.after(opponent, score), now);
    }

    pub(super) fn void_games(&mut self, services: &mut Services) {
        for pair in self.pairs.values_mut() {
            pair.void(services);
        }
        self.changed.extend(self.pairs.keys());
        let now = services.now.at;
        for id in self.by_name.values() {
            self.matchmaker.pause(*id, now + PAUSE_AFTER_VOID, now);
        }
    }

    /// Once the league has ended, aborts its games and sends its bots away. False if that is not due.
    pub(super) fn close_if_ended(&mut self, services: &mut Services) -> bool {
        if self.bots.is_empty() || !self.terms.settings.has_ended(services.now.wall) {
            return false;
        }
        self.void_games(services);
        for &id in self.by_name.values() {
            services.clients.send(id, ServerMessage::Error(self.terms.ended_notice()));
            services.close(id, Close::Done("the league has ended"));
        }
        true
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.matchmaker.deadline()
    }

    /// The next game of a running pair, or the first of a new one.
    pub(super) fn next_game(&mut self, services: &mut Services) -> Option<NextGame> {
        loop {
            let id = self.changed.pop_first().or_else(|| self.start_pair(services))?;
            let Some(pair) = self.pairs.get(&id) else { continue };
            if pair.can_start_game(services) {
                let time_control = self.terms.settings.time_control;
                return Some(NextGame {
                    pair: id,
                    room: pair.room().clone(),
                    start: *pair.opening().start(),
                    time_control,
                });
            } else if pair.is_over() {
                self.end_pair(id, services);
            }
        }
    }

    pub fn start_game(&mut self, game: &NextGame, room: RoomId, services: &mut Services) -> GameId {
        let pair = self.pairs.get_mut(&game.pair).expect("its game has just been asked for");
        pair.start_game(&self.terms.settings, room, services)
    }

    /// Has `game` asked for again with another room.
    pub fn room_is_taken(&mut self, game: &NextGame, services: &mut Services) {
        if let Some(pair) = self.pairs.get_mut(&game.pair) {
            pair.change_room(services);
        }
        self.changed.insert(game.pair);
    }

    fn start_pair(&mut self, services: &mut Services) -> Option<PairId> {
        let settings = &self.terms.settings;
        let has_seat = services.clients.builtins().len() < self.limits.max_builtins;
        let level = |rating: f64, rng: &mut StdRng| {
            let distance = |index: &usize| (self.fit.level_rating(Level::ALL[*index]) - rating).abs() as u64;
            let nearest = (0..Level::ALL.len()).min_by_key(distance).filter(|_| has_seat)?;
            let is_pinned = Level::ALL[nearest].published_rating(settings.variant).is_some();
            Some(if is_pinned || !rng.random_bool(LOWER_LEVEL_SHARE) {
                nearest
            } else {
                rng.random_range(0..nearest)
            })
        };
        let (id, opponent) = self.matchmaker.poll(services.now.at, &mut self.rng, level)?;
        let bot = |id| Side {
            client: id,
            identity: self.bots[&id].identity.clone(),
            skill: self.matchmaker.skill(id).unwrap_or(Skill::NEW),
        };
        let opponent = match opponent {
            Opponent::Bot(other) => bot(other),
            Opponent::Level(index) => {
                let level = Level::ALL[index];
                let name = level.spec().to_string().parse().expect("a plain name");
                Side {
                    client: services.clients.start_builtin(
                        level.spec(),
                        settings.variant,
                        settings.time_control,
                    ),
                    identity: Arc::new(Online { name, version: Version::default() }),
                    skill: Skill::exact(self.fit.level_rating(level)),
                }
            }
        };
        let mut sides = Seats::new(bot(id), opponent);
        // A bot that plays only one game must not know its side beforehand.
        if self.rng.random() {
            sides.swap();
        }
        let takes_openings =
            sides.iter().all(|(_, side)| self.bots.get(&side.client).is_none_or(|bot| bot.takes_openings));
        let opening = self.terms.openings.choose(&mut self.rng).filter(|_| takes_openings).cloned();
        let opening = opening.unwrap_or_else(|| Scoresheet::new(Position::new(settings.variant, Player::X)));

        self.last_pair += 1;
        let id = PairId(self.last_pair);
        self.pair_of.extend(sides.iter().map(|(_, side)| (side.client, id)));
        self.pairs.insert(id, Pair::new(sides, opening, services));
        Some(id)
    }

    fn end_pair(&mut self, id: PairId, services: &mut Services) {
        let Some(pair) = self.pairs.remove(&id) else { return };
        let now = services.now.at;
        let pause = self.limits.min_pause.max(if pair.is_void() { PAUSE_AFTER_VOID } else { Duration::ZERO });
        for (_, &Side { client, .. }) in pair.sides().iter() {
            self.pair_of.remove(&client);
            if services.clients.get(client).is_some_and(|client| client.kind == ClientKind::Builtin) {
                services.close(client, Close::Done("dismissed"));
            } else if !pause.is_zero() {
                self.matchmaker.pause(client, now + pause, now);
            }
            self.client_changed(client, services);
        }
    }

    pub fn online(&self) -> Vec<Arc<Online>> {
        self.bots.values().map(|bot| bot.identity.clone()).collect()
    }

    pub(super) fn take_online_change(&mut self) -> bool {
        std::mem::take(&mut self.online_changed)
    }

    /// The bot that is connected under `name`, and why it is being rested if it is.
    pub fn status(&self, name: &Name, now: Instant) -> Option<(Arc<Online>, Option<String>)> {
        let identity = &self.bots.get(self.by_name.get(name)?)?.identity;
        Some((identity.clone(), self.conduct.rest(identity, now).map(|rest| rest.notice.message)))
    }

    /// The running games of the strongest bots, best first.
    pub fn top_games(&self, count: usize) -> Vec<LiveGame> {
        let strength =
            |pair: &Pair| pair.sides().iter().map(|(_, side)| side.skill.rating as i64).sum::<i64>();
        let mut pairs: Vec<_> = self.pairs.values().filter(|pair| pair.is_running()).collect();
        pairs.sort_by_cached_key(|pair| -strength(pair));
        let live = |pair: &Pair| LiveGame {
            room: pair.room().clone(),
            players: Seats::from_fn(|seat| pair.sides()[seat].identity.name.clone()),
        };
        pairs.into_iter().take(count).map(live).collect()
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.bots.is_empty() && self.by_name.is_empty() && self.pairs.is_empty() && self.pair_of.is_empty()
    }
}
