//! Giving the proven puzzles to any kind of player, one after another.

use std::time::{Duration, Instant};

use engine::{Bot, Budget, Limits, puzzles::Puzzle};
use protocol::{GameOver, ServerMessage, Setup, State, View};
use runner::{Cause, Entrant, Failure, Guest, Host, Launcher, LogFile, PlayerKind, SpecError, timeout};
use tokio::task::block_in_place;
use uttt_core::{Cell, Game, Outcome, Position, Reason, Scoresheet};

use crate::{
    error::{Error, Result, UsageError},
    plan::Settings,
    reproduce,
    stop::Stop,
};

/// A bot that fails in this many puzzles in a row is broken, and is given no more.
const MAX_FAULTS_IN_A_ROW: usize = 5;

/// How a player did in one puzzle.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The puzzle.
    pub puzzle: &'static Puzzle,
    /// The command that puts to it the last position that it was asked about.
    pub ask: String,
    /// Its last move, or why it gave none.
    pub answer: Result<Cell, String>,
    /// The move that wins there.
    pub winning: Cell,
}

impl Attempt {
    /// Whether it found every move.
    pub fn is_solved(&self) -> bool {
        self.answer == Ok(self.winning)
    }
}

/// Gives `entrant` each of `puzzles` until it is stopped, and tells `on_attempt` how it did. Returns its name.
pub async fn solve_puzzles(
    entrant: &Entrant,
    puzzles: &[&'static Puzzle],
    settings: &Settings,
    stop: &Stop,
    mut on_attempt: impl FnMut(Attempt),
) -> Result<String> {
    entrant.kind.check(Puzzle::VARIANT)?;
    let host = Host::new(vec![entrant.clone()], settings.conditions(), None)?;
    let launcher = host.launcher(0, LogFile::default());
    let name = launcher.name.clone();
    let mut examiner = Examiner { launcher: &launcher, settings, turn: 0 };
    let examine = async {
        let mut player = None;
        let mut faults = 0;
        for puzzle in puzzles {
            let mut ready = match player.take() {
                Some(ready) => ready,
                None => examiner.start().await?,
            };
            let attempt = examiner.give(puzzle, &mut ready).await?;
            faults = if attempt.answer.is_ok() { 0 } else { faults + 1 };
            match &attempt.answer {
                Ok(_) => player = Some(ready),
                Err(why) if faults == MAX_FAULTS_IN_A_ROW => {
                    return Err(Error::NoSolutions(name.clone(), faults, why.clone()));
                }
                // It is started afresh, so that a late answer is not taken for the next.
                Err(_) => {}
            }
            on_attempt(attempt);
            if stop.is_requested() {
                break;
            }
        }
        Ok(())
    };
    let result = stop.unless_aborted(examine).await;
    host.close().await;
    result.unwrap_or(Ok(())).map(|()| name.to_string())
}

enum Examinee<'a> {
    BuiltIn(Box<dyn Bot>),
    Program(Box<Guest<'a>>),
}

struct Examiner<'a> {
    launcher: &'a Launcher<'a>,
    settings: &'a Settings,
    /// How many prompts have been sent.
    turn: u64,
}

impl<'a> Examiner<'a> {
    async fn start(&self) -> Result<Examinee<'a>> {
        match &self.launcher.entrant.kind {
            PlayerKind::BuiltIn(spec) => {
                let bot = spec.build(Puzzle::VARIANT, self.settings.seed, Limits::default());
                Ok(Examinee::BuiltIn(bot.map_err(SpecError::BuiltIn)?))
            }
            PlayerKind::Remote => Err(UsageError::RemotePuzzles.into()),
            _ => match Failure::blame(Guest::launch(self.launcher).await)? {
                Ok(guest) => Ok(Examinee::Program(Box::new(guest))),
                Err(failure) => Err(Error::CannotStart(vec![self.launcher.describe(&failure)])),
            },
        }
    }

    async fn give(&mut self, puzzle: &'static Puzzle, player: &mut Examinee<'_>) -> Result<Attempt> {
        let mut sheet = puzzle.sheet().clone();
        let answer = Failure::blame(self.play(puzzle, &mut sheet, player).await)?.map_err(|failure| {
            let printed = if let Examinee::Program(guest) = player { guest.last_output() } else { None };
            match printed.as_ref().and_then(|output| output.lines().last()) {
                Some(line) => format!("{}. It last printed: {line}", failure.cause),
                None => failure.cause.to_string(),
            }
        });
        let winning = puzzle.solution()[sheet.moves().len() - puzzle.sheet().moves().len()];
        let ask = reproduce::ask_at_end(self.launcher.entrant, &sheet, self.settings.time_control.move_ms);
        Ok(Attempt { puzzle, ask, answer, winning })
    }

    /// Plays the solution on `sheet` up to the player's first wrong move or its last, and returns that.
    async fn play(
        &mut self,
        puzzle: &Puzzle,
        sheet: &mut Scoresheet,
        player: &mut Examinee<'_>,
    ) -> Result<Cell, Failure> {
        let side = sheet.position().to_move();
        if let Examinee::Program(guest) = player {
            self.seat(puzzle, guest).await?;
        }
        let mut steps = puzzle.solution().chunks(2);
        let (cell, is_solved) = loop {
            let cell = self.ask(puzzle, sheet, player).await?;
            match steps.next() {
                Some(step @ &[winning, _]) if cell == winning => {
                    for &cell in step {
                        sheet.play(cell).expect("a solution is legal");
                    }
                }
                step => break (cell, step == Some(&[cell])),
            }
        };
        if let Examinee::Program(guest) = player {
            let (winner, reason) =
                if is_solved { (side, Reason::Line) } else { (side.opponent(), Reason::Resign) };
            let game_over = GameOver::new(&sheet.position().after(cell), Some(Outcome::Win(winner)), reason);
            guest.hear(ServerMessage::GameOver(game_over)).await?;
        }
        Ok(cell)
    }

    /// Tells a program its side, and takes a CodinGame bot through its turns before the puzzle.
    async fn seat(&mut self, puzzle: &Puzzle, guest: &mut Guest<'_>) -> Result<(), Failure> {
        let sheet = puzzle.sheet();
        let side = sheet.position().to_move();
        let room = "puzzles".parse().expect("a plain name");
        let setup = Setup::new(side, room, self.launcher.name.clone(), Puzzle::VARIANT, String::new());
        guest.hear(ServerMessage::Setup(setup)).await?;
        if self.launcher.entrant.is_stdio() {
            let turns = sheet.positions().zip(sheet.moves()).enumerate();
            for (ply, (position, &made)) in turns.filter(|(_, (position, _))| position.to_move() == side) {
                let state = self.prompt(puzzle, &position, sheet.moves()[..ply].last().copied());
                self.in_time(guest.lead(state, ply, made)).await?;
            }
        }
        Ok(())
    }

    async fn ask(
        &mut self,
        puzzle: &Puzzle,
        sheet: &Scoresheet,
        player: &mut Examinee<'_>,
    ) -> Result<Cell, Failure> {
        let position = sheet.position();
        let cell = match player {
            Examinee::BuiltIn(bot) => {
                let control = self.settings.time_control;
                let time =
                    control.time_left(None, false).map(|left| control.think_time(position, left, None));
                let budget = Budget { deadline: time.map(|time| Instant::now() + time), stop: None };
                block_in_place(|| bot.choose(position, &budget))
            }
            Examinee::Program(guest) => {
                let state = self.prompt(puzzle, position, sheet.moves().last().copied());
                self.in_time(guest.ask(state)).await?.map(|reply| reply.cell)
            }
        };
        let cell = cell.ok_or(Cause::Resigned)?;
        position.check(cell).map_err(|why| Cause::Illegal(cell, why))?;
        Ok(cell)
    }

    fn prompt(&mut self, puzzle: &Puzzle, position: &Position, last_move: Option<Cell>) -> State {
        self.turn += 1;
        let time_left_ms = Some(self.settings.time_control.move_ms).filter(|&ms| ms > 0);
        State::new(View::new(position, last_move), self.turn, puzzle.id(), time_left_ms)
    }

    /// Any answer may come from a program that has just started, so each gets the time of a first move.
    async fn in_time<T>(&self, answer: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        let control = self.settings.time_control;
        let Some(limit) = control.time_left(None, true) else { return answer.await };
        let late = || Err(Cause::Late(limit).into());
        timeout(limit + Duration::from_millis(control.margin_ms.into()), answer).await.unwrap_or_else(late)
    }
}
