//! Whether a person may sit down with a name and a symbol, so that a form can say so first.

use axum::Json;
use protocol::{Name, Symbol};
use serde::Serialize;

use super::params::Params;
use crate::lobby::check_name;

/// What is wrong with each, if anything.
#[derive(Serialize)]
pub struct Problems {
    name: Option<String>,
    symbol: Option<String>,
}

pub async fn check(params: Params) -> Json<Problems> {
    let name_problem = |text: &str| match text.parse::<Name>() {
        Ok(name) => check_name(&name).err().map(|refusal| refusal.message),
        Err(why) => Some(why.to_string()),
    };
    Json(Problems {
        name: params.text("name").and_then(name_problem),
        symbol: params.text("symbol").and_then(|text| Some(text.parse::<Symbol>().err()?.to_string())),
    })
}
