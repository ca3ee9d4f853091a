//! The three ultimate variants.

mod notation;
mod rules;

pub(crate) use rules::Rule;
pub use rules::Ultimate;
