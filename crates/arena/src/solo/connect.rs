//! `uttt connect`: any kind of player on a running server.
//!
//! The agents' client holds the connection, so every kind gets its resume and back-off, and a program never
//! sees the key. A program is asked for its moves over a link of its own.

use std::{future::pending, time::Duration};

use agents::{Agent, Client, cli::Flags};
use runner::{
    Cause, Conditions, Entrant, Failure, Guest, Host, Launcher, LogFile, PlayerKind, Stage, timeout,
};
use tokio::{select, time::sleep};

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
            let client = if entrant.is_stdio() { client.without_openings() } else { client };
            let host = Host::new(vec![entrant.clone()], Conditions::default(), None)?;
            let played = play_program(&host.launcher(0, LogFile::shown()), client, games, stop, notify).await;
            host.close().await;
            played
        }
    }
}

/// In a league, a program that fails is started again.
async fn play_program(
    launcher: &Launcher<'_>,
    client: Client,
    mut games_left: Option<u32>,
    stop: &Stop,
    notify: &dyn Fn(&str),
) -> Result<()> {
    let kind = &launcher.entrant.kind;
    let mut is_in_league = false;
    let mut delay = FIRST_RESTART_DELAY;
    loop {
        let Some(guest) = stop.unless_aborted(Guest::launch(launcher)).await else {
            return Ok(());
        };
        let failure = match guest {
            Ok(mut guest) => {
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

/// Plays until the visit ends or the program fails.
async fn serve(guest: &mut Guest<'_>, visit: &mut Visit) -> Result<(), Failure> {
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
            Some(Request::Move(state)) => {
                guest.check_start(&state)?;
                let gave_up = async {
                    visit.until_game_ends().await;
                    timeout(LATE_TIMEOUT, pending::<()>()).await;
                };
                let reply = select! {
                    reply = guest.ask(state) => reply?,
                    () = gave_up => return Err(Cause::Silent.into()),
                };
                visit.answer(reply);
            }
        }
    }
}
