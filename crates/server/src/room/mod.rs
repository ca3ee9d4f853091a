//! A room: two seats, their viewers, and one game after another. Like the referee, it does no I/O.

mod answers;
mod games;
mod hosted;
mod occupant;
mod seating;
mod settings;
mod shown;

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

pub use hosted::{FinishedGame, GameSpec, Presence, Refused};
pub use occupant::{Kind, Link, Occupant};
use protocol::{LastResult, RefusedMove, RoomName};
pub use settings::Settings;
pub use shown::Summary;
use uttt_core::{Outcome, Player, Score, Seats};

use crate::{
    context::{Close, ConnId, Context, RoomId},
    referee::Referee,
};

/// How long a plain agent in a room with a clock may owe an answer before it is closed.
const PLAIN_PATIENCE: Duration = Duration::from_secs(30);
/// How long an arena waits for a protocol 2 agent's late answer, which it need not send.
const NUMBERED_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// `main`, and the rooms that the lobby opens for players who name none.
    Pairing,
    Named,
    /// Where an arena's bot waits between games. Nobody can see or name it.
    Bench,
}

#[derive(Debug)]
enum Stage {
    /// The next game starts once both seats are ready and any pause has passed.
    Idle {
        pause_until: Option<Instant>,
    },
    Playing,
    /// A game has ended, and its players hear of it once its record is on disk.
    Storing {
        until: Instant,
        ending: Box<games::Ending>,
    },
    SeriesOver(Outcome),
}

#[derive(Debug)]
pub struct Room {
    pub id: RoomId,
    pub name: RoomName,
    pub purpose: Purpose,
    pub settings: Settings,
    /// What the next player to find the room vacant starts from: the defaults, and what viewers gave.
    pub preset: Settings,
    pub viewers: BTreeSet<ConnId>,
    seats: Seats<Option<Occupant>>,
    stage: Stage,
    /// The running game, or between games the last one.
    game: Option<games::Current>,
    hosting: Option<hosted::Hosting>,
    score: Score,
    next_starter: Player,
    last_result: Option<LastResult>,
    refused: Option<RefusedMove>,
}

impl Room {
    pub fn new(id: RoomId, name: RoomName, purpose: Purpose, settings: Settings) -> Self {
        Self {
            id,
            name,
            purpose,
            preset: settings.clone(),
            viewers: BTreeSet::new(),
            seats: Seats::default(),
            stage: Stage::Idle { pause_until: None },
            game: None,
            hosting: None,
            score: Score::default(),
            next_starter: settings.first_starter(),
            settings,
            last_result: None,
            refused: None,
        }
    }

    /// Changes the settings of a vacant room.
    pub fn configure(&mut self, settings: Settings) {
        if settings != self.settings {
            (self.settings, self.game, self.refused) = (settings, None, None);
            self.restart_series();
        }
    }

    pub fn occupants(&self) -> impl Iterator<Item = (Player, &Occupant)> {
        self.seats.iter().filter_map(|(seat, occupant)| Some((seat, occupant.as_ref()?)))
    }

    pub fn occupant(&self, seat: Player) -> Option<&Occupant> {
        self.seats[seat].as_ref()
    }

    pub fn find(&self, wanted: impl Fn(&Occupant) -> bool) -> Option<Player> {
        self.occupants().find(|(_, occupant)| wanted(occupant)).map(|(seat, _)| seat)
    }

    fn occupants_mut(&mut self, mut change: impl FnMut(&mut Occupant)) {
        for seat in Player::BOTH {
            self.seats[seat].iter_mut().for_each(&mut change);
        }
    }

    pub fn is_vacant(&self) -> bool {
        self.occupants().next().is_none()
    }

    pub fn is_storing(&self) -> bool {
        matches!(self.stage, Stage::Storing { .. })
    }

    /// The referee, while a game is running.
    fn referee(&self) -> Option<&Referee> {
        self.game.as_ref().filter(|_| matches!(self.stage, Stage::Playing)).map(|game| &game.referee)
    }

    /// When the room stops waiting for `occupant` to come back or to answer.
    fn patience_ends(&self, occupant: &Occupant) -> Option<Instant> {
        match occupant.link {
            Link::Held { until, .. } => Some(until),
            Link::Live(_) if !occupant.is_behind() => None,
            Link::Live(_) if occupant.kind != Kind::Plain => Some(occupant.owes_since? + NUMBERED_PATIENCE),
            Link::Live(_) => {
                let timed = self.settings.move_ms > 0 || occupant.ticket.is_some();
                Some(occupant.owes_since.filter(|_| timed)? + PLAIN_PATIENCE)
            }
        }
    }

    /// When [`advance`](Self::advance) next has something to do by itself.
    pub fn deadline(&self) -> Option<Instant> {
        let of_stage = match self.stage {
            Stage::Idle { pause_until } => pause_until,
            Stage::Playing => self.referee().and_then(Referee::deadline),
            Stage::Storing { until, .. } => Some(until),
            Stage::SeriesOver(_) => None,
        };
        self.occupants().filter_map(|(_, occupant)| self.patience_ends(occupant)).chain(of_stage).min()
    }

    /// Does all that is due: acts on deadlines, sends idle built-in players away, and starts a game.
    pub fn advance(&mut self, watched: bool, cx: &mut Context) {
        let now = cx.now.at;
        if let Some(verdict) = self.referee().and_then(|referee| referee.timeout(now)) {
            self.end_game(verdict, false, cx);
        }
        for seat in Player::BOTH {
            if self
                .occupant(seat)
                .and_then(|occupant| self.patience_ends(occupant))
                .is_some_and(|end| end <= now)
            {
                match &mut self.seats[seat] {
                    Some(late) if late.conn().is_some() && late.kind != Kind::Plain => late.owes_since = None,
                    _ => self.leave(seat, Close::NeverAnswered, cx),
                }
            }
        }
        if matches!(self.stage, Stage::Storing { until, .. } if until <= now) {
            tracing::error!(room = self.name.as_str(), "the store took over 1 s; playing on without it");
            self.announce(false, cx);
        }
        if self.find(|occupant| !occupant.is_builtin() || watched && occupant.kind == Kind::Guest).is_none() {
            self.dismiss(|_, _| true, cx);
        }
        if let Stage::Idle { pause_until } = &mut self.stage {
            pause_until.take_if(|until| *until <= now);
            let due = pause_until.is_none() && self.hosting.is_none();
            if due && self.occupants().filter(|(_, occupant)| occupant.is_ready()).count() == 2 {
                self.start_next_game(cx);
            }
        }
    }
}
