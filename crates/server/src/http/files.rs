//! Reading a file that the page opens. Nothing that is sent here is kept.

use std::time::Duration;

use axum::{
    body::Body,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use futures_util::StreamExt;
use records::{Games, ReadError};
use serde_json::Value;
use store::GameRow;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::failure::Failure;
use crate::runtime::Runtime;

pub const ROUTE: &str = "/api/records";

/// A large file takes a while to arrive.
pub const TIMEOUT: Duration = Duration::from_secs(120);

const MAX_FILE_BYTES: usize = 64 << 20;

/// Each of a file's lines may have a problem, and only the first are worth reading.
const MAX_PROBLEMS: usize = 1000;

/// A permit for each byte that may be held at once, over all uploads and their answers. A slow sender holds only
/// what it has sent.
static ROOM: Semaphore = Semaphore::const_new(2 * MAX_FILE_BYTES);

/// Bytes, and the room that they take until they are dropped.
#[derive(Default)]
struct Held {
    bytes: Vec<u8>,
    permit: Option<SemaphorePermit<'static>>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn receive(body: Body) -> Result<Held, Failure> {
    let mut file = Held::default();
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(Failure::bad_request)?;
        if file.bytes.len() + chunk.len() > MAX_FILE_BYTES {
            let why = format!("The file is over {} MB. Split it by lines.", MAX_FILE_BYTES >> 20);
            return Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "bad_request", why));
        }
        let busy = |_| Failure::unavailable("busy", "Too many files are being read. Try again in a moment.");
        let permit = ROOM.try_acquire_many(chunk.len() as u32).map_err(busy)?;
        match &mut file.permit {
            Some(held) => held.merge(permit),
            None => file.permit = Some(permit),
        }
        file.bytes.extend_from_slice(&chunk);
    }
    Ok(file)
}

/// The games of a file as records, and what is wrong with any other part of it.
pub async fn records(State(runtime): State<Runtime>, body: Body) -> Result<impl IntoResponse, Failure> {
    let file = receive(body).await?;
    let work = runtime.pool.replay(move || answer(&file.bytes).map(|bytes| Held { bytes, ..file }));
    let answer = work.await?.map_err(|why| {
        Failure::new(StatusCode::BAD_REQUEST, "bad_record", format!("The file is refused: {why}."))
    })?;
    Ok(([(header::CONTENT_TYPE, "application/json")], axum::body::Bytes::from_owner(answer)))
}

/// The JSON for `file`, unless that has problems and no game.
fn answer(file: &[u8]) -> Result<Vec<u8>, ReadError> {
    let mut games = Vec::new();
    let mut problems = Vec::new();
    for found in Games::in_upload(file)? {
        let row = found.and_then(|it| GameRow::from_json(&it.text.json).map_err(|why| it.text.refusal(why)));
        match row {
            Ok(row) => games.push(row.to_json()),
            Err(problem) if problems.len() < MAX_PROBLEMS || problem.is_fatal() => problems.push(problem),
            Err(_) => {}
        }
    }
    if games.is_empty() && !problems.is_empty() {
        return Err(problems.swap_remove(0));
    }
    let problems = Value::from_iter(problems.iter().map(ReadError::to_string));
    Ok(format!(r#"{{"games":[{}],"problems":{problems}}}"#, games.join(",")).into_bytes())
}
