//! The instances of one entrant that are between games.

use std::{
    cell::{Cell, OnceCell, RefCell},
    num::NonZero,
    time::Duration,
};

use futures_util::{StreamExt, future::join_all, stream};
use protocol::Name;
use server::Presence;
use tokio::sync::{Mutex, MutexGuard};

use super::{
    instance::BotInstance,
    launcher::{LaunchError, Launcher, StartFailure},
};
use crate::{
    entrant::{Entrant, PlayerKind},
    error::{Error, Result},
    event::{Event, OnEvent},
    inspect,
    process::Process,
    timer::timeout,
};

/// How long a late bot has to answer before it is taken to be stuck, and restarted.
const LATE_MOVE_TIMEOUT: Duration = Duration::from_secs(10);

/// The same, for a bot that has been stuck before.
const SHORT_LATE_MOVE_TIMEOUT: Duration = Duration::from_millis(500);

/// How long a bot has at the end of a run to notice that it is over, and save what it learned.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

/// Where a CodinGame bot's start-up cannot be seen, it is taken to be sound if it stays for this long.
const TRIAL_TIME: Duration = Duration::from_secs(1);

pub(crate) struct BotPool<'a> {
    launcher: Launcher<'a>,
    on_event: OnEvent<'a>,
    idle: RefCell<Vec<BotInstance>>,
    late_move_timeout: Cell<Duration>,
    remote_lock: Mutex<()>,
    has_given_notice: Cell<bool>,
    /// Why it forfeits all its games, if it does.
    breakage: OnceCell<StartFailure>,
}

impl<'a> BotPool<'a> {
    pub fn new(launcher: Launcher<'a>, on_event: OnEvent<'a>) -> Self {
        let remote = (launcher.entrant().kind == PlayerKind::Remote).then(|| launcher.remote());
        Self {
            launcher,
            on_event,
            idle: RefCell::new(remote.into_iter().collect()),
            late_move_timeout: Cell::new(LATE_MOVE_TIMEOUT),
            remote_lock: Mutex::new(()),
            has_given_notice: Cell::new(false),
            breakage: OnceCell::new(),
        }
    }

    pub fn entrant(&self) -> &'a Entrant {
        self.launcher.entrant()
    }

    pub fn name(&self) -> &'a Name {
        self.launcher.name()
    }

    pub fn launcher(&self) -> &Launcher<'a> {
        &self.launcher
    }

    /// Why it forfeits all its games, if it does.
    pub fn breakage(&self) -> Option<&StartFailure> {
        self.breakage.get()
    }

    fn is_remote(&self) -> bool {
        self.entrant().kind == PlayerKind::Remote
    }

    /// Starts the first instance of a program, to see that it can. Built-in and remote players need nothing.
    async fn prepare(&self) -> Result<(), LaunchError> {
        if self.entrant().kind.command().is_none() {
            return Ok(());
        }
        let bot = match self.acquire(0).await {
            Err(LaunchError::Bot(StartFailure { is_overrun: true, .. })) => return Ok(()),
            acquired => acquired?,
        };
        match bot.process().filter(|_| bot.is_stdio() && !inspect::IS_AVAILABLE) {
            // This instance is not kept: it would be the only one to start its game with a head start.
            Some(process) => match timeout(TRIAL_TIME, process.exited()).await {
                Some(status) => Err(LaunchError::Bot(self.launcher.failure_by_exit(&bot, status))),
                None => Ok(()),
            },
            None => {
                self.idle.borrow_mut().push(bot);
                Ok(())
            }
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
        (self.on_event)(Event::Notice(&self.launcher.invitation(bot)));
    }

    /// A remote player has only one instance, so a game holds this lock from `acquire` to `release`.
    pub async fn lock_if_remote(&self) -> Option<MutexGuard<'_, ()>> {
        if self.is_remote() { Some(self.remote_lock.lock().await) } else { None }
    }

    /// An instance that is ready to play. `seed` is for a built-in player.
    pub async fn acquire(&self, seed: u64) -> Result<BotInstance, LaunchError> {
        while let Some(bot) = self.pop() {
            let presence = bot.wait_for_late_move(self.late_move_timeout.get()).await;
            if presence == Presence::Ready {
                return Ok(bot);
            }
            if presence == Presence::AwaitingLateMove {
                self.late_move_timeout.set(SHORT_LATE_MOVE_TIMEOUT);
            }
            if self.is_remote() {
                if presence == Presence::AwaitingLateMove {
                    bot.ticket().kick();
                }
                if bot.games_finished() > 0 {
                    self.invite(&bot);
                }
                bot.wait_until_ready().await;
                return Ok(bot);
            }
        }
        self.launcher.launch(seed).await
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
            (self.on_event)(Event::Notice(&format!("{} {what}.", self.name())));
        }
    }

    /// Keeps an instance for another game, if it can play one.
    pub fn release(&self, bot: BotInstance) {
        if !bot.is_local() && bot.overrun().is_none() {
            self.idle.borrow_mut().push(bot);
        }
    }

    /// Closes each instance's connection, and gives its program a moment to exit by itself.
    pub async fn shut_down(&self) {
        let bots = self.idle.take();
        bots.iter().for_each(|bot| bot.ticket().kick());
        let exits =
            bots.iter().filter(|bot| !bot.is_local()).filter_map(BotInstance::process).map(Process::exited);
        timeout(SHUTDOWN_TIMEOUT, join_all(exits)).await;
    }
}

/// Starts every program once. With `forfeit_broken`, one that cannot start forfeits its games, unless none can.
/// Otherwise the error names them all.
pub(crate) async fn prepare_all(
    pools: &[BotPool<'_>],
    concurrency: NonZero<usize>,
    forfeit_broken: bool,
) -> Result<()> {
    let starts = stream::iter(pools).map(|pool| async move { (pool, pool.prepare().await) });
    let mut starts = starts.buffered(concurrency.get().max(4));
    let mut broken = Vec::new();
    while let Some((pool, outcome)) = starts.next().await {
        match outcome {
            Ok(()) => {}
            Err(LaunchError::Bot(failure)) => broken.push((pool, failure)),
            Err(LaunchError::Arena(error)) => return Err(error),
        }
    }
    let sound = pools.len() - broken.len();
    if !broken.is_empty() && (!forfeit_broken || sound == 0) {
        let mut lines: Vec<String> =
            broken.iter().map(|(pool, failure)| pool.launcher.describe(failure)).collect();
        lines
            .extend((sound >= 2).then(|| format!("With --forfeit-broken, the other {sound} would play on.")));
        return Err(Error::Failed(lines.join("\n")));
    }
    for (pool, failure) in broken {
        let notice = format!("{}\n  It forfeits its games.", pool.launcher.describe(&failure));
        (pool.on_event)(Event::Notice(&notice));
        pool.breakage.get_or_init(|| failure);
    }
    pools.iter().for_each(BotPool::invite_if_absent);
    Ok(())
}
