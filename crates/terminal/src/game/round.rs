//! One game, from its opening to its result.

use std::{io, thread, time::Instant};

use engine::Budget;
use uttt_core::{Cell, Game, Outcome, Player, Scoresheet};

use super::{
    Table,
    keyboard::{self, Wish},
    replay::Replay,
    seat::Seat,
    words,
};

impl Table<'_> {
    /// Plays a game, and gives its outcome unless a person left.
    pub(super) fn round(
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
                    && self.seats.iter().all(|(_, seat)| matches!(seat, Seat::Replay { ended: false }))
                {
                    self.screen.note(format!("The game ends before line {number} of the log."));
                }
                self.screen.note(words::result(sheet.position(), outcome, reason, self.screen.style()));
                self.screen.draw(&sheet, None)?;
                return Ok(Some(outcome));
            }
            let (position, started) = (*sheet.position(), Instant::now());
            let replayed = self.replayed_move(&sheet, &mut replay);
            self.screen.draw(&sheet, None)?;
            let chosen = match &mut self.seats[position.to_move()] {
                Seat::Bot(bot) => {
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
                        Wish::Play(cell) => cell,
                        Wish::UndoTo(ply) => {
                            self.undo(&mut sheet, ply);
                            replay.rewind(ply);
                            continue;
                        }
                        Wish::Quit => return Ok(None),
                    }
                }
            };
            sheet.play(cell).expect("every kind of player gives a legal move");
            self.screen.note(words::played(&position, cell, self.screen.style()));
            self.plan.log_is_replayed &= replayed.is_some();
            if let Some(log) = &mut self.plan.log {
                log.add(&position, cell);
            }
            self.save_log();
        }
    }

    fn begin(&mut self, sheet: &Scoresheet, in_series: bool) {
        let score = in_series.then_some(&self.score);
        self.screen.set_title(words::title(&self.plan, score, self.screen.style()));
        for mark in Player::BOTH {
            self.seats[mark].set_replay_ended(false);
        }
        if let Some(log) = &mut self.plan.log {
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
        let Seat::Replay { ended: false } = self.seats[mark] else { return None };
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
            if let Some(log) = &mut self.plan.log {
                log.take_back();
            }
        }
        self.screen.note(format!("Took back {}.", words::moves(count)));
        self.save_log();
    }
}
