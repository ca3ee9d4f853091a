//! Keeps the lobby's leagues in step with the store, and fits their ratings away from the lobby's lock.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use engine::CpuClock;
use futures_timer::Delay;
use parking_lot::Mutex;
use protocol::{LeagueName, Name};
use store::{
    LeagueRow, Store, StoreError,
    league::{Fit, KeyHash, LeagueSettings, LeagueTable, PlayerProfile},
};
use tokio::task::spawn_blocking;

use super::{
    hub::Hub,
    pool::{self, WorkError},
};
use crate::lobby::LeagueTerms;

/// How often the store is asked what has changed.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A request waits for a new fit if the last took less CPU time than this. Otherwise it gets the last.
const QUICK_FIT: Duration = Duration::from_millis(10);
/// After a fit, the next waits for this many times as long as it took.
const FIT_PAUSE: u32 = 4;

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
        &self.row.settings
    }

    /// The member whose key this is.
    pub fn member(&self, key: KeyHash) -> Option<&Name> {
        self.terms.members.get(&key)
    }

    fn last_fit(&self) -> Option<Fitted> {
        self.ratings.latest.lock().clone()
    }
}

#[derive(Default)]
struct Ratings {
    latest: Mutex<Option<Fitted>>,
    /// Held for as long as a fit runs.
    fitting: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Clone)]
struct Fitted {
    fit: Arc<Fit>,
    revision: i64,
    began_at: Instant,
    cpu_time: Duration,
    next_at: Instant,
}

#[derive(Default)]
struct Directory {
    leagues: Arc<BTreeMap<LeagueName, League>>,
    read_at: Option<Instant>,
}

pub struct Leagues {
    hub: Arc<Hub>,
    directory: tokio::sync::Mutex<Directory>,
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

    /// Every league as it is now, of which the lobby is told. All who wait for one reading share the next.
    pub async fn refresh(&self) -> Result<Arc<BTreeMap<LeagueName, League>>> {
        let asked_at = Instant::now();
        let mut directory = self.directory.lock().await;
        if let Some(store) = &self.hub.store
            && directory.read_at.is_none_or(|read_at| read_at <= asked_at)
        {
            directory.read_at = Some(Instant::now());
            let mut leagues = BTreeMap::new();
            for row in store.leagues().await? {
                let known = directory.leagues.get(&row.settings.name);
                // Every server has the open league, and most never see a bot in it.
                let needs_openings = !row.settings.name.is_open() || self.has_had_bots.load(Ordering::SeqCst);
                leagues.insert(row.settings.name.clone(), load(store, row, known, needs_openings).await?);
            }
            let terms: Vec<_> = leagues.values().map(|league| league.terms.clone()).collect();
            self.hub.with(|lobby| lobby.set_leagues(&terms));
            directory.leagues = Arc::new(leagues);
        }
        Ok(directory.leagues.clone())
    }

    /// Gets the lobby ready for a bot that names a league, so that a key works as soon as it is printed. If the store
    /// cannot be read, the lobby goes by what it knew.
    pub async fn expect_bot(&self) {
        self.has_had_bots.store(true, Ordering::SeqCst);
        let _ = self.refresh().await;
    }

    /// A store that cannot be read reports that itself, and meanwhile the leagues stay as they were.
    async fn follow_store(self: Arc<Self>) {
        loop {
            let _ = self.refresh().await;
            let online = self.hub.with(|lobby| lobby.take_online_bots());
            if let Some((store, online)) = self.hub.store.as_ref().zip(online) {
                store.set_online(online);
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
        let LeagueSettings { name, variant, .. } = league.settings().clone();
        let read = store.league_results(name.clone());
        let ratings = league.ratings.clone();
        // The thread keeps its own result, so a request that hangs up wastes nothing.
        let fit = pool::run(guard, move || {
            let began_at = Instant::now();
            let cpu_clock = CpuClock::start();
            let fit = Arc::new(Fit::new(variant, read()?));
            let next_at = Instant::now() + began_at.elapsed() * FIT_PAUSE;
            let fitted =
                Fitted { fit: fit.clone(), revision, began_at, cpu_time: cpu_clock.elapsed(), next_at };
            let _replaced = ratings.latest.lock().replace(fitted);
            Ok::<_, StoreError>(fit)
        });
        let fit = fit.await??;
        let _replaced = self.hub.with(|lobby| lobby.set_league_fit(&name, fit.clone()));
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

    pub async fn standings(&self, league: &League) -> Result<LeagueTable> {
        Ok(self.table(league, &*self.fit(league).await?))
    }

    fn table(&self, league: &League, fit: &Fit) -> LeagueTable {
        let settings = league.settings();
        let online = self.hub.with(|lobby| lobby.online_bots(&settings.name));
        let members: Vec<_> = league.terms.members.values().cloned().collect();
        fit.table(settings, &members, &online, SystemTime::now())
    }

    /// The story of one bot, if it is in the standings.
    pub async fn profile(&self, league: &League, name: &Name) -> Result<Option<PlayerProfile>> {
        let fit = self.fit(league).await?;
        let league_name = &league.settings().name;
        let status = self.hub.with(|lobby| lobby.bot_status(league_name, name));
        let (online, resting) = status.unzip();
        let mut latest = fit.latest(name.as_str(), online.as_deref());
        let table = self.table(league, &fit);
        latest.rank = table.players.iter().find(|line| line.name == latest.name).and_then(|line| line.rank);
        let is_listed = if league_name.is_open() {
            latest.details.version.is_some()
        } else {
            league.terms.members.values().any(|member| member == name)
        };
        let Some(store) = self.hub.store.as_ref().filter(|_| is_listed) else { return Ok(None) };
        let tell = move |games: Vec<_>| PlayerProfile::new(latest, resting.flatten(), &fit, &games);
        Ok(Some(store.played_games(league_name.clone(), name.clone(), tell).await?))
    }
}

/// The league of `row`, with what is still true of the one that was `known`.
async fn load(store: &Store, row: LeagueRow, known: Option<&League>, needs_openings: bool) -> Result<League> {
    let variant = row.settings.variant;
    let known = known.filter(|known| known.settings().variant == variant);
    let mut openings = known.map(|known| known.terms.openings.clone()).unwrap_or_default();
    if needs_openings && openings.is_empty() {
        let find = move || LeagueTerms::find_openings(variant, rand::random());
        openings = spawn_blocking(find).await.map_err(StoreError::Task)?;
    } else if let Some(known) = known.filter(|known| known.row.members_revision == row.members_revision) {
        return Ok(League { row, ..known.clone() });
    }
    let members = HashMap::from_iter(store.members(row.settings.name.clone()).await?);
    let terms = Arc::new(LeagueTerms { settings: row.settings.clone(), members, openings });
    Ok(League { row, terms, ratings: known.map(|known| known.ratings.clone()).unwrap_or_default() })
}
