//! The page's files, and the WebSocket, which shares `/` with it and has `/ws` to itself.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use rust_embed::Embed;

use super::{failure::Failure, upgrade::upgrade};
use crate::runtime::Runtime;

/// Built into a release binary; read from the checkout in a dev build.
#[derive(Embed)]
#[folder = "../../frontend"]
struct Frontend;

pub async fn home_or_socket(State(runtime): State<Runtime>, mut request: Request) -> Response {
    upgrade(&runtime, &mut request).unwrap_or_else(|| serve("index.html", request.headers()).into_response())
}

pub async fn socket(State(runtime): State<Runtime>, mut request: Request) -> Result<Response, Failure> {
    upgrade(&runtime, &mut request)
        .ok_or_else(|| Failure::bad_request("Only the WebSocket is served here. The page is at /."))
}

pub async fn file(method: Method, uri: Uri, headers: HeaderMap) -> Result<Response, Failure> {
    if headers.contains_key(header::SEC_WEBSOCKET_KEY) {
        let why = "The WebSocket is at / and at /ws. Options go in the query, as in /?room=lab.";
        return Err(Failure::not_found(why));
    }
    let response = serve(uri.path().strip_prefix('/').unwrap_or_default(), &headers)?;
    if matches!(method, Method::GET | Method::HEAD) { Ok(response) } else { Err(Failure::wrong_method()) }
}

fn serve(path: &str, headers: &HeaderMap) -> Result<Response, Failure> {
    // Looked up in the list of the page's files, so that a request never names one on disk.
    let file = Frontend::iter().find(|known| known == path).and_then(|known| Frontend::get(&known));
    let file = file.ok_or_else(|| Failure::not_found("There is no such page or route."))?;
    let digest: String = file.metadata.sha256_hash()[..12].iter().map(|byte| format!("{byte:02x}")).collect();
    let tag = format!("\"{digest}\"");
    if is_cached(&tag, headers) {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    let kind = file.metadata.mimetype();
    let kind = if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.to_owned() };
    Ok(([(header::CONTENT_TYPE, kind), (header::ETAG, tag)], file.data).into_response())
}

/// Whether `If-None-Match` names `tag`. The comparison is weak, since a proxy that compresses a file weakens its tag.
fn is_cached(tag: &str, headers: &HeaderMap) -> bool {
    let lists = headers.get_all(header::IF_NONE_MATCH).iter().filter_map(|list| list.to_str().ok());
    let mut cached = lists.flat_map(|list| list.split(',')).map(str::trim);
    cached.any(|cached| cached == "*" || cached.strip_prefix("W/").unwrap_or(cached) == tag)
}
