//! `uttt connect`: any kind of player on a running server.
//!
//! The agents' client holds the connection, so every kind gets its resume and back-off, and a program never
//! sees the key. A program is asked for its moves over a link of its own.

use std::{future::pending, time::Duration};

use agents::{Agent, Client, cli::Flags};
use protocol::State;
use runner::{
    BotFailure, Cause, Conditions, Entrant, Failure, Guest, Host, Launcher, LogFile, Opening, PlayerKind,
    Reply, SpecError, Stage, explain_no_openings, timeout,
};
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Game, Position, Scoresheet, TimeControl, Variant};

use super::visit::{Request, Visit};
use crate::{
    error::{Error, Result, UsageError},
    stop::Stop,
};

/// A program that fails is started again after this long, and after twice as long each time that it fails again.
const FIRST_RESTART_DELAY: Duration = Duration::from_millis(500);
const MAX_RESTART_DELAY: Duration = Duration::from_secs(60);

/// How long an answer is waited for after its game has ended.
const LATE_TIMEOUT: Duration = Duration::from_secs(4);

/// A league's clock runs while a CodinGame bot is led through an opening. To have openings, it must get through its two
/// turns of one and still have time for a move, within a first move's default of five seconds.
const TRIAL_CLOCK: TimeControl = TimeControl::per_move(1500);

/// Plays `entrant` until the games asked for are done, the server is done with it, or it is stopped.
pub async fn connect(entrant: &Entrant, flags: Flags, stop: &Stop, notify: &dyn Fn(&str)) -> Result<()> {
    let games = flags.games();
    let name = entrant.name.as_ref().filter(|_| !flags.has_name()).map(|named| named.name.clone());
    let client = flags.into_client();
    let client = if let Some(name) = name { client.name(name) } else { client };
    match &entrant.kind {
        PlayerKind::BuiltIn(spec) => {
            let mut searcher = agents::cli::searcher(spec.clone());
            let mut visit =
                Visit::start(client, &entrant.kind, Some(Box::new(move |turn| searcher.choose(turn))));
            stop.unless_aborted(async { while visit.next().await.is_some() {} }).await;
            visit.end().await.map(drop)
        }
        PlayerKind::Remote => Err(UsageError::RemoteConnects.into()),
        PlayerKind::Run(_) | PlayerKind::Plain(_) | PlayerKind::Stdio(_) => {
            let conditions = Conditions { time_control: TRIAL_CLOCK, ..Conditions::default() };
            let host = Host::new(vec![entrant.clone()], conditions, None)?;
            let played = play_program(&host.launcher(0, LogFile::shown()), client, games, stop, notify).await;
            host.close().await;
            played
        }
    }
}

/// In a league, a program that fails is started again.
async fn play_program(
    launcher: &Launcher<'_>,
    mut client: Client,
    mut games_left: Option<u32>,
    stop: &Stop,
    notify: &dyn Fn(&str),
) -> Result<()> {
    let kind = &launcher.entrant.kind;
    let mut is_in_league = false;
    let mut delay = FIRST_RESTART_DELAY;
    let mut is_untried = launcher.entrant.is_stdio() && client.is_for_league();
    loop {
        let Some(guest) = stop.unless_aborted(Guest::launch(launcher)).await else {
            return Ok(());
        };
        let failure = match guest {
            Ok(mut guest) => {
                // A league's variant is not known before its games begin. A bot that obeys in one does in all.
                if std::mem::take(&mut is_untried) {
                    let Some(tried) = stop.unless_aborted(try_openings(launcher)).await else {
                        return Ok(());
                    };
                    if let Some(cause) = tried? {
                        notify(&explain_no_openings(launcher.name.as_str(), &cause));
                        client = client.without_openings();
                    }
                }
                let client = games_left.map_or_else(|| client.clone(), |games| client.clone().games(games));
                let mut visit = Visit::start(client, kind, None);
                let failure = stop.unless_aborted(serve(&mut guest, &mut visit)).await.and_then(Result::err);
                is_in_league |= visit.is_in_league;
                let played = visit.end().await?;
                games_left = games_left.map(|games| games.saturating_sub(played));
                if played > 2 {
                    delay = FIRST_RESTART_DELAY;
                }
                let Some(failure) = failure else { return Ok(()) };
                failure
            }
            Err(failure) => failure,
        };
        if let Failure::Bot(BotFailure { cause, .. }) = &failure
            && is_in_league
            && (cause.is_disobedience() || matches!(cause, Cause::SlowlyLed | Cause::NotLed { .. }))
        {
            notify(&explain_no_openings(launcher.name.as_str(), cause));
            client = client.without_openings();
        }
        let cause = match failure {
            Failure::Bot(failure) if is_in_league && games_left != Some(0) => failure.cause.to_string(),
            Failure::Bot(failure) => return Err(Error::BotFailed(kind.to_string(), failure.cause)),
            Failure::Fatal(error) => return Err(error.into()),
        };
        let again = format!("It is started again in {} s.", delay.as_secs_f32());
        notify(&format!("{kind} failed: {}. {again}", cause.trim_end_matches('.')));
        stop.unless_aborted(sleep(delay)).await;
        delay = (2 * delay).min(MAX_RESTART_DELAY);
    }
}

/// Why a CodinGame bot cannot have openings, unless it can on the large board or on the small one.
async fn try_openings(launcher: &Launcher<'_>) -> Result<Option<Cause>> {
    match launcher.try_openings(Variant::Ultimate).await? {
        Some(cause) if !cause.is_disobedience() => {
            Ok(launcher.try_openings(Variant::Classic).await?.map(|_| cause))
        }
        tried => Ok(tried),
    }
}

/// Plays until the visit ends or the program fails.
async fn serve(guest: &mut Guest<'_>, visit: &mut Visit) -> Result<(), Failure> {
    let mut was_led = false;
    loop {
        let request = select! {
            biased;
            request = visit.next() => request,
            () = guest.until_gone() => {
                let stage = if visit.is_in_game { Stage::Playing } else { Stage::Waiting };
                return Err(guest.explain_absence(stage).await);
            }
        };
        match request {
            None => return Ok(()),
            Some(Request::Hear(message)) => guest.hear(message).await?,
            Some(Request::Move(state, game)) => {
                if guest.is_new_to(&state.game_id) {
                    was_led = Opening::for_mover(&game).has_turns();
                }
                let blame_opening = |failure| match &failure {
                    Failure::Bot(BotFailure { cause, .. }) if was_led => {
                        cause.astray(game.position().variant()).map_or(failure, Failure::from)
                    }
                    _ => failure,
                };
                let gave_up = async {
                    visit.until_game_ends().await;
                    timeout(LATE_TIMEOUT, pending::<()>()).await;
                };
                let reply = select! {
                    reply = ask(guest, state, &game) => reply.map_err(blame_opening)?,
                    () = gave_up => return Err(Cause::Silent.into()),
                };
                visit.answer(reply);
            }
        }
    }
}

/// The program's move at the end of `game`. A CodinGame bot that is new to the game is first led there.
async fn ask(guest: &mut Guest<'_>, state: State, game: &Scoresheet) -> Result<Option<Reply>, Failure> {
    if !guest.is_new_to(&state.game_id) {
        return guest.ask(state).await;
    }
    let (start, asked) = (game.start(), Instant::now());
    let marks = state.view.board.iter().flatten().filter(|mark| **mark != 0).count();
    if marks > 1 && *start != Position::new(start.variant(), start.to_move()) {
        return Err(runner::Error::Spec(SpecError::NoSetUp).into());
    }
    guest.join(&state.game_id, Opening::for_mover(game), None).await?;
    let led_for = asked.elapsed();
    let time_left = state.time_left_ms.map_or(Duration::MAX, |ms| Duration::from_millis(ms.into()));
    let reply = guest.ask(state).await?;
    let is_late_by_leading = asked.elapsed() > time_left && asked.elapsed() - led_for <= time_left;
    if is_late_by_leading { Err(Cause::SlowlyLed.into()) } else { Ok(reply) }
}
