//! What the arena adds to the referee's record: what each bot used and printed, and the cause of any fault.

use std::{convert::Infallible, time::Duration};

use records::{Evidence, PlayedGame};
use runner::{BotInstance, Launcher, Stage, exception_line, more_time};
use server::{FinishedGame, Refused};
use tokio::time::sleep;
use uttt_core::{Game, Outcome, Player, Reason, Seats, TimeControl, text::truncate};

use crate::error::{Error, Result};

/// How often the bots' CPU time is read during a game.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(4);

/// Keeps the meters of `bots` running, from the start of their game until it is dropped.
pub(super) fn measure(bots: [&BotInstance; 2]) -> impl Future<Output = Infallible> {
    let programs: Vec<_> =
        bots.into_iter().filter_map(|bot| Some((bot.process.as_ref()?, &bot.ticket))).collect();
    for (process, _) in &programs {
        process.meter().start_game();
        process.output.start_game();
    }
    async move {
        while !programs.is_empty() {
            sleep(SAMPLE_INTERVAL).await;
            for (process, ticket) in &programs {
                process.meter().sample(|| ticket.opponents_turn());
            }
        }
        std::future::pending().await
    }
}

/// The game that `bots` have just finished, with the evidence of any fault. `launchers` started them.
pub(super) async fn collect(
    finished: FinishedGame,
    bots: Seats<&BotInstance>,
    launchers: Seats<&Launcher<'_>>,
    control: TimeControl,
) -> Result<PlayedGame> {
    let FinishedGame { record, refusals, times, .. } = finished;
    let sheet = record.replay().map_err(|error| Error::BadRecord(record.id.clone(), error))?;
    let refused =
        Seats::from_fn(|seat| refusals.iter().filter(|refused| refused.player == seat).count() as u32);
    let is_late = |seat| sheet.result().is_none() && sheet.position().to_move() == seat;
    let usage = Seats::from_fn(|seat| bots[seat].process.as_ref()?.meter().finish_game(is_late(seat)));
    let evidence = Evidence {
        times_us: times.iter().map(|time| time.as_micros() as u64).collect(),
        refused: unless_empty(refused),
        dropped_lines: unless_empty(Seats::from_fn(|seat| bots[seat].dialogue().dropped_lines)),
        usage: unless_empty(usage),
        ..Evidence::default()
    };
    let mut game = PlayedGame { record, evidence, sheet };

    // A bot over its limit is ended at once, so if both are, the one that left went over first.
    let mut seats = game.record.seat_at_fault().into_iter().chain(Player::BOTH);
    if let Some((seat, overrun)) = seats.find_map(|seat| Some((seat, bots[seat].overrun()?))) {
        award(&mut game, seat.opponent());
        game.record.fault = Some(overrun);
    } else if let Some(crash) = game.record.seat_at_fault().and_then(|seat| bots[seat].crash.get()) {
        game.record.fault = Some(crash.cause.clone());
        game.evidence.fault_output = Some(crash.traceback.clone());
    } else if let Some(seat) = game.record.seat_at_fault() {
        let ply = game.record.moves.len();
        let refused = refusals.iter().find(|refused| refused.player == seat && refused.ply == ply);
        game.record.fault =
            Some(describe_fault(&game, seat, bots[seat], launchers[seat], refused, control).await);
    }
    if let Some(seat) = game.record.seat_at_fault()
        && let Some(process) = &bots[seat].process
    {
        // What it wrote just before may still be in the pipe.
        sleep(Duration::from_millis(10)).await;
        // A program that ended before its first game began has only its start to tell why.
        let never_played = bots[seat].games_finished == 0 && !game.has_moved(seat);
        let at_start =
            || process.output.tail().filter(|_| never_played && game.record.reason == Reason::Disconnect);
        game.evidence.fault_output = process.output.unmade_move(game.record.moves.len()).or_else(at_start);
        if game.record.reason == Reason::Disconnect
            && bots[seat].overrun().is_none()
            && let Some(exception) = game.evidence.fault_output.as_deref().and_then(exception_line)
            && let Some(ending) = game.record.fault.as_mut().filter(|it| !it.starts_with("crashed "))
        {
            let subject = if ending.starts_with("its ") { "Then" } else { "It" };
            *ending = format!("crashed with {}. {subject} {ending}", exception.trim_end_matches('.'));
        }
    }
    let printed = Player::BOTH.map(|seat| Some(bots[seat].process.as_ref()?.output.finish_game()));
    game.record
        .set_output(|ply| printed.iter().flatten().find_map(|output| output.at(ply)).map(String::from));
    Ok(game)
}

fn unless_empty<T: Default + PartialEq>(seats: Seats<T>) -> Option<Seats<T>> {
    let is_empty = seats.iter().all(|(_, value)| *value == T::default());
    (!is_empty).then_some(seats)
}

/// Makes `game` one that the opponent of `winner` left. A record can say so only of a game that is not over.
fn award(game: &mut PlayedGame, winner: Player) {
    if game.sheet.result().is_some() {
        game.sheet.undo();
        game.record.moves.pop();
        game.record.times_ms.pop();
        game.evidence.times_us.pop();
        let notes = game.record.notes.take().unwrap_or_default();
        game.record.set_notes(|ply| notes.get(ply)?.clone());
    }
    game.record.winner = Some(Outcome::Win(winner));
    game.record.reason = Reason::Disconnect;
}

pub(crate) fn describe_refusal(refused: &Refused) -> String {
    let Refused { sent, refusal, .. } = refused;
    format!("sent {}, which was refused ({}): {}", truncate(sent, 100), refusal.code, refusal.message)
}

async fn describe_fault(
    game: &PlayedGame,
    seat: Player,
    bot: &BotInstance,
    launcher: &Launcher<'_>,
    refused: Option<&Refused>,
    control: TimeControl,
) -> String {
    let record = &game.record;
    let by_referee = record.fault.clone().unwrap_or_else(|| record.reason.to_string());
    let wrong_answer = bot.dialogue().wrong_answer.clone();
    match (record.reason, wrong_answer, refused) {
        (Reason::IllegalMoves, Some(wrong_answer), _) => wrong_answer.to_string(),
        (Reason::IllegalMoves, None, Some(refused)) => describe_refusal(refused),
        (Reason::Timeout, _, Some(refused)) => {
            format!("{by_referee}, after it {}", describe_refusal(refused))
        }
        (Reason::Timeout, ..) => match bot.lateness().await {
            lateness if lateness.may_be_slow() => {
                format!("{by_referee}. {lateness}. {}", more_time(game, seat, control, bot.is_stdio()))
            }
            lateness => format!("{by_referee}. {lateness}"),
        },
        (Reason::Disconnect, ..) if let Some(process) = &bot.process => match process.exit_status().await {
            Some(status) => launcher.explain_exit(process, Stage::Playing, Some(status)),
            None if bot.is_stdio() => "closed its standard output, and went on running".into(),
            None => by_referee,
        },
        _ => by_referee,
    }
}
