//! One game between two clients: prompting them, and turning its end into a record.

use std::{
    net::IpAddr,
    time::{Duration, Instant, SystemTime},
};

use protocol::{ErrorCode, Refusal, RoomName};
use uttt_core::{Cell, Outcome, Player, Reason, Record, Seats, text::without_quotation};

use super::{
    referee::{Answer, Referee, Verdict},
    spec::{CpuUse, FinishedGame, GameTerms, Matchup, Participant, Refused, game_over},
};
use crate::{
    ids::{ClientId, GameId, RoomId},
    lobby::{
        clients::{Client, ClientKind, Clients, Unanswered},
        output::Prompt,
        time::Now,
    },
};

/// Enough to explain any fault, however many more a bot commits.
const MAX_REFUSALS_KEPT: usize = 32;
const MAX_REFUSED_BYTES: usize = 200;

/// How long past its clock a built-in player is waited for, before its game is aborted.
const BUILTIN_TIMEOUT: Duration = Duration::from_secs(60);

/// A verdict, and what it leaves the side on turn owing.
#[derive(Debug)]
pub(super) struct Ending {
    verdict: Verdict,
    answered: bool,
    unresponsive: bool,
    /// The game was never played, so it is not stored.
    pub is_void: bool,
    /// A client's time ran out.
    pub is_timeout: bool,
}

impl Ending {
    pub fn answered(verdict: Verdict) -> Self {
        Self { verdict, answered: true, unresponsive: false, is_void: false, is_timeout: false }
    }

    pub fn unanswered(verdict: Verdict) -> Self {
        Self { verdict, answered: false, unresponsive: false, is_void: false, is_timeout: false }
    }

    fn timeout(verdict: Verdict) -> Self {
        Self { is_timeout: true, ..Self::unanswered(verdict) }
    }
}

/// How the machine has treated a built-in player.
#[derive(Clone, Copy, Debug, Default)]
struct BuiltinSide {
    cpu: CpuUse,
    overran: bool,
}

/// Outside this module a game is only ever lent to be read.
#[derive(Debug)]
pub struct RunningGame {
    pub room: RoomId,
    room_name: RoomName,
    pub players: Seats<Participant>,
    builtins: Seats<Option<BuiltinSide>>,
    is_person: Seats<bool>,
    addresses: Seats<Option<IpAddr>>,
    /// Whether a person has had a takeback or a hint.
    pub is_assisted: bool,
    /// The fault of a player that has said why it leaves.
    pub(super) crash: Option<String>,
    pub referee: Referee,
    pub(super) terms: GameTerms,
    opening_plies: u32,
    started_at: SystemTime,
    refusals: Vec<Refused>,
}

impl RunningGame {
    pub fn new(Matchup { spec, room, players, terms }: Matchup, clients: &Clients, now: Now) -> Self {
        let [x, o] = Player::BOTH.map(|seat| clients.get(players[seat].client));
        let turn = [x, o].into_iter().flatten().map(|client| client.next_turn).max().unwrap_or(1);
        let builtin =
            |client: Option<&Client>| (client?.kind == ClientKind::Builtin).then(BuiltinSide::default);
        let is_person =
            |client: Option<&Client>| client.is_some_and(|client| client.kind == ClientKind::Human);

        Self {
            room,
            room_name: spec.room,
            builtins: Seats::new(builtin(x), builtin(o)),
            is_person: Seats::new(is_person(x), is_person(o)),
            addresses: Seats::new(x.and_then(Client::address), o.and_then(Client::address)),
            is_assisted: false,
            crash: None,
            terms,
            players,
            opening_plies: spec.sheet.moves().len() as u32,
            started_at: now.wall,
            referee: Referee::new(spec.id, spec.sheet, spec.time_control, turn, now.at),
            refusals: Vec::new(),
        }
    }

    /// The side that `client` plays: of two, the one on turn.
    pub fn seat_of(&self, client: ClientId) -> Player {
        let to_move = self.referee.to_move();
        if self.players[to_move].client == client { to_move } else { to_move.opponent() }
    }

    pub fn is_on_turn(&self, client: ClientId) -> bool {
        self.players[self.referee.to_move()].client == client
    }

    /// Tells both players the position, which prompts the one on turn.
    pub(super) fn prompt(&self, clients: &mut Clients, now: Instant) {
        let to_move = self.referee.to_move();
        // The player on turn first, since only its clock is running.
        let order = [to_move, to_move.opponent()].map(|seat| self.players[seat].client);
        let is_first = self.referee.sheet().moves().len() == self.opening_plies as usize;
        let state = if is_first { self.referee.state_with_moves(now) } else { self.referee.state(now) };
        clients.send_state(order, state);
        if self.builtins[to_move].is_some() {
            let prompt = Prompt {
                position: *self.referee.position(),
                turn: self.referee.turn(),
                clock: self.referee.turn_clock(now).filter(|_| !self.terms.untimed_builtins),
                paced: self.terms.paced,
            };
            clients.prompt(order[0], prompt);
        }
    }

    pub(super) fn play(&mut self, answer: Answer, now: Instant) -> Result<Option<Verdict>, Refusal> {
        if let Some(builtin) = &mut self.builtins[self.referee.to_move()] {
            builtin.overran |= self.referee.clock().deadline().is_some_and(|deadline| deadline <= now);
        }
        self.referee.play(answer, now)
    }

    /// Marks the game as assisted, which only one against a built-in player may be.
    pub(super) fn assist(&mut self, client: ClientId) -> Result<(), Refusal> {
        if self.builtins[self.seat_of(client).opponent()].is_none() {
            let why = "Takebacks and hints are only for games against a built-in player.";
            return Err(Refusal::new(ErrorCode::UnknownAction, why));
        }
        self.is_assisted = true;
        Ok(())
    }

    pub(super) fn take_back(&mut self, client: ClientId, now: Instant) -> Result<(), Refusal> {
        let seat = self.seat_of(client);
        if !self.referee.has_moved(seat) {
            return Err(Refusal::new(ErrorCode::NotYourTurn, "You have no move to take back."));
        }
        self.assist(client)?;
        self.referee.take_back(seat, now);
        Ok(())
    }

    pub(super) fn note_cpu_use(&mut self, client: ClientId, cpu: CpuUse) {
        let seat = self.seat_of(client);
        if let Some(builtin) = &mut self.builtins[seat] {
            builtin.cpu += cpu;
        }
    }

    pub(super) fn note_refusal(
        &mut self,
        client: ClientId,
        text: &[u8],
        refusal: &Refusal,
        cell: Option<Cell>,
    ) {
        if self.refusals.len() == MAX_REFUSALS_KEPT {
            self.refusals.remove(0);
        }
        self.refusals.push(Refused {
            player: self.seat_of(client),
            ply: self.referee.sheet().moves().len(),
            sent: String::from_utf8_lossy(&text[..text.len().min(MAX_REFUSED_BYTES)]).into_owned(),
            refusal: refusal.clone(),
            cell,
        });
    }

    /// When the game ends by [`timeout`](Self::timeout).
    pub(super) fn deadline(&self) -> Option<Instant> {
        let grace = self.builtins[self.referee.to_move()].map_or(Duration::ZERO, |_| BUILTIN_TIMEOUT);
        Some(self.referee.clock().deadline()? + grace)
    }

    /// A built-in player is late only if the server is, so it never loses on time.
    pub(super) fn timeout(&self, clients: &Clients) -> Ending {
        let seat = self.referee.to_move();
        let is_held = clients.get(self.players[seat].client).and_then(Client::held_since).is_some();
        if is_held && self.terms.blames_dropped_link {
            let fault = "its connection dropped, and it was not back before its time ran out";
            return Ending::timeout(Verdict::forfeit(seat, Reason::Disconnect, Some(fault.into())));
        }
        if self.builtins[seat].is_none() {
            return Ending::timeout(self.referee.timeout());
        }
        tracing::error!(
            room = self.room_name.as_str(),
            "a built-in player has not answered; its game is aborted"
        );
        Ending::unanswered(Verdict::ABORTED)
    }

    /// The ending when `client` resigns or leaves `at` that time. It loses, unless it is a person who leaves
    /// before moving or keeps nobody waiting, or it gave up on an opponent that had stopped playing and that no
    /// clock would ever beat.
    pub(super) fn concede(&self, client: ClientId, reason: Reason, at: Instant, clients: &Clients) -> Ending {
        let seat = self.seat_of(client);
        let opponent = self.players[seat.opponent()].client;
        if reason == Reason::Disconnect && self.is_person[seat] && !self.terms.scheduled {
            let has_played = if opponent == client {
                !self.referee.sheet().moves().is_empty()
            } else {
                self.referee.has_moved(seat)
            };
            if !has_played {
                return Ending { is_void: true, ..Ending::unanswered(Verdict::ABORTED) };
            }
            if self.builtins[seat.opponent()].is_some() && !self.referee.clock().control().is_timed() {
                return Ending::unanswered(Verdict::ABORTED);
            }
        }
        if reason == Reason::Disconnect && opponent == client {
            return Ending::unanswered(Verdict::ABORTED);
        }
        let clock = self.referee.clock();
        let could_wait_for_ever =
            !self.is_on_turn(client) && !clock.control().is_timed() && !self.terms.scheduled;
        if could_wait_for_ever
            && clients.get(opponent).is_some_and(|it| it.is_unresponsive(at - clock.started_at()))
        {
            return Ending { unresponsive: true, ..Ending::unanswered(Verdict::ABORTED) };
        }
        let left = || self.crash.clone().unwrap_or_else(|| "its connection closed during the game".into());
        let fault = (reason == Reason::Disconnect).then(left);
        Ending {
            answered: self.is_on_turn(client),
            ..Ending::unanswered(Verdict::forfeit(seat, reason, fault))
        }
    }

    pub(super) fn finish(
        self,
        id: GameId,
        ending: Ending,
        clients: &mut Clients,
        now: Instant,
    ) -> FinishedGame {
        let Ending { verdict, answered, unresponsive, .. } = ending;
        let clock = self.referee.clock();
        let prompt =
            Unanswered { asked_at: clock.started_at(), was_timed: clock.control().is_timed(), unresponsive };
        for (seat, player) in self.players.iter() {
            let unanswered = (seat == self.referee.to_move() && !answered).then_some(prompt);
            clients.end_game(player.client, self.referee.turn() + 1, unanswered, now);
        }

        let starved =
            Seats::from_fn(|seat| self.builtins[seat].is_some_and(|it| it.overran || it.cpu.is_starved()));
        let was_starved = (starved[Player::X] || starved[Player::O]) && !self.terms.scheduled;
        let mut record =
            self.referee.record(Seats::from_fn(|seat| self.players[seat].name.to_string()), &verdict);
        record.started_at = format!("{:.0}", jiff::Timestamp::try_from(self.started_at).unwrap_or_default());
        record.room = self.room_name.to_string();
        record.assisted = self.is_assisted;
        record.rated =
            self.terms.rated && record.position.is_none() && record.winner.is_some() && !was_starved;
        let is_discreet = self.terms.labels.is_some();
        let fault = verdict
            .fault
            .as_ref()
            .map(|fault| if is_discreet { without_quotation(fault) } else { fault.clone() });
        log_result(&record, fault.as_deref(), was_starved);
        if self.terms.scheduled {
            record.opening_plies = Some(self.opening_plies);
            record.fault = verdict.fault;
        }
        if let Some(labels) = self.terms.labels {
            record.league = Some(labels.league);
            record.league_id = labels.league_id;
            record.sequence = Some(labels.sequence);
            record.versions = Some(labels.versions);
        }

        FinishedGame {
            game_over: game_over(&record, self.referee.sheet()),
            record,
            times: self.referee.times().into(),
            refusals: self.refusals,
            starved,
            hit_deadline: Seats::from_fn(|seat| self.builtins[seat].is_some_and(|it| it.cpu.hit_deadline)),
            game: id,
            room: self.room,
            players: Seats::from_fn(|seat| self.players[seat].client),
            addresses: self.addresses,
            sheet: self.referee.sheet().clone(),
            banks_ms: clock.banks_ms(now),
        }
    }
}

fn log_result(record: &Record, fault: Option<&str>, was_starved: bool) {
    let name = |seat| record.players[seat].as_str();
    tracing::info!(
        room = record.room,
        x = name(Player::X),
        o = name(Player::O),
        winner = record.winner.and_then(Outcome::winner).map(name),
        reason = record.reason.as_str(),
        fault,
        unrated = was_starved.then_some("a built-in player was starved of CPU time"),
        game = record.id,
        "game over"
    );
}
