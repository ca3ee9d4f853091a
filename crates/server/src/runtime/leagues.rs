//! Keeps the lobby's leagues in step with the store, and fits their ratings away from the lobby's lock.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use engine::CpuClock;
use futures_timer::Delay;
use parking_lot::{Mutex, RwLock};
use protocol::{LeagueName, Name};
use store::{
    Store, StoreError,
    league::{
        Charter, Chore, Finality, Fit, KeyHash, LeagueRow, LeagueSettings, LeagueTable, Ledger, Paging,
        PlayerProfile,
    },
};
use tokio::task::spawn_blocking;

use super::{
    hub::Hub,
    pool::{self, WorkError},
};
use crate::{access::Pass, lobby::LeagueTerms};

/// How often the store is asked what has changed.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A request waits for a new fit if the last took less CPU time than this. Otherwise it gets the last.
const QUICK_FIT: Duration = Duration::from_millis(10);
/// After a fit, the next waits for this many times as long as it took.
const FIT_PAUSE: u32 = 4;
/// How long a request for the standings of a league that has just ended waits for its last games to be stored.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(1);

/// Why a league cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum LeagueReadError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Work(#[from] WorkError),
}

type Result<T> = std::result::Result<T, LeagueReadError>;

/// A league as the store last had it.
#[derive(Clone)]
pub struct League {
    row: LeagueRow,
    terms: Arc<LeagueTerms>,
    ratings: Arc<Ratings>,
}

impl League {
    pub fn settings(&self) -> &LeagueSettings {
        &self.terms.settings
    }

    /// The member whose key this is.
    pub fn member(&self, key: KeyHash) -> Option<&Name> {
        self.terms.members.get(&key)
    }

    pub fn is_shown_to(&self, pass: Pass) -> bool {
        self.terms.is_shown_to(pass)
    }

    fn last_fit(&self) -> Option<Fitted> {
        self.ratings.latest.lock().clone()
    }
}

/// The games and the ratings under one revision of a league.
struct Ratings {
    ledger: Arc<RwLock<Ledger>>,
    latest: Mutex<Option<Fitted>>,
    /// Held for as long as a fit runs.
    fitting: Arc<tokio::sync::Mutex<()>>,
}

impl Ratings {
    fn new(charter: Charter) -> Arc<Self> {
        let ledger = Arc::new(Ledger::new(Arc::new(charter)).into());
        Arc::new(Self { ledger, latest: Mutex::default(), fitting: Arc::default() })
    }
}

#[derive(Clone)]
struct Fitted {
    fit: Arc<Fit>,
    revision: i64,
    began_at: Instant,
    cpu_time: Duration,
    next_at: Instant,
}

/// Every league, by name.
pub type Directory = BTreeMap<LeagueName, League>;

#[derive(Default)]
struct LastReading {
    leagues: Arc<Directory>,
    read_at: Option<Instant>,
}

pub struct Leagues {
    hub: Arc<Hub>,
    directory: tokio::sync::Mutex<LastReading>,
    has_had_bots: AtomicBool,
}

impl Leagues {
    pub(super) fn start(hub: &Arc<Hub>) -> Arc<Self> {
        let leagues = Arc::new(Self {
            hub: hub.clone(),
            directory: tokio::sync::Mutex::default(),
            has_had_bots: AtomicBool::new(false),
        });
        if hub.store.is_some() {
            hub.supervise("leagues'", leagues.clone().follow_store());
            hub.supervise("ratings'", leagues.clone().follow_results());
        }
        leagues
    }

    /// Every league as it is now, of which the lobby is told. All who wait for one reading share the next. A store that
    /// cannot be read reports that itself, and meanwhile the leagues stay as they were.
    pub async fn refresh(&self) -> Arc<Directory> {
        let asked_at = Instant::now();
        let mut directory = self.directory.lock().await;
        if let Some(store) = &self.hub.store
            && directory.read_at.is_none_or(|read_at| read_at <= asked_at)
        {
            directory.read_at = Some(Instant::now());
            if let Ok(leagues) = self.read(store, &directory.leagues).await {
                self.hand_on(store, &leagues);
                directory.leagues = Arc::new(leagues);
            }
        }
        directory.leagues.clone()
    }

    async fn read(&self, store: &Store, known: &Directory) -> Result<Directory> {
        let mut leagues = BTreeMap::new();
        for row in store.leagues().await? {
            // Every server has the open league, and most never see a bot in it.
            let needs_openings = !row.name.is_open() || self.has_had_bots.load(Ordering::SeqCst);
            let name = row.name.clone();
            let league = load(store, row, known.get(&name), needs_openings).await?;
            leagues.extend(league.map(|league| (name, league)));
        }
        Ok(leagues)
    }

    /// Tells the lobby of the leagues, and the store of what the lobby makes of them.
    fn hand_on(&self, store: &Store, leagues: &Directory) {
        let terms: Vec<_> =
            leagues.values().map(|league| (league.terms.clone(), league.row.last_sequence)).collect();
        store.set_members(self.hub.with(|lobby| lobby.set_leagues(&terms)));
        // A league's last games go to the store as it is closed, which is before this is asked.
        for name in self.hub.with(|lobby| lobby.ended_leagues()) {
            if let Some(League { row, .. }) = leagues.get(&name).filter(|league| !league.row.is_settled) {
                store.note(Chore::Settle { league: name, revision: row.revision });
            }
        }
    }

    /// Gets the lobby ready for a bot that names a league, so that a key works as soon as it is printed.
    pub async fn expect_bot(&self) {
        self.has_had_bots.store(true, Ordering::SeqCst);
        self.refresh().await;
    }

    async fn follow_store(self: Arc<Self>) {
        loop {
            self.refresh().await;
            let online = self.hub.with(|lobby| lobby.take_online_bots());
            if let Some((store, online)) = self.hub.store.as_ref().zip(online) {
                store.note(Chore::Online(online));
            }
            Delay::new(POLL_INTERVAL).await;
        }
    }

    async fn follow_results(self: Arc<Self>) {
        loop {
            let leagues = self.directory.lock().await.leagues.clone();
            for league in leagues.values() {
                let is_due = league.last_fit().is_none_or(|last| last.next_at <= Instant::now());
                if is_due && let Err(LeagueReadError::Work(error)) = self.refit(league).await {
                    self.hub.health.report(format!("the ratings cannot be fitted: {error}"));
                }
            }
            Delay::new(POLL_INTERVAL).await;
        }
    }

    /// A fit of the league's results as they were when it was read, or later.
    async fn refit(&self, league: &League) -> Result<Arc<Fit>> {
        let asked_at = Instant::now();
        let guard = league.ratings.fitting.clone().lock_owned().await;
        let revision = league.row.results_revision;
        let is_current = |last: &Fitted| last.revision == revision || last.began_at > asked_at;
        if let Some(last) = league.last_fit().filter(is_current) {
            return Ok(last.fit);
        }
        let store = self.hub.store.as_ref().expect("a league comes from the store");
        let catch_up = store.catching_up(league.ratings.ledger.clone());
        let ratings = league.ratings.clone();
        // The thread keeps its own result, so a request that hangs up wastes nothing.
        let fit = pool::run(guard, move || {
            let began_at = Instant::now();
            let cpu_clock = CpuClock::start();
            catch_up()?;
            let fit = Arc::new(Fit::new(ratings.ledger.clone()));
            let next_at = Instant::now() + began_at.elapsed() * FIT_PAUSE;
            let fitted =
                Fitted { fit: fit.clone(), revision, began_at, cpu_time: cpu_clock.elapsed(), next_at };
            let _replaced = ratings.latest.lock().replace(fitted);
            Ok::<_, StoreError>(fit)
        });
        let fit = fit.await??;
        let _replaced = self.hub.with(|lobby| lobby.set_league_fit(&league.row.name, fit.clone()));
        Ok(fit)
    }

    async fn fit(&self, league: &League) -> Result<Arc<Fit>> {
        // Final standings are worth the wait.
        let is_final = league.settings().has_ended(SystemTime::now());
        match league.last_fit() {
            Some(last) if last.cpu_time > QUICK_FIT && !is_final => Ok(last.fit),
            _ => self.refit(league).await,
        }
    }

    /// A page of a league's standings. Once it has called them final, no further game counts.
    pub async fn standings(&self, league: &League, paging: Paging<'_>) -> Result<LeagueTable> {
        let league = self.settled(league.clone()).await;
        let fit = self.fit(&league).await?;
        let waiting = (!league.row.is_settled).then(|| Finality::UNSETTLED.into());
        let finality = fit.finality(SystemTime::now(), waiting);
        let LeagueRow { name, revision, .. } = league.row;
        let online = self.hub.with(|lobby| lobby.online_bots(&name));
        if let Some(store) =
            self.hub.store.as_ref().filter(|_| finality == Finality::Final && !fit.is_closed())
        {
            store.note(Chore::Close { league: name, revision, closing: fit.closing() });
        }
        Ok(fit.table(&online, finality, paging))
    }

    /// `league` as it is once it is settled, if it has ended and that takes only a moment.
    async fn settled(&self, mut league: League) -> League {
        let gave_up_at = Instant::now() + SETTLE_TIMEOUT;
        while league.settings().has_ended(SystemTime::now())
            && !league.row.is_settled
            && Instant::now() < gave_up_at
        {
            Delay::new(SETTLE_TIMEOUT / 20).await;
            league = self.refresh().await.get(&league.row.name).cloned().unwrap_or(league);
        }
        league
    }

    /// The story of one bot, if it is in the standings.
    pub async fn profile(&self, league: &League, name: &Name) -> Result<Option<PlayerProfile>> {
        let fit = self.fit(league).await?;
        let (online, resting) = self.hub.with(|lobby| lobby.bot_status(&league.row.name, name));
        let Some((store, line)) = self.hub.store.as_ref().zip(fit.line(name.as_str(), online.as_deref()))
        else {
            return Ok(None);
        };
        Ok(Some(PlayerProfile { line, resting, story: store.story(fit, name.to_string()).await? }))
    }
}

/// The league of `row`, with what is still true of the one that was `known`.
async fn load(
    store: &Store,
    row: LeagueRow,
    known: Option<&League>,
    needs_openings: bool,
) -> Result<Option<League>> {
    let lacks_openings = |terms: &LeagueTerms| needs_openings && terms.openings.is_empty();
    if let Some(known) =
        known.filter(|known| known.row.revision == row.revision && !lacks_openings(&known.terms))
    {
        return Ok(Some(League { row, ..known.clone() }));
    }
    let Some(charter) = store.charter(row.name.clone()).await? else { return Ok(None) };
    let variant = charter.settings.variant;
    let same_rules = known.filter(|known| known.settings().variant == variant);
    let mut terms =
        LeagueTerms::new(&charter, same_rules.map(|known| known.terms.openings.clone()).unwrap_or_default());
    if lacks_openings(&terms) {
        let find = move || LeagueTerms::find_openings(variant, rand::random());
        terms.openings = spawn_blocking(find).await.map_err(StoreError::Task)?;
    }
    let ratings = known.filter(|known| known.row.revision == row.revision).map(|known| known.ratings.clone());
    Ok(Some(League {
        row,
        terms: Arc::new(terms),
        ratings: ratings.unwrap_or_else(|| Ratings::new(charter)),
    }))
}
