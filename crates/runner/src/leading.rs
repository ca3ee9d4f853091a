//! Leading a CodinGame bot to a position. The protocol cannot set one up, so the bot gets each of its earlier turns
//! with only the move that was made listed.

use std::time::{Duration, Instant};

use protocol::View;
use uttt_core::{Cell, Game, Player, Position, Scoresheet, StableRng, Variant};

use crate::{
    codingame::Driver,
    diagnosis::Stage,
    error::Error,
    failure::{BotFailure, Cause, Failure},
    launcher::Launcher,
    process::{OutputKind, Process},
    timer::timeout,
};

/// The most games in which a bot is tried from each side.
const TRIAL_GAMES: u64 = 4;

/// A trial game is broken off after this long, and no further one begins once those of a side have taken as long.
const TRIAL_TIME: Duration = Duration::from_secs(1);

/// With no clock, a bot that takes longer over a lone listed move is taken to be stuck on it.
const UNTIMED_LIMIT: Duration = Duration::from_secs(30);

/// The start of a game, as one of its players is to be told it.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// The moves so far.
    pub sheet: &'a Scoresheet,
    /// The player's side.
    pub seat: Player,
}

impl<'a> Opening<'a> {
    /// `sheet`, for the side that is to move at its end.
    pub fn for_mover(sheet: &'a Scoresheet) -> Self {
        Self { sheet, seat: sheet.position().to_move() }
    }

    /// Whether the player has had a turn, so that there is something to lead it through.
    pub fn has_turns(self) -> bool {
        self.turns().next().is_some()
    }

    /// The ply and the position of each turn that the player has had.
    pub fn turns(self) -> impl Iterator<Item = (usize, Position)> + 'a {
        let turns = self.sheet.positions().enumerate().take(self.sheet.moves().len());
        turns.filter(move |(_, position)| position.to_move() == self.seat)
    }
}

impl Launcher<'_> {
    /// Takes a bot that has just started through its turns of `opening`, in at most `limit` and the margin each.
    pub(crate) async fn lead(
        &self,
        (process, driver): (&Process, &mut Driver),
        opening: Opening<'_>,
        limit: Option<Duration>,
    ) -> Result<(), BotFailure> {
        for (ply, position) in opening.turns() {
            let made = opening.sheet.moves()[ply];
            let last = opening.sheet.moves()[..ply].last().copied();
            let view = View { valid_actions: vec![made], ..View::new(&position, last) };
            let Err(BotFailure { cause, output }) = self.put((process, driver), &view, limit).await else {
                continue;
            };
            if matches!(cause, Cause::Overrun(_)) {
                return Err(BotFailure { cause, output });
            }
            let cause = match cause {
                Cause::Wrong(wrong)
                    if let Some(cell) = wrong.cell().filter(|&it| position.check(it).is_ok()) =>
                {
                    Cause::OwnMove(cell)
                }
                other => other,
            };
            return Err(BotFailure { cause: Cause::NotLed { ply, made, cause: cause.into() }, output });
        }
        Ok(())
    }

    async fn put(
        &self,
        (process, driver): (&Process, &mut Driver),
        view: &View,
        limit: Option<Duration>,
    ) -> Result<Cell, BotFailure> {
        let limit = limit.unwrap_or(Duration::MAX);
        let margin = Duration::from_millis(self.time_control.margin_ms.into());
        let cause = match timeout(limit.saturating_add(margin), driver.ask(view)).await {
            Some(Ok(Some(reply))) => return Ok(reply.cell),
            Some(Ok(None)) => return Err(self.failure_by_silence(process).await),
            Some(Err(wrong)) => Cause::Wrong(wrong),
            None => Cause::Late(limit),
        };
        Err(BotFailure { cause, output: process.output.tail() })
    }

    /// The failure of a CodinGame bot whose output has ended in a game.
    pub(crate) async fn failure_by_silence(&self, process: &Process) -> BotFailure {
        match process.exit_status().await {
            Some(status) => self.failure_by_exit(process, Stage::Playing, Some(status)),
            None => BotFailure { cause: Cause::ClosedOutput, output: process.output.tail() },
        }
    }

    /// How long a turn of an opening may take. A bot does not know that it is off the clock, and may use the time of
    /// a first move.
    pub(crate) fn lead_limit(&self) -> Option<Duration> {
        Some(self.time_control.time_left(self.time_control.bank(), true).unwrap_or(UNTIMED_LIMIT))
    }

    /// Tries a CodinGame bot in an opening of `variant` from each side, and says why it cannot have openings if it
    /// cannot.
    pub async fn try_openings(&self, variant: Variant) -> Result<Option<Cause>, Error> {
        for seat in Player::BOTH {
            let end = Instant::now() + TRIAL_TIME;
            for seed in (0..TRIAL_GAMES).take_while(|&seed| seed == 0 || Instant::now() < end) {
                let mut tried = Failure::blame(self.try_opening(variant, seat, seed).await)?;
                // A bot that crashes now and then must not lose its openings by chance.
                if tried.as_ref().is_err_and(|failure| failure.cause.may_be_chance()) {
                    tried = Failure::blame(self.try_opening(variant, seat, seed).await)?;
                }
                if let Err(failure) = tried {
                    return Ok(Some(failure.cause));
                }
            }
        }
        Ok(None)
    }

    /// One game from a random opening and against random moves, which follow from `seed`.
    async fn try_opening(&self, variant: Variant, seat: Player, seed: u64) -> Result<(), Failure> {
        let mut sheet = Scoresheet::new(Position::new(variant, Player::X));
        let mut rng = StableRng::new(seed);
        for ply in 0..4 + seat.index() {
            let position = *sheet.position();
            let count = position.moves().len();
            // The first move is not the first listed, the last or the centre, which a bot might play by itself.
            let mut open =
                position.moves().cycle().skip(if ply == 0 { count * 2 / 7 } else { rng.below(count) });
            let cell = open.find(|&cell| position.after(cell).outcome().is_none());
            cell.and_then(|cell| sheet.play(cell).ok()).expect("so early some move does not end the game");
        }
        let opening = Opening { sheet: &sheet, seat };
        let (process, mut driver) = self.launch_stdio(OutputKind::Terminal).await?;
        self.lead((&process, &mut driver), opening, self.lead_limit()).await.map_err(Failure::Bot)?;

        // A bot may print the listed move and keep another on its own board, which only its later moves show.
        let (start, opening_plies) = (Instant::now(), sheet.moves().len());
        while sheet.result().is_none() && start.elapsed() < TRIAL_TIME {
            let mut moves = sheet.position().moves();
            let mut cell = moves.nth(rng.below(moves.len()));
            if sheet.position().to_move() == seat {
                let view = View::new(sheet.position(), sheet.moves().last().copied());
                cell = match self.put((&process, &mut driver), &view, self.lead_limit()).await {
                    Ok(cell) => Some(cell),
                    Err(failure) if let Some(astray) = failure.cause.astray(variant) => {
                        return Err(astray.into());
                    }
                    Err(failure) if sheet.moves().len() == opening_plies && failure.cause.may_be_chance() => {
                        return Err(Failure::Bot(failure));
                    }
                    // Any other fault it would have without openings too.
                    Err(_) => break,
                };
            }
            cell.and_then(|cell| sheet.play(cell).ok()).expect("both sides' moves are legal");
        }
        Ok(())
    }
}

/// Tells the author of the bot called `name` that it gets no openings, for this `cause`, and what would change that.
pub fn explain_no_openings(name: &str, cause: &Cause) -> String {
    let what = match cause {
        Cause::Astray(_) | Cause::SlowlyLed => cause.to_string(),
        Cause::NotLed { made, cause, .. } => {
            format!("given only the move `{} {}` to choose from, {}", made.y, made.x, cause.in_brief())
        }
        other => format!("after a trial opening, {}", other.in_brief()),
    };
    let unless = if cause.is_disobedience() && !matches!(cause, Cause::Astray(_)) {
        "It"
    } else {
        "If it fails only there, it"
    };
    format!(
        "{name} plays from the empty board, where games may repeat: {what}.\n  {unless} gets openings if, whenever only one \
         move is listed, it plays that move at once and puts it on its own board:\n  \
         move = listed[0] if len(listed) == 1 else search()"
    )
}
