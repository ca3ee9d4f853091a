//! Leagues, their standings and their bots.

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
};
use protocol::{LeagueName, Name};
use serde_json::{Value, json};
use store::league::{LeagueTable, PlayerProfile};

use super::{failure::Failure, params::Params};
use crate::runtime::{League, LeagueReadError, Runtime};

const MAX_LIVE_GAMES: usize = 8;

type NameInPath = Result<Path<String>, PathRejection>;

impl From<LeagueReadError> for Failure {
    fn from(error: LeagueReadError) -> Self {
        match error {
            LeagueReadError::Store(error) => error.into(),
            LeagueReadError::Work(error) => error.into(),
        }
    }
}

async fn find(runtime: &Runtime, name: NameInPath) -> Result<League, Failure> {
    let name = name.ok().and_then(|Path(name)| name.parse::<LeagueName>().ok());
    let leagues = runtime.leagues.refresh().await?;
    let league = name.and_then(|name| leagues.get(&name).cloned());
    league.ok_or_else(|| Failure::not_found("No league has that name. /api/leagues lists them."))
}

pub async fn list(State(runtime): State<Runtime>) -> Result<Json<Value>, Failure> {
    let leagues = runtime.leagues.refresh().await?;
    Ok(Json(json!({ "leagues": leagues.values().map(League::settings).collect::<Vec<_>>() })))
}

pub async fn standings(
    State(runtime): State<Runtime>,
    name: NameInPath,
) -> Result<Json<LeagueTable>, Failure> {
    let league = find(&runtime, name).await?;
    Ok(Json(runtime.leagues.standings(&league).await?))
}

pub async fn player(
    State(runtime): State<Runtime>,
    name: NameInPath,
    params: Params,
) -> Result<Json<PlayerProfile>, Failure> {
    let league = find(&runtime, name).await?;
    let name: Name =
        params.get("name")?.ok_or_else(|| Failure::bad_request("Give the bot's name, as name=…"))?;
    let profile = runtime.leagues.profile(&league, &name).await?;
    profile.map(Json).ok_or_else(|| Failure::not_found("This league has no bot of that name."))
}

pub async fn live(State(runtime): State<Runtime>, name: NameInPath) -> Result<Json<Value>, Failure> {
    let league = find(&runtime, name).await?;
    let games = runtime.hub.with(|lobby| lobby.top_games(&league.settings().name, MAX_LIVE_GAMES));
    Ok(Json(json!({ "games": games })))
}
