//! The live standings at `/arena`.

use std::{
    collections::{HashMap, VecDeque},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    extract::{Query, State},
    http::{
        StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE},
    },
    response::{Html, IntoResponse},
    routing::get,
};
use records::PlayedGame;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::{
    progress::Progress,
    report::{live_page, packed_games},
    standings::MAX_FAULT_EXAMPLES,
};

/// How many of the latest games a page is given when it is opened.
const MAX_LATEST_GAMES: usize = 200;

/// The longest that a request for news is held. The server allows a request a little more.
const MAX_WAIT: Duration = Duration::from_secs(8);

/// An open page asks again, and takes in an answer, within this time.
const GRACE: Duration = Duration::from_millis(1500);

/// The games that the page can replay, each with its number from 1.
#[derive(Default)]
pub(super) struct LiveGames {
    count: u64,
    latest: VecDeque<(u64, Arc<PlayedGame>)>,
    /// Each player's first faults, to which the standings link however old they are.
    faults: HashMap<String, Vec<(u64, Arc<PlayedGame>)>>,
}

impl LiveGames {
    pub fn add(&mut self, game: PlayedGame) {
        self.count += 1;
        let game = Arc::new(game);
        if let Some(seat) = game.record.seat_at_fault() {
            let faults = self.faults.entry(game.record.players[seat].clone()).or_default();
            if faults.len() < MAX_FAULT_EXAMPLES {
                faults.push((self.count, game.clone()));
            }
        }
        if self.latest.len() == MAX_LATEST_GAMES {
            self.latest.pop_front();
        }
        self.latest.push_back((self.count, game));
    }

    /// Those that came after the first `known`, oldest first.
    fn after(&self, known: u64) -> Vec<Arc<PlayedGame>> {
        let kept = self.faults.values().flatten().chain(&self.latest);
        let mut games: Vec<_> = kept.filter(|(number, _)| *number > known).collect();
        games.sort_by_key(|(number, _)| *number);
        games.dedup_by_key(|(number, _)| *number);
        games.into_iter().map(|(_, game)| game.clone()).collect()
    }
}

/// What the live page shows.
#[derive(Clone)]
pub(super) struct LiveView {
    pub progress: watch::Sender<Progress>,
    games: watch::Sender<LiveGames>,
    has_ended: watch::Sender<bool>,
    /// Where the report will be.
    report: Option<PathBuf>,
    /// Until then some page is taken to be open.
    watched_until: watch::Sender<Instant>,
}

/// What a page asks for.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    /// The `count` of its last answer.
    after: u64,
    /// How long to hold the answer, unless the run ends. So even a tab whose timers sleep hears of the end.
    wait_ms: u64,
}

impl LiveView {
    pub fn new(progress: Progress, games: LiveGames, report: Option<PathBuf>) -> Self {
        Self {
            progress: watch::Sender::new(progress),
            games: watch::Sender::new(games),
            has_ended: watch::Sender::new(false),
            report,
            watched_until: watch::Sender::new(Instant::now()),
        }
    }

    /// Sets the last standings, and waits for any open page to fetch them.
    pub async fn finish(&self, progress: Progress) {
        self.progress.send_replace(progress);
        self.has_ended.send_replace(true);
        if *self.watched_until.borrow() > Instant::now() {
            sleep(GRACE).await;
        }
    }

    pub fn add_game(&self, game: PlayedGame) {
        self.games.send_modify(|games| games.add(game));
    }

    /// Notes that a page has asked for something, and will be answered within `wait`.
    fn note_watcher(&self, wait: Duration) {
        self.watched_until.send_modify(|until| *until = (Instant::now() + wait + 2 * GRACE).max(*until));
    }

    fn page(&self, has_ended: bool) -> String {
        let progress = self.progress.borrow().clone();
        live_page(&progress, has_ended, self.report.as_deref())
    }

    pub fn routes(&self) -> Router {
        let script = ([(CONTENT_TYPE, "text/javascript")], include_str!("../../assets/live.js"));
        let style = ([(CONTENT_TYPE, "text/css")], include_str!("../../assets/arena.css"));
        Router::new()
            .route("/arena", get(page))
            .route("/arena/news", get(news))
            .route("/arena/live.js", get(script))
            .route("/arena/arena.css", get(style))
            .with_state(self.clone())
    }
}

async fn page(State(view): State<LiveView>) -> impl IntoResponse {
    view.note_watcher(Duration::ZERO);
    let has_ended = *view.has_ended.borrow();
    ([(CACHE_CONTROL, "no-store")], Html(view.page(has_ended)))
}

/// The page as it is now, and the games that the reader lacks.
async fn news(
    State(view): State<LiveView>,
    Query(wanted): Query<Wanted>,
) -> Result<impl IntoResponse, StatusCode> {
    let wait = Duration::from_millis(wanted.wait_ms).min(MAX_WAIT);
    view.note_watcher(wait);
    let has_ended = timeout(wait, view.has_ended.subscribe().wait_for(|&has_ended| has_ended)).await.is_ok();
    // The page comes first, so that each fault on it is among the games.
    let page = view.page(has_ended);
    let (count, games) = {
        let games = view.games.borrow();
        (games.count, games.after(wanted.after))
    };
    let packed = packed_games(games.iter().map(Arc::as_ref)).ok();
    let games: Value = packed
        .and_then(|json| serde_json::from_slice(&json).ok())
        .ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
    let news = json!({ "page": page, "ended": has_ended, "count": count, "games": games });
    Ok(([(CACHE_CONTROL, "no-store")], Json(news)))
}
