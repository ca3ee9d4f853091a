//! Playing a plan.

mod game;
mod live;
mod venue;

use std::{net::SocketAddr, num::NonZero, path::PathBuf, pin::pin, time::Duration};

use futures_util::{StreamExt, future::join_all, stream};
pub(crate) use game::{Assignment, refusal};
use tokio::{
    select,
    sync::watch,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;
use uttt_core::{Schedule, Seats};
pub(crate) use venue::Venue;

use crate::{
    Entry, Error, Fault, Plan, Shard, Standings, counted,
    error::Result,
    folder::Folder,
    plan::{Openings, Slot},
    players::Bench,
    process::Log,
    report,
    standings::Ledger,
};

/// How often the standings are worked out while games are played.
const REFRESH: Duration = Duration::from_millis(250);

/// A sequential test is given up after this many pairs in a row that repeat earlier ones.
const MOST_REPEATS: u64 = 100;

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
}

/// Ends a run early.
#[derive(Clone, Default)]
pub struct Stop {
    finish: CancellationToken,
    now: CancellationToken,
}

impl Stop {
    /// Lets the running games finish, and starts no more.
    pub fn after_these_games(&self) {
        self.finish.cancel();
    }

    /// Drops the running games.
    pub fn now(&self) {
        self.finish.cancel();
        self.now.cancel();
    }

    /// The result of `work`, unless either kind of stop comes first.
    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.finish.run_until_cancelled(work).await
    }
}

/// How far a run has come.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The games of this shard that have been played, earlier or now.
    pub played: u64,
    /// All of this shard's games.
    pub scheduled: u64,
    /// Whether nothing is left to play.
    pub is_complete: bool,
    /// The standings of all that the folder holds.
    pub standings: Standings,
}

/// What a run has to say as it goes.
pub enum Event<'a> {
    /// Something for the user to know or do.
    Notice(&'a str),
    /// A player's first fault.
    Fault(&'a Fault),
    /// The standings now.
    Progress(&'a Progress),
}

/// Plays the games of `plan` that the folder lacks, and writes its report. No bot's process is left
/// when it returns.
pub async fn run(plan: &Plan, options: &Options, stop: &Stop, tell: &dyn Fn(Event<'_>)) -> Result<Progress> {
    let openings = Openings::new(plan.settings.variant, plan.opening_plies, plan.settings.seed)?;
    let mut ledger = Ledger::new(plan.names.iter().map(|name| name.as_str()), plan.settings.sprt)?;
    let mut folder = options.out.as_deref().map(Folder::lock).transpose()?;
    let mut played = 0;
    if let Some(folder) = &mut folder {
        folder.resume(plan, &mut ledger)?;
        for slot in plan.slots(options.shard).take(if ledger.is_empty() { 0 } else { usize::MAX }) {
            played += u64::from(ledger.has(&plan.id(&slot))?);
        }
    }
    plan.notes.iter().for_each(|note| tell(Event::Notice(note)));
    if openings.are_decided() {
        tell(Event::Notice(
            "Every opening found is won by force for one side. Each is still played from both.",
        ));
    }

    let mut run =
        Run { plan, options, stop, tell, openings, ledger, folder, played, has_faulted: Vec::new() };
    if !run.is_complete() {
        if played > 0 {
            tell(Event::Notice(&format!("Resuming after {}.", counted(played, "game"))));
        }
        run.host().await?;
    }
    let progress = run.progress();
    if let Some((folder, out)) = run.folder.as_mut().zip(options.out.as_ref())
        && (progress.is_complete || progress.played > 0)
    {
        folder.keep()?;
        if !stop.now.is_cancelled() {
            report::refresh(out, &progress.standings)?;
        }
    }
    Ok(progress)
}

struct Run<'a> {
    plan: &'a Plan,
    options: &'a Options,
    stop: &'a Stop,
    tell: &'a dyn Fn(Event<'_>),
    openings: Openings,
    ledger: Ledger,
    folder: Option<Folder>,
    played: u64,
    has_faulted: Vec<String>,
}

impl Run<'_> {
    fn is_test_over(&self) -> bool {
        self.ledger.decision.is_some()
            || (self.plan.settings.sprt.is_some() && self.ledger.repeats_in_a_row >= MOST_REPEATS)
    }

    fn is_complete(&self) -> bool {
        self.played == self.plan.games(self.options.shard) || self.is_test_over()
    }

    fn progress(&self) -> Progress {
        let (scheduled, standings) = (self.plan.games(self.options.shard), self.ledger.standings());
        Progress { played: self.played, scheduled, is_complete: self.is_complete(), standings }
    }

    async fn host(&mut self) -> Result<()> {
        let (plan, options, stop) = (self.plan, self.options, self.stop);
        let (board, watched) = watch::channel(self.progress());
        let venue =
            Venue::open(&plan.entrants, &plan.settings, &options.listen, live::routes(watched), self.tell)?;
        if let Some(address) = venue.public_address() {
            (self.tell)(Event::Notice(&format!("Watch at http://{address}/arena")));
        }
        let bench = |index: usize| {
            let (entrant, name) = (&plan.entrants[index], &plan.names[index]);
            let log = options.out.as_ref().map(|out| Log::new(out, index, name.as_str()));
            Bench::new(&venue, entrant, name, log.unwrap_or_default())
        };
        let benches: Vec<Bench<'_>> = (0..plan.entrants.len()).map(bench).collect();
        let play = async {
            if let Some(prepared) = stop.unless_stopped(prepare(&benches, options.concurrency)).await {
                prepared?;
                self.play(&venue, &benches, &board).await?;
            }
            join_all(benches.iter().map(Bench::dismiss)).await;
            Ok(())
        };
        let result = stop.now.run_until_cancelled(play).await;
        drop(benches);
        venue.close().await;
        result.unwrap_or(Ok(()))
    }

    async fn play<'v>(
        &mut self,
        venue: &Venue<'_>,
        benches: &'v [Bench<'v>],
        board: &watch::Sender<Progress>,
    ) -> Result<()> {
        let (plan, stop) = (self.plan, self.stop);
        let (mut slots, mut games) =
            (plan.slots(self.options.shard).fuse().peekable(), stream::FuturesUnordered::new());
        let mut free_tables: Vec<usize> = (0..self.options.concurrency.get()).rev().collect();
        let (mut refresh, mut shown) = (pin!(sleep(Duration::ZERO)), None);
        loop {
            // A finished test still completes the pair that it has begun.
            while let Some(&table) = free_tables.last().filter(|_| !stop.finish.is_cancelled())
                && let Some(slot) = slots.next_if(|slot| slot.leg == 1 || !self.is_test_over())
            {
                if !self.ledger.has(&plan.id(&slot))? {
                    free_tables.pop();
                    let game = Assignment {
                        id: plan.id(&slot),
                        table,
                        opening: self.openings.get(slot.round),
                        benches: Seats::from_fn(|seat| &benches[slot.seats[seat]]),
                        seeds: Seats::from_fn(|seat| plan.seed(&slot, slot.seats[seat])),
                    };
                    games.push(async move { (slot, table, game.play(venue, stop).await) });
                }
            }
            select! {
                finished = games.next() => {
                    let Some((slot, table, entry)) = finished else { return Ok(()) };
                    free_tables.push(table);
                    entry?.map_or(Ok(()), |entry| self.record(slot, entry))?;
                }
                () = &mut refresh => {
                    if shown.replace(self.played) != Some(self.played) {
                        board.send_replace(self.progress());
                    }
                    (self.tell)(Event::Progress(&board.borrow()));
                    refresh.as_mut().reset(Instant::now() + REFRESH);
                }
            }
        }
    }

    fn record(&mut self, slot: Slot, mut entry: Entry) -> Result<()> {
        entry.record.schedule = Some(Schedule::new(self.plan.run.clone(), slot.pair, slot.leg));
        self.folder.as_mut().map_or(Ok(()), |folder| folder.append(&entry))?;
        self.ledger.add(&entry)?;
        self.played += 1;
        if let Some(fault) = Fault::of(&entry).filter(|fault| !self.has_faulted.contains(&fault.player)) {
            (self.tell)(Event::Fault(&fault));
            self.has_faulted.push(fault.player);
        }
        Ok(())
    }
}

/// Starts every program once, and names all that cannot start.
pub(crate) async fn prepare(benches: &[Bench<'_>], concurrency: NonZero<usize>) -> Result<()> {
    let starts = stream::iter(benches).map(|bench| async move { (bench, bench.prepare().await) });
    let mut failures = Vec::new();
    for (bench, started) in starts.buffered(concurrency.get().max(4)).collect::<Vec<_>>().await {
        match started {
            Ok(started) => failures.extend(started.err().map(|no_show| no_show.explain(bench))),
            Err(error) => failures.push(error.to_string()),
        }
    }
    if !failures.is_empty() {
        return Err(Error::Failed(failures.join("\n")));
    }
    benches.iter().for_each(Bench::invite);
    Ok(())
}
