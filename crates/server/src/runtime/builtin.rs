//! The driver of every in-process player. Each has a thread, so that none waits for another with its clock
//! running.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use engine::{Bot, Budget, CpuClock, Spec, StopOnDrop};
use tokio::sync::mpsc::UnboundedSender;
use uttt_core::{Cell, Variant};

use super::pool::{self, Priority};
use crate::{
    ids::ConnId,
    lobby::{CpuUse, Prompt},
};

/// The longest that a player on a public server thinks.
const MAX_THINK_TIME: Duration = Duration::from_secs(10);
/// The time between moves that a person can follow.
const PACE: Duration = Duration::from_millis(400);

/// Where a player comes from.
pub enum Source {
    /// A client asked for it, so it is kept within the server's limits and runs at a low priority.
    Spec { spec: Spec, variant: Variant, seed: u64 },
    /// The program that embeds the server built it.
    Bot { bot: Box<dyn Bot>, uses_clock: bool },
}

/// What a player's thread has to tell the lobby.
pub enum Report {
    Moved { conn: ConnId, cell: Cell, turn: u64, cpu: CpuUse },
    Failed { conn: ConnId, cause: String },
}

struct Request {
    prompt: Prompt,
    asked_at: Instant,
    budget: Budget,
}

/// The player runs until this is dropped.
pub struct Builtin {
    requests: Sender<Request>,
    max_think_time: Option<Duration>,
    search: StopOnDrop,
}

impl Builtin {
    /// Any failure, this one's too, is sent to `reports`.
    pub fn spawn(conn: ConnId, source: Source, reports: &UnboundedSender<Report>) -> Self {
        let is_limited = matches!(source, Source::Spec { .. });
        let (requests, inbox) = mpsc::channel();
        let play = {
            let reports = reports.clone();
            move || play(conn, source, &inbox, &reports)
        };
        let fail = {
            let reports = reports.clone();
            move |cause: String| drop(reports.send(Report::Failed { conn, cause }))
        };
        let on_exit = {
            let fail = fail.clone();
            move |exit: Result<Result<(), String>, pool::WorkError>| {
                exit.unwrap_or_else(|error| Err(error.to_string())).unwrap_or_else(fail);
            }
        };
        let priority = if is_limited { Priority::Low } else { Priority::Normal };
        pool::spawn(priority, play, on_exit).unwrap_or_else(|error| fail(error.to_string()));
        Self { requests, max_think_time: is_limited.then_some(MAX_THINK_TIME), search: StopOnDrop::default() }
    }

    /// Asks for a move, in place of any that it is still thinking about.
    pub fn think(&mut self, prompt: Prompt) {
        let asked_at = Instant::now();
        self.search = StopOnDrop::default();
        let budget = self.search.budget(self.max_think_time.map(|time| asked_at + time));
        // If the thread has ended, its failure is already on its way.
        let _ = self.requests.send(Request { prompt, asked_at, budget });
    }
}

fn play(
    conn: ConnId,
    source: Source,
    inbox: &Receiver<Request>,
    reports: &UnboundedSender<Report>,
) -> Result<(), String> {
    let (mut bot, uses_clock) = match source {
        Source::Bot { bot, uses_clock } => (bot, uses_clock),
        Source::Spec { spec, variant, seed } => {
            (spec.build(variant, seed, pool::LIMITS).map_err(|error| error.to_string())?, spec.uses_clock())
        }
    };
    let mut next = inbox.recv().ok();
    while let Some(Request { prompt, asked_at, budget }) = inbox.try_iter().last().or(next) {
        let own_deadline = prompt.clock.map(|clock| asked_at + bot.think_time(&prompt.position, clock));
        let budget = budget.ending_by(own_deadline);
        let cpu_clock = CpuClock::start();
        let cell =
            bot.choose(&prompt.position, &budget).ok_or_else(|| format!("no move in {}", prompt.position))?;
        let answered_at = Instant::now();
        let until = |at: Instant| budget.deadline.map_or(at, |deadline| deadline.min(at));
        let hit_deadline = until(answered_at) < answered_at;
        // A search of a fixed size plays as well on a busy machine, unless the clock cuts it short.
        let cpu = if uses_clock || hit_deadline {
            CpuUse { wanted: until(answered_at) - asked_at, got: cpu_clock.elapsed(), hit_deadline }
        } else {
            CpuUse::default()
        };
        let pause = if prompt.paced { until(asked_at + PACE) - answered_at } else { Duration::ZERO };
        next = match inbox.recv_timeout(pause) {
            Err(RecvTimeoutError::Timeout) => {
                let _ = reports.send(Report::Moved { conn, cell, turn: prompt.turn, cpu });
                inbox.recv().ok()
            }
            superseded => superseded.ok(),
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use engine::TurnClock;
    use uttt_core::{Game, Player, Position, TimeControl};

    use super::*;
    use crate::ids::ClientId;

    /// Asks for half its time, and reports the deadline that it is given.
    struct Spy(Sender<Option<Instant>>);

    impl Bot for Spy {
        fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
            self.0.send(budget.deadline).unwrap();
            position.moves().next()
        }

        fn think_time(&self, _: &Position, clock: TurnClock) -> Duration {
            clock.time_left / 2
        }
    }

    /// The seconds that the player gets, given those of its bank and of the server's cap.
    fn seconds_given(bank: Option<u32>, cap: Option<u64>) -> Option<u64> {
        let asked_at = Instant::now();
        let clock = bank.map(|seconds| {
            let control = TimeControl::default().with_bank(seconds * 1000, 0);
            TurnClock { control, time_left: control.bank().unwrap(), bank: control.bank() }
        });
        let position = Position::new(Variant::Ultimate, Player::X);
        let prompt = Prompt { position, turn: 1, clock, paced: false };
        let budget = Budget { deadline: cap.map(|cap| asked_at + Duration::from_secs(cap)), stop: None };
        let (requests, inbox) = mpsc::channel();
        requests.send(Request { prompt, asked_at, budget }).unwrap();
        drop(requests);

        let (spy, deadlines) = mpsc::channel();
        let source = Source::Bot { bot: Box::new(Spy(spy)), uses_clock: true };
        let conn = ConnId { client: ClientId(1), generation: 0 };
        play(conn, source, &inbox, &tokio::sync::mpsc::unbounded_channel().0).unwrap();
        deadlines.recv().unwrap().map(|deadline| (deadline - asked_at).as_secs())
    }

    #[test]
    fn a_player_gets_the_time_that_it_asks_for_within_the_cap() {
        assert_eq!(seconds_given(Some(60), None), Some(30));
        assert_eq!(seconds_given(Some(60), Some(10)), Some(10));
        assert_eq!(seconds_given(Some(8), Some(10)), Some(4));
        assert_eq!(seconds_given(None, Some(10)), Some(10));
        assert_eq!(seconds_given(None, None), None);
    }
}
