//! One game under the clock. The referee does no I/O: answers and the time go in, rulings come out.

use std::time::{Duration, Instant};

use protocol::{ErrorCode, Refusal, State, View};
use uttt_core::{Cell, Game, Outcome, Player, Reason, Record, Scoresheet, Seats};

/// An agent's third refused answer in one turn loses the game.
const REFUSALS_THAT_LOSE: u8 = 3;

/// The time allowed for a move.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub per_move: Duration,
    /// For each player's first move, which may have to load a model.
    pub first_move: Duration,
    /// Granted on top of what the player is told, for the trip over the wire.
    pub margin: Duration,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub winner: Option<Outcome>,
    pub reason: Reason,
    /// What the loser sent or failed to.
    pub fault: Option<String>,
}

impl Verdict {
    pub const ABORTED: Self = Self { winner: None, reason: Reason::Aborted, fault: None };

    pub fn forfeit(loser: Player, reason: Reason, fault: Option<String>) -> Self {
        Self { winner: Some(Outcome::Win(loser.opponent())), reason, fault }
    }
}

/// What became of an answer from the player on turn.
#[derive(Debug, PartialEq, Eq)]
pub struct Ruling {
    /// Why it was not played, if it was not.
    pub refusal: Option<Refusal>,
    /// How it ended the game, if it did. If not, the player to move is due a prompt.
    pub verdict: Option<Verdict>,
}

#[derive(Debug)]
pub struct Referee {
    id: String,
    sheet: Scoresheet,
    times_ms: Vec<u32>,
    clock: Option<Clock>,
    turn: u64,
    asked_at: Instant,
    refusals: u8,
    has_moved: Seats<bool>,
}

pub fn millis(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}

impl Referee {
    /// Starts the clock on `sheet`, which may hold an opening. Positions are numbered from `turn`.
    pub fn new(id: String, sheet: Scoresheet, clock: Option<Clock>, turn: u64, now: Instant) -> Self {
        let times_ms = vec![0; sheet.moves().len()];
        Self { id, sheet, times_ms, clock, turn, asked_at: now, refusals: 0, has_moved: Seats::default() }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn sheet(&self) -> &Scoresheet {
        &self.sheet
    }

    pub fn turn(&self) -> u64 {
        self.turn
    }

    pub fn to_move(&self) -> Player {
        self.sheet.position().to_move()
    }

    pub fn asked_at(&self) -> Instant {
        self.asked_at
    }

    fn allowance(&self) -> Option<Duration> {
        self.clock.map(|clock| if self.has_moved[self.to_move()] { clock.per_move } else { clock.first_move })
    }

    pub fn time_left(&self, now: Instant) -> Option<Duration> {
        self.allowance().map(|allowance| allowance.saturating_sub(now - self.asked_at))
    }

    /// When the player on turn loses on time.
    pub fn deadline(&self) -> Option<Instant> {
        Some(self.asked_at + self.allowance()? + self.clock?.margin)
    }

    pub fn timeout(&self, now: Instant) -> Option<Verdict> {
        let allowance =
            self.allowance().filter(|_| self.deadline().is_some_and(|deadline| deadline <= now))?;
        let fault = format!("no legal move within {} ms", millis(allowance));
        Some(Verdict::forfeit(self.to_move(), Reason::Timeout, Some(fault)))
    }

    /// The position as both players are told it.
    pub fn state(&self, now: Instant) -> State {
        let view = View::new(self.sheet.position(), self.sheet.moves().last().copied());
        State::new(view, self.turn, self.id.clone(), self.time_left(now).map(millis))
    }

    /// Rules on the answer of the player on turn: a cell, or why the message named none.
    /// Only if `strict` can refused answers lose the game.
    pub fn answer(&mut self, answer: Result<Cell, Refusal>, strict: bool, now: Instant) -> Ruling {
        let player = self.to_move();
        let played = answer.and_then(|cell| {
            self.sheet.play(cell).map_err(|why| Refusal::new(ErrorCode::IllegalMove, why.to_string()))
        });
        if let Err(refusal) = played {
            self.refusals += u8::from(strict);
            let verdict = (self.refusals == REFUSALS_THAT_LOSE)
                .then(|| Verdict::forfeit(player, Reason::IllegalMoves, Some(refusal.message.clone())));
            return Ruling { refusal: Some(refusal), verdict };
        }
        self.times_ms.push(millis(now - self.asked_at));
        self.has_moved[player] = true;
        (self.turn, self.asked_at, self.refusals) = (self.turn + 1, now, 0);
        let verdict =
            self.sheet.result().map(|(winner, reason)| Verdict { winner: Some(winner), reason, fault: None });
        Ruling { refusal: None, verdict }
    }

    /// The record of the game so far, ended by `verdict`.
    pub fn record(&self, players: Seats<String>, verdict: &Verdict) -> Record {
        let mut record = Record::new(self.id.clone(), players, &self.sheet);
        record.times_ms.clone_from(&self.times_ms);
        (record.winner, record.reason) = (verdict.winner, verdict.reason);
        record.move_ms = self.clock.map_or(0, |clock| millis(clock.per_move));
        record
    }
}
