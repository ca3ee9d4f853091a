//! `uttt play`: a game or a series between people, built-in players and logs.

mod advice;
mod keyboard;
mod replay;
mod round;
mod screen;
mod seat;
mod words;

use std::{io, time::Duration};

use engine::SpecError;
pub use screen::Console;
pub use seat::{PlayerSpec, first_mark};
use uttt_core::{Game, Player, Position, Score, Scoresheet, Seats};

use self::{replay::Replay, screen::Screen, seat::Seat};
use crate::{Log, LogFile};

/// Two bots that always draw would never finish a series.
const MOST_DRAWS_IN_A_ROW: u32 = 100;

/// What to play.
#[derive(Debug)]
pub struct Plan {
    /// Who plays each mark.
    pub players: Seats<PlayerSpec>,
    /// The start position, and the moves made before the players take over.
    pub opening: Scoresheet,
    /// Whether `opening` was asked for, and so stands even where a replayed game began elsewhere.
    pub opening_is_fixed: bool,
    /// Play on until someone has this many wins. Otherwise there is one game, or all those in `replay`.
    pub first_to: Option<u32>,
    /// How long a bot or a replay takes over a move.
    pub delay_ms: u32,
    /// Fixes the bots' random choices.
    pub seed: u64,
    /// The log that `replay` players read.
    pub replay: Option<Log>,
    /// Where the moves are written.
    pub log: Option<LogFile>,
    /// Whether `log` is the file that `replay` came from, which then stays as it is until a new move.
    pub log_is_replayed: bool,
    /// Something to tell the players under the first board.
    pub notice: Option<String>,
}

/// Why play could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// A built-in player cannot play the variant.
    #[error(transparent)]
    Player(#[from] SpecError),
    /// The console failed.
    #[error(transparent)]
    Console(#[from] io::Error),
    /// The games were played, but the log is not complete.
    #[error("cannot write the log: {0}")]
    Log(io::Error),
}

struct Table<'a> {
    plan: Plan,
    seats: Seats<Seat>,
    screen: Screen<'a>,
    score: Score,
    log_failure: Option<io::Error>,
}

/// Plays until the last game ends, a person quits, or input ends.
pub fn play(plan: Plan, console: Console<'_>) -> Result<(), PlayError> {
    let [x, o] = Player::BOTH.map(|mark| Seat::new(&plan, mark));
    let (seats, screen) = (Seats::new(x?, o?), Screen::new(console));
    let mut table = Table { plan, seats, screen, score: Score::default(), log_failure: None };
    if let Some(notice) = table.plan.notice.take() {
        table.screen.note(notice);
    }
    table.series()?;
    table.log_failure.map(PlayError::Log).map_or(Ok(()), Err)
}

impl Table<'_> {
    fn series(&mut self) -> io::Result<()> {
        let mut logged = self.plan.replay.take().map(|log| log.games).unwrap_or_default().into_iter();
        let games = self.plan.first_to.is_none().then(|| logged.len().max(1).try_into().unwrap_or(u32::MAX));
        let is_series = games != Some(1);
        let (mut next, mut draws_in_a_row) = (self.plan.opening.clone(), 0);
        loop {
            let game = logged.next().unwrap_or_default();
            let start = game.start(next.start().variant()).filter(|_| !self.plan.opening_is_fixed);
            let sheet = start.map_or(next, Scoresheet::new);
            next = self.opening_after(&sheet);
            let Some(outcome) = self.round(sheet, Replay::new(game), is_series)? else { return Ok(()) };
            if !is_series {
                return Ok(());
            }
            self.score.add(outcome);
            if let Some(result) = self.score.series_result(games, self.plan.first_to) {
                return self.screen.say(words::series_result(result, &self.score, self.screen.style()));
            }
            draws_in_a_row = if outcome.winner().is_some() { 0 } else { draws_in_a_row + 1 };
            let has_person = self.seats.iter().any(|(_, seat)| seat.is_person());
            if draws_in_a_row >= MOST_DRAWS_IN_A_ROW && !has_person && logged.len() == 0 {
                return self
                    .screen
                    .say(format_args!("The series is called off after {draws_in_a_row} draws in a row."));
            }
            if !self.screen.between_games(has_person, self.delay() * 5)? {
                return Ok(());
            }
        }
    }

    /// The players take turns to start on the empty board. Any other opening is played again as it is.
    fn opening_after(&self, sheet: &Scoresheet) -> Scoresheet {
        let (variant, starter) = (sheet.start().variant(), sheet.start().to_move());
        if *sheet.position() == Position::new(variant, starter) {
            Scoresheet::new(Position::new(variant, starter.opponent()))
        } else {
            sheet.clone()
        }
    }

    fn delay(&self) -> Duration {
        Duration::from_millis(self.plan.delay_ms.into())
    }

    /// A full disk is reported, but does not end a game that people are in the middle of.
    fn save_log(&mut self) {
        let Some(log) = self.plan.log.as_mut().filter(|_| !self.plan.log_is_replayed) else { return };
        let failure = log.save().err();
        if let (Some(error), None) = (&failure, &self.log_failure) {
            self.screen.note(format!("Cannot write the log: {error}."));
        }
        self.log_failure = failure;
    }
}
