//! A game lost on time, by illegal moves or by leaving, told so that its author can mend it.

use std::fmt;

use uttt_core::{Game, Player, Reason, Scoresheet, Variant};

use crate::{Clock, Entrant, Entry, printable, text::indented};

/// One fault. `Display` tells it in full, safely for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The name of the bot at fault.
    pub player: String,
    pub(crate) opponent: String,
    pub(crate) game: String,
    /// What it sent, or failed to.
    pub(crate) what: String,
    pub(crate) position: String,
    pub(crate) output: Option<String>,
    pub(crate) command: Option<String>,
}

impl Fault {
    pub(crate) fn of(entry: &Entry) -> Option<Self> {
        let (record, seat) = (&entry.record, entry.culprit()?);
        let by_reason = match record.reason {
            Reason::Timeout => "ran out of time",
            Reason::IllegalMoves => "gave no legal move",
            _ => "left the game",
        };
        Some(Self {
            player: record.players[seat].clone(),
            opponent: record.players[seat.opponent()].clone(),
            game: record.id.clone(),
            what: record.fault.clone().unwrap_or_else(|| by_reason.into()),
            position: entry.sheet.position().to_string(),
            output: entry.evidence.fault_output.clone(),
            command: entry.evidence.fault_command.clone(),
        })
    }

    pub(crate) fn details(&self) -> String {
        details(&self.position, self.command.as_deref(), self.output.as_deref())
    }
}

/// The evidence of a fault, on indented lines and safe for a terminal.
pub(crate) fn details(position: &str, command: Option<&str>, output: Option<&str>) -> String {
    let mut details = format!("  position:  {position}");
    if let Some(command) = command {
        details += &format!("\n  reproduce: {command}");
    }
    if let Some(output) = output {
        details += &format!("\n  its last output:\n{}", indented(output, "  | "));
    }
    printable(&details)
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, opponent, game, what, .. } = self;
        let heading = printable(&format!("{player} lost game {game} against {opponent}: {what}"));
        write!(f, "{heading}\n{}", self.details())
    }
}

/// A shell command that asks `entrant` about the last position on `sheet` in which `seat` was to move.
pub(crate) fn command(entrant: &Entrant, sheet: &Scoresheet, seat: Player, clock: Clock) -> String {
    let mut words = vec!["uttt".to_owned(), "check".into(), entrant.kind.to_string()];
    let variant = sheet.start().variant();
    if variant != Variant::default() {
        words.extend(["--variant".into(), variant.to_string()]);
    }
    let turns = sheet.positions().enumerate().filter(|(_, position)| position.to_move() == seat);
    if let Some((plies @ 1.., _)) = turns.last() {
        let moves: Vec<String> = sheet.moves()[..plies].iter().map(ToString::to_string).collect();
        words.extend(["--moves".into(), moves.join(" ")]);
    }
    let usual = Clock::default();
    for (flag, value, usual) in [
        ("--move-ms", clock.move_ms, usual.move_ms),
        ("--first-move-ms", clock.first_move_ms, usual.first_move_ms),
        ("--margin-ms", clock.margin_ms, usual.margin_ms),
    ] {
        if value != usual {
            words.extend([flag.into(), value.to_string()]);
        }
    }
    let command = shell_words::join(words);
    match entrant.directory() {
        Some(folder) => format!("(cd {} && {command})", shell_words::quote(&folder.to_string_lossy())),
        None => command,
    }
}
