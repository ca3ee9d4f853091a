//! Every game, from its start until its record is stored. Nothing here knows why two clients play each other.
//!
//! A way of pairing calls [`Games::start`] with a [`Matchup`], and announces the [`FinishedGame`] that
//! comes out of [`Games::poll_finished`].

mod clock;
mod game;
mod referee;
mod spec;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use game::Ending;
pub use game::RunningGame;
use protocol::{ErrorCode, Refusal};
pub use referee::{Answer, Verdict};
use rustc_hash::FxHashMap;
pub use spec::{CpuUse, FinishedGame, GameSpec, GameTerms, Matchup, Participant, RecordLabels, Refused};
use uttt_core::{Cell, Reason, text::printable_line};

use super::{
    clients::{ClientKind, Clients},
    output::Output,
    time::{Now, TimerTable},
};
use crate::ids::{ClientId, GameId, IdGenerator, RoomId};

/// How long a result waits for the store.
const STORE_TIMEOUT: Duration = Duration::from_secs(1);

/// Running totals for `/metrics`.
#[derive(Clone, Debug, Default)]
pub struct GameTotals {
    pub moves: u64,
    pub not_stored: u64,
    pub by_reason: BTreeMap<&'static str, u64>,
}

#[derive(Debug)]
pub struct Games {
    running: FxHashMap<GameId, Box<RunningGame>>,
    by_client: FxHashMap<ClientId, GameId>,
    /// Games that have ended and are not yet handed on.
    ended: FxHashMap<GameId, Box<FinishedGame>>,
    /// Those of `ended` that wait for the store, by the id of their record.
    storing: HashMap<String, GameId>,
    /// Those of `ended` that were lost on time and wait to be [released](Self::release), and whether each is stored.
    held: FxHashMap<GameId, bool>,
    /// Those of `held` that whoever asked for them has not been told of.
    newly_held: VecDeque<GameId>,
    /// Those of `ended` that wait no more.
    finished: VecDeque<GameId>,
    timers: TimerTable<GameId>,
    outputs: VecDeque<Output>,
    has_store: bool,
    ids: IdGenerator,
    last_id: u64,
    totals: GameTotals,
}

impl Games {
    pub fn new(ids: IdGenerator, has_store: bool) -> Self {
        Self {
            running: FxHashMap::default(),
            by_client: FxHashMap::default(),
            ended: FxHashMap::default(),
            storing: HashMap::new(),
            held: FxHashMap::default(),
            newly_held: VecDeque::new(),
            finished: VecDeque::new(),
            timers: TimerTable::default(),
            outputs: VecDeque::new(),
            has_store,
            ids,
            last_id: 0,
            totals: GameTotals::default(),
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub fn has_finished(&self) -> bool {
        !self.finished.is_empty()
    }

    pub fn poll_finished(&mut self) -> Option<Box<FinishedGame>> {
        self.ended.remove(&self.finished.pop_front()?)
    }

    /// A game that has just been lost on time and is held, and the client that was late.
    pub fn poll_held(&mut self) -> Option<(GameId, ClientId)> {
        let game = self.ended.get(&self.newly_held.pop_front()?)?;
        Some((game.game, game.players[game.record.seat_at_fault()?]))
    }

    /// Lets a held game go on to the store, with its result unless it `is_void`.
    pub fn release(&mut self, id: GameId, is_void: bool, now: Instant) {
        let Some((store, mut game)) =
            self.held.remove(&id).and_then(|store| Some((store, self.ended.remove(&id)?)))
        else {
            return;
        };
        if is_void {
            tracing::warn!(
                game = game.record.id,
                "a game that was lost on time is void, since the server may be at fault"
            );
            game.abort();
        }
        self.hand_on(game, store, now);
    }

    pub fn totals(&self) -> &GameTotals {
        &self.totals
    }

    pub fn running(&self, id: GameId) -> Option<&RunningGame> {
        self.running.get(&id).map(Box::as_ref)
    }

    /// A game that has ended, but whose players have not been told.
    pub fn ended(&self, id: GameId) -> Option<&FinishedGame> {
        self.ended.get(&id).map(Box::as_ref)
    }

    /// The game that `client` is playing.
    pub fn of(&self, client: ClientId) -> Option<&RunningGame> {
        self.running(*self.by_client.get(&client)?)
    }

    fn of_mut(&mut self, client: ClientId) -> Option<(GameId, &mut RunningGame)> {
        let id = *self.by_client.get(&client)?;
        Some((id, self.running.get_mut(&id)?))
    }

    pub fn new_record_id(&mut self, now: SystemTime) -> String {
        self.ids.record_id(now)
    }

    /// Starts a game between clients that are ready and have been told their seats.
    pub fn start(&mut self, matchup: Matchup, clients: &mut Clients, now: Now) -> GameId {
        let game = RunningGame::new(matchup, clients, now);
        game.prompt(clients, now.at);
        self.add(game)
    }

    /// Ends a game with `verdict` before anyone is asked for a move. Its players may have gone.
    pub fn award(&mut self, matchup: Matchup, verdict: Verdict, clients: &mut Clients, now: Now) -> GameId {
        let id = self.add(RunningGame::new(matchup, clients, now));
        self.end(id, Ending::answered(verdict), clients, now.at);
        id
    }

    fn add(&mut self, game: RunningGame) -> GameId {
        self.last_id += 1;
        let id = GameId(self.last_id);
        self.by_client.extend(game.players.iter().map(|(_, player)| (player.client, id)));
        self.timers.set(id, game.deadline());
        self.running.insert(id, Box::new(game));
        id
    }

    /// Takes a move from `client`, or the reason why its message was none. Returns the room that has changed.
    /// A refusal is for the caller to send, and then to pass to [`ask_again`](Self::ask_again).
    pub fn answer(
        &mut self,
        client: ClientId,
        answer: Result<Answer, Refusal>,
        clients: &mut Clients,
        now: Instant,
    ) -> Result<RoomId, Refusal> {
        let (id, game) = match self.of_mut(client) {
            Some((id, game)) if game.is_on_turn(client) => (id, game),
            Some(_) => return Err(out_of_turn(answer, "It is not your turn")),
            None => return Err(out_of_turn(answer, "No game is running")),
        };
        let room = game.room;
        match game.play(answer?, now)? {
            Some(verdict) => self.end(id, Ending::answered(verdict), clients, now),
            None => {
                game.prompt(clients, now);
                let deadline = game.deadline();
                self.timers.set(id, deadline);
            }
        }
        self.totals.moves += 1;
        Ok(room)
    }

    /// Prompts a client again whose answer on turn was refused, unless that has lost an agent the game.
    pub fn ask_again(&mut self, client: ClientId, refusal: &Refusal, clients: &mut Clients, now: Instant) {
        let Some((id, game)) = self.of_mut(client).filter(|(_, game)| game.is_on_turn(client)) else {
            return;
        };
        let is_human = clients.get(client).is_some_and(|client| client.kind == ClientKind::Human);
        if !is_human && let Some(verdict) = game.referee.count_refusal(refusal) {
            self.end(id, Ending::answered(verdict), clients, now);
        } else {
            self.resend_state(client, clients, now);
        }
    }

    pub fn resend_state(&self, client: ClientId, clients: &mut Clients, now: Instant) {
        if let Some(game) = self.of(client) {
            clients.send_state([client; 2], game.referee.state_with_moves(now));
        }
    }

    /// Keeps a refused message as evidence, if its sender is in a game.
    pub fn note_refusal(&mut self, client: ClientId, text: &[u8], refusal: &Refusal, cell: Option<Cell>) {
        if let Some((_, game)) = self.of_mut(client) {
            game.note_refusal(client, text, refusal, cell);
        }
    }

    pub fn note_cpu_use(&mut self, client: ClientId, cpu: CpuUse) {
        if let Some((_, game)) = self.of_mut(client) {
            game.note_cpu_use(client, cpu);
        }
    }

    pub fn resign(&mut self, client: ClientId, clients: &mut Clients, now: Instant) -> Result<(), Refusal> {
        let (id, game) = self.of_mut(client).ok_or_else(|| {
            Refusal::new(ErrorCode::NotYourTurn, "No game is running, so there is none to resign.")
        })?;
        let ending = game.concede(client, Reason::Resign, now, clients);
        self.end(id, ending, clients, now);
        Ok(())
    }

    /// Undoes the last move of a person who plays a built-in player.
    pub fn take_back(
        &mut self,
        client: ClientId,
        clients: &mut Clients,
        now: Instant,
    ) -> Result<(), Refusal> {
        let (id, game) = self.of_mut(client).ok_or_else(no_game)?;
        game.take_back(client, now)?;
        game.prompt(clients, now);
        let deadline = game.deadline();
        self.timers.set(id, deadline);
        Ok(())
    }

    /// Notes that a person who plays a built-in player is given a hint.
    pub fn note_hint(&mut self, client: ClientId) -> Result<(), Refusal> {
        self.of_mut(client).ok_or_else(no_game)?.1.assist(client)
    }

    /// Keeps the exception of a client that is about to leave, for its game's record.
    pub fn note_crash(&mut self, client: ClientId, exception: &str) {
        if let Some((_, game)) = self.of_mut(client) {
            // In quotes, it is kept from the other members of a league.
            game.crash = Some(format!("crashed with \"{}\"", printable_line(exception)));
        }
    }

    /// Ends the game of a client that has left. With no time of forfeit, it is aborted.
    pub fn abandon(
        &mut self,
        client: ClientId,
        forfeits_at: Option<Instant>,
        clients: &mut Clients,
        now: Instant,
    ) {
        let Some((id, game)) = self.of_mut(client) else { return };
        let ending = match forfeits_at {
            Some(at) => game.concede(client, Reason::Disconnect, at, clients),
            None => Ending::unanswered(Verdict::ABORTED),
        };
        self.end(id, ending, clients, now);
    }

    /// Aborts every game, and waits for the store no longer.
    pub fn abort_all(&mut self, clients: &mut Clients, now: Instant) {
        for id in self.running.keys().copied().collect::<BTreeSet<_>>() {
            self.end(id, Ending::unanswered(Verdict::ABORTED), clients, now);
        }
        for id in self.held.keys().copied().collect::<BTreeSet<_>>() {
            self.release(id, true, now);
        }
        for id in self.storing.values().copied().collect::<BTreeSet<_>>() {
            self.stop_storing(id, false);
        }
    }

    /// The store's word on a record. It comes to nothing if the game has stopped waiting.
    pub fn stored(&mut self, record_id: &str, stored: bool) {
        if let Some(&id) = self.storing.get(record_id) {
            self.stop_storing(id, stored);
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.timers.next()
    }

    /// Acts on one clock or wait for the store that has run out. False if there is none.
    pub fn expire_one(&mut self, clients: &mut Clients, now: Instant) -> bool {
        let Some(id) = self.timers.pop_expired(now) else { return false };
        if let Some(game) = self.running(id) {
            self.end(id, game.timeout(clients), clients, now);
        } else if let Some(game) = self.ended(id) {
            tracing::error!(room = game.record.room, "the store took over 1 s; playing on without it");
            self.stop_storing(id, false);
        }
        true
    }

    fn end(&mut self, id: GameId, ending: Ending, clients: &mut Clients, now: Instant) {
        let Some(game) = self.running.remove(&id) else { return };
        for (_, player) in game.players.iter() {
            self.by_client.remove(&player.client);
        }
        let store = game.terms.store && self.has_store && !ending.is_void;
        let is_held = game.terms.holds_timeouts && ending.is_timeout;
        let game = Box::new(game.finish(id, ending, clients, now));
        if is_held {
            self.timers.set(id, None);
            self.held.insert(id, store);
            self.newly_held.push_back(id);
            self.ended.insert(id, game);
        } else {
            self.hand_on(game, store, now);
        }
    }

    fn hand_on(&mut self, game: Box<FinishedGame>, store: bool, now: Instant) {
        let id = game.game;
        *self.totals.by_reason.entry(game.record.reason.as_str()).or_default() += 1;
        self.timers.set(id, store.then(|| now + STORE_TIMEOUT));
        if store {
            self.storing.insert(game.record.id.clone(), id);
            self.outputs.push_back(Output::Store(Box::new(game.record.clone()), game.addresses));
        } else {
            self.finished.push_back(id);
        }
        self.ended.insert(id, game);
    }

    fn stop_storing(&mut self, id: GameId, stored: bool) {
        let Some(game) = self.ended.get_mut(&id) else { return };
        game.game_over.stored = stored;
        self.totals.not_stored += u64::from(!stored);
        self.storing.remove(&game.record.id);
        self.timers.set(id, None);
        self.finished.push_back(id);
    }

    #[cfg(test)]
    pub fn is_storing(&self, record_id: &str) -> bool {
        self.storing.contains_key(record_id)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
            && self.by_client.is_empty()
            && self.ended.is_empty()
            && self.storing.is_empty()
    }
}

fn no_game() -> Refusal {
    Refusal::new(ErrorCode::NotYourTurn, "No game is running.")
}

/// A message that is no move at all keeps its own refusal.
fn out_of_turn(answer: Result<Answer, Refusal>, why: &str) -> Refusal {
    answer.err().filter(|refusal| refusal.code != ErrorCode::IllegalMove).unwrap_or_else(|| {
        let advice = format!("{why}. Move only on a state whose current_turn is your player_id.");
        Refusal::new(ErrorCode::NotYourTurn, advice)
    })
}
