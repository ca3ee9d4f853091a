//! `uttt play`: a game or a series between people, built-in players and logs.

mod advice;
mod keyboard;
mod messages;
mod mover;
mod options;
mod player_spec;
mod replay;
mod screen;
mod series;

pub use options::PlayOptions;
pub use player_spec::{PlayerSpec, first_mark};
pub use screen::Console;
pub use series::{PlayError, play};
