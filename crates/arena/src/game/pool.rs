//! The instances of one entrant that are between games.

use std::{
    cell::{Cell, OnceCell, RefCell},
    num::NonZero,
    rc::Rc,
    time::Duration,
};

use engine::{Bot, Budget, Limits};
use futures_util::{StreamExt, future::join_all, stream};
use runner::{
    BotFailure, BotInstance, Cause, Core, EmbeddedServer, Entrant, Failure, Launcher, Opening, PlayerKind,
    SpecError, explain_no_openings, timeout,
};
use server::{Presence, Ticket};
use tokio::sync::{Mutex, MutexGuard, oneshot};
use uttt_core::Position;

use super::object::{self, Call, Caller};
use crate::{
    error::{Error, Result},
    plan::Settings,
};

/// How long a late bot has to answer before it is taken to be stuck, and restarted.
const LATE_MOVE_TIMEOUT: Duration = Duration::from_secs(10);

/// The same, for a bot that has been stuck before.
const SHORT_LATE_MOVE_TIMEOUT: Duration = Duration::from_millis(500);

/// How long a bot has at the end of a run to notice that it is over, and save what it learned.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

/// A built-in player that takes the time that it needs, whatever the clock says.
struct Untimed(Box<dyn Bot>);

impl Bot for Untimed {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<uttt_core::Cell> {
        self.0.choose(position, &Budget { deadline: None, stop: budget.stop.clone() })
    }
}

/// What an entrant is there for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    /// A level in a tournament, which fixes the scale. It plays at its published strength whatever the clock says.
    Anchor,
    /// The same, but it is there only to measure others.
    Yardstick,
    /// A bot with some values for its parameters, which plays a few games.
    Variation,
}

impl Role {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Player | Self::Variation)
    }
}

pub(crate) struct BotPool<'a> {
    pub launcher: Launcher<'a>,
    pub server: &'a EmbeddedServer,
    pub role: Role,
    /// False for a CodinGame bot that cannot be led through an opening.
    pub takes_openings: Rc<Cell<bool>>,
    /// Who plays for an object.
    pub caller: Option<Caller>,
    settings: &'a Settings,
    notify: &'a dyn Fn(&str),
    idle: RefCell<Vec<BotInstance>>,
    late_move_timeout: Cell<Duration>,
    remote_lock: Mutex<()>,
    has_given_notice: Rc<Cell<bool>>,
    /// Why it forfeits all its games, if it does.
    pub breakage: OnceCell<BotFailure>,
}

impl<'a> BotPool<'a> {
    pub fn new(
        launcher: Launcher<'a>,
        server: &'a EmbeddedServer,
        settings: &'a Settings,
        role: Role,
        notify: &'a dyn Fn(&str),
    ) -> Self {
        let pool = Self {
            launcher,
            server,
            role,
            takes_openings: Rc::new(true.into()),
            caller: None,
            settings,
            notify,
            idle: RefCell::default(),
            late_move_timeout: Cell::new(LATE_MOVE_TIMEOUT),
            remote_lock: Mutex::new(()),
            has_given_notice: Rc::default(),
            breakage: OnceCell::new(),
        };
        if pool.is_remote() {
            pool.release(BotInstance::remote(pool.issue_ticket()));
        }
        pool
    }

    /// The pool of `entrant`, which is this one's with other values.
    pub fn for_variation(&self, entrant: Entrant) -> Self {
        Self {
            takes_openings: self.takes_openings.clone(),
            caller: self.caller.clone(),
            late_move_timeout: Cell::new(SHORT_LATE_MOVE_TIMEOUT),
            has_given_notice: self.has_given_notice.clone(),
            ..Self::new(
                self.launcher.for_variation(entrant),
                self.server,
                self.settings,
                Role::Variation,
                self.notify,
            )
        }
    }

    pub fn issue_ticket(&self) -> Ticket {
        self.server.referee.issue_ticket(self.launcher.name.clone())
    }

    fn is_remote(&self) -> bool {
        self.launcher.entrant.kind == PlayerKind::Remote
    }

    /// Starts the first instance of a program, and says why if it cannot. Other players need nothing.
    async fn prepare(&self, has_openings: bool, is_resting: bool) -> Result<Option<BotFailure>> {
        if !self.launcher.entrant.is_program() {
            return Ok(None);
        }
        let tried = match self.acquire(0, None, None).await? {
            Ok(bot) => bot.try_out(&self.launcher).await,
            Err(failure) => Err(failure),
        };
        let mut bot = match tried {
            Ok(bot) => bot,
            Err(failure) => return Ok(Some(failure).filter(|failure| !failure.is_overrun())),
        };
        if has_openings && self.launcher.entrant.is_stdio() && self.takes_openings.get() {
            // Each game starts a process of its own, to lead it through that game's opening.
            bot = None;
            if let Some(cause) = self.launcher.try_openings(self.settings.variant).await? {
                self.deny_openings(&cause);
            }
        }
        self.idle.borrow_mut().extend(bot.filter(|_| !is_resting));
        Ok(None)
    }

    /// Has all its further games start from the empty board, and tells the user why.
    pub fn deny_openings(&self, cause: &Cause) {
        if self.takes_openings.replace(false) {
            (self.notify)(&explain_no_openings(self.launcher.name.as_str(), cause));
        }
    }

    /// Says where a remote player is to connect, unless it has.
    fn invite_if_absent(&self) {
        if self.is_remote()
            && let Some(bot) = self.idle.borrow().first().filter(|bot| bot.presence() == Presence::Absent)
        {
            self.invite(bot);
        }
    }

    fn invite(&self, bot: &BotInstance) {
        (self.notify)(&self.server.invitation(self.launcher.name, &bot.ticket));
    }

    /// A remote player has only one instance, so a game holds this lock from `acquire` to `release`.
    pub async fn lock_if_remote(&self) -> Option<MutexGuard<'_, ()>> {
        if self.is_remote() { Some(self.remote_lock.lock().await) } else { None }
    }

    /// An instance that is ready to play, unless the bot fails to start. `seed` is for a built-in player, and
    /// a CodinGame bot is led through the `opening`. A bot in a sandbox plays on `core`.
    pub async fn acquire(
        &self,
        seed: u64,
        opening: Option<Opening<'_>>,
        core: Option<&Core>,
    ) -> Result<Result<BotInstance, BotFailure>> {
        let opening = opening.filter(|opening| self.launcher.entrant.is_stdio() && opening.has_turns());
        while opening.is_none()
            && let Some(bot) = self.pop()
        {
            bot.seat_on(core);
            let presence = bot.wait_for_late_move(self.late_move_timeout.get()).await;
            if presence == Presence::Ready {
                return Ok(Ok(bot));
            }
            if presence == Presence::AwaitingLateMove {
                self.late_move_timeout.set(SHORT_LATE_MOVE_TIMEOUT);
            }
            if self.is_remote() {
                if presence == Presence::AwaitingLateMove {
                    bot.ticket.kick();
                }
                if bot.games_finished > 0 {
                    self.invite(&bot);
                }
                bot.wait_until_ready().await;
                return Ok(Ok(bot));
            }
        }
        match &self.launcher.entrant.kind {
            PlayerKind::BuiltIn(spec) => {
                let spec = spec.clone().with_bank(self.settings.time_control.bank_ms > 0);
                let bot =
                    spec.build(self.settings.variant, seed, Limits::default()).map_err(SpecError::BuiltIn)?;
                if spec.uses_clock() {
                    spec.warm_up(self.settings.variant);
                }
                let bot = if self.role.is_timed() { bot } else { Box::new(Untimed(bot)) };
                Ok(Ok(BotInstance::built_in(self.issue_ticket(), bot, spec.uses_clock())))
            }
            &PlayerKind::Object(object, _) => self.seat_object(object).await.map(Ok),
            PlayerKind::Remote => Err(Error::RemoteLost(self.launcher.name.clone())),
            _ => {
                let launched =
                    BotInstance::launch(&self.launcher.on_core(core), self.server, opening, false).await;
                Ok(Failure::blame(launched.inspect(|bot| bot.seat_on(core)))?)
            }
        }
    }

    /// This waits for as long as the calling program is busy, as with a late move or in a debugger.
    async fn seat_object(&self, object: usize) -> Result<BotInstance> {
        let player = self.launcher.name.clone();
        let caller = self.caller.clone().ok_or(Error::Interrupted)?;
        let (ready, is_ready) = oneshot::channel();
        let params = self.launcher.entrant.params.clone();
        caller(Call::Prepare { player: player.clone(), object, params, ready });
        is_ready.await.map_err(|_| Error::Interrupted)?;
        Ok(BotInstance::object(self.issue_ticket(), |client, crash| {
            object::drive(client, crash, caller, player)
        }))
    }

    /// An idle instance, preferably one that owes no answer.
    fn pop(&self) -> Option<BotInstance> {
        let mut idle = self.idle.borrow_mut();
        let ready = idle.iter().rposition(|bot| bot.presence() == Presence::Ready);
        ready.map(|index| idle.remove(index)).or_else(|| idle.pop())
    }

    /// Tells the user something about this player, unless a notice has been given already.
    pub fn notice_once(&self, what: &str) {
        if !self.has_given_notice.replace(true) {
            (self.notify)(&format!("{} {what}.", self.launcher.name));
        }
    }

    /// Keeps an instance for another game, if it can play one.
    pub fn release(&self, bot: BotInstance) {
        if !bot.is_local() && bot.overrun().is_none() {
            bot.unseat();
            self.idle.borrow_mut().push(bot);
        }
    }

    /// Closes each instance's connection, and gives its program a moment to exit by itself.
    pub async fn shut_down(&self) {
        let bots = self.idle.take();
        for bot in &bots {
            bot.ticket.kick();
        }
        let exits =
            bots.iter().filter(|bot| !bot.is_local()).filter_map(|bot| Some(bot.process.as_ref()?.exited()));
        timeout(SHUTDOWN_TIMEOUT, join_all(exits)).await;
    }
}

/// Starts every program once. With `forfeit_broken`, one that cannot start forfeits its games, unless none can.
/// Otherwise the error names them all. If the run `has_openings`, CodinGame bots are tried in one. The
/// program of an entrant that `is_resting` is ended again.
pub(crate) async fn prepare_all(
    pools: &[BotPool<'_>],
    concurrency: NonZero<usize>,
    forfeit_broken: bool,
    has_openings: bool,
    is_resting: &dyn Fn(usize) -> bool,
) -> Result<()> {
    let starts = stream::iter(pools).enumerate();
    let starts = starts
        .map(|(index, pool)| async move { (pool, pool.prepare(has_openings, is_resting(index)).await) });
    let mut starts = starts.buffered(concurrency.get().max(4));
    let mut broken = Vec::new();
    while let Some((pool, outcome)) = starts.next().await {
        broken.extend(outcome?.map(|failure| (pool, failure)));
    }
    let sound = pools.iter().filter(|pool| pool.role != Role::Yardstick).count() - broken.len();
    if !broken.is_empty() && (!forfeit_broken || sound == 0) {
        let mut lines: Vec<String> =
            broken.iter().map(|(pool, failure)| pool.launcher.describe(failure)).collect();
        lines
            .extend((sound >= 2).then(|| format!("With --forfeit-broken, the other {sound} would play on.")));
        return Err(Error::CannotStart { lines, first: broken.swap_remove(0).1.into() });
    }
    for (pool, failure) in broken {
        (pool.notify)(&format!("{}\n  It forfeits its games.", pool.launcher.describe(&failure)));
        pool.breakage.get_or_init(|| failure);
    }
    for pool in pools {
        pool.invite_if_absent();
    }
    Ok(())
}
