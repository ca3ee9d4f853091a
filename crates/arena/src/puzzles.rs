//! Giving the proven puzzles to any kind of player, one after another.

use std::time::{Duration, Instant};

use engine::{Bot, Budget, Limits, puzzles::Puzzle};
use protocol::{GameOver, Name, ServerMessage, Setup, State, View};
use tokio::task::block_in_place;
use uttt_core::{Cell, Game, Outcome, Position, Reason, Scoresheet};

use crate::{
    entrant::{Entrant, PlayerKind, assign_names},
    error::{Error, Result},
    guest::{Failure, Guest},
    plan::Settings,
    process::{LogFile, Spawner},
    reproduce,
    stop::Stop,
    timer::timeout,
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
    entrant.kind.check(Puzzle::VARIANT).map_err(Error::Usage)?;
    let name = assign_names(std::slice::from_ref(entrant))?.remove(0).name;
    let spawner = Spawner::new(None);
    let mut examiner = Examiner { entrant, name: &name, settings, spawner: &spawner, turn: 0 };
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
                    return Err(Error::Failed(format!(
                        "{name} gave no move in {faults} puzzles in a row: {why}"
                    )));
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
    spawner.close().await;
    result.unwrap_or(Ok(())).map(|()| name.to_string())
}

enum Examinee<'a> {
    BuiltIn(Box<dyn Bot>),
    Program(Box<Guest<'a>>),
}

struct Examiner<'a> {
    entrant: &'a Entrant,
    name: &'a Name,
    settings: &'a Settings,
    spawner: &'a Spawner,
    /// How many prompts have been sent.
    turn: u64,
}

impl<'a> Examiner<'a> {
    async fn start(&self) -> Result<Examinee<'a>> {
        match &self.entrant.kind {
            PlayerKind::BuiltIn(spec) => spec
                .build(Puzzle::VARIANT, self.settings.seed, Limits::default())
                .map(Examinee::BuiltIn)
                .map_err(|error| Error::Usage(error.to_string())),
            PlayerKind::Remote => {
                Err(Error::Usage("--puzzles takes a built-in player or a program, not remote".into()))
            }
            PlayerKind::Run(_) | PlayerKind::Plain(_) | PlayerKind::Stdio(_) => {
                match Guest::start(&self.entrant.kind, self.spawner, LogFile::default(), None).await {
                    Ok(guest) => Ok(Examinee::Program(Box::new(guest))),
                    Err(Failure::Bot(why)) => {
                        Err(Error::Failed(format!("{} cannot start: {why}", self.name)))
                    }
                    Err(Failure::Fatal(error)) => Err(error),
                }
            }
        }
    }

    async fn give(&mut self, puzzle: &'static Puzzle, player: &mut Examinee<'_>) -> Result<Attempt> {
        let mut sheet = puzzle.sheet().clone();
        let answer = match self.play(puzzle, &mut sheet, player).await {
            Ok(cell) => Ok(cell),
            Err(Failure::Bot(why)) => {
                let printed = if let Examinee::Program(guest) = player { guest.last_line() } else { None };
                Err(printed.map_or(why.clone(), |line| format!("{why}. It last printed: {line}")))
            }
            Err(Failure::Fatal(error)) => return Err(error),
        };
        let winning = puzzle.solution()[sheet.moves().len() - puzzle.sheet().moves().len()];
        let ask = reproduce::ask_at_end(self.entrant, &sheet, self.settings.time_control.move_ms);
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
                    step.iter().for_each(|&cell| sheet.play(cell).expect("a solution is legal"));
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
        let setup = Setup::new(side, room, self.name.clone(), Puzzle::VARIANT, String::new());
        guest.hear(ServerMessage::Setup(setup)).await?;
        if matches!(self.entrant.kind, PlayerKind::Stdio(_)) {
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
        let cell = cell.ok_or_else(|| Failure::Bot("it resigned".into()))?;
        position
            .check(cell)
            .map_err(|why| Failure::Bot(format!("it played {cell}, an illegal move: {why}")))?;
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
        let late = || Err(Failure::Bot(format!("it did not answer within {} ms", limit.as_millis())));
        timeout(limit + Duration::from_millis(control.margin_ms.into()), answer).await.unwrap_or_else(late)
    }
}
