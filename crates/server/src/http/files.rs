//! What the page cannot do itself with a file that it opens. Nothing that is sent here is kept.

use axum::{
    Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::StatusCode,
};
use serde_json::{Value, json};

use super::failure::Failure;
use crate::runtime::Runtime;

fn bytes(body: Result<Bytes, BytesRejection>) -> Result<Bytes, Failure> {
    body.map_err(|why| Failure::new(why.status(), "bad_request", why.body_text()))
}

/// Names the encoding of an excerpt. Browsers can decode text, but offer no detector.
pub async fn encoding(body: Result<Bytes, BytesRejection>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "encoding": terminal::excerpt_encoding(&bytes(body)?) })))
}

/// The games of a terminal log as records, which takes the rules.
pub async fn records(
    State(runtime): State<Runtime>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Failure> {
    let file = bytes(body)?;
    let work = runtime.pool().replay(move || {
        terminal::read_records(&file[..], None)?
            .map(|text| Ok(text?.parse()?.0))
            .collect::<Result<Vec<_>, _>>()
    });
    let games = work.await.map_err(|error| Failure::of_work(&runtime, error))?;
    let refused = |why: terminal::ReadError| {
        Failure::new(StatusCode::BAD_REQUEST, "bad_record", format!("The file is refused: {why}."))
    };
    Ok(Json(json!({ "games": games.map_err(refused)? })))
}
