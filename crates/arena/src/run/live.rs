//! The live standings at `/arena`.

use std::{collections::VecDeque, sync::Arc};

use axum::{
    Router,
    http::{
        StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE},
    },
    response::Html,
    routing::get,
};
use tokio::sync::watch;

use crate::{
    event::Progress,
    played_game::PlayedGame,
    report::{live_page, packed_games},
};

/// How many of the latest games can be replayed while the run goes on.
const MAX_LATEST_GAMES: usize = 100;

/// What the live page shows.
pub(super) struct LiveView {
    progress: watch::Sender<Progress>,
    /// The newest comes first.
    latest_games: watch::Sender<VecDeque<Arc<PlayedGame>>>,
}

impl LiveView {
    pub fn new(progress: Progress) -> Self {
        Self { progress: watch::Sender::new(progress), latest_games: watch::Sender::default() }
    }

    pub fn progress(&self) -> watch::Ref<'_, Progress> {
        self.progress.borrow()
    }

    pub fn set_progress(&self, progress: Progress) {
        self.progress.send_replace(progress);
    }

    pub fn add_game(&self, game: PlayedGame) {
        self.latest_games.send_modify(|games| {
            games.truncate(MAX_LATEST_GAMES - 1);
            games.push_front(Arc::new(game));
        });
    }

    pub fn routes(&self) -> Router {
        let progress = self.progress.subscribe();
        let page = async move || {
            let progress = progress.borrow().clone();
            ([(CACHE_CONTROL, "no-store")], Html(live_page(&progress)))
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
