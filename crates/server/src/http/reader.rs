//! Who sent a request, and so what it may read of the leagues.
//!
//! A private league takes a member's key or the server's token. What a bot sent in a league, as a note or in a message
//! that was refused, takes its own key.

use std::sync::Arc;

use axum::{extract::FromRequestParts, http::request::Parts};
use protocol::{ErrorCode, LeagueName, Name, Refusal};
use store::{GameRow, Visible, league::has_key};
use uttt_core::{Seats, text::without_quotation};

use super::{
    failure::Failure,
    params::{Params, bearer},
};
use crate::{
    access::Pass,
    runtime::{Directory, League, Runtime},
};

pub struct Reader {
    pub pass: Pass,
    /// The leagues as they were when it asked.
    pub leagues: Arc<Directory>,
    member: Option<(LeagueName, Name)>,
}

impl FromRequestParts<Runtime> for Reader {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Result<Self, Failure> {
        let Ok(params) = Params::from_request_parts(parts, runtime).await;
        // The header may hold either secret.
        let secret = bearer(&parts.headers);
        let key = params.text("key").or(secret.filter(|secret| has_key(secret)));
        let token = secret.filter(|secret| !has_key(secret)).or(params.text("token"));
        let guarded = parts.extensions.get().zip(parts.extensions.get());
        let (&caller, &listening) = guarded.ok_or_else(|| Failure::internal("a route is not guarded"))?;
        let pass = runtime.hub.config.access.pass(caller, listening, token, key);
        let leagues = runtime.leagues.refresh().await;
        let member = |key| {
            let member =
                leagues.iter().find_map(|(name, league)| Some((name.clone(), league.member(key)?.clone())));
            let unknown = Refusal::new(ErrorCode::Unauthorized, "No member of a league has that key.");
            member.ok_or_else(|| Failure::unauthorized(unknown))
        };
        Ok(Self { member: pass.key.map(member).transpose()?, pass, leagues })
    }
}

impl Reader {
    /// Whether it gave the key of a league's present member.
    pub fn is_member(&self) -> bool {
        self.member.is_some()
    }

    /// The leagues whose games it may see. Those of a league that the server does not have are for the staff alone.
    pub fn visible(&self) -> Visible {
        if self.pass.is_staff {
            return Visible::All;
        }
        Visible::Only(self.shown_leagues().map(|league| league.settings().name.to_string()).collect())
    }

    pub fn shown_leagues(&self) -> impl Iterator<Item = &League> {
        self.leagues.values().filter(|league| league.is_shown_to(self.pass))
    }

    /// Refuses a league that it may not see.
    pub fn check(&self, league: &str) -> Result<(), Failure> {
        if self.visible().includes(league) { Ok(()) } else { Err(Failure::unauthorized(Pass::refusal())) }
    }

    /// The same for the league that a query names, if the server has it. Any other simply has no games.
    pub fn check_named(&self, league: Option<&str>) -> Result<(), Failure> {
        match league.and_then(|name| name.parse::<LeagueName>().ok()) {
            Some(league) if self.leagues.contains_key(&league) => self.check(league.as_str()),
            _ => Ok(()),
        }
    }

    /// The JSON of stored `records`, without what other members' bots sent.
    pub async fn redact(self, runtime: &Runtime, records: Vec<String>) -> Result<Vec<String>, Failure> {
        if !records.iter().any(|json| may_have_secrets(json)) {
            return Ok(records);
        }
        let work = runtime.pool.replay(move || {
            records.into_iter().map(|json| self.redact_one(json)).collect::<serde_json::Result<_>>()
        });
        work.await?.map_err(Failure::internal)
    }

    fn redact_one(&self, json: String) -> serde_json::Result<String> {
        if !may_have_secrets(&json) {
            return Ok(json);
        }
        let mut game = GameRow::from_json(&json)?;
        let record = &mut game.record;
        if let Some(league) = &record.league {
            let member = self.member.as_ref().filter(|(own, _)| own.as_str() == league);
            let is_own =
                Seats::from_fn(|seat| member.is_some_and(|(_, name)| name.as_str() == record.players[seat]));
            record.retain_notes(|seat| is_own[seat]);
            if !record.seat_at_fault().is_some_and(|seat| is_own[seat]) {
                record.fault = record.fault.as_deref().map(without_quotation);
            }
        }
        Ok(game.to_json())
    }
}

/// The store writes every record itself, so these keys have one spelling.
fn may_have_secrets(json: &str) -> bool {
    json.contains(r#""league":"#) && (json.contains(r#""notes":"#) || json.contains(r#""fault":"#))
}
