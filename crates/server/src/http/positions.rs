//! The rules and the engine as routes, so that the page needs neither.

use std::time::{Duration, Instant};

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use engine::{MoveReview, Spec, Value, review_move};
use protocol::Snapshot;
use serde::Serialize;
use serde_json::json;
use uttt_core::{Cell, Game, Player, Position, Reason, Record, Scoresheet};

use super::{
    failure::Failure,
    params::{Params, bearer},
};
use crate::{
    access::Caller,
    runtime::{LIMITS, Runtime, WorkError},
};

/// A review is bounded by nodes. This is for a server that is too busy to search them.
const REVIEW_TIMEOUT: Duration = Duration::from_secs(10);

/// A position as a `state` with all that drawing it takes.
#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
pub struct PositionView {
    #[serde(flatten)]
    snapshot: Snapshot,
    reason: Option<Reason>,
}

impl PositionView {
    fn new(sheet: &Scoresheet) -> Self {
        let mut snapshot = Snapshot::new(sheet.position(), sheet.moves().last().copied());
        let result = sheet.result();
        // The position alone does not know of the move limit.
        if let Some((winner, _)) = result {
            snapshot.winner = Some(winner);
            snapshot.freeze();
        }
        Self { snapshot, reason: result.map(|(_, reason)| reason) }
    }
}

fn scoresheet(params: &Params) -> Result<Scoresheet, Failure> {
    let starter =
        params.text("starter").map(|number| Player::try_from(number.parse().unwrap_or(0))).transpose();
    let starter = starter.map_err(|_| Failure::bad_request("starter must be 1 or 2."))?;
    let start = Position::start(params.get("variant")?.unwrap_or_default(), params.text("position"), starter);
    let mut sheet =
        Scoresheet::new(start.map_err(|why| Failure::new(StatusCode::BAD_REQUEST, "bad_position", why))?);
    let moves = Cell::parse_list(params.text("moves").unwrap_or_default());
    for (number, cell) in (1..).zip(moves.map_err(|why| Failure::bad_request(format!("moves: {why}.")))?) {
        let illegal =
            |why| Failure::new(StatusCode::BAD_REQUEST, "illegal_move", format!("Move {number}: {why}"));
        sheet.play(cell).map_err(illegal)?;
    }
    Ok(sheet)
}

pub async fn position(params: Params) -> Result<Json<PositionView>, Failure> {
    Ok(Json(PositionView::new(&scoresheet(&params)?)))
}

/// An editor's positions are mostly impossible, which is an answer here and not a failure.
pub async fn check(params: Params) -> Json<serde_json::Value> {
    let message = scoresheet(&params).err().map(|failure| failure.message);
    Json(json!({ "valid": message.is_none(), "message": message }))
}

/// A game's positions, already serialised.
pub struct Replay(Response);

impl IntoResponse for Replay {
    fn into_response(self) -> Response {
        self.0
    }
}

/// A long game on a large grid makes a megabyte of JSON, so this is done off the async threads.
pub(super) async fn replay(runtime: &Runtime, record: Bytes) -> Result<Replay, Failure> {
    #[derive(Serialize)]
    struct States {
        start: PositionView,
        states: Vec<PositionView>,
    }
    let bad_record = |why: String| {
        Failure::new(StatusCode::BAD_REQUEST, "bad_record", format!("The record is refused: {why}"))
    };
    let work = runtime.pool().replay(move || {
        let json = record.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&record);
        let record: Record = serde_json::from_slice(json).map_err(|why| bad_record(why.to_string()))?;
        let mut sheet = Scoresheet::new(*record.replay().map_err(|why| bad_record(why.to_string()))?.start());
        let start = PositionView::new(&sheet);
        let states = record
            .moves
            .iter()
            .map_while(|cell| sheet.play(*cell).ok().map(|()| PositionView::new(&sheet)))
            .collect();
        Ok(Replay(Json(States { start, states }).into_response()))
    });
    work.await.map_err(|error| Failure::of_work(runtime, error))?
}

pub async fn states(
    State(runtime): State<Runtime>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Replay, Failure> {
    replay(&runtime, body.map_err(|why| Failure::new(why.status(), "bad_record", why.body_text()))?).await
}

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
        let thousandths = (f64::from(value.expected()) * 1000.0).round() / 1000.0 + 0.0;
        Self {
            cell,
            value: thousandths,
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
    moves: Vec<MoveValue>,
}

/// A search costs the server CPU time, so it needs what a seat needs.
fn check_token(
    runtime: &Runtime,
    caller: Caller,
    headers: &HeaderMap,
    params: &Params,
) -> Result<(), Failure> {
    let rights = runtime.config().access.rights(caller, bearer(headers).or(params.text("token")));
    rights.and_then(|rights| rights.check()).map_err(Failure::unauthorized)
}

pub async fn analysis(
    State(runtime): State<Runtime>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    params: Params,
) -> Result<Json<AnalysisView>, Failure> {
    check_token(&runtime, caller, &headers, &params)?;
    let position = *scoresheet(&params)?.position();
    let ms = params.amount("ms", 300, 5000)?;

    let search = runtime.pool().analyze(Instant::now() + Duration::from_millis(ms.into()), move |budget| {
        engine::analyze(&position, &"best".parse::<Spec>()?.with_default_ms(ms), LIMITS, budget)
    });
    let analysis =
        search.await.map_err(|error| Failure::of_work(&runtime, error))?.map_err(Failure::internal)?;
    Ok(Json(AnalysisView {
        position: position.to_string(),
        current_turn: position.to_move(),
        best: MoveValue::new(analysis.line.first().copied(), analysis.value),
        line: analysis.line,
        moves: analysis.moves.into_iter().map(|(cell, value)| MoveValue::new(Some(cell), value)).collect(),
    }))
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

pub async fn review(
    State(runtime): State<Runtime>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    params: Params,
) -> Result<Json<ReviewView>, Failure> {
    check_token(&runtime, caller, &headers, &params)?;
    let mut sheet = scoresheet(&params)?;
    let played =
        sheet.undo().ok_or_else(|| Failure::bad_request("moves must end with the move to review."))?;
    let position = *sheet.position();
    let deadline = Instant::now() + REVIEW_TIMEOUT;
    let search = runtime
        .pool()
        .analyze(deadline, move |budget| review_move(&position, played, MoveReview::DEFAULT_MS, budget));
    let review = search
        .await
        .and_then(|review| if Instant::now() < deadline { Ok(review) } else { Err(WorkError::Busy) });
    let review = review.map_err(|error| Failure::of_work(&runtime, error))?;
    Ok(Json(ReviewView {
        current_turn: position.to_move(),
        best: MoveValue::new(Some(review.best), review.best_value),
        played: MoveValue::new(Some(played), review.played_value),
        blunder: review.is_blunder(),
        proven: review.is_proven(),
    }))
}
