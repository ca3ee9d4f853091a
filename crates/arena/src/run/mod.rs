//! Playing a plan.

mod live;

use std::{net::SocketAddr, num::NonZero, path::PathBuf, pin::pin, thread, time::Duration};

use engine::Openings;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use live::LiveView;
use records::PlayedGame;
use runner::{Host, LogFile};
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Schedule, Seats, text::pluralize};

use crate::{
    error::Result,
    folder::RunFolder,
    game::{BotPool, PendingGame, prepare_all},
    plan::Plan,
    progress::Progress,
    report,
    schedule::{ScheduledGame, Scheduler, Shard},
    standings::{Fault, Scorebook},
    stop::Stop,
};

/// How often the standings are worked out while games are played.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// How to play a plan. None of this changes which games it has.
#[derive(Clone, Debug)]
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
    let openings = plan.openings()?;
    let method = scheduler.method();
    let listed = plan.names.iter().enumerate().filter(|&(index, _)| !scheduler.is_yardstick(index));
    let mut scorebook = Scorebook::new(listed.map(|(_, name)| name.as_str()), method.sprt)?;
    let mut folder = options.out.as_deref().map(RunFolder::lock).transpose()?;
    let run_names = plan.run_names(&method);
    let mut played = 0;
    let take = |game: &PlayedGame| {
        if scorebook.add(game)? {
            scheduler.add(game);
            played +=
                u64::from(game.record.schedule.as_ref().is_some_and(|at| options.shard.contains(at.pair)));
        }
        Ok(())
    };
    let adopted = folder.as_mut().map_or(Ok(0), |folder| folder.resume(plan, &run_names, take))?;
    for note in &plan.notes {
        notify(note);
    }
    if openings.are_decided() {
        notify("Every opening found is won by force for one side. Each is still played from both.");
    }

    scheduler.take_stock(notify);
    let mut run = Run {
        plan,
        scheduler,
        name: &run_names[adopted],
        options,
        stop,
        notify,
        on_progress,
        openings,
        scorebook,
        folder,
        played,
        faults_shown: Vec::new(),
    };
    if let Some(out) = options.out.as_ref().filter(|_| played > 0) {
        let games = pluralize(played, "game");
        let start = if run.is_complete() {
            format!("Nothing new was played: {} already holds all {games} of this run", out.display())
        } else {
            format!("Resuming after {games}")
        };
        notify(&format!(
            "{start}. Those are the games of the bots as they were then; to try a changed bot, choose another --out."
        ));
    }
    if !run.is_complete() {
        run.host().await?;
    }
    let progress = run.progress();
    if let Some((folder, out)) = run.folder.as_mut().zip(options.out.as_ref())
        && (progress.is_complete || progress.played > 0)
    {
        folder.commit()?;
        if !stop.is_aborted() {
            report::write_folder_report(out, &progress.standings)?;
        }
    }
    Ok(progress)
}

struct Run<'a> {
    plan: &'a Plan,
    scheduler: &'a mut dyn Scheduler,
    /// The name of the run in its records.
    name: &'a str,
    options: &'a Options,
    stop: &'a Stop,
    notify: &'a dyn Fn(&str),
    on_progress: &'a dyn Fn(&Progress),
    openings: Openings,
    scorebook: Scorebook,
    folder: Option<RunFolder>,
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

    fn warn_of_crowding(&self) {
        let at_once = (self.options.concurrency.get() as u64).min(self.scheduled() - self.played);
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
    async fn host(&mut self) -> Result<()> {
        let Self { plan, options, stop, notify, .. } = *self;
        let live =
            LiveView::new(self.progress(), options.out.as_ref().map(|out| out.join(report::REPORT_FILE)));
        let host = Host::new(plan.entrants.clone(), plan.settings.conditions(), options.out.as_deref())?;
        let server = host.serve(options.listen, live.routes(), notify)?;
        self.warn_of_crowding();
        if let Some(address) = server.public_address() {
            notify(&format!("Watch at http://{address}/arena"));
        }
        let pool = |index: usize| {
            let log = options.out.as_ref().map(|out| LogFile::new(out, index, plan.names[index].as_str()));
            let launcher = host.launcher(index, log.unwrap_or_default());
            BotPool::new(launcher, &server, &plan.settings, self.scheduler.is_yardstick(index), notify)
        };
        let pools: Vec<BotPool<'_>> = (0..plan.entrants.len()).map(pool).collect();
        let play = async {
            let prepare = prepare_all(&pools, options.concurrency, options.forfeit_broken);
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
                    self.scheduler.take_stock(notify);
                }
            }
            join_all(pools.iter().map(BotPool::shut_down)).await;
            if self.is_complete() {
                live.finish(self.progress()).await;
            }
            Ok(())
        };
        let result = stop.unless_aborted(play).await;
        drop(pools);
        host.close().await;
        server.close().await;
        result.unwrap_or(Ok(()))
    }

    /// Plays the scheduler's next games.
    async fn play<'p>(&mut self, pools: &'p [BotPool<'p>], live: &LiveView) -> Result<()> {
        let Self { plan, options, stop, .. } = *self;
        let games = self.scheduler.next_games(options.concurrency.get());
        let mut schedule = games.filter(|game| options.shard.contains(game.pair)).fuse().peekable();
        let mut running = FuturesUnordered::new();
        let mut free_tables: Vec<usize> = (0..self.options.concurrency.get()).rev().collect();
        let mut refresh = pin!(sleep(Duration::ZERO));
        let mut played_at_refresh = None;
        loop {
            // A pair that has begun is completed, even if the scheduler needs no more.
            while let Some(&table) = free_tables.last().filter(|_| !stop.is_requested())
                && let Some(scheduled) =
                    schedule.next_if(|game| game.leg == 1 || !self.scheduler.is_settled(&self.scorebook))
            {
                let id = format!("{}-{}-{}", self.name, scheduled.pair, scheduled.leg);
                if !self.scorebook.contains(&id)? {
                    free_tables.pop();
                    let game = PendingGame {
                        id,
                        table,
                        opening: self.openings.get(scheduled.round),
                        settings: &plan.settings,
                        pools: Seats::from_fn(|seat| &pools[scheduled.seats[seat]]),
                        seeds: Seats::from_fn(|seat| {
                            scheduled.seed(plan.settings.seed, scheduled.seats[seat])
                        }),
                    };
                    running.push(async move { (scheduled, table, game.play(stop).await) });
                }
            }
            select! {
                finished = running.next() => {
                    let Some((scheduled, table, game)) = finished else { return Ok(()) };
                    free_tables.push(table);
                    if let Some(mut game) = game? {
                        self.record(scheduled, &mut game)?;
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

    fn record(&mut self, scheduled: ScheduledGame, game: &mut PlayedGame) -> Result<()> {
        game.record.schedule =
            Some(Schedule { run: self.name.into(), pair: scheduled.pair, leg: scheduled.leg });
        game.evidence.sprt = self.scheduler.method().sprt.map(|sprt| sprt.to_string());
        self.folder.as_mut().map_or(Ok(()), |folder| folder.append(game))?;
        self.scorebook.add(game)?;
        self.scheduler.add(game);
        self.played += 1;
        if let Some(fault) = Fault::of(game).filter(|fault| !self.faults_shown.contains(&fault.player)) {
            (self.notify)(&fault.to_string());
            self.faults_shown.push(fault.player);
        }
        Ok(())
    }
}
