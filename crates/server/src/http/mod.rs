//! The routes. None of them changes anything, but for noting that standings have been shown as final.

mod explorer;
mod failure;
mod files;
mod games;
mod guard;
mod leagues;
mod names;
mod page;
mod params;
mod positions;
mod puzzles;
mod reader;
mod reviews;
mod status;
mod upgrade;
mod variants;

use axum::{
    Router,
    extract::{DefaultBodyLimit, Request},
    middleware::map_request,
    response::IntoResponse,
    routing::{MethodRouter, get, post},
};
use failure::Failure;
pub use guard::guarded;

use crate::runtime::{ImpliedTicket, Runtime};

/// Ten times the record of the longest game.
const MAX_BODY_BYTES: usize = 64 * 1024;

/// The query keys that several routes share.
const POSITION: &[&str] = &["variant", "position", "starter", "moves"];
const SIDES: &[&str] = &["player", "opponent", "league"];
const PAGE_OF_GAMES: &[&str] = &["result", "before", "limit"];
const PAGE_OF_NAMES: &[&str] = &["search", "after", "limit"];

/// A route that refuses any query key but `keys`, the token and a league's key.
fn taking(keys: &'static [&[&str]], route: MethodRouter<Runtime>) -> MethodRouter<Runtime> {
    route.route_layer(map_request(async move |request: Request| {
        params::refuse_unknown_keys(request.uri().query().unwrap_or_default(), keys).map(|()| request)
    }))
}

pub fn router(runtime: Runtime) -> Router {
    let api = [
        ("/api/server", taking(&[], get(status::about))),
        ("/api/schema", taking(&[], get(status::schema))),
        ("/api/variants", taking(&[], get(variants::list))),
        (files::ROUTE, taking(&[], post(files::records))),
        ("/api/rooms", taking(&[PAGE_OF_NAMES, &["before"]], get(status::rooms))),
        (
            "/api/games",
            taking(
                &[SIDES, PAGE_OF_GAMES, &["version", "room", "variant", "has_moves", "count"]],
                get(games::list),
            ),
        ),
        ("/api/games/{id}", taking(&[], get(games::record))),
        ("/api/games/{id}/states", taking(&[], get(games::states))),
        ("/api/explorer", taking(&[POSITION, SIDES], get(explorer::moves))),
        ("/api/explorer/games", taking(&[POSITION, SIDES, PAGE_OF_GAMES], get(explorer::games))),
        ("/api/players", taking(&[&["search", "limit"]], get(games::players))),
        ("/api/name/check", taking(&[&["name", "symbol"]], get(names::check))),
        ("/api/leaderboard", taking(&[&["variant"], PAGE_OF_NAMES], get(games::leaderboard))),
        ("/api/leagues", taking(&[], get(leagues::list))),
        ("/api/leagues/{name}", taking(&[PAGE_OF_NAMES], get(leagues::standings))),
        ("/api/leagues/{name}/player", taking(&[&["name"]], get(leagues::player))),
        ("/api/leagues/{name}/live", taking(&[], get(leagues::live))),
        ("/api/states", taking(&[], post(positions::states))),
        ("/api/position", taking(&[POSITION], get(positions::position))),
        ("/api/position/check", taking(&[POSITION], get(positions::check))),
        ("/api/analysis", taking(&[POSITION, &["ms"]], get(reviews::analysis))),
        ("/api/review", taking(&[POSITION, &["ms"]], get(reviews::review))),
        (
            "/api/turning-point",
            taking(&[POSITION, &["loser", "reason", "opening_plies"]], get(reviews::turning_point)),
        ),
        ("/api/puzzles", taking(&[], get(puzzles::list))),
        ("/api/puzzles/{id}", taking(&[], get(puzzles::puzzle))),
    ];
    api.into_iter()
        .fold(Router::new(), |router, (path, route)| router.route(path, route))
        .route("/", get(page::home_or_socket))
        .route("/ws", get(page::socket))
        .route("/healthz", taking(&[], get(status::health)))
        .route("/metrics", taking(&[], get(status::metrics)))
        .method_not_allowed_fallback(async || Failure::wrong_method())
        .fallback(page::file)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(runtime)
}

/// Only the WebSocket, and only for playing with the ticket whose `secret` this is.
pub fn holder_router(runtime: Runtime, secret: String) -> Router {
    let ticket = ImpliedTicket { secret, may_watch: false };
    let socket = {
        let runtime = runtime.clone();
        async move |mut request: Request| {
            request.extensions_mut().insert(ticket);
            let refusal = || Failure::not_found("Only the WebSocket is served here.").into_response();
            upgrade::upgrade(&runtime, &mut request).unwrap_or_else(refusal)
        }
    };
    let socket = get(socket);
    guarded(Router::new().route("/", socket.clone()).route("/ws", socket), runtime, true)
}
