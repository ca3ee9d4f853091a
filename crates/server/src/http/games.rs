//! Stored games, and the leaderboard that follows from them.

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::header,
    response::{IntoResponse, Response},
};
use protocol::LeagueName;
use serde::Serialize;
use serde_json::{Value, json, value::RawValue};
use store::{Filter, GamePage, Leaderboard, StoreError};
use uttt_core::Variant;

use super::{failure::Failure, notes::NoteReader, params::Params, positions::replay};
use crate::runtime::Runtime;

/// Games are counted no further than this.
const MAX_COUNT: u32 = 10_000;

type Id = Result<Path<String>, PathRejection>;

/// A server with no store answers as one with no games.
async fn read<T: Default>(query: Option<impl Future<Output = Result<T, StoreError>>>) -> Result<T, Failure> {
    let Some(query) = query else { return Ok(T::default()) };
    Ok(query.await?)
}

#[derive(Serialize)]
pub struct Page {
    games: Vec<Box<RawValue>>,
    next: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u32>,
}

pub async fn list(
    State(runtime): State<Runtime>,
    reader: NoteReader,
    params: Params,
) -> Result<Json<Page>, Failure> {
    let bad_before = |_| Failure::bad_request("before must be the next of an earlier answer.");
    let filter = Filter {
        player: params.get("player")?,
        opponent: params.get("opponent")?,
        league: params.get("league")?,
        room: params.get("room")?,
        variant: params.get("variant")?,
        before: params.get("before").map_err(bad_before)?,
        result: params.get("result")?,
        needs_moves: params.flag("has_moves")?,
    };
    if filter.result.is_some() && filter.player.is_none() {
        return Err(Failure::bad_request("result is a player's result: give player too."));
    }
    let total = if params.flag("count")? {
        Some(read(runtime.store().map(|store| store.count(filter.clone(), MAX_COUNT))).await?)
    } else {
        None
    };
    let limit = params.amount("limit", 50, 500)?;
    let GamePage { records, next } = read(runtime.store().map(|store| store.games(filter, limit))).await?;
    let records = reader.redact(&runtime, records).await?;
    let games = records.into_iter().map(RawValue::from_string).collect::<Result<_, _>>();
    Ok(Json(Page { games: games.map_err(Failure::internal)?, next: next.map(|seq| seq.to_string()), total }))
}

pub async fn players(State(runtime): State<Runtime>, params: Params) -> Result<Json<Value>, Failure> {
    let search = params.text("search").unwrap_or_default();
    let limit = params.amount("limit", 20, 500)? as usize;
    let players = read(runtime.store().map(|store| store.players(search, limit))).await?;
    Ok(Json(json!({ "players": players })))
}

async fn find(runtime: &Runtime, id: Id) -> Result<String, Failure> {
    let missing = || Failure::not_found("No stored game has that id.");
    let Path(id) = id.map_err(|_| missing())?;
    read(runtime.store().map(|store| store.game(id))).await?.ok_or_else(missing)
}

pub async fn record(
    State(runtime): State<Runtime>,
    reader: NoteReader,
    id: Id,
) -> Result<impl IntoResponse, Failure> {
    let record = reader.redact(&runtime, vec![find(&runtime, id).await?]).await?.concat();
    Ok(([(header::CONTENT_TYPE, "application/json")], record))
}

pub async fn states(State(runtime): State<Runtime>, id: Id) -> Result<Response, Failure> {
    replay(&runtime, find(&runtime, id).await?.into()).await
}

#[derive(Serialize)]
struct VariantLeaderboard<'a> {
    variant: Variant,
    #[serde(flatten)]
    leaderboard: &'a Leaderboard,
    /// Where the server chooses the opponents, which makes a true ranking.
    league: Option<LeagueName>,
}

pub async fn leaderboard(State(runtime): State<Runtime>, params: Params) -> Result<Response, Failure> {
    let variant = params.get("variant")?.unwrap_or_default();
    let leaderboard = read(runtime.store().map(|store| store.leaderboard(variant))).await?;
    let league = runtime.store().map(|_| LeagueName::open());
    Ok(Json(VariantLeaderboard { variant, leaderboard: &leaderboard, league }).into_response())
}
