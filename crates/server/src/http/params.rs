//! A URL's query, read so that each fault names its key.

use std::{collections::HashMap, convert::Infallible, fmt::Display, str::FromStr};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, header, request::Parts},
};
use store::league::Paging;
use uttt_core::{Player, text::truncate};

use super::failure::Failure;

/// A key with an empty value counts as not given, and of two the last wins.
pub struct Params(HashMap<String, String>);

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        Ok(Self(pairs.into_owned().filter(|(_, value)| !value.is_empty()).collect()))
    }
}

impl Params {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn get<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>, Failure> {
        self.text(key)
            .map(str::parse)
            .transpose()
            .map_err(|why| Failure::bad_request(format!("{key} is refused: {why}.")))
    }

    pub fn player(&self, key: &str) -> Result<Option<Player>, Failure> {
        let player = self.text(key).map(|number| Player::try_from(number.parse().unwrap_or(0))).transpose();
        player.map_err(|_| Failure::bad_request(format!("{key} must be 1 or 2.")))
    }

    /// Whether `key` is `true` or `1`.
    pub fn flag(&self, key: &str) -> Result<bool, Failure> {
        match self.text(key) {
            None | Some("false" | "0") => Ok(false),
            Some("true" | "1") => Ok(true),
            Some(_) => Err(Failure::bad_request(format!("{key} must be true or false."))),
        }
    }

    /// The lines of some standings that `search`, `after` and `limit` ask for.
    pub fn paging(&self) -> Result<Paging<'_>, Failure> {
        const MAX_LINES: u32 = 500;
        let after = self
            .get::<u32>("after")
            .map_err(|_| Failure::bad_request("after must be the next of an earlier answer."))?;
        let limit = self.amount("limit", MAX_LINES, MAX_LINES)?;
        Ok(Paging {
            search: self.text("search").unwrap_or_default(),
            after: after.unwrap_or(0) as usize,
            limit: limit as usize,
        })
    }

    /// A whole number from 1 up, cut down to `max`.
    pub fn amount(&self, key: &str, default: u32, max: u32) -> Result<u32, Failure> {
        match self.text(key).map(str::parse::<u64>) {
            None => Ok(default),
            Some(Ok(amount @ 1..)) => Ok(amount.min(max.into()) as u32),
            Some(_) => Err(Failure::bad_request(format!("{key} must be a whole number from 1 up."))),
        }
    }
}

/// Every route takes these.
const SECRETS: [&str; 2] = ["token", "key"];

/// Refuses a query with a key that is in none of the `known` lists. A slip would otherwise ask another question.
pub fn refuse_unknown_keys(query: &str, known: &[&[&str]]) -> Result<(), Failure> {
    let known = known.concat();
    let mut keys = form_urlencoded::parse(query.as_bytes()).map(|(key, _)| key);
    let Some(key) = keys.find(|key| !known.contains(&&**key) && !SECRETS.contains(&&**key)) else {
        return Ok(());
    };
    let takes =
        if known.is_empty() { "It takes none".into() } else { format!("It takes {}", known.join(", ")) };
    Err(Failure::bad_request(format!("This route has no query key {:?}. {takes}.", truncate(&key, 40))))
}

/// The secret in an `Authorization: Bearer` header.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.strip_prefix("Bearer ")
}
