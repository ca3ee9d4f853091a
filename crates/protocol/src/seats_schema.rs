//! The schema of `Seats`.

use schemars::JsonSchema;

/// A value for each player.
#[derive(JsonSchema)]
#[schemars(inline)]
#[expect(dead_code, reason = "stands in for `Seats`, whose crate does not know schemars")]
pub(crate) struct SeatsSchema<T> {
    #[serde(rename = "1")]
    x: T,
    #[serde(rename = "2")]
    o: T,
}
