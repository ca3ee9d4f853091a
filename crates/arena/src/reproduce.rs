//! The `uttt check` command that puts a bot back where it went wrong.

use uttt_core::{Game, Player, Reason, Scoresheet, TimeControl, Variant};

use crate::{
    entrant::{Entrant, PlayerKind},
    plan::DEFAULT_TIME_CONTROL,
    played_game::PlayedGame,
};

/// A shell command that asks `entrant` about the last position of `game` in which `seat` was to move.
pub(crate) fn command(
    entrant: &Entrant,
    game: &PlayedGame,
    seat: Player,
    mut control: TimeControl,
) -> String {
    // The late move will be the bot's first, except for a CodinGame bot, which starts the game over.
    let was_late_later = game.record.reason == Reason::Timeout && game.has_moved(seat);
    if was_late_later && !matches!(entrant.kind, PlayerKind::Stdio(_)) {
        control.first_move_ms = control.move_ms;
    }
    let program = ["uttt".to_owned(), "check".into(), entrant.kind.to_string()];
    let command =
        shell_words::join([program.into(), position_flags(&game.sheet, seat), time_flags(control)].concat());
    match entrant.directory() {
        Some(folder) => format!("(cd {} && {command})", shell_words::quote(&folder.to_string_lossy())),
        None => command,
    }
}

fn position_flags(sheet: &Scoresheet, seat: Player) -> Vec<String> {
    let mut flags = Vec::new();
    let variant = sheet.start().variant();
    if variant != Variant::default() {
        flags.extend(["--variant".into(), variant.to_string()]);
    }
    let turns = sheet.positions().enumerate().filter(|(_, position)| position.to_move() == seat);
    if let Some((plies @ 1.., _)) = turns.last() {
        let moves: Vec<String> = sheet.moves()[..plies].iter().map(ToString::to_string).collect();
        flags.extend(["--moves".into(), moves.join(" ")]);
    }
    flags
}

/// The flags that set `control`, without those that have their default.
fn time_flags(control: TimeControl) -> Vec<String> {
    let default = DEFAULT_TIME_CONTROL;
    let flags = [
        ("--move-ms", control.move_ms, default.move_ms),
        ("--first-move-ms", control.first_move_ms, default.first_move_ms),
        ("--margin-ms", control.margin_ms, default.margin_ms),
    ];
    let changed = flags.into_iter().filter(|(_, value, default)| value != default);
    changed.flat_map(|(flag, value, _)| [flag.into(), value.to_string()]).collect()
}
