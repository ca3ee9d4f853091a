//! The loop that plays each game of a series, and keeps the screen and the log up to date.

use std::{
    io, thread,
    time::{Duration, Instant},
};

use engine::{Budget, SpecError};
use uttt_core::{Cell, Game, Outcome, Player, Position, Score, Scoresheet, Seats, text::pluralize};

use super::{
    keyboard::{self, Command},
    messages,
    mover::Mover,
    options::PlayOptions,
    replay::Replay,
    screen::{Console, Screen},
};

/// Two bots that always draw would never finish a series.
const MAX_DRAWS_IN_A_ROW: u32 = 100;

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

struct Series<'a> {
    options: PlayOptions,
    seats: Seats<Mover>,
    screen: Screen<'a>,
    score: Score,
    log_failure: Option<io::Error>,
}

/// Plays until the last game ends, a person quits, or input ends.
pub fn play(options: PlayOptions, console: Console<'_>) -> Result<(), PlayError> {
    let [x, o] = Player::BOTH.map(|mark| Mover::new(&options, mark));
    let seats = Seats::new(x?, o?);
    let screen = Screen::new(console);
    let mut series = Series { options, seats, screen, score: Score::default(), log_failure: None };
    if let Some(notice) = series.options.notice.take() {
        series.screen.note(notice);
    }
    series.play_series()?;
    series.log_failure.map(PlayError::Log).map_or(Ok(()), Err)
}

impl Series<'_> {
    fn play_series(&mut self) -> io::Result<()> {
        let mut logged = self.options.replay.take().map(|log| log.games).unwrap_or_default().into_iter();
        let games =
            self.options.first_to.is_none().then(|| logged.len().max(1).try_into().unwrap_or(u32::MAX));
        let is_series = games != Some(1);
        let mut next = self.options.opening.clone();
        let mut draws_in_a_row = 0;
        loop {
            let game = logged.next().unwrap_or_default();
            let start = game.start(next.start().variant()).filter(|_| !self.options.opening_is_fixed);
            let sheet = start.map_or(next, Scoresheet::new);
            next = self.opening_after(&sheet);
            let Some(outcome) = self.play_game(sheet, Replay::new(game), is_series)? else { return Ok(()) };
            if !is_series {
                return Ok(());
            }
            self.score.add(outcome);
            if let Some(result) = self.score.series_result(games, self.options.first_to) {
                return self.screen.say(messages::series_result(result, &self.score, self.screen.style()));
            }
            draws_in_a_row = if outcome.winner().is_some() { 0 } else { draws_in_a_row + 1 };
            let has_person = self.seats.iter().any(|(_, seat)| seat.is_person());
            if draws_in_a_row >= MAX_DRAWS_IN_A_ROW && !has_person && logged.len() == 0 {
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
        let variant = sheet.start().variant();
        let starter = sheet.start().to_move();
        if *sheet.position() == Position::new(variant, starter) {
            Scoresheet::new(Position::new(variant, starter.opponent()))
        } else {
            sheet.clone()
        }
    }

    fn delay(&self) -> Duration {
        Duration::from_millis(self.options.delay_ms.into())
    }

    /// A full disk is reported, but does not end a game that people are in the middle of.
    fn save_log(&mut self) {
        let Some(log) = self.options.log.as_mut().filter(|_| !self.options.log_is_replayed) else { return };
        let failure = log.save().err();
        if let (Some(error), None) = (&failure, &self.log_failure) {
            self.screen.note(format!("Cannot write the log: {error}."));
        }
        self.log_failure = failure;
    }

    /// Plays a game, and gives its outcome unless a person left.
    fn play_game(
        &mut self,
        mut sheet: Scoresheet,
        mut replay: Replay,
        in_series: bool,
    ) -> io::Result<Option<Outcome>> {
        self.begin(&sheet, in_series);
        loop {
            if let Some((outcome, reason)) = sheet.result() {
                let unplayed = Player::BOTH.map(|mark| replay.upcoming(mark).map(|(number, _)| number));
                if let Some(number) = unplayed.into_iter().flatten().min()
                    && self.seats.iter().all(|(_, seat)| matches!(seat, Mover::Replay { ended: false }))
                {
                    self.screen.note(format!("The game ends before line {number} of the log."));
                }
                self.screen.note(messages::result(sheet.position(), outcome, reason, self.screen.style()));
                self.screen.draw(&sheet, None)?;
                return Ok(Some(outcome));
            }
            let position = *sheet.position();
            let started = Instant::now();
            let replayed = self.replayed_move(&sheet, &mut replay);
            self.screen.draw(&sheet, None)?;
            let chosen = match &mut self.seats[position.to_move()] {
                Mover::Bot(bot) => {
                    self.screen.thinking(position.to_move())?;
                    bot.choose(&position, &Budget::default())
                }
                _ => replayed,
            };
            let cell = match chosen {
                Some(cell) => {
                    thread::sleep(self.delay().saturating_sub(started.elapsed()));
                    cell
                }
                None => {
                    let undo_to = self.undo_target(&sheet);
                    match keyboard::ask(&mut self.screen, &sheet, undo_to)? {
                        Command::Play(cell) => cell,
                        Command::UndoTo(ply) => {
                            self.undo(&mut sheet, ply);
                            replay.rewind(ply);
                            continue;
                        }
                        Command::Quit => return Ok(None),
                    }
                }
            };
            sheet.play(cell).expect("every kind of player gives a legal move");
            self.screen.note(messages::played(&position, cell, self.screen.style()));
            self.options.log_is_replayed &= replayed.is_some();
            if let Some(log) = &mut self.options.log {
                log.add(&position, cell);
            }
            self.save_log();
        }
    }

    fn begin(&mut self, sheet: &Scoresheet, in_series: bool) {
        let score = in_series.then_some(&self.score);
        self.screen.set_title(messages::title(&self.options, score, self.screen.style()));
        for mark in Player::BOTH {
            self.seats[mark].set_replay_ended(false);
        }
        if let Some(log) = &mut self.options.log {
            log.begin_game(sheet.start());
            sheet.positions().zip(sheet.moves()).for_each(|(position, cell)| log.add(&position, *cell));
            if !sheet.moves().is_empty() {
                self.save_log();
            }
        }
    }

    /// The log's move, if it is a replay's turn and it has one. If it has none, the keyboard takes over.
    fn replayed_move(&mut self, sheet: &Scoresheet, replay: &mut Replay) -> Option<Cell> {
        let mark = sheet.position().to_move();
        let Mover::Replay { ended: false } = self.seats[mark] else { return None };
        let upcoming = replay.upcoming(mark);
        let taken = replay.take(sheet.position(), sheet.moves().len());
        if let Some((number, line)) =
            upcoming.filter(|(number, _)| taken.is_none_or(|(used, _)| used != *number))
        {
            let instead = taken.map(|(used, _)| format!(" Going on with line {used}.")).unwrap_or_default();
            self.screen.note(format!("Line {number} of the log, {line}, is not legal here.{instead}"));
        }
        if taken.is_none() {
            self.screen.note(format!("The log has no more moves for {mark}. The keyboard takes over."));
            self.seats[mark].set_replay_ended(true);
            if replay.upcoming(mark.opponent()).is_none() {
                self.seats[mark.opponent()].set_replay_ended(true);
            }
        }
        taken.map(|(_, cell)| cell)
    }

    /// The last ply at which a person was to move.
    fn undo_target(&self, sheet: &Scoresheet) -> Option<usize> {
        let earlier = sheet.positions().take(sheet.moves().len()).enumerate();
        earlier.filter(|(_, position)| self.seats[position.to_move()].is_person()).last().map(|(ply, _)| ply)
    }

    fn undo(&mut self, sheet: &mut Scoresheet, ply: usize) {
        let count = sheet.moves().len() - ply;
        for _ in 0..count {
            sheet.undo();
            if let Some(log) = &mut self.options.log {
                log.take_back();
            }
        }
        self.screen.note(format!("Took back {}.", pluralize(count as u64, "move")));
        self.save_log();
    }
}
