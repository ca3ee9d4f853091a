//! Playing a plan.

mod live;

use std::{net::SocketAddr, num::NonZero, path::PathBuf, pin::pin, thread, time::Duration};

use engine::Openings;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use live::LiveView;
use records::PlayedGame;
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Schedule, Seats, text::pluralize};

use crate::{
    embedded_server::EmbeddedServer,
    error::Result,
    event::{Event, OnEvent, Progress},
    fault::Fault,
    folder::RunFolder,
    game::PendingGame,
    host::Host,
    plan::{Plan, ScheduledGame, Shard},
    players::{BotPool, Launcher, prepare_all},
    process::LogFile,
    rate::Rater,
    report,
    standings::Scorebook,
    stop::Stop,
};

/// How often the standings are worked out while games are played.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// A sequential test is given up after this many pairs in a row that repeat earlier ones.
const MAX_REPEATS: u64 = 100;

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
    pub listen: Vec<SocketAddr>,
    /// Whether an entry that cannot start forfeits its games, in place of ending the run.
    pub forfeit_broken: bool,
}

/// Plays the games of `plan` that the folder lacks, and writes its report. No bot's process is left
/// when it returns.
pub async fn run(
    mut plan: Plan,
    options: &Options,
    stop: &Stop,
    on_event: &dyn Fn(Event<'_>),
) -> Result<Progress> {
    let settings = plan.settings();
    let openings = plan.openings()?;
    let mut rater = Rater::new(&plan);
    // A level joins the standings only if it plays.
    let listed = plan.names().iter().take(if rater.is_some() { 1 } else { usize::MAX });
    let mut scorebook = Scorebook::new(listed.map(|name| name.as_str()), settings.sprt)?;
    let mut folder = options.out.as_deref().map(RunFolder::lock).transpose()?;
    if let Some(folder) = &mut folder {
        folder.resume(&mut plan, |game| {
            if scorebook.add(game)? {
                rater.iter_mut().for_each(|rater| rater.add(game));
            }
            Ok(())
        })?;
    }
    let plan = &plan;
    let mut played = 0;
    if !scorebook.is_empty() {
        for game in plan.schedule().games(options.shard) {
            played += u64::from(scorebook.contains(&plan.game_id(&game))?);
        }
    }
    plan.notes().iter().for_each(|note| on_event(Event::Notice(note)));
    if openings.are_decided() {
        on_event(Event::Notice(
            "Every opening found is won by force for one side. Each is still played from both.",
        ));
    }

    let mut run = Run {
        plan,
        options,
        stop,
        on_event,
        openings,
        scorebook,
        rater,
        folder,
        played,
        faults_shown: Vec::new(),
    };
    run.update_rater();
    if let Some(out) = options.out.as_ref().filter(|_| played > 0) {
        let games = pluralize(played, "game");
        let start = if run.is_complete() {
            format!("Nothing new was played: {} already holds all {games} of this run", out.display())
        } else {
            format!("Resuming after {games}")
        };
        on_event(Event::Notice(&format!(
            "{start}. Those are the games of the bots as they were then; to try a changed bot, choose another --out."
        )));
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
    options: &'a Options,
    stop: &'a Stop,
    on_event: OnEvent<'a>,
    openings: Openings,
    scorebook: Scorebook,
    rater: Option<Rater>,
    folder: Option<RunFolder>,
    played: u64,
    /// The players whose first fault has been reported.
    faults_shown: Vec<String>,
}

impl Run<'_> {
    fn is_test_over(&self) -> bool {
        self.scorebook.decision().is_some()
            || (self.plan.settings().sprt.is_some() && self.scorebook.repeats_in_a_row() >= MAX_REPEATS)
    }

    fn scheduled(&self) -> u64 {
        self.plan.schedule().game_count(self.options.shard)
    }

    fn is_complete(&self) -> bool {
        self.played == self.scheduled()
            || self.is_test_over()
            || self.rater.as_ref().is_some_and(Rater::is_settled)
    }

    fn update_rater(&mut self) {
        if let Some(rater) = &mut self.rater {
            rater.update(|notice| (self.on_event)(Event::Notice(notice)));
        }
    }

    fn progress(&self) -> Progress {
        let rating = self.rater.as_ref().map(Rater::rating);
        let mut standings = self.scorebook.standings();
        let on_scale = rating.iter().filter(|rating| rating.games() > 0);
        standings.notes.extend(on_scale.map(|rating| format!("On the level scale, {}", rating.verdict())));
        Progress {
            played: self.played,
            scheduled: self.scheduled(),
            is_complete: self.is_complete(),
            standings,
            rating,
        }
    }

    fn warn_of_crowding(&self) {
        let at_once = (self.options.concurrency.get() as u64).min(self.scheduled() - self.played);
        if let Some(cores) = thread::available_parallelism()
            .ok()
            .map(|cores| cores.get() as u64)
            .filter(|&cores| at_once > cores)
        {
            (self.on_event)(Event::Notice(&format!(
                "{at_once} games will run at once on {}. Bots will get less CPU time than their clocks say, and \
                 may lose on time: for fair results, lower --concurrency.",
                pluralize(cores, "core")
            )));
        }
    }

    /// Starts the server and the bots, plays the games, and stops them all again.
    async fn host(&mut self) -> Result<()> {
        let Self { plan, options, stop, on_event, .. } = *self;
        let live =
            LiveView::new(self.progress(), options.out.as_ref().map(|out| out.join(report::REPORT_FILE)));
        let host = Host::start(plan, options.out.as_deref(), &options.listen, live.routes(), on_event)?;
        let server = host.server();
        self.warn_of_crowding();
        if let Some(address) = server.public_address() {
            on_event(Event::Notice(&format!("Watch at http://{address}/arena")));
        }
        let pool = |index: usize| {
            let log = options.out.as_ref().map(|out| LogFile::new(out, index, plan.names()[index].as_str()));
            BotPool::new(Launcher::new(&host, plan, index, log.unwrap_or_default()), on_event)
        };
        let pools: Vec<BotPool<'_>> = (0..plan.entrants().len()).map(pool).collect();
        let play = async {
            // A rating cannot go on without its bot, and the levels need no starting.
            let needed = if plan.settings().rating_interval.is_some() { &pools[..1] } else { &pools };
            let prepare = prepare_all(needed, options.concurrency, options.forfeit_broken);
            if let Some(prepared) = stop.unless_requested(prepare).await {
                prepared?;
                // These have been explained just now.
                let broken = pools.iter().filter(|pool| pool.breakage().is_some());
                self.faults_shown.extend(broken.map(|pool| pool.name().to_string()));
                if self.rater.is_none() {
                    self.play(plan.schedule().games(options.shard), server, &pools, &live).await?;
                }
                while let Some(rater) =
                    self.rater.as_ref().filter(|_| !self.is_complete() && !stop.is_requested())
                {
                    self.play(rater.next_games(options.concurrency.get()), server, &pools, &live).await?;
                    self.update_rater();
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
        result.unwrap_or(Ok(()))
    }

    async fn play<'p>(
        &mut self,
        games: impl IntoIterator<Item = ScheduledGame>,
        server: &EmbeddedServer,
        pools: &'p [BotPool<'p>],
        live: &LiveView,
    ) -> Result<()> {
        let Self { plan, stop, .. } = *self;
        let mut schedule = games.into_iter().fuse().peekable();
        let mut running = FuturesUnordered::new();
        let mut free_tables: Vec<usize> = (0..self.options.concurrency.get()).rev().collect();
        let mut refresh = pin!(sleep(Duration::ZERO));
        let mut played_at_refresh = None;
        loop {
            // A finished test still completes the pair that it has begun.
            while let Some(&table) = free_tables.last().filter(|_| !stop.is_requested())
                && let Some(scheduled) = schedule.next_if(|game| game.leg == 1 || !self.is_test_over())
            {
                let id = plan.game_id(&scheduled);
                if !self.scorebook.contains(&id)? {
                    free_tables.pop();
                    let game = PendingGame {
                        id,
                        table,
                        opening: self.openings.get(scheduled.round),
                        settings: plan.settings(),
                        pools: Seats::from_fn(|seat| &pools[scheduled.seats[seat]]),
                        seeds: Seats::from_fn(|seat| plan.player_seed(&scheduled, scheduled.seats[seat])),
                    };
                    running.push(async move { (scheduled, table, game.play(server, stop).await) });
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
                        live.set_progress(self.progress());
                    }
                    (self.on_event)(Event::Progress(&live.progress()));
                    refresh.as_mut().reset(Instant::now() + REFRESH_INTERVAL);
                }
            }
        }
    }

    fn record(&mut self, scheduled: ScheduledGame, game: &mut PlayedGame) -> Result<()> {
        game.record.schedule =
            Some(Schedule { run: self.plan.run_name().into(), pair: scheduled.pair, leg: scheduled.leg });
        game.evidence.sprt = self.plan.settings().sprt.map(|sprt| sprt.to_string());
        self.folder.as_mut().map_or(Ok(()), |folder| folder.append(game))?;
        self.scorebook.add(game)?;
        self.rater.iter_mut().for_each(|rater| rater.add(game));
        self.played += 1;
        if let Some(fault) = Fault::of(game).filter(|fault| !self.faults_shown.contains(&fault.player)) {
            (self.on_event)(Event::Fault(&fault));
            self.faults_shown.push(fault.player);
        }
        Ok(())
    }
}
