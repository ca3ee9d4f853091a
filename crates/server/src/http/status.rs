//! What the server is doing now.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::IntoResponse,
};
use prometheus_client::{
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::ConstGauge,
    },
    registry::Registry,
};
use protocol::RoomName;
use serde_json::{Value, json};
use store::Store;
use uttt_core::names::Search;

use super::{failure::Failure, params::Params, reader::Reader};
use crate::runtime::Runtime;

fn store_trouble(runtime: &Runtime) -> Option<String> {
    runtime.store().and_then(Store::trouble)
}

pub async fn health(State(runtime): State<Runtime>) -> Result<Json<Value>, Failure> {
    if let Some(cause) = runtime.hub.health.trouble() {
        return Err(Failure::unavailable("server_failing", format!("The server is failing: {cause}.")));
    }
    if let Some(cause) = store_trouble(&runtime) {
        return Err(Failure::unavailable("store_failing", format!("The store is in trouble: {cause}.")));
    }
    let mut well = json!({ "status": "ok" });
    if let Some(warning) = runtime.store().and_then(Store::warning) {
        well["warning"] = warning.into();
    }
    Ok(Json(well))
}

pub async fn about(State(runtime): State<Runtime>) -> Json<Value> {
    let config = &runtime.hub.config;
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "token_required": config.access.token.is_some(),
        "store": config.db.is_some(),
        "arena": config.arena,
    }))
}

pub async fn schema() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], protocol::schema())
}

pub async fn rooms(
    State(runtime): State<Runtime>,
    reader: Reader,
    params: Params,
) -> Result<Json<Value>, Failure> {
    // `before` is how `/api/games` is given its `next`.
    let after: Option<RoomName> = params.get("after")?.or(params.get("before")?);
    let limit = params.amount("limit", 100, 500)? as usize;
    let search = Search::new(params.text("search").unwrap_or_default());
    let mut rooms: Vec<_> = runtime.hub.with(|lobby| {
        let rooms = lobby.summaries(after.as_ref(), reader.pass);
        rooms.filter(|room| room.is_found_by(&search)).take(limit + 1).collect()
    });
    let next = (rooms.len() > limit).then(|| rooms[limit - 1].room.clone());
    rooms.truncate(limit);
    Ok(Json(json!({ "rooms": rooms, "next": next })))
}

pub async fn metrics(
    State(runtime): State<Runtime>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Failure> {
    let lobby = runtime.hub.with(|lobby| lobby.metrics());
    let mut registry = Registry::with_prefix("uttt");
    for (name, help, value) in [
        ("connections", "Clients connected", lobby.connections),
        ("held", "Clients held after a drop", lobby.held),
        ("max_connections", "How many clients may be connected or held", runtime.hub.config.max_connections),
        ("rooms", "Rooms with a player or a viewer", lobby.rooms),
        ("builtin_players", "Built-in players in seats", lobby.builtins),
        ("tasks", "Async tasks", tokio::runtime::Handle::current().metrics().num_alive_tasks()),
        ("store_failing", "1 while games are not being stored", store_trouble(&runtime).iter().count()),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    let totals = lobby.games;
    for (name, help, value) in [
        ("moves", "Moves played", totals.moves),
        ("refusals", "Messages refused", lobby.refusals),
        ("updates", "Updates serialised for viewers", lobby.updates),
        ("games_not_stored", "Games announced before their record was on disk", totals.not_stored),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }
    let stalled = ConstCounter::new(lobby.stalled.as_secs_f64());
    registry.register("stalled_seconds", "Time in which the server did not run", stalled);
    let games = Family::<[(&str, &str); 1], Counter>::default();
    for (reason, count) in totals.by_reason {
        games.get_or_create(&[("reason", reason)]).inc_by(count);
    }
    registry.register("games", "Games ended", games);

    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(Failure::internal)?;
    // The same text reads as the older format, which a browser also shows.
    let accept = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    let kind = if accept.contains("openmetrics") {
        "application/openmetrics-text; version=1.0.0; charset=utf-8"
    } else {
        "text/plain; version=0.0.4; charset=utf-8"
    };
    Ok(([(header::CONTENT_TYPE, kind)], text))
}
