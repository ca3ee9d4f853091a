//! What a client prints: results on standard output, and all else on standard error.

use std::{
    fmt::{self, Display},
    io::{self, Write},
};

use protocol::{GameOver, SeriesOver, Setup, State};
use terminal::{Diagram, Style, printable};
use uttt_core::{Game, Outcome, Player};

/// How an agent's games ended. Aborted games are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Results {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

impl Results {
    /// The number of games counted.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Counts and prints a game that the agent played as `seat`.
    pub(crate) fn add(&mut self, over: &GameOver, seat: Player) {
        let Some(outcome) = over.outcome() else { return result("Game aborted.") };
        *match outcome.winner() {
            Some(winner) if winner == seat => &mut self.wins,
            Some(_) => &mut self.losses,
            None => &mut self.draws,
        } += 1;
        let reason = over.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let number = self.games();
        let verdict = verdict(outcome, seat);
        result(format_args!("Game {number}: {verdict} as {seat}{reason}. {} So far: {self}", over.message));
    }
}

impl Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} won, {} drawn, {} lost", self.wins, self.draws, self.losses)
    }
}

fn verdict(outcome: Outcome, seat: Player) -> &'static str {
    outcome.winner().map_or("drew", |winner| if winner == seat { "won" } else { "lost" })
}

/// Ends any prompt's line, and draws the final position: that of the `latest` state and one more move.
pub(crate) fn ending(latest: Option<State>, over: &GameOver) {
    let diagram = || {
        let cell = over.last_move.filter(|_| over.reason.is_some_and(|reason| reason.is_on_the_board()))?;
        let mut position = latest?.view.to_position().ok()?;
        position.play(cell).ok()?;
        Some(Diagram::new(&position, Style::for_stdout()).last_move(Some(cell)).closed().to_string())
    };
    let _ = write!(io::stdout(), "\n{}", diagram().unwrap_or_default());
}

pub(crate) fn series(over: &SeriesOver, seat: Player) {
    let own = over.match_scores[seat];
    let other = over.match_scores[seat.opponent()];
    result(format_args!(
        "Series over: {} {own}-{other}, with {} drawn.",
        verdict(over.winner, seat),
        over.draws
    ));
}

pub(crate) fn seated(setup: &Setup) {
    let name = setup.name.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
    if let Some((league, version)) = setup.league.as_ref().zip(setup.version.as_ref()) {
        return note(format_args!(
            "Playing {} in the league {league}{name}, version {version}.",
            setup.variant
        ));
    }
    let room = setup.room.as_ref().map(|room| format!(" in room {room}")).unwrap_or_default();
    let seat = setup.player_id;
    note(format_args!("Playing {}{room}{name}: player {} ({seat}).", setup.variant, seat.number()));
}

fn result(text: impl Display) {
    line(io::stdout(), text);
}

pub(crate) fn note(text: impl Display) {
    line(io::stderr(), text);
}

/// A closed pipe is no reason to forfeit a game, so a failed write is ignored.
fn line(mut stream: impl Write, text: impl Display) {
    let _ = stream.write_all((printable(&text.to_string()) + "\n").as_bytes());
}
