//! The JSON Schema, generated from the message types.

use schemars::JsonSchema;

use crate::{Action, Hello, ServerMessage};

/// Any message of the uttt protocol, in either direction.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Message {
    Hello(Box<Hello>),
    Action(Action),
    Server(Box<ServerMessage>),
}

/// The JSON Schema that every message matches, as JSON text.
pub fn schema() -> String {
    schemars::schema_for!(Message).to_value().to_string()
}
