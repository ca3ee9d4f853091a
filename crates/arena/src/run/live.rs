//! The live standings at `/arena`.

use axum::{
    Router,
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::Html,
    routing::get,
};
use tokio::sync::watch;

use crate::{event::Progress, report::live_page};

pub(super) fn routes(progress: watch::Receiver<Progress>) -> Router {
    // Its import leads to the board's file in the source tree, which the server has at the root.
    let script = include_str!("../../assets/live.js").replace("../../../frontend/", "/");
    let page = async move || {
        let progress = progress.borrow().clone();
        ([(CACHE_CONTROL, "no-store")], Html(live_page(&progress)))
    };
    Router::new()
        .route("/arena", get(page))
        .route("/arena/live.js", get(([(CONTENT_TYPE, "text/javascript")], script)))
        .route(
            "/arena/arena.css",
            get(([(CONTENT_TYPE, "text/css")], include_str!("../../assets/arena.css"))),
        )
}
