//! From one game to the next: starting, ending, storing and announcing.

use std::time::{Duration, SystemTime};

use protocol::{GameOver, LastResult, SeriesOver, ServerMessage};
use uttt_core::{Game, Outcome, Player, Reason, Record, Scoresheet, Seats};

use super::{Kind, Link, Occupant, Room, Stage};
use crate::{
    context::{Close, Context, Output, Prompt},
    referee::{Clock, Referee, Verdict},
};

const STORE_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Current {
    pub(super) referee: Referee,
    started_at: SystemTime,
}

/// What a game's players are to be told, fixed when it ended: the seats may change hands meanwhile.
#[derive(Debug)]
pub(super) struct Ending {
    game_over: GameOver,
    series_over: Option<SeriesOver>,
    pub(super) series_restarted: bool,
}

impl Room {
    pub(super) fn start_next_game(&mut self, cx: &mut Context) {
        let start = self.settings.start(self.next_starter);
        if start.to_move() != self.next_starter {
            self.seats.swap();
            self.score.wins.swap();
            Player::BOTH.into_iter().for_each(|seat| self.send_setup(seat, cx));
        }
        self.start_game(cx.mint.game_id(cx.now.wall), Scoresheet::new(start), self.settings.clock(), cx);
    }

    pub(super) fn start_game(
        &mut self,
        id: String,
        sheet: Scoresheet,
        clock: Option<Clock>,
        cx: &mut Context,
    ) {
        let turn = self.occupants().map(|(_, occupant)| occupant.next_turn).max().unwrap_or(1);
        let referee = Referee::new(id, sheet, clock, turn, cx.now.at);
        (self.game, self.stage) = (Some(Current { referee, started_at: cx.now.wall }), Stage::Playing);
        self.send_state(cx);
    }

    /// Tells both players the position, which prompts the one on turn.
    pub(super) fn send_state(&self, cx: &mut Context) {
        let Some(referee) = self.referee() else { return };
        let to_move = referee.to_move();
        // The player on turn first, since only its clock is running.
        let [first, second] = [to_move, to_move.opponent()].map(|seat| self.occupant(seat)?.listener());
        if first.or(second).is_some() {
            let state = ServerMessage::State(referee.state(cx.now.at));
            cx.outputs.push_back(Output::Send([first, second.filter(|_| second != first)], state));
        }
        if let Some(bot) = self.occupant(to_move).filter(|it| it.is_builtin()).and_then(Occupant::conn) {
            let paced = self.settings.pause_ms > 0 && self.find(Occupant::is_agent).is_none();
            let (position, time_left) = (*referee.sheet().position(), referee.time_left(cx.now.at));
            cx.outputs
                .push_back(Output::Think(bot, Prompt { position, turn: referee.turn(), time_left, paced }));
        }
    }

    fn is_rated(&self, record: &Record) -> bool {
        self.occupants().all(|(_, occupant)| occupant.named && occupant.kind != Kind::Human)
            && record.players[Player::X] != record.players[Player::O]
            && self.settings.position.is_none()
            && record.winner.is_some()
            && (record.reason != Reason::Disconnect || self.hosting.is_some())
    }

    /// Ends the running game. Unless the player on turn has `answered`, it owes that answer still.
    pub(super) fn end_game(&mut self, verdict: Verdict, answered: bool, cx: &mut Context) {
        let Some(Current { referee, started_at }) = &self.game else { return };
        let names =
            Seats::from_fn(|seat| self.occupant(seat).map(|it| it.name.to_string()).unwrap_or_default());
        let mut record = referee.record(names, &verdict);
        record.started_at = format!("{:.0}", jiff::Timestamp::try_from(*started_at).unwrap_or_default());
        record.room = self.name.to_string();
        record.rated = self.is_rated(&record);
        log_result(&record, verdict.fault.as_deref());
        *cx.totals.games.entry(record.reason.as_str()).or_default() += 1;

        let mut game_over = GameOver::new(referee.sheet().position(), record.winner, record.reason);
        let (on_turn, next_turn) = (referee.to_move(), referee.turn() + 1);
        if let Some(outcome) = record.winner {
            self.score.add(outcome);
            self.next_starter = self.settings.next_starter.after(record.starter, outcome);
        }
        (game_over.game_id, game_over.last_move) = (Some(record.id.clone()), record.moves.last().copied());
        game_over.match_scores = Some(self.score.wins);
        let series_winner = self.score.series_result(self.settings.games, self.settings.first_to);
        let series_over = series_winner.map(|winner| SeriesOver::new(winner, &self.score));

        self.occupants_mut(|occupant| (occupant.awaits_result, occupant.next_turn) = (true, next_turn));
        if let Some(thinker) =
            self.seats[on_turn].as_mut().filter(|occupant| occupant.is_agent() && !answered)
        {
            thinker.owes_since = Some(cx.now.at);
        }
        self.last_result = Some(LastResult::from(&record));
        let ending = Box::new(Ending { game_over, series_over, series_restarted: false });
        self.stage = Stage::Storing { until: cx.now.at + STORE_PATIENCE, ending };
        if let Some(hosting) = &mut self.hosting {
            hosting.finish(record, verdict.fault);
        } else if self.settings.record && cx.has_store {
            return cx.outputs.push_back(Output::Store(self.id, Box::new(record)));
        }
        self.announce(false, cx);
    }

    /// The store's word on a record. It comes to nothing if the room has stopped waiting.
    pub fn stored(&mut self, game_id: &str, stored: bool, cx: &mut Context) {
        if self.last_result.as_ref().is_some_and(|result| result.game_id == game_id) {
            self.announce(stored, cx);
        }
    }

    /// Tells the players of the game being stored how it ended, and lets go of those who are done.
    pub(super) fn announce(&mut self, stored: bool, cx: &mut Context) {
        let idle = Stage::Idle { pause_until: None };
        let Ending { mut game_over, series_over, series_restarted } =
            match std::mem::replace(&mut self.stage, idle) {
                Stage::Storing { ending, .. } => *ending,
                other => return self.stage = other,
            };
        cx.totals.not_stored += u64::from(!stored && self.settings.record && cx.has_store);
        game_over.stored = stored;
        self.last_result.iter_mut().for_each(|result| result.stored = stored);
        let counts = game_over.winner.is_some();
        self.tell_players(ServerMessage::GameOver(game_over), |it| counts || it.kind != Kind::Plain, cx);
        if !series_restarted {
            let pause = Duration::from_millis(self.settings.pause_ms.into());
            let paused = Stage::Idle { pause_until: Some(cx.now.at + pause) };
            self.stage = series_over.as_ref().map_or(paused, |series| Stage::SeriesOver(series.winner));
        }
        let series_is_over = series_over.is_some();
        if let Some(series_over) = series_over {
            self.tell_players(ServerMessage::SeriesOver(series_over), |_| true, cx);
        }
        for seat in Player::BOTH {
            let Some(occupant) = self.seats[seat].as_mut().filter(|it| it.awaits_result) else { continue };
            occupant.awaits_result = false;
            occupant.games_left = occupant.games_left.map(|games| games - u32::from(counts));
            if series_is_over && occupant.is_agent() {
                self.leave(seat, Close::Done("series_over"), cx);
            } else if occupant.games_left == Some(0) {
                self.leave(seat, Close::Done("max_games"), cx);
            }
        }
    }

    fn tell_players(&mut self, message: ServerMessage, hears: impl Fn(&Occupant) -> bool, cx: &mut Context) {
        let [x, o] = Player::BOTH.map(|seat| {
            let occupant = self.seats[seat].as_mut().filter(|it| it.awaits_result && hears(it))?;
            if let Link::Held { missed, .. } = &mut occupant.link {
                missed.push(message.clone());
            }
            occupant.listener()
        });
        cx.outputs.push_back(Output::Send([x, o.filter(|_| o != x)], message));
    }

    /// Aborts any running game and closes the players.
    pub fn shut_down(&mut self, cx: &mut Context) {
        if self.referee().is_some() {
            self.end_game(Verdict::ABORTED, false, cx);
        }
        self.announce(false, cx);
        Player::BOTH.into_iter().for_each(|seat| self.leave(seat, Close::Shutdown, cx));
    }
}

fn log_result(record: &Record, fault: Option<&str>) {
    let name = |seat| record.players[seat].as_str();
    tracing::info!(
        room = record.room,
        x = name(Player::X),
        o = name(Player::O),
        winner = record.winner.and_then(Outcome::winner).map(name),
        reason = record.reason.as_str(),
        fault,
        game = record.id,
        "game over"
    );
}
