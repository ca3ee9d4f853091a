//! `uttt connect`: any kind of player on a running server.
//!
//! The agents' client holds the connection, so every kind gets its resume and back-off, and a program never
//! sees the key. A program is asked for its moves over a link of its own.

use std::{future::pending, path::PathBuf, time::Duration};

use agents::{Agent, Client, Results, cli::Flags};
use protocol::{ServerMessage, State};
use runner::{
    BotFailure, Cause, Code, Conditions, Entrant, Failure, Guest, Host, Launcher, LogFile, Opening,
    PlayerKind, Reply, SpecError, Stage, exception_line, explain_no_openings, timeout,
};
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Cell, Game, Position, Scoresheet, TimeControl, Variant};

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

/// A league's variant is not known before its hello is answered, so a digest is taken for this one.
const DIGEST_VARIANT: Variant = Variant::Ultimate;

/// How often a CodinGame bot's files are looked at while it waits for a game.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// What the server is sent for an answer that names no cell.
const OFF_THE_BOARD: Cell = Cell::new(u8::MAX, u8::MAX);

/// Why a program has left the server early.
enum Departure {
    Failed(Failure),
    /// This file is no longer that of the version which it joined as.
    Changed(PathBuf),
}

impl From<Failure> for Departure {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// Plays `entrant` until the games asked for are done, the server is done with it, or it is stopped.
pub async fn connect(entrant: &Entrant, flags: Flags, stop: &Stop, notify: &dyn Fn(&str)) -> Result<()> {
    let games = flags.games();
    let name = entrant.name.as_ref().filter(|_| !flags.has_name()).map(|named| named.name.clone());
    let client = flags.into_client();
    let client = if let Some(name) = name { client.name(name) } else { client };
    match &entrant.kind {
        PlayerKind::BuiltIn(spec) => {
            let client = match code_for_version(entrant, &client) {
                Some(code) => client.version_of(&code),
                None => client,
            };
            let mut searcher = agents::cli::searcher(spec.clone());
            let mut visit =
                Visit::start(client, &entrant.kind, Some(Box::new(move |turn| searcher.choose(turn))));
            stop.unless_aborted(async { while visit.next().await.is_some() {} }).await;
            visit.end().await.map(drop)
        }
        PlayerKind::Remote | PlayerKind::Object(..) => Err(UsageError::RemoteConnects.into()),
        PlayerKind::Run(_) | PlayerKind::Plain(_) | PlayerKind::Stdio(_) => {
            let conditions = Conditions { time_control: TRIAL_CLOCK, ..Conditions::default() };
            let host = Host::new(vec![entrant.clone()], conditions, None)?;
            let played = play_program(&host.launcher(0, LogFile::shown()), client, games, stop, notify).await;
            host.close().await;
            played
        }
    }
}

/// The code of `entrant` as it is now, if `client` is to name its version after that.
fn code_for_version(entrant: &Entrant, client: &Client) -> Option<Code> {
    client.needs_version().then(|| entrant.code(DIGEST_VARIANT)).flatten()
}

/// In a league, a program that fails is started again, as the version that its code is by then.
async fn play_program(
    launcher: &Launcher<'_>,
    client: Client,
    games: Option<u32>,
    stop: &Stop,
    notify: &dyn Fn(&str),
) -> Result<()> {
    let Launcher { entrant, name, .. } = launcher;
    let kind = &entrant.kind;
    let games_left = |results: Results| {
        games.map(|games| games.saturating_sub(results.games().try_into().unwrap_or(u32::MAX)))
    };
    let mut results = Results::default();
    let mut is_in_league = false;
    let mut delay = FIRST_RESTART_DELAY;
    let mut digest = None;
    // It is unknown until a CodinGame bot has been tried.
    let mut has_openings = None;
    loop {
        let code = code_for_version(entrant, &client);
        let current = code.as_ref().map(|code| code.digest.clone());
        if current != digest {
            (digest, has_openings, delay) = (current, None, FIRST_RESTART_DELAY);
        }
        let Some(guest) = stop.unless_aborted(Guest::launch(launcher)).await else {
            return Ok(());
        };
        let departure = match guest {
            Ok(mut guest) => {
                // A league's variant is not known before its games begin. A bot that obeys in one does in all.
                if has_openings.is_none() && entrant.is_stdio() && client.is_for_league() {
                    let Some(tried) = stop.unless_aborted(try_openings(launcher)).await else {
                        return Ok(());
                    };
                    let cause = tried?;
                    has_openings = Some(cause.is_none());
                    if let Some(cause) = cause {
                        notify(&explain_no_openings(name.as_str(), &cause));
                    }
                }
                let mut client = client.clone().after(results);
                if let Some(code) = &code {
                    client = client.version_of(code);
                }
                if let Some(games) = games_left(results) {
                    client = client.games(games);
                }
                if has_openings == Some(false) {
                    client = client.without_openings();
                }
                let mut visit = Visit::start(client, kind, None);
                // Any other program keeps the code that it started with.
                let watched = code.as_ref().filter(|_| entrant.is_stdio());
                let report = |cause: &Cause| notify(&describe(kind, cause));
                let served = stop.unless_aborted(serve(&mut guest, &mut visit, watched, &report)).await;
                is_in_league |= visit.is_in_league;
                if let Some(Err(Departure::Failed(Failure::Bot(failure)))) = &served
                    && let Cause::Exited(_) | Cause::Closed(_) = failure.cause
                {
                    let exception = failure.output.as_deref().and_then(exception_line);
                    visit.crash.get_or_init(|| exception.unwrap_or_else(|| failure.cause.to_string()));
                }
                let played = visit.end().await?;
                results += played;
                if played.games() > 2 {
                    delay = FIRST_RESTART_DELAY;
                }
                let Some(Err(departure)) = served else { return Ok(()) };
                departure
            }
            Err(failure) => failure.into(),
        };
        let is_done = games_left(results) == Some(0);
        let why = match departure {
            Departure::Changed(_) if is_done => return Ok(()),
            Departure::Changed(file) => {
                format!("{} has changed, so {kind} is a new version.", file.display())
            }
            Departure::Failed(Failure::Fatal(error)) => return Err(error.into()),
            Departure::Failed(Failure::Bot(BotFailure { cause, .. })) => {
                if is_in_league
                    && (cause.is_disobedience() || matches!(cause, Cause::SlowlyLed | Cause::NotLed { .. }))
                {
                    notify(&explain_no_openings(name.as_str(), &cause));
                    has_openings = Some(false);
                }
                if !is_in_league || is_done {
                    return Err(Error::BotFailed(kind.to_string(), cause));
                }
                describe(kind, &cause)
            }
        };
        notify(&format!("{why} It is started again in {} s.", delay.as_secs_f32()));
        stop.unless_aborted(sleep(delay)).await;
        delay = (2 * delay).min(MAX_RESTART_DELAY);
    }
}

fn describe(kind: &PlayerKind, cause: &Cause) -> String {
    format!("{kind} failed: {}.", cause.to_string().trim_end_matches('.'))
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

/// Plays until the visit ends, the program fails, or its `watched` code changes. A wrong answer that costs it only one
/// game goes to `report`.
async fn serve(
    guest: &mut Guest<'_>,
    visit: &mut Visit,
    watched: Option<&Code>,
    report: &dyn Fn(&Cause),
) -> Result<(), Departure> {
    let check_code =
        || watched.and_then(Code::changed_file).map_or(Ok(()), |file| Err(Departure::Changed(file.into())));
    let mut was_led = false;
    loop {
        if !visit.is_in_game {
            check_code()?;
        }
        let request = select! {
            biased;
            request = visit.next() => request,
            () = guest.until_gone() => {
                let stage = if visit.is_in_game { Stage::Playing } else { Stage::Waiting };
                return Err(guest.explain_absence(stage).await.into());
            }
            () = sleep(WATCH_INTERVAL), if watched.is_some() => continue,
        };
        let (state, game) = match request {
            None => return Ok(()),
            Some(Request::Hear(message)) => {
                guest.hear(message).await?;
                continue;
            }
            Some(Request::Move(state, game)) => (state, game),
        };
        let is_first_move = guest.is_new_to(&state.game_id);
        if is_first_move {
            was_led = Opening::for_mover(&game).has_turns();
        }
        let game_id = state.game_id.clone();
        let gave_up = async {
            visit.until_game_ends().await;
            timeout(LATE_TIMEOUT, pending::<()>()).await;
        };
        let reply = select! {
            reply = ask(guest, state, &game) => reply,
            () = gave_up => Err(Cause::Silent.into()),
        };
        // Only by now is it sure to have read its files.
        if is_first_move {
            check_code()?;
        }
        match reply {
            Ok(reply) => visit.answer(reply),
            Err(Failure::Bot(BotFailure { cause, .. })) if let Some(cell) = illegal_cell(&cause) => {
                let over = insist(visit, cell, &game_id).await;
                let astray = cause.astray(game.position().variant()).filter(|_| was_led);
                match over {
                    Some(over) if visit.is_in_league && astray.is_none() => {
                        report(&cause);
                        guest.hear(over).await?;
                    }
                    _ => return Err(Failure::from(astray.unwrap_or(cause)).into()),
                }
            }
            Err(failure) => return Err(failure.into()),
        }
    }
}

/// The illegal move that stands for a wrong answer, if `cause` is one.
fn illegal_cell(cause: &Cause) -> Option<Cell> {
    match cause {
        Cause::Wrong(wrong) => Some(wrong.cell().unwrap_or(OFF_THE_BOARD)),
        Cause::NoMove(_) => Some(OFF_THE_BOARD),
        _ => None,
    }
}

/// Plays an illegal `cell` until the server ends the game, so that its record has the true reason. Returns the
/// message that ends it, unless the game is lost sight of.
async fn insist(visit: &mut Visit, cell: Cell, game_id: &Option<String>) -> Option<ServerMessage> {
    loop {
        visit.answer(Some(Reply { cell, note: None }));
        match visit.next().await? {
            Request::Hear(over @ ServerMessage::GameOver(_)) => return Some(over),
            Request::Move(state, _) if state.game_id != *game_id => return None,
            Request::Hear(_) | Request::Move(..) => {}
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
