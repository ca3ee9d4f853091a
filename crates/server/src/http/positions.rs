//! The rules as routes, so that the page needs none.

use axum::{
    Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use protocol::Snapshot;
use serde::Serialize;
use serde_json::json;
use uttt_core::{Cell, Position, Reason, Record, Scoresheet};

use super::{failure::Failure, params::Params};
use crate::runtime::Runtime;

/// A position as a `state` with all that drawing it takes.
#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
pub struct PositionView {
    #[serde(flatten)]
    snapshot: Snapshot,
    reason: Option<Reason>,
}

impl PositionView {
    pub(super) fn new(sheet: &Scoresheet) -> Self {
        let mut snapshot = Snapshot::new(sheet.position(), sheet.moves().last().copied());
        let result = sheet.result();
        // The position alone does not know of the move limit.
        if let Some((winner, _)) = result {
            snapshot.winner = Some(winner);
            snapshot.freeze();
        }
        Self { snapshot, reason: result.map(|(_, reason)| reason) }
    }

    /// The position after each of `moves`, which are played on from `sheet`.
    pub(super) fn after_each(mut sheet: Scoresheet, moves: &[Cell]) -> Vec<Self> {
        moves.iter().map_while(|cell| sheet.play(*cell).ok().map(|()| Self::new(&sheet))).collect()
    }
}

pub(super) fn scoresheet(params: &Params) -> Result<Scoresheet, Failure> {
    let starter = params.player("starter")?;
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

/// A game's positions, serialised.
/// A long game on a large grid makes a megabyte of JSON, so this is done off the async threads.
pub(super) async fn replay(runtime: &Runtime, record: Bytes) -> Result<Response, Failure> {
    #[derive(Serialize)]
    struct States {
        start: PositionView,
        states: Vec<PositionView>,
    }
    let bad_record = |why: String| {
        Failure::new(StatusCode::BAD_REQUEST, "bad_record", format!("The record is refused: {why}"))
    };
    let work = runtime.pool.replay(move || {
        let json = record.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&record);
        let record: Record = serde_json::from_slice(json).map_err(|why| bad_record(why.to_string()))?;
        let sheet = Scoresheet::new(*record.replay().map_err(|why| bad_record(why.to_string()))?.start());
        let start = PositionView::new(&sheet);
        let states = PositionView::after_each(sheet, &record.moves);
        Ok(Json(States { start, states }).into_response())
    });
    work.await?
}

pub async fn states(
    State(runtime): State<Runtime>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Failure> {
    replay(&runtime, body.map_err(|why| Failure::new(why.status(), "bad_record", why.body_text()))?).await
}
