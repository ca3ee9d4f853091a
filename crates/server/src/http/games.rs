//! Stored games, and the leaderboard that follows from them.

use std::collections::HashSet;

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::header,
    response::{IntoResponse, Response},
};
use protocol::LeagueName;
use records::Standing;
use serde::Serialize;
use serde_json::{Value, json, value::RawValue};
use store::{Filter, GamePage, StoreError};
use uttt_core::Variant;

use super::{failure::Failure, params::Params, positions::replay, reader::Reader};
use crate::runtime::Runtime;

/// Games are counted no further than this.
const MAX_COUNT: u32 = 10_000;

type Id = Result<Path<String>, PathRejection>;

/// A server with no store answers as one with no games.
pub(super) async fn read<T: Default>(
    query: Option<impl Future<Output = Result<T, StoreError>>>,
) -> Result<T, Failure> {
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

impl Page {
    pub(super) async fn new(
        runtime: &Runtime,
        reader: Reader,
        page: GamePage,
        total: Option<u32>,
    ) -> Result<Self, Failure> {
        let records = reader.redact(runtime, page.records).await?;
        let games = records.into_iter().map(RawValue::from_string).collect::<Result<_, _>>();
        Ok(Self {
            games: games.map_err(Failure::internal)?,
            next: page.next.map(|seq| seq.to_string()),
            total,
        })
    }
}

/// The `before` and the `limit` of a page of games.
pub(super) fn paging(params: &Params) -> Result<(Option<i64>, u32), Failure> {
    let bad_before = |_| Failure::bad_request("before must be the next of an earlier answer.");
    Ok((params.get("before").map_err(bad_before)?, params.amount("limit", 50, 500)?))
}

pub async fn list(
    State(runtime): State<Runtime>,
    reader: Reader,
    params: Params,
) -> Result<Json<Page>, Failure> {
    let (before, limit) = paging(&params)?;
    let filter = Filter {
        player: params.get("player")?,
        opponent: params.get("opponent")?,
        version: params.get("version")?,
        league: params.get("league")?,
        room: params.get("room")?,
        variant: params.get("variant")?,
        before,
        result: params.get("result")?,
        needs_moves: params.flag("has_moves")?,
    };
    if filter.result.is_some() && filter.player.is_none() {
        return Err(Failure::bad_request("result is a player's result: give player too."));
    }
    if filter.version.is_some() && filter.player.is_none() {
        return Err(Failure::bad_request("version is a player's version: give player too."));
    }
    reader.check_named(filter.league.as_deref())?;
    let total = if params.flag("count")? {
        Some(
            read(runtime.store().map(|store| store.count(filter.clone(), reader.visible(), MAX_COUNT)))
                .await?,
        )
    } else {
        None
    };
    let page = read(runtime.store().map(|store| store.games(filter, reader.visible(), limit))).await?;
    Ok(Json(Page::new(&runtime, reader, page, total).await?))
}

pub async fn players(
    State(runtime): State<Runtime>,
    reader: Reader,
    params: Params,
) -> Result<Json<Value>, Failure> {
    let search = params.text("search").unwrap_or_default();
    let limit = params.amount("limit", 20, 500)? as usize;
    let players = read(runtime.store().map(|store| store.players(search, reader.visible(), limit))).await?;
    Ok(Json(json!({ "players": players })))
}

async fn find(runtime: &Runtime, reader: &Reader, id: Id) -> Result<String, Failure> {
    let missing = || Failure::not_found("No stored game has that id.");
    let Path(id) = id.map_err(|_| missing())?;
    let (record, league) = read(runtime.store().map(|store| store.game(id))).await?.ok_or_else(missing)?;
    league.map_or(Ok(()), |league| reader.check(&league)).map(|()| record)
}

pub async fn record(
    State(runtime): State<Runtime>,
    reader: Reader,
    id: Id,
) -> Result<impl IntoResponse, Failure> {
    let record = find(&runtime, &reader, id).await?;
    let record = reader.redact(&runtime, vec![record]).await?.concat();
    Ok(([(header::CONTENT_TYPE, "application/json")], record))
}

pub async fn states(State(runtime): State<Runtime>, reader: Reader, id: Id) -> Result<Response, Failure> {
    replay(&runtime, find(&runtime, &reader, id).await?.into()).await
}

#[derive(Serialize)]
struct VariantLeaderboard<'a> {
    variant: Variant,
    players: Vec<&'a Standing>,
    /// Only the players of this page are named in them.
    groups: Vec<Vec<&'a String>>,
    total: usize,
    next: Option<String>,
    /// Where the server chooses the opponents, which makes a true ranking.
    league: Option<LeagueName>,
}

pub async fn leaderboard(State(runtime): State<Runtime>, params: Params) -> Result<Response, Failure> {
    let variant = params.get("variant")?.unwrap_or_default();
    let leaderboard = read(runtime.store().map(|store| store.leaderboard(variant))).await?;
    let league = runtime.store().map(|_| LeagueName::open());
    let (players, next) = params.paging()?.select(&leaderboard.players);
    let shown: HashSet<_> = players.iter().map(|player| &player.name).collect();
    let groups = leaderboard
        .groups
        .iter()
        .map(|group| group.iter().filter(|name| shown.contains(name)).collect())
        .collect();
    Ok(Json(VariantLeaderboard { variant, players, groups, total: leaderboard.players.len(), next, league })
        .into_response())
}
