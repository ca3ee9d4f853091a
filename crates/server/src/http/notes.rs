//! Who may read the notes in a record: anyone, but in a league only the member whose bot wrote them.

use axum::{extract::FromRequestParts, http::request::Parts};
use protocol::{ErrorCode, LeagueName, Name, Refusal};
use store::{
    GameRow,
    league::{KeyHash, has_key},
};
use uttt_core::{Game, Record};

use super::{
    failure::Failure,
    params::{Params, bearer},
};
use crate::runtime::Runtime;

/// The league member whose key a request shows, if it shows one.
pub struct NoteReader(Option<(LeagueName, Name)>);

impl FromRequestParts<Runtime> for NoteReader {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, runtime: &Runtime) -> Result<Self, Failure> {
        let Ok(params) = Params::from_request_parts(parts, runtime).await;
        // The header may hold the server's token, which a program sends with every request.
        let Some(key) = params.text("key").or(bearer(&parts.headers).filter(|secret| has_key(secret))) else {
            return Ok(Self(None));
        };
        let key = KeyHash::of(key);
        let leagues = runtime.leagues.refresh().await?;
        let member =
            leagues.iter().find_map(|(name, league)| Some((name.clone(), league.member(key)?.clone())));
        let unknown = || Refusal::new(ErrorCode::Unauthorized, "No member of a league has that key.");
        member.map(|member| Self(Some(member))).ok_or_else(|| Failure::unauthorized(unknown()))
    }
}

impl NoteReader {
    /// The JSON of stored `records`, without the notes that are not for this reader.
    pub async fn redact(self, runtime: &Runtime, records: Vec<String>) -> Result<Vec<String>, Failure> {
        if !records.iter().any(|json| may_have_private_notes(json)) {
            return Ok(records);
        }
        let work = runtime.pool.replay(move || {
            records.into_iter().map(|json| self.redact_one(json)).collect::<serde_json::Result<_>>()
        });
        work.await?.map_err(Failure::internal)
    }

    fn redact_one(&self, json: String) -> serde_json::Result<String> {
        if !may_have_private_notes(&json) {
            return Ok(json);
        }
        let mut game = GameRow::from_json(&json)?;
        let record = &mut game.record;
        if record.league.is_some() {
            let is_own = self.own_moves(record);
            let notes = record.notes.take().unwrap_or_default();
            record.set_notes(|ply| notes.get(ply).filter(|_| is_own.get(ply) == Some(&true))?.clone());
        }
        Ok(game.to_json())
    }

    /// Whether this reader's bot made each move of `record`.
    fn own_moves(&self, record: &Record) -> Vec<bool> {
        let member = self.0.as_ref().filter(|(league, _)| record.league.as_deref() == Some(league.as_str()));
        let (Some((_, name)), Ok(sheet)) = (member, record.replay()) else { return Vec::new() };
        sheet.positions().map(|position| record.players[position.to_move()] == name.as_str()).collect()
    }
}

/// The store writes every record itself, so these keys have one spelling.
fn may_have_private_notes(json: &str) -> bool {
    json.contains(r#""league":"#) && json.contains(r#""notes":"#)
}
