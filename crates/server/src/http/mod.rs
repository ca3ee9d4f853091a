//! The routes. None of them changes anything.

mod encoding;
mod failure;
mod games;
mod guard;
mod page;
mod params;
mod positions;
mod status;
mod upgrade;
mod variants;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    routing::{get, post},
};
use failure::Failure;
pub use guard::guarded;

use crate::runtime::Runtime;

/// Ten times the record of the longest game.
const MAX_BODY_BYTES: usize = 64 * 1024;

pub fn router(runtime: Runtime) -> Router {
    Router::new()
        .route("/", get(page::home_or_socket))
        .route("/healthz", get(status::health))
        .route("/metrics", get(status::metrics))
        .route("/api/server", get(status::about))
        .route("/api/schema", get(status::schema))
        .route("/api/variants", get(variants::list))
        .route("/api/encoding", post(encoding::detect))
        .route("/api/rooms", get(status::rooms))
        .route("/api/games", get(games::list))
        .route("/api/games/{id}", get(games::record))
        .route("/api/games/{id}/states", get(games::states))
        .route("/api/leaderboard", get(games::leaderboard))
        .route("/api/states", post(positions::states))
        .route("/api/position", get(positions::position))
        .route("/api/position/check", get(positions::check))
        .route("/api/analysis", get(positions::analysis))
        .method_not_allowed_fallback(async || Failure::wrong_method())
        .fallback(page::file)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(runtime)
}
