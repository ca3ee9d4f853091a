//! `uttt ask`: one position, put to any kind of player with no clock running.

use std::{
    future::pending,
    net::SocketAddr,
    time::{Duration, Instant},
};

use engine::{Budget, Limits, Spec, TurnClock};
use protocol::{ServerMessage, Setup, State, View};
use runner::{
    Attachment, Cause, Conditions, Entrant, Failure, Guest, Host, Launcher, LogFile, PlayerKind, Reply,
    SpecError,
};
use tokio::{select, task::spawn_blocking, time::sleep};
use uttt_core::{Cell, Game, Position, Scoresheet, Seats, TimeControl, text::pluralize};

use crate::{
    error::{Error, Result, UsageError},
    event::{Event, OnEvent},
    stop::Stop,
};

/// A bot that is told of no clock and still computes after this long may be waiting for its time to run out.
const HINT_DELAY: Duration = Duration::from_secs(10);

/// What to ask.
#[derive(Clone, Debug)]
pub struct Question {
    /// The game up to the position.
    pub sheet: Scoresheet,
    /// The time that the bot is told it has. Nothing holds it to that.
    pub told_time: TimeControl,
    /// Decides a built-in player's choices, and the order of shuffled moves.
    pub seed: u64,
    /// Whether a CodinGame bot gets the legal moves in a shuffled order.
    pub codingame: bool,
    /// Where a remote player may connect.
    pub listen: Option<SocketAddr>,
    /// Whether all that the bot prints goes to standard error.
    pub is_stdout_taken: bool,
}

/// A player's legal move.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The player's name.
    pub name: String,
    /// The move.
    pub cell: Cell,
    /// Its note, which is not yet safe to print.
    pub note: Option<String>,
    /// How long it took.
    pub time: Duration,
}

impl Question {
    fn time_left_ms(&self) -> Option<u32> {
        [self.told_time.move_ms, self.told_time.bank_ms].into_iter().filter(|&ms| ms > 0).min()
    }

    /// The prompt of a server in `position`, which is `ply` moves into the game.
    fn state(&self, position: &Position, ply: usize) -> State {
        let view = View::new(position, self.sheet.moves()[..ply].last().copied());
        let mut state = State::new(view, ply as u64 + 1, "ask".into(), self.time_left_ms());
        if let bank_ms @ 1.. = self.told_time.bank_ms {
            state.banks_ms = Some(Seats::new(bank_ms, bank_ms));
            state.increment_ms = Some(self.told_time.increment_ms);
        }
        state
    }
}

/// A reply, or none from a player that resigns, and the time that it took.
type TimedReply = (Option<Reply>, Duration);

async fn timed<E>(reply: impl Future<Output = Result<Option<Reply>, E>>) -> Result<TimedReply, E> {
    let start = Instant::now();
    Ok((reply.await?, start.elapsed()))
}

/// Asks `entrant` for one move. A program has the terminal meanwhile, and is ended afterwards.
pub async fn ask(
    entrant: &Entrant,
    question: &Question,
    stop: &Stop,
    on_event: OnEvent<'_>,
) -> Result<Answer> {
    let position = question.sheet.position();
    entrant.kind.check(position.variant())?;
    if question.sheet.result().is_some() {
        return Err(UsageError::NothingToAsk.into());
    }
    let attachment = entrant.is_program().then(|| Attachment::new(question.is_stdout_taken));
    let attachment = attachment.transpose().map_err(Error::at(&std::env::temp_dir()))?;
    let host = Host::new(vec![entrant.clone()], Conditions::default(), None)?;
    let mut launcher = host.launcher(0, LogFile::shown());
    launcher.attachment = attachment.as_ref();
    let name = launcher.name.clone();
    let replied = stop.unless_aborted(async {
        match &entrant.kind {
            PlayerKind::BuiltIn(spec) => ask_built_in(spec, question).await.map(Ok),
            _ => Ok(Failure::blame(ask_guest(&launcher, question, on_event).await)?),
        }
    });
    let replied = replied.await;
    host.close().await;
    match replied.ok_or(Error::Interrupted)?? {
        Ok((Some(Reply { cell, note }), time)) => match position.check(cell) {
            Ok(()) => Ok(Answer { name: name.to_string(), cell, note, time }),
            Err(why) => Err(Error::IllegalMove(name, cell, why)),
        },
        Ok((None, _)) => Err(Error::NoMove(name, Cause::Resigned)),
        Err(failure) => Err(Error::NoMove(name, failure.cause)),
    }
}

async fn ask_built_in(spec: &Spec, question: &Question) -> Result<TimedReply> {
    let position = *question.sheet.position();
    let control = question.told_time;
    let bank = control.bank();
    let bot =
        spec.clone().with_bank(bank.is_some()).build(position.variant(), question.seed, Limits::default());
    let mut bot = bot.map_err(SpecError::BuiltIn)?;
    let clock = control.time_left(bank, false).map(|time_left| TurnClock { control, time_left, bank });
    let think_time = clock.map(|clock| bot.think_time(&position, clock));
    let budget = Budget { deadline: think_time.map(|time| Instant::now() + time), stop: None };
    let search =
        spawn_blocking(move || bot.choose(&position, &budget).map(|cell| Reply { cell, note: None }));
    Ok(timed(search).await?)
}

async fn ask_guest(
    launcher: &Launcher<'_>,
    question: &Question,
    on_event: OnEvent<'_>,
) -> Result<TimedReply, Failure> {
    let Question { sheet, listen, .. } = question;
    let position = sheet.position();
    let is_stdio = launcher.entrant.is_stdio();
    let allow_breakpoints =
        || launcher.attachment.map_or(Ok(()), Attachment::allow_breakpoints).map_err(runner::Error::Io);
    let earlier = if is_stdio { earlier_turns(question, on_event) } else { Vec::new() };
    if earlier.is_empty() {
        allow_breakpoints()?;
    }
    let mut guest = if launcher.entrant.is_program() {
        Guest::launch(launcher).await?
    } else {
        let invitation = "Start the agent, in any debugger, with this address in UTTT_SERVER:";
        let invite = |url: &str| on_event(Event::Notice(&format!("{invitation}\n  {url}")));
        Guest::remote(launcher, listen.as_slice(), invite).await?
    };
    guest.shuffle_seed = question.codingame.then_some(question.seed);
    let room = "ask".parse().expect("a plain name");
    let setup =
        Setup::new(position.to_move(), room, launcher.name.clone(), position.variant(), String::new());
    guest.hear(ServerMessage::Setup(setup)).await?;
    for (ply, state) in earlier {
        guest.lead(state, ply, sheet.moves()[ply]).await?;
    }
    allow_breakpoints()?;

    let family = guest.process.as_ref().map(|process| process.family().clone());
    let hint = async {
        sleep(HINT_DELAY).await;
        if question.time_left_ms().is_none()
            && !is_stdio
            && family.is_some_and(|family| family.is_computing())
        {
            on_event(Event::Notice(
                "It is still computing. It was told of no clock: if it thinks until its time is up, give --move-ms.",
            ));
        }
        pending().await
    };
    let reply = select! {
        reply = timed(guest.ask(question.state(position, sheet.moves().len()))) => reply,
        never = hint => never,
    };
    guest.dismiss().await;
    reply
}

/// A CodinGame bot learns the board only from the moves, so it is taken through its earlier turns.
fn earlier_turns(question: &Question, on_event: OnEvent<'_>) -> Vec<(usize, State)> {
    let sheet = &question.sheet;
    let start = sheet.start();
    if *start != Position::new(start.variant(), start.to_move()) {
        on_event(Event::Notice(
            "The CodinGame protocol cannot set up a position, so the bot does not know this board. With --moves it would.",
        ));
    }
    let turns = sheet.positions().enumerate().take(sheet.moves().len());
    let own = turns.filter(|(_, position)| position.to_move() == sheet.position().to_move());
    let states: Vec<_> = own.map(|(ply, position)| (ply, question.state(&position, ply))).collect();
    if !states.is_empty() {
        let turns = pluralize(states.len() as u64, "earlier turn");
        on_event(Event::Notice(&format!(
            "The bot first gets its {turns}, each with only the move that it made listed."
        )));
    }
    states
}
