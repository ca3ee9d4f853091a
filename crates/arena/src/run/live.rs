//! The live standings at `/arena`.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Router,
    http::{
        StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE},
    },
    response::Html,
    routing::get,
};
use records::PlayedGame;
use tokio::{sync::watch, time::sleep};

use crate::{
    progress::Progress,
    report::{live_page, packed_games},
};

/// How many of the latest games can be replayed while the run goes on.
const MAX_LATEST_GAMES: usize = 100;

/// An open page asks for the standings again within this time.
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(1500);

/// What the live page shows.
pub(super) struct LiveView {
    pub progress: watch::Sender<Progress>,
    /// The newest comes first.
    latest_games: watch::Sender<VecDeque<Arc<PlayedGame>>>,
    /// Where the report will be.
    report: Option<PathBuf>,
    last_polled: watch::Sender<Option<Instant>>,
}

impl LiveView {
    pub fn new(progress: Progress, report: Option<PathBuf>) -> Self {
        Self {
            progress: watch::Sender::new(progress),
            latest_games: watch::Sender::default(),
            report,
            last_polled: watch::Sender::default(),
        }
    }

    /// Sets the final standings, and waits for any open page to fetch them.
    pub async fn finish(&self, progress: Progress) {
        self.progress.send_replace(progress);
        if self.last_polled.borrow().is_some_and(|polled| polled.elapsed() < 2 * MAX_POLL_INTERVAL) {
            sleep(MAX_POLL_INTERVAL).await;
        }
    }

    pub fn add_game(&self, game: PlayedGame) {
        self.latest_games.send_modify(|games| {
            games.truncate(MAX_LATEST_GAMES - 1);
            games.push_front(Arc::new(game));
        });
    }

    pub fn routes(&self) -> Router {
        let progress = self.progress.subscribe();
        let report = self.report.clone();
        let last_polled = self.last_polled.clone();
        let page = async move || {
            last_polled.send_replace(Some(Instant::now()));
            let progress = progress.borrow().clone();
            ([(CACHE_CONTROL, "no-store")], Html(live_page(&progress, report.as_deref())))
        };
        let latest_games = self.latest_games.subscribe();
        let games = async move || {
            let games = latest_games.borrow().clone();
            let json = packed_games(games.iter().map(Arc::as_ref));
            let headers = [(CACHE_CONTROL, "no-store"), (CONTENT_TYPE, "application/json")];
            json.map(|json| (headers, json)).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
        };
        let script = ([(CONTENT_TYPE, "text/javascript")], include_str!("../../assets/live.js"));
        let style = ([(CONTENT_TYPE, "text/css")], include_str!("../../assets/arena.css"));
        Router::new()
            .route("/arena", get(page))
            .route("/arena/games", get(games))
            .route("/arena/live.js", get(script))
            .route("/arena/arena.css", get(style))
    }
}
