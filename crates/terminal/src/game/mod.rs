//! `uttt play`: a game or a series between people, built-in players and logs.

mod advice;
mod keyboard;
mod messages;
mod options;
mod player_spec;
mod replay;
mod screen;
mod seat;
mod session;

pub use options::PlayOptions;
pub use player_spec::{PlayerSpec, first_mark};
pub use screen::Console;
pub use session::{PlayError, play};
