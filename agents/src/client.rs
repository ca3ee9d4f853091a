//! The client's settings, and its two threads.
//!
//! Waking another thread for each move would cost as much as the round trip to the server. So the
//! agent's thread reads its prompts and writes its moves itself, and lets go of the session while it
//! thinks. The caller's thread then services the connection: it answers pings, notices that a game has
//! ended, and reconnects.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use bot_code::Code;
use protocol::{Hello, LeagueName, Name, RoomName, ServerMessage, Version};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use uttt_core::Cell;

use crate::{
    Agent, Error, Results, Turn,
    address::{Address, has_option},
    own_code::own_code,
    session::{AgentSession, Controller, Listener, Wait},
};

/// How often the connection is polled while the agent thinks.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// So many characters of a digest are a version.
const VERSION_LENGTH: usize = 8;

/// More than a main thread has, for agents that recurse.
const STACK_BYTES: usize = 32 << 20;

/// Plays an [`Agent`] on a server, and prints each result and the server's errors.
///
/// It waits for a server that is not up yet, takes its seat back after a drop, and joins afresh after
/// a restart. In a league its tries grow rarer, up to 5 s apart.
///
/// ```no_run
/// use agents::{Client, Turn, uttt_core::Game};
///
/// let results = Client::new("ws://localhost:8765/?opponent=level:2")
///     .name("ada".parse()?)
///     .games(10)
///     .play(|turn: &Turn| turn.position.moves().next().unwrap())?;
/// assert_eq!(results.games(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Client {
    url: String,
    pub(crate) hello: Hello,
    pub(crate) seed: Option<u64>,
    delay: Duration,
    earlier: Results,
    stop: Arc<AtomicBool>,
    crash: Arc<OnceLock<String>>,
    pub(crate) controller: Controller,
}

impl Client {
    /// A client for the server at `url`. Any option of the protocol may be given in its query.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            hello: Hello { client: protocol::Client::Agent, protocol: Some(2), ..Hello::default() },
            seed: None,
            delay: Duration::ZERO,
            earlier: Results::default(),
            stop: Arc::default(),
            crash: Arc::default(),
            controller: Controller::Program,
        }
    }

    /// Plays under this name. Without one the server makes one up, and the games are not rated.
    pub fn name(mut self, name: Name) -> Self {
        self.hello.name = Some(name);
        self
    }

    /// Plays in this room. Without one the agent is paired with the next to arrive.
    pub fn room(mut self, room: RoomName) -> Self {
        self.hello.room = Some(room);
        self
    }

    /// Plays in this league, whose server chooses the opponents. `open` needs a [`name`](Self::name), and any
    /// other a [`key`](Self::key).
    pub fn league(mut self, league: LeagueName) -> Self {
        self.hello.league = Some(league);
        self
    }

    /// Plays as the league member whose key this is. It implies the league and the name.
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.hello.key = Some(key.into());
        self
    }

    /// In a league, plays as this version. Each version has its own rating.
    ///
    /// With none here or in the URL, [`play`](Self::play) sends the start of a digest of this program's file and
    /// its arguments, leaving out the usual flags of [`run`](crate::run). So a changed bot is a new version.
    pub fn version(mut self, version: Version) -> Self {
        self.hello.version = Some(version);
        self
    }

    /// Plays as the version that is named after `code`.
    pub fn version_of(mut self, code: &Code) -> Self {
        self.hello.version = code.digest.get(..VERSION_LENGTH).and_then(|start| start.parse().ok());
        self
    }

    /// Whether it asks for a seat in a league, and has been given no version.
    pub fn needs_version(&self) -> bool {
        self.is_for_league() && self.hello.version.is_none() && !has_option(&self.url, &["version="])
    }

    /// Tells an arena of the parameters that `uttt tune` may set by flags, as in `depth=3:1:6 c=1.4:0.2:3.0`.
    pub fn params(mut self, params: String) -> Self {
        self.hello.params =
            Some(params).filter(|params| !params.is_empty() && has_option(&self.url, &["ticket="]));
        self
    }

    /// In a league, asks for games from the empty board only.
    pub fn without_openings(mut self) -> Self {
        self.hello.openings = Some(false);
        self
    }

    /// Whether it asks for a seat in a league.
    pub fn is_for_league(&self) -> bool {
        has_option(&self.url, &["league=", "key="]) || self.hello.league.is_some() || self.hello.key.is_some()
    }

    /// Leaves after this many games, which must be at least 1.
    pub fn games(mut self, games: u32) -> Self {
        self.hello.max_games = Some(games);
        self
    }

    /// Carries on the printed tally from these `earlier` results. They do not count towards [`games`](Self::games).
    pub fn after(self, earlier: Results) -> Self {
        Self { earlier, ..self }
    }

    /// Fixes the sequence of [`Turn::seed`].
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Takes at least this long over each move, so that people can follow the game. The wait never
    /// uses more than half of a room's clock.
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Leaves the server once `stop` is set, as by a signal handler. A game in progress is lost.
    pub fn stop_on(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// If `crash` has been set when the client is [stopped](Self::stop_on), the server is told of that exception.
    pub fn reporting(self, crash: Arc<OnceLock<String>>) -> Self {
        Self { crash, ..self }
    }

    /// Plays until the games asked for are done, the series ends or the client is stopped.
    ///
    /// The agent runs on a thread of its own. If it is thinking when play ends, this returns without it.
    pub fn play(mut self, mut agent: impl Agent + Send + 'static) -> Result<Results, Error> {
        if self.needs_version()
            && let Some(code) = own_code()
        {
            self = self.version_of(&code);
        }
        self.play_for(|_| (), move |turn| Some(agent.choose(turn)))
    }

    /// Plays for another program. `listen` hears each of the server's messages before it is acted on, and
    /// `choose` resigns by giving no move. That program's [version](Self::version_of) is the caller's to give.
    pub fn play_for(
        self,
        listen: impl FnMut(&ServerMessage) + Send + 'static,
        choose: impl FnMut(&Turn) -> Option<Cell> + Send + 'static,
    ) -> Result<Results, Error> {
        let listener: Listener = Box::new(listen);
        let address = Address::parse(&self.url)?;
        let session = AgentSession::new(address, self.hello.clone(), self.controller, self.earlier, listener);
        let session = Arc::new(Mutex::new(session));
        let shared = Arc::clone(&session);
        let (stop, crash) = (Arc::clone(&self.stop), Arc::clone(&self.crash));
        let polling_thread = thread::current();
        let think = move || {
            self.think(choose, &shared);
            polling_thread.unpark();
        };
        thread::Builder::new()
            .name("agent".into())
            .stack_size(STACK_BYTES)
            .spawn(think)
            .map_err(Error::Thread)?;
        poll_until_done(&session, &stop, &crash)
    }

    fn think(&self, mut choose: impl FnMut(&Turn) -> Option<Cell>, shared: &Mutex<AgentSession>) {
        let mut seeds = self.seed.map(Xoshiro256PlusPlus::seed_from_u64);
        let mut session = lock(shared);
        while !session.has_ended() && !self.stop.load(Ordering::Relaxed) {
            let Some(mut turn) = session.next_turn() else {
                session.step(Wait::Briefly);
                continue;
            };
            drop(session);
            turn.seed = seeds.as_mut().map_or(turn.seed, |seeds| seeds.random());
            let started = Instant::now();
            let chosen = panic::catch_unwind(AssertUnwindSafe(|| choose(&turn)));
            self.wait_out_delay(&turn, started);
            session = lock(shared);
            match chosen {
                // A search that was cut short by stopping has no move worth sending.
                Ok(_) if self.stop.load(Ordering::Relaxed) => {}
                Ok(Some(cell)) => session.answer(cell),
                Ok(None) => session.resign(),
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let crash = format!("a panic: {}", text.or(panic.downcast_ref().copied()).unwrap_or("?"));
                    session.leave(Err(Error::Panicked(Box::new(turn.position))), Some(&crash));
                }
            }
        }
    }

    fn wait_out_delay(&self, turn: &Turn, started: Instant) {
        let delay = turn.time_left.map_or(self.delay, |left| self.delay.min(left / 2));
        while started.elapsed() < delay && !turn.should_stop() {
            thread::sleep(delay.saturating_sub(started.elapsed()).min(POLL_INTERVAL));
        }
    }
}

fn lock(session: &Mutex<AgentSession>) -> MutexGuard<'_, AgentSession> {
    session.lock().unwrap_or_else(PoisonError::into_inner)
}

fn poll_until_done(
    shared: &Mutex<AgentSession>,
    stop: &AtomicBool,
    crash: &OnceLock<String>,
) -> Result<Results, Error> {
    loop {
        thread::park_timeout(POLL_INTERVAL);
        let mut session = match shared.try_lock() {
            Ok(session) => session,
            Err(TryLockError::WouldBlock) => continue,
            Err(TryLockError::Poisoned(_)) => panic!("the client's own thread panicked"),
        };
        // The bound keeps a server that never stops talking from locking the agent out.
        for _ in 0..64 {
            if !session.step(Wait::No) {
                break;
            }
        }
        if stop.load(Ordering::Relaxed) {
            session.leave(Ok(()), crash.get().map(String::as_str));
        }
        if session.has_ended() {
            return session.take_result();
        }
    }
}
