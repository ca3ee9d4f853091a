//! Naming the encoding of a file that the page opens. Browsers can decode text, but offer no detector.

use axum::{Json, body::Bytes, extract::rejection::BytesRejection};
use serde_json::{Value, json};

use super::failure::Failure;

/// The body is an excerpt of the file, and is not kept.
pub async fn detect(body: Result<Bytes, BytesRejection>) -> Result<Json<Value>, Failure> {
    let excerpt = body.map_err(|why| Failure::new(why.status(), "bad_request", why.body_text()))?;
    Ok(Json(json!({ "encoding": terminal::excerpt_encoding(&excerpt) })))
}
