//! The pairs of games between one league's bots.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant, UNIX_EPOCH},
};

use engine::Level;
use protocol::{ErrorCode, LeagueName, Name, Refusal, RoomName, ServerMessage, Version};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use ratings::{Matchmaker, Opponent, Skill};
use rustc_hash::FxHashMap;
use serde::Serialize;
use store::league::{Charter, Fit, Online};
use uttt_core::{Player, Position, Reason, Scoresheet, Seats, TimeControl};

use super::{
    admission::{Applicant, LeagueTerms},
    allowance::{Allowance, Stocks},
    conduct::Conduct,
    entrants::Entrants,
    outage::Outages,
    pair::{Pair, Side},
};
use crate::{
    ids::{ClientId, ConnId, GameId, IdGenerator, RoomId},
    lobby::{
        clients::{Client, ClientKind, Placement, Profile},
        games::FinishedGame,
        output::Close,
        services::Services,
        time::TimerTable,
    },
};

/// The longest that a protocol 2 bot whose link has dropped is waited for.
const MAX_HOLD: Duration = Duration::from_secs(10);
/// After a void game, links that have failed meanwhile get this long to be noticed.
const PAUSE_AFTER_VOID: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct PairId(u64);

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
    pub league: LeagueName,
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
    entrants: Entrants,
    matchmaker: Matchmaker<ClientId>,
    pairs: BTreeMap<PairId, Pair>,
    /// The pair that each bot or level is in.
    pair_of: FxHashMap<ClientId, PairId>,
    /// The pairs that may be over, or ready for their next game.
    changed: BTreeSet<PairId>,
    last_pair: u64,
    /// The `sequence` of the latest pair.
    last_sequence: i64,
    /// When each bot's pause after its last pair ends. Meanwhile others may book it, as if it still played.
    pauses: TimerTable<ClientId>,
    conduct: Conduct,
    stocks: Stocks,
    outages: Outages,
    limits: Limits,
    rng: StdRng,
}

impl Ladder {
    pub(super) fn new(terms: Arc<LeagueTerms>, limits: Limits, mut ids: IdGenerator) -> Self {
        Self {
            entrants: Entrants::new(Fit::empty(Charter::blank(terms.settings.clone(), None))),
            terms,
            matchmaker: Matchmaker::default(),
            pairs: BTreeMap::new(),
            pair_of: FxHashMap::default(),
            changed: BTreeSet::new(),
            last_pair: 0,
            last_sequence: 0,
            pauses: TimerTable::default(),
            conduct: Conduct::default(),
            stocks: Stocks::new(Allowance::MAX),
            outages: Outages::default(),
            limits,
            rng: StdRng::seed_from_u64(ids.seed()),
        }
    }

    pub(super) fn terms(&self) -> &LeagueTerms {
        &self.terms
    }

    /// Takes what the store has to say: the highest `sequence` of its games, and what each member has room for.
    pub(super) fn set_stored(&mut self, last_sequence: i64, allowance: Allowance) {
        self.last_sequence = self.last_sequence.max(last_sequence);
        self.stocks.allowance = allowance;
    }

    pub(super) fn set_terms(&mut self, terms: Arc<LeagueTerms>, services: &mut Services) {
        if !Arc::ptr_eq(&terms, &self.terms) {
            self.entrants.hold_to(&terms, services);
            self.terms = terms;
        }
    }

    /// Takes new ratings, and returns the old ones.
    pub fn set_fit(&mut self, fit: Arc<Fit>) -> Arc<Fit> {
        self.entrants.set_fit(fit)
    }

    pub(super) fn join(
        &mut self,
        applicant: Applicant,
        profile: Profile,
        services: &mut Services,
    ) -> Result<ConnId, Refusal> {
        let Applicant { league, identity, key, .. } = &applicant;
        if let Some(other) = self.entrants.named(&identity.name) {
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
        self.matchmaker.join(id, self.entrants.add(id, applicant), services.now.at);
        self.rest_if_due(id, services);
        if let Some((until, why)) = self.wait_for_allowance(id, services.now.at) {
            self.matchmaker.pause(id, until, services.now.at);
            services.clients.send(id, ServerMessage::Error(Refusal::new(ErrorCode::Rested, why)));
        }
        Ok(conn)
    }

    fn rest_if_due(&mut self, id: ClientId, services: &mut Services) {
        let Some(rest) = self.entrants.identity(id).and_then(|bot| self.conduct.rest(bot, services.now.at))
        else {
            return;
        };
        self.matchmaker.pause(id, rest.until, services.now.at);
        services.clients.refuse(id, rest.notice);
    }

    /// Until when a bot must wait because its member has played all that it may, and that in words.
    fn wait_for_allowance(&self, id: ClientId, now: Instant) -> Option<(Instant, String)> {
        let until = self.stocks.next_pair_at(
            &self.entrants.identity(id)?.name,
            self.matchmaker.skill(id)?.games,
            now,
        )?;
        let why = format!(
            "This bot's next games are in {} min. Its member has played its share for now, and gets {} games a day.",
            (until - now).as_secs().div_ceil(60),
            self.stocks.allowance.games_a_day
        );
        Some((until, why))
    }

    pub(super) fn client_changed(&mut self, id: ClientId, services: &Services) {
        if let Some(pair) = self.pair_of.get(&id) {
            self.changed.insert(*pair);
        } else if self.entrants.contains(id) && !self.pauses.contains(id) {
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
        if self.entrants.remove(id) {
            self.matchmaker.leave(id, services.now.at);
            self.pauses.set(id, None);
            self.outages.forget(id);
        }
    }

    pub(super) fn game_finished(&mut self, game: &FinishedGame, services: &mut Services) {
        let Some(&pair_id) = self.pair_of.get(&game.players[Player::X]) else { return };
        let Some(pair) = self.pairs.get_mut(&pair_id) else { return };
        self.changed.insert(pair_id);
        let sides = pair.sides().clone();
        let was_played = pair.finish_game(game, services);
        self.outages.note_game(game, |client| self.entrants.contains(client));
        for (_, side) in sides.iter().filter(|(_, side)| Level::named(side.identity.name.as_str()).is_none())
        {
            self.stocks.spend_game(&side.identity.name, services.now.at);
        }
        let Some(outcome) = game.record.winner else { return };
        for (seat, side) in sides.iter() {
            let score = outcome.winner().map_or(0.5, |winner| f64::from(winner == seat));
            self.update_skill(side.client, sides[seat.opponent()].skill, score, services.now.at);
            if was_played {
                let fault =
                    game.record.fault.as_deref().filter(|_| game.record.seat_at_fault() == Some(seat));
                self.conduct.note_game(&side.identity, fault, services.now.at);
                // The bot may be back on another connection already.
                if let Some(id) = self.entrants.named(&side.identity.name) {
                    self.rest_if_due(id, services);
                }
            }
        }
    }

    fn update_skill(&mut self, id: ClientId, opponent: Skill, score: f64, now: Instant) {
        if let Some(skill) = self.matchmaker.skill(id) {
            self.matchmaker.set_skill(id, self.entrants.refitted(id, skill).after(opponent, score), now);
        }
    }

    /// Takes a game that `late` has lost on time, if that is one of its bots.
    pub(super) fn game_held(&mut self, game: GameId, late: ClientId, services: &mut Services) {
        if self.pair_of.contains_key(&late) {
            self.outages.hold(game, late, services);
            self.rule_on_timeouts(services);
        }
    }

    fn rule_on_timeouts(&mut self, services: &mut Services) {
        let Some(silent) = self.outages.rule(self.entrants.ids(), services) else { return };
        tracing::warn!(
            league = self.terms.settings.name.as_str(),
            bots = silent.len(),
            "most bots fell silent at once"
        );
        for id in silent.iter().filter_map(|bot| self.pair_of.get(bot)) {
            self.pairs.entry(*id).and_modify(|pair| pair.void(services));
            self.changed.insert(*id);
        }
    }

    pub(super) fn void_games(&mut self, services: &mut Services) {
        self.outages.void_all(services);
        for pair in self.pairs.values_mut() {
            pair.void(services);
        }
        self.changed.extend(self.pairs.keys());
        let now = services.now.at;
        for id in self.entrants.ids() {
            self.matchmaker.pause(id, now + PAUSE_AFTER_VOID, now);
        }
    }

    /// Once the league has ended, aborts its games and sends its bots away. False if that is not due.
    fn close_if_ended(&mut self, services: &mut Services) -> bool {
        if self.entrants.is_empty() || !self.terms.settings.has_ended(services.now.wall) {
            return false;
        }
        self.void_games(services);
        for id in self.entrants.ids() {
            services.clients.send(id, ServerMessage::Error(self.terms.ended_notice()));
            services.close(id, Close::Done("the league has ended"));
        }
        true
    }

    /// Whether it has ended, and has handed on its last game.
    pub(super) fn is_over(&self, services: &Services) -> bool {
        self.terms.settings.has_ended(services.now.wall) && self.entrants.is_empty() && self.pairs.is_empty()
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.matchmaker.deadline(), self.pauses.next(), self.outages.deadline()].into_iter().flatten().min()
    }

    /// Acts on one wait of its own that is over. False if there is none.
    pub(super) fn expire_one(&mut self, services: &mut Services) -> bool {
        if let Some(id) = self.pauses.pop_expired(services.now.at) {
            self.client_changed(id, services);
        } else if self.outages.deadline().is_some_and(|deadline| deadline <= services.now.at) {
            self.rule_on_timeouts(services);
        } else {
            return self.close_if_ended(services);
        }
        true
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
                    league: self.terms.settings.name.clone(),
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
            has_seat.then(|| self.entrants.level_for(rating, settings.variant, rng))
        };
        let (id, opponent) = self.matchmaker.poll(services.now.at, &mut self.rng, level)?;
        let bot = |id| Side {
            client: id,
            identity: self.entrants.identity(id).expect("the matchmaker has only entrants").clone(),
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
                    skill: Skill::exact(self.entrants.level_rating(level)),
                }
            }
        };
        let mut sides = Seats::new(bot(id), opponent);
        // A bot that plays only one game must not know its side beforehand.
        if self.rng.random() {
            sides.swap();
        }
        let takes_openings = sides.iter().all(|(_, side)| self.entrants.takes_openings(side.client));
        let opening = self.terms.openings.choose(&mut self.rng).filter(|_| takes_openings).cloned();
        let opening = opening.unwrap_or_else(|| Scoresheet::new(Position::new(settings.variant, Player::X)));

        // The time keeps the order of two copies of the database that are merged later.
        let ms = services.now.wall.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        self.last_sequence = self.last_sequence.saturating_add(1).max(ms as i64);
        self.last_pair += 1;
        let id = PairId(self.last_pair);
        self.pair_of.extend(sides.iter().map(|(_, side)| (side.client, id)));
        self.pairs.insert(id, Pair::new(sides, opening, self.last_sequence, services));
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
            } else if let Some((until, _)) = self.wait_for_allowance(client, now) {
                self.matchmaker.pause(client, until.max(now + pause), now);
            } else if !pause.is_zero() && self.entrants.contains(client) {
                self.pauses.set(client, Some(now + pause));
            }
            self.client_changed(client, services);
        }
    }

    pub fn online(&self) -> Vec<Arc<Online>> {
        self.entrants.online()
    }

    pub(super) fn take_online_change(&mut self) -> bool {
        self.entrants.take_change()
    }

    /// The bot that is connected under `name`, if one is, and why that name is being rested, if it is.
    pub fn status(&self, name: &Name, now: Instant) -> (Option<Arc<Online>>, Option<String>) {
        let Some((id, bot)) =
            self.entrants.named(name).and_then(|id| Some((id, self.entrants.identity(id)?)))
        else {
            return (None, self.conduct.rest_of_absent(name, now).map(|rest| rest.notice.message));
        };
        let rest = self.conduct.rest(bot, now).map(|rest| rest.notice.message);
        (Some(bot.clone()), rest.or_else(|| Some(self.wait_for_allowance(id, now)?.1)))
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
        self.entrants.is_empty()
            && self.pairs.is_empty()
            && self.pair_of.is_empty()
            && self.outages.is_empty()
    }
}
