//! Stored games, and the leaderboard that follows from them.

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Serialize;
use serde_json::value::RawValue;
use uttt_core::Variant;

use super::{
    failure::Failure,
    params::Params,
    positions::{Replay, replay},
};
use crate::{
    runtime::Runtime,
    store::{Filter, Standing, Store, StoreError},
};

type Id = Result<Path<String>, PathRejection>;

/// A server with no store answers as one with no games.
async fn read<T: Default>(query: Option<impl Future<Output = Result<T, StoreError>>>) -> Result<T, Failure> {
    let Some(query) = query else { return Ok(T::default()) };
    query.await.map_err(|error| match error {
        StoreError::Displaced | StoreError::Damaged(_) => Failure::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "store_failing",
            format!("Games cannot be read: {error}."),
        ),
        error => error.into(),
    })
}

fn store(runtime: &Runtime) -> Option<&Store> {
    runtime.store()
}

#[derive(Serialize)]
pub struct Page {
    games: Vec<Box<RawValue>>,
    next: Option<String>,
}

pub async fn list(State(runtime): State<Runtime>, params: Params) -> Result<Json<Page>, Failure> {
    let bad_before = |_| Failure::bad_request("before must be the next of an earlier answer.");
    let variant = params.get("variant")?;
    let before = params.get("before").map_err(bad_before)?;
    let filter = Filter::new(params.text("player"), params.text("room"), variant, before);
    let limit = params.amount("limit", 50, 500)?;
    let mut rows = read(store(&runtime).map(|store| store.games(filter, limit + 1))).await?;
    let more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    let next = rows.last().filter(|_| more).map(|(seq, _)| seq.to_string());
    let games = rows.into_iter().map(|(_, record)| RawValue::from_string(record)).collect::<Result<_, _>>();
    Ok(Json(Page { games: games.map_err(Failure::internal)?, next }))
}

async fn find(runtime: &Runtime, id: Id) -> Result<String, Failure> {
    let missing = || Failure::not_found("No stored game has that id.");
    let Path(id) = id.map_err(|_| missing())?;
    read(store(runtime).map(|store| store.game(id))).await?.ok_or_else(missing)
}

pub async fn record(State(runtime): State<Runtime>, id: Id) -> Result<impl IntoResponse, Failure> {
    Ok(([(header::CONTENT_TYPE, "application/json")], find(&runtime, id).await?))
}

pub async fn states(State(runtime): State<Runtime>, id: Id) -> Result<Replay, Failure> {
    replay(&runtime, find(&runtime, id).await?.into()).await
}

#[derive(Serialize)]
pub struct Leaderboard {
    variant: Variant,
    players: Vec<Standing>,
}

pub async fn leaderboard(
    State(runtime): State<Runtime>,
    params: Params,
) -> Result<Json<Leaderboard>, Failure> {
    let variant = params.get("variant")?.unwrap_or_default();
    let players = read(store(&runtime).map(|store| store.leaderboard(variant))).await?;
    Ok(Json(Leaderboard { variant, players }))
}
