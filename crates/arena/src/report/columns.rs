//! The columns of `standings.csv`.

use records::csv::{Cell, Column};

use crate::standings::Participant;

pub(super) const COLUMNS: [Column<Participant>; 16] = [
    ("rank", |player| Cell::optional(player.rank, Cell::plain)),
    ("name", |player| Cell::name(&player.name)),
    ("games", |player| Cell::plain(player.results.games())),
    ("wins", |player| Cell::plain(player.results.wins)),
    ("draws", |player| Cell::plain(player.results.draws)),
    ("losses", |player| Cell::plain(player.results.losses)),
    ("faults", |player| Cell::plain(player.details.faults)),
    ("score_percent", |player| Cell::tenths(player.results.percent())),
    ("rating", |player| Cell::optional(player.rated(), |rated| Cell::tenths(rated.rating))),
    ("rating_low", |player| Cell::optional(player.rated(), |rated| Cell::tenths(rated.low))),
    ("rating_high", |player| Cell::optional(player.rated(), |rated| Cell::tenths(rated.high))),
    ("group", |player| Cell::plain(player.details.group)),
    ("broken", |player| Cell::plain(player.details.is_broken)),
    ("cpu_s", |player| usage(player, 0)),
    ("cpu_off_turn_s", |player| usage(player, 1)),
    ("peak_mb", |player| usage(player, 2)),
];

fn usage(player: &Participant, column: usize) -> Cell {
    Cell::optional(player.details.usage, |usage| Cell::plain(&usage.cells()[column]))
}
