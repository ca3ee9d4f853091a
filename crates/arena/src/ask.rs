//! `uttt ask`: one position, put to any kind of player with no clock running.

use std::{
    future::pending,
    net::SocketAddr,
    time::{Duration, Instant},
};

use engine::{Budget, Limits, Spec, TurnClock};
use protocol::{ServerMessage, Setup, State, View};
use tokio::{select, task::spawn_blocking, time::sleep};
use uttt_core::{Cell, Game, Position, Scoresheet, Seats, TimeControl, text::pluralize};

use crate::{
    entrant::{Entrant, PlayerKind, assign_names},
    error::{Error, Result},
    event::{Event, OnEvent},
    guest::{AgentLink, AgentListener, Failure, Guest, NoAnswer},
    players::Reply,
    process::{Attachment, LogFile, Spawner},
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

    fn prompt(&self) -> State {
        self.state(self.sheet.position(), self.sheet.moves().len())
    }

    fn setup(&self, name: protocol::Name) -> ServerMessage {
        let position = self.sheet.position();
        let room = "ask".parse().expect("a plain name");
        ServerMessage::Setup(Setup::new(position.to_move(), room, name, position.variant(), String::new()))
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
    entrant.kind.check(position.variant()).map_err(Error::Usage)?;
    if question.sheet.result().is_some() {
        return Err(Error::Usage("the game is over in this position, so there is no move to ask for".into()));
    }
    let name = assign_names(std::slice::from_ref(entrant))?.remove(0).name;
    let setup = question.setup(name.clone());
    let replied = match &entrant.kind {
        PlayerKind::BuiltIn(spec) => stop.unless_aborted(ask_built_in(spec, question)).await,
        PlayerKind::Remote => stop.unless_aborted(ask_remote(setup, question, on_event)).await,
        PlayerKind::Run(_) | PlayerKind::Plain(_) | PlayerKind::Stdio(_) => {
            let attachment =
                Attachment::new(question.is_stdout_taken).map_err(Error::at(&std::env::temp_dir()))?;
            let spawner = Spawner::new(None);
            let asking = ask_program(&entrant.kind, &spawner, &attachment, setup, question, on_event);
            let replied = stop.unless_aborted(asking).await;
            spawner.close().await;
            replied
        }
    };
    let failed = |why: String| Error::Failed(format!("{name} gave no move: {why}"));
    match replied.ok_or_else(|| Error::Failed("interrupted".into()))? {
        Ok((Some(Reply { cell, note }), time)) => match position.check(cell) {
            Ok(()) => Ok(Answer { name: name.to_string(), cell, note, time }),
            Err(why) => Err(Error::Failed(format!("{name} played {cell}, an illegal move: {why}"))),
        },
        Ok((None, _)) => Err(failed("it resigned".into())),
        Err(Failure::Bot(why)) => Err(failed(why)),
        Err(Failure::Fatal(error)) => Err(error),
    }
}

async fn ask_built_in(spec: &Spec, question: &Question) -> Result<TimedReply, Failure> {
    let position = *question.sheet.position();
    let control = question.told_time;
    let bank = control.bank();
    let bot =
        spec.clone().with_bank(bank.is_some()).build(position.variant(), question.seed, Limits::default());
    let mut bot = bot.map_err(|error| Failure::Fatal(Error::Usage(error.to_string())))?;
    let clock = control.time_left(bank, false).map(|time_left| TurnClock { control, time_left, bank });
    let think_time = clock.map(|clock| bot.think_time(&position, clock));
    let budget = Budget { deadline: think_time.map(|time| Instant::now() + time), stop: None };
    let search =
        spawn_blocking(move || bot.choose(&position, &budget).map(|cell| Reply { cell, note: None }));
    timed(search).await.map_err(|error| Failure::Bot(error.to_string()))
}

async fn ask_remote(
    setup: ServerMessage,
    question: &Question,
    on_event: OnEvent<'_>,
) -> Result<TimedReply, Failure> {
    let listener = AgentListener::with_ticket(question.listen).map_err(Failure::Fatal)?;
    let url = listener.url().unwrap_or_default();
    on_event(Event::Notice(&format!(
        "Start the agent, in any debugger, with this address in UTTT_SERVER:\n  {url}"
    )));
    let mut link: AgentLink = listener.accept(None).await.map_err(Failure::Bot)?;
    link.send(setup).await;
    link.send(ServerMessage::State(question.prompt())).await;
    let reply = timed(link.answer()).await;
    link.close().await;
    reply.map_err(|why| match why {
        NoAnswer::Closed => Failure::Bot("it closed its connection".into()),
        NoAnswer::Wrong(why) => Failure::Bot(format!("it {why}")),
    })
}

async fn ask_program(
    kind: &PlayerKind,
    spawner: &Spawner,
    attachment: &Attachment,
    setup: ServerMessage,
    question: &Question,
    on_event: OnEvent<'_>,
) -> Result<TimedReply, Failure> {
    let allow_breakpoints =
        || attachment.allow_breakpoints().map_err(|error| Failure::Fatal(Error::Failed(error.to_string())));
    let earlier =
        if matches!(kind, PlayerKind::Stdio(_)) { earlier_turns(question, on_event) } else { Vec::new() };
    if earlier.is_empty() {
        allow_breakpoints()?;
    }
    let mut guest = Guest::start(kind, spawner, LogFile::shown(), Some(attachment)).await?;
    guest.shuffle_moves(question.codingame.then_some(question.seed));
    guest.hear(setup).await?;
    for (ply, state) in earlier {
        guest.lead(state, ply, question.sheet.moves()[ply]).await?;
    }
    allow_breakpoints()?;

    let family = guest.family().clone();
    let hint = async {
        sleep(HINT_DELAY).await;
        if question.time_left_ms().is_none() && !matches!(kind, PlayerKind::Stdio(_)) && family.is_computing()
        {
            on_event(Event::Notice(
                "It is still computing. It was told of no clock: if it thinks until its time is up, give --move-ms.",
            ));
        }
        pending().await
    };
    let reply = select! {
        reply = timed(guest.ask(question.prompt())) => reply,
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
