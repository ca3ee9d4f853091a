//! The opening explorer, over the stored games.

use std::time::{Duration, Instant};

use axum::{Json, extract::State};
use engine::{Analysis, Value};
use records::ExplorerReport;
use store::Exploration;
use uttt_core::Position;

use super::{
    failure::Failure,
    games::{self, Page},
    params::Params,
    positions::scoresheet,
    reader::Reader,
    reviews::MaySearch,
};
use crate::runtime::Runtime;

/// The search is bounded by nodes. This is for a server that is too busy to search them.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(2);

fn exploration(reader: &Reader, params: &Params) -> Result<Exploration, Failure> {
    let league = params.text("league");
    reader.check_named(league)?;
    let players = ["player", "opponent"].map(|key| params.text(key));
    Ok(Exploration::new(scoresheet(params)?, players, league, reader.visible()))
}

/// The engine's view, unless that takes a search which the caller may not start or the server has no room for.
async fn analysis(runtime: &Runtime, position: Position, may_search: bool) -> Option<Analysis> {
    let known = engine::book::analysis(&position);
    if known.is_some() || !may_search {
        return known;
    }
    let search = move |budget: &_| Some(engine::glance(&position, budget)).filter(|_| !budget.is_spent());
    runtime.pool.analyze(Instant::now() + SEARCH_TIMEOUT, search).await.ok()?
}

pub async fn moves(
    State(runtime): State<Runtime>,
    reader: Reader,
    may_search: Result<MaySearch, Failure>,
    params: Params,
) -> Result<Json<ExplorerReport>, Failure> {
    let asked = exploration(&reader, &params)?;
    let position = *asked.question.sheet.position();
    let found = games::read(runtime.store().map(|store| store.explore(asked))).await?;
    let analysis = analysis(&runtime, position, may_search.is_ok() && found.games() > 0).await;
    Ok(Json(found.report(|cell| analysis.as_ref()?.value_of(cell).map(Value::expected))))
}

pub async fn games(
    State(runtime): State<Runtime>,
    reader: Reader,
    params: Params,
) -> Result<Json<Page>, Failure> {
    let asked = exploration(&reader, &params)?;
    let (result, (before, limit)) = (params.get("result")?, games::paging(&params)?);
    let page =
        games::read(runtime.store().map(|store| store.games_through(asked, result, before, limit))).await?;
    Ok(Json(Page::new(&runtime, reader, page, None).await?))
}
