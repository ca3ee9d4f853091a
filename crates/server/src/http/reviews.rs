//! The engine as routes: its view of a position, of a move and of a lost game.

use std::time::{Duration, Instant};

use axum::{
    Extension, Json,
    extract::{FromRequestParts, State},
    http::request::Parts,
};
use engine::{Budget, Defeat, MoveReview, Spec, Value, review_move};
use serde::Serialize;
use uttt_core::{Cell, Game, Player, Position, Reason};

use super::{
    failure::Failure,
    params::{Params, bearer},
    positions::{PositionView, scoresheet},
    reader::Reader,
};
use crate::{
    access::Caller,
    runtime::{LIMITS, Runtime, WorkError},
};

/// A review is bounded by nodes. For a server that is too busy to search them, it gets this long for each millisecond
/// of effort. The sharpest positions take a seventh of that.
const TIMEOUT_PER_MS: Duration = Duration::from_secs(1);

const MAX_REVIEW_MS: u32 = 1000;

/// A value for the side to move in the position analysed.
#[derive(Serialize)]
struct MoveValue {
    #[serde(rename = "move")]
    cell: Option<Cell>,
    value: f64,
    outcome: &'static str,
    plies: Option<u32>,
    exact: bool,
}

impl MoveValue {
    fn new(cell: Option<Cell>, value: Value) -> Self {
        Self {
            cell,
            value: uttt_core::text::rounded(value.expected().into(), 3),
            outcome: value.outcome(),
            plies: value.plies(),
            exact: value.is_exact(),
        }
    }
}

#[derive(Serialize)]
pub struct AnalysisView {
    position: String,
    current_turn: Player,
    #[serde(flatten)]
    best: MoveValue,
    line: Vec<Cell>,
    /// The places in `line` of the actions that pick a board.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    picks: Vec<usize>,
    moves: Vec<MoveValue>,
}

/// A request that may start a search. That costs the server CPU time, so it needs what a seat needs, or the key
/// of a league's member.
pub struct MaySearch;

impl FromRequestParts<Runtime> for MaySearch {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Result<Self, Failure> {
        let Extension(caller) =
            Extension::<Caller>::from_request_parts(parts, runtime).await.map_err(Failure::internal)?;
        let Ok(params) = Params::from_request_parts(parts, runtime).await;
        let rights =
            runtime.hub.config.access.rights(caller, bearer(&parts.headers).or(params.text("token")));
        let Err(refusal) = rights.and_then(|rights| rights.check()) else { return Ok(Self) };
        if caller == Caller::Trusted && Reader::from_request_parts(parts, runtime).await?.is_member() {
            return Ok(Self);
        }
        Err(Failure::unauthorized(refusal))
    }
}

pub async fn analysis(
    State(runtime): State<Runtime>,
    _: MaySearch,
    params: Params,
) -> Result<Json<AnalysisView>, Failure> {
    let position = *scoresheet(&params)?.position();
    let ms = params.amount("ms", 300, 5000)?;

    let search = runtime.pool.analyze(Instant::now() + Duration::from_millis(ms.into()), move |budget| {
        engine::analyze(&position, &"best".parse::<Spec>()?.with_default_ms(ms), LIMITS, budget)
    });
    let analysis = search.await?.map_err(Failure::internal)?;
    Ok(Json(AnalysisView {
        position: position.to_string(),
        current_turn: position.to_move(),
        best: MoveValue::new(analysis.line.first().copied(), analysis.value),
        picks: picks(position, &analysis.line),
        line: analysis.line,
        moves: analysis.moves.into_iter().map(|(cell, value)| MoveValue::new(Some(cell), value)).collect(),
    }))
}

fn picks(mut position: Position, line: &[Cell]) -> Vec<usize> {
    let mut picks = Vec::new();
    for (place, &cell) in line.iter().enumerate() {
        if position.as_ultimate().is_some_and(|game| game.is_picking()) {
            picks.push(place);
        }
        position = position.after(cell);
    }
    picks
}

/// What `uttt review` makes of one move.
#[derive(Serialize)]
pub struct ReviewView {
    current_turn: Player,
    best: MoveValue,
    played: MoveValue,
    blunder: bool,
    proven: bool,
}

impl ReviewView {
    fn new(current_turn: Player, played: Cell, review: MoveReview) -> Self {
        Self {
            current_turn,
            best: MoveValue::new(Some(review.best), review.best_value),
            played: MoveValue::new(Some(played), review.played_value),
            blunder: review.is_blunder(),
            proven: review.is_proven(),
        }
    }
}

pub async fn review(
    State(runtime): State<Runtime>,
    _: MaySearch,
    params: Params,
) -> Result<Json<ReviewView>, Failure> {
    let mut sheet = scoresheet(&params)?;
    let played =
        sheet.undo().ok_or_else(|| Failure::bad_request("moves must end with the move to review."))?;
    let position = *sheet.position();
    let ms = params.amount("ms", MoveReview::DEFAULT_MS, MAX_REVIEW_MS)?;
    let review = finished(&runtime, ms, move |budget| review_move(&position, played, ms, budget));
    Ok(Json(ReviewView::new(position.to_move(), played, review.await?)))
}

/// The move by which a game was lost.
#[derive(Serialize)]
struct TurningPoint {
    /// How many moves came before it.
    ply: usize,
    before: PositionView,
    #[serde(flatten)]
    review: ReviewView,
}

#[derive(Serialize)]
pub struct TurningPointView {
    cause: &'static str,
    turning_point: Option<TurningPoint>,
}

pub async fn turning_point(
    State(runtime): State<Runtime>,
    _: MaySearch,
    params: Params,
) -> Result<Json<TurningPointView>, Failure> {
    let mut sheet = scoresheet(&params)?;
    let loser = params.player("loser")?.ok_or_else(|| Failure::bad_request("loser must be 1 or 2."))?;
    let opening_plies = params.get("opening_plies")?.unwrap_or(0);
    let reason = params.text("reason").map(|name| serde_json::from_value(name.into())).transpose();
    let reason = reason.map_err(|why| Failure::bad_request(format!("reason is refused: {why}.")))?;
    let ms = MoveReview::DEFAULT_MS;
    let search = move |budget: &Budget| {
        let defeat = Defeat { sheet: &sheet, loser, reason: reason.unwrap_or(Reason::Resign), opening_plies };
        let found = defeat.explain(|position, cell| review_move(position, cell, ms, budget), ms, budget);
        let turning_point = found.turning_point.map(|(ply, review)| {
            let played = sheet.moves()[ply];
            while sheet.moves().len() > ply {
                sheet.undo();
            }
            TurningPoint {
                ply,
                before: PositionView::new(&sheet),
                review: ReviewView::new(loser, played, review),
            }
        });
        TurningPointView { cause: found.cause.as_str(), turning_point }
    };
    Ok(Json(finished(&runtime, ms, search).await?))
}

/// The result of a search that is bounded by nodes, unless the server was too busy to finish it.
async fn finished<T: Send + 'static>(
    runtime: &Runtime,
    ms: u32,
    search: impl FnOnce(&Budget) -> T + Send + 'static,
) -> Result<T, Failure> {
    let deadline = Instant::now() + TIMEOUT_PER_MS * ms.max(MoveReview::DEFAULT_MS);
    let found = runtime.pool.analyze(deadline, search).await?;
    if Instant::now() < deadline { Ok(found) } else { Err(WorkError::Busy.into()) }
}
