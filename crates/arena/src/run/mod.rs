//! Playing a plan.

mod live;
mod variations;

use std::{net::SocketAddr, num::NonZero, path::PathBuf, pin::pin, thread, time::Duration};

use engine::Level;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use live::{LiveGames, LiveView};
use records::PlayedGame;
use runner::{Code, Entrant, Host, LogFile};
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Schedule, Seats, text::pluralize};
use variations::Variations;

use crate::{
    error::{Error, Result},
    folder::{History, Inputs, RunFolder},
    game::{BotPool, Caller, PendingGame, Role, prepare_all},
    plan::{Command, Openings, Plan},
    progress::Progress,
    report,
    schedule::{ScheduledGame, Scheduler, Shard},
    standings::{Fault, Scorebook},
    stop::Stop,
};

/// How often the standings are worked out while games are played.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// How to play a plan. None of this changes which games it has.
#[derive(Clone)]
pub struct Options {
    /// How many games are played at once.
    pub concurrency: NonZero<usize>,
    /// Where the games are kept.
    pub out: Option<PathBuf>,
    /// The share of the games to play.
    pub shard: Shard,
    /// Where browsers and remote players may connect.
    pub listen: Option<SocketAddr>,
    /// Whether an entry that cannot start forfeits its games, in place of ending the run.
    pub forfeit_broken: bool,
    /// Who plays for the entrants that are objects. Their games are played one at a time.
    pub caller: Option<Caller>,
}

/// Plays the games of `scheduler` that the folder lacks, and writes its report. No bot's process is left
/// when it returns. `notify` is given what the user should know or do, and `on_progress` the current standings.
pub async fn run(
    plan: &Plan,
    scheduler: &mut dyn Scheduler,
    options: &Options,
    stop: &Stop,
    notify: &dyn Fn(&str),
    on_progress: &dyn Fn(&Progress),
) -> Result<Progress> {
    let method = scheduler.method();
    let listed = plan.names.iter().enumerate().filter(|&(index, _)| !scheduler.is_yardstick(index));
    let mut scorebook = Scorebook::new(listed.map(|(_, name)| name.as_str()), method.sprt)?;
    scorebook.is_private = plan.is_private();
    let mut folder = options.out.as_deref().map(RunFolder::lock).transpose()?;
    let mut history = History::new(plan, method, folder.as_ref())?;
    let openings = plan.openings(history.opening_plies)?;
    let mut played = 0;
    let mut has_every_game = true;
    let mut earlier_games = LiveGames::default();
    let take = |game: &PlayedGame| {
        let own = history.take_in(game)?;
        if let Some((round, seats)) = own {
            scheduler.add(round, seats, game);
            played +=
                u64::from(scheduler.pair_of(round, seats).is_some_and(|pair| options.shard.contains(pair)));
        }
        // A match or a rating is about its own players, whoever else the folder has.
        if own.is_some() || method.command == Command::Tournament {
            if scorebook.add(game)? && options.listen.is_some() {
                earlier_games.add(game.clone());
            }
        } else {
            has_every_game = false;
        }
        Ok(())
    };
    folder.as_mut().map_or(Ok(()), |folder| folder.resume(take))?;
    let inputs = options.out.as_deref().map(|out| Inputs::check(plan, out, &history)).transpose()?;

    scheduler.take_stock(options.concurrency.get(), notify);
    let mut run = Run {
        plan,
        scheduler,
        options,
        stop,
        notify,
        on_progress,
        openings,
        scorebook,
        folder,
        history,
        played,
        faults_shown: Vec::new(),
    };
    run.announce();
    let hosted = if run.is_complete() { Ok(()) } else { run.host(earlier_games).await };
    if let Some(inputs) = inputs.filter(|_| run.played > played) {
        inputs.save()?;
    }
    let progress = run.progress();
    // The games of a bot that has changed since are sound, and get their report.
    if matches!(hosted, Ok(()) | Err(Error::ChangedInRun { .. }))
        && let Some((folder, out)) = run.folder.as_mut().zip(options.out.as_ref())
        && (progress.is_complete || progress.played > 0)
    {
        folder.commit()?;
        if !stop.is_aborted() {
            report::write_folder_report(
                out,
                has_every_game.then_some(&progress.standings),
                plan.is_private(),
            )?;
        }
    }
    hosted.map(|()| progress)
}

struct Run<'a> {
    plan: &'a Plan,
    scheduler: &'a mut dyn Scheduler,
    options: &'a Options,
    stop: &'a Stop,
    notify: &'a dyn Fn(&str),
    on_progress: &'a dyn Fn(&Progress),
    openings: Openings<'a>,
    scorebook: Scorebook,
    folder: Option<RunFolder>,
    history: History<'a>,
    played: u64,
    /// The players whose first fault has been reported.
    faults_shown: Vec<String>,
}

impl Run<'_> {
    fn scheduled(&self) -> u64 {
        self.options.shard.game_count(self.scheduler.pair_count())
    }

    fn is_complete(&self) -> bool {
        self.played >= self.scheduled() || self.scheduler.is_settled(&self.scorebook)
    }

    fn progress(&self) -> Progress {
        let mut progress = Progress {
            played: self.played,
            scheduled: self.scheduled(),
            is_complete: self.is_complete(),
            standings: self.scorebook.standings(),
            verdict: None,
        };
        self.scheduler.annotate(&mut progress);
        progress
    }

    /// Tells the user how the run differs from what they may expect.
    fn announce(&self) {
        let notify = self.notify;
        for note in self.plan.notes.iter().chain(&self.history.notices()) {
            notify(note);
        }
        if matches!(&self.openings, Openings::Random(openings) if openings.are_decided()) {
            notify("Every opening found is won by force for one side. Each is still played from both.");
        }
        let Some(out) = self.options.out.as_ref().filter(|_| self.played > 0) else { return };
        let games = pluralize(self.played, "game");
        notify(&if self.is_complete() {
            format!(
                "Nothing new was played: {} already holds all {games} of {}.",
                out.display(),
                self.scheduler.method().title
            )
        } else {
            format!("Resuming after {games}.")
        });
    }

    fn role(&self, entrant: usize) -> Role {
        let is_level = Level::named(&self.plan.entrants[entrant].kind.to_string()).is_some();
        if self.scheduler.is_yardstick(entrant) {
            Role::Yardstick
        } else if is_level && self.scheduler.method().command == Command::Tournament {
            Role::Anchor
        } else {
            Role::Player
        }
    }

    /// How many games are played at once.
    fn tables(&self) -> usize {
        if self.plan.entrants.iter().any(Entrant::is_object) { 1 } else { self.options.concurrency.get() }
    }

    fn warn_of_crowding(&self) {
        let at_once = (self.tables() as u64).min(self.scheduled() - self.played);
        let cores = thread::available_parallelism().map_or(u64::MAX, |cores| cores.get() as u64);
        if at_once > cores {
            (self.notify)(&format!(
                "{at_once} games will run at once on {}. Bots will get less CPU time than their clocks say, and \
                 may lose on time: for fair results, lower --concurrency.",
                pluralize(cores, "core")
            ));
        }
    }

    /// Starts the server and the bots, plays the games, and stops them all again.
    async fn host(&mut self, earlier_games: LiveGames) -> Result<()> {
        let Self { plan, options, stop, notify, .. } = *self;
        let report = options.out.as_ref().map(|out| out.join(report::REPORT_FILE));
        let live = LiveView::new(self.progress(), earlier_games, report);
        let host = Host::new(plan.entrants.clone(), plan.settings.conditions(), options.out.as_deref())?;
        let server = host.serve(options.listen, live.routes(), notify)?;
        self.warn_of_crowding();
        if let Some(address) = server.public_address() {
            notify(&format!("Watch at http://{address}/arena"));
        }
        let pool = |index: usize| {
            let log = options.out.as_ref().map(|out| LogFile::new(out, index, plan.names[index].as_str()));
            let launcher = host.launcher(index, log.unwrap_or_default());
            let mut pool = BotPool::new(launcher, &server, &plan.settings, self.role(index), notify);
            pool.takes_openings.set(!self.history.without_openings.contains(&index));
            pool.caller.clone_from(&options.caller);
            pool
        };
        let pools: Vec<BotPool<'_>> = (0..plan.entrants.len()).map(pool).collect();
        let play = async {
            let has_openings = !self.openings.get(0).moves().is_empty();
            // The two sides of a trial are one bot, which is tried and explained once.
            let is_tuning = self.scheduler.method().command == Command::Tune;
            let distinct = if is_tuning && plan.entrants[0].kind == plan.entrants[1].kind {
                &pools[..1]
            } else {
                &pools
            };
            let is_resting = |entrant| self.scheduler.is_resting(entrant);
            let prepare =
                prepare_all(distinct, options.concurrency, options.forfeit_broken, has_openings, &is_resting);
            if let Some(prepared) = stop.unless_requested(prepare).await {
                prepared?;
                // These have been explained just now.
                let broken = pools.iter().filter(|pool| pool.breakage.get().is_some());
                self.faults_shown.extend(broken.map(|pool| pool.launcher.name.to_string()));
                // A scheduler whose games are all in the folder already would give them again for ever.
                let mut before = None;
                while !self.is_complete()
                    && !stop.is_requested()
                    && before.replace(self.played) != Some(self.played)
                {
                    self.play(&pools, &live).await?;
                    self.scheduler.take_stock(options.concurrency.get(), notify);
                    let resting =
                        pools.iter().enumerate().filter(|&(index, _)| self.scheduler.is_resting(index));
                    join_all(resting.map(|(_, pool)| pool.shut_down())).await;
                }
            }
            join_all(pools.iter().map(BotPool::shut_down)).await;
            Ok(())
        };
        let result = stop.unless_aborted(play).await;
        drop(pools);
        host.close().await;
        live.finish(self.progress()).await;
        server.close().await;
        result.unwrap_or(Ok(()))
    }

    /// Plays the scheduler's next games.
    async fn play<'p>(&mut self, pools: &'p [BotPool<'p>], live: &LiveView) -> Result<()> {
        let Self { plan, options, stop, .. } = *self;
        let mut variations = Variations::default();
        let mut running = FuturesUnordered::new();
        let mut free_tables: Vec<usize> = (0..self.tables()).rev().collect();
        let mut refresh = pin!(sleep(Duration::ZERO));
        let mut played_at_refresh = None;
        loop {
            variations.end_finished(self.scheduler);
            while let Some(&table) = free_tables.last().filter(|_| !stop.is_requested())
                && let Some(scheduled) = self.scheduler.next_game(&self.scorebook)
            {
                if !options.shard.contains(scheduled.pair) {
                    continue;
                }
                let Some(place) = self.history.place_for(scheduled)? else { continue };
                free_tables.pop();
                let varied = variations.for_game(scheduled, self.scheduler, pools)?;
                let opening = self.openings.get(scheduled.round);
                running.push(async move {
                    let game = PendingGame {
                        id: format!("{}-{}-{}", place.run, place.pair, place.leg),
                        table,
                        opening,
                        settings: &plan.settings,
                        pools: Seats::from_fn(|seat| {
                            varied[seat].as_deref().unwrap_or(&pools[scheduled.seats[seat]])
                        }),
                        seeds: Seats::from_fn(|seat| {
                            scheduled.seed(plan.settings.seed, scheduled.seats[seat])
                        }),
                    };
                    let game = game.play(stop).await;
                    (scheduled, place, table, game)
                });
            }
            select! {
                finished = running.next() => {
                    let Some((scheduled, place, table, game)) = finished else { return Ok(()) };
                    free_tables.push(table);
                    if let Some(mut game) = game? {
                        self.record(scheduled, place, &mut game)?;
                        live.add_game(game);
                    }
                }
                () = &mut refresh => {
                    if played_at_refresh.replace(self.played) != Some(self.played) {
                        live.progress.send_replace(self.progress());
                    }
                    (self.on_progress)(&live.progress.borrow());
                    refresh.as_mut().reset(Instant::now() + REFRESH_INTERVAL);
                }
            }
        }
    }

    fn record(&mut self, scheduled: ScheduledGame, place: Schedule, game: &mut PlayedGame) -> Result<()> {
        // Either bot may have been started from the new files, so the game is not kept.
        for (_, &entrant) in scheduled.seats.iter() {
            if let Some(file) = self.plan.codes[entrant].as_ref().and_then(Code::changed_file) {
                return Err(Error::ChangedInRun {
                    name: self.plan.names[entrant].clone(),
                    file: file.into(),
                });
            }
        }
        self.history.add(scheduled, game)?;
        game.record.schedule = Some(place);
        game.evidence.sprt = self.scheduler.method().sprt.map(|sprt| sprt.to_string());
        self.folder.as_mut().map_or(Ok(()), |folder| folder.append(game))?;
        self.scorebook.add(game)?;
        self.scheduler.add(scheduled.round, scheduled.seats, game);
        self.played += 1;
        if let Some(fault) = Fault::of(game).filter(|fault| !self.faults_shown.contains(&fault.player)) {
            (self.notify)(&fault.to_string());
            self.faults_shown.push(fault.player);
        }
        Ok(())
    }
}
