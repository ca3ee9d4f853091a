//! The messages of the terminal game.

use uttt_core::{Board, Cell, Game, Outcome, Player, Position, Reason, Score, Variant, text::pluralize};

use super::{options::PlayOptions, player_spec::first_mark};
use crate::{Style, how_to_type, move_name};

pub(super) fn title(options: &PlayOptions, score: Option<&Score>, style: Style) -> String {
    let variant = options.opening.start().variant();
    let marks = [first_mark(variant), first_mark(variant).opponent()];
    let [first, second] = marks.map(|mark| format!("{} {}", style.mark(mark), options.players[mark]));
    let score_text = score.map(|score| {
        let goal = options.first_to.map(|wins| format!(", first to {wins}")).unwrap_or_default();
        format!(
            "   game {}, score {}-{}{goal}",
            score.games() + 1,
            score.wins[marks[0]],
            score.wins[marks[1]]
        )
    });
    format!("{variant}: {first} vs {second}{}", score_text.unwrap_or_default())
}

pub(super) fn played(before: &Position, cell: Cell, style: Style) -> String {
    let mover = before.to_move();
    let name = move_name(before, cell);
    let board = Board::containing(cell);
    match before.as_ultimate().map(|game| (game.is_picking(), game.after(cell).board_outcome(board))) {
        Some((true, _)) => format!("{} sent {} to {name}.", style.mark(mover), style.mark(mover.opponent())),
        Some((_, Some(Outcome::Win(_)))) => {
            format!("{} played {name}, and took the board.", style.mark(mover))
        }
        _ => format!("{} played {name}.", style.mark(mover)),
    }
}

pub(super) fn result(position: &Position, outcome: Outcome, reason: Reason, style: Style) -> String {
    let boards =
        |player: Player| position.as_ultimate().map_or(0, |game| game.won_boards(player).count_ones());
    match (outcome.winner(), reason, position.variant().move_limit()) {
        (Some(winner), Reason::Count, _) => {
            format!(
                "{} wins, by {} boards to {}!",
                style.mark(winner),
                boards(winner),
                boards(winner.opponent())
            )
        }
        (Some(winner), ..) => format!("{} wins!", style.mark(winner)),
        (None, Reason::MoveLimit, Some(limit)) => {
            format!("It is a draw: nobody won in {}.", pluralize(limit as u64, "move"))
        }
        (None, ..) => "It is a draw.".into(),
    }
}

pub(super) fn series_result(result: Outcome, score: &Score, style: Style) -> String {
    let leader = result.winner().unwrap_or(Player::X);
    let tally =
        format!("{}-{}, with {} drawn", score.wins[leader], score.wins[leader.opponent()], score.draws);
    match result {
        Outcome::Win(winner) => format!("{} takes the series {tally}.", style.mark(winner)),
        Outcome::Draw => format!("The series ends level at {tally}."),
    }
}

pub(super) fn help(variant: Variant) -> String {
    let ultimate = "Three in a line win a small board, and three boards in a line win the game.\n\
                    The cell that you play names the board that your opponent must play in.\n";
    let free = "If that board is won or full, they may play in any open one.";
    let rules = match variant {
        Variant::Ultimate => format!("{ultimate}{free}"),
        Variant::UltimateCount => {
            format!("{ultimate}{free}\nWith no line of boards, whoever has more boards wins.")
        }
        Variant::UltimateSender => {
            format!("{ultimate}If that board is won or full, you pick an open one for them.")
        }
        Variant::Grid(size) => format!("{} marks in a line win.", size.k()),
        Variant::OddsEvens => {
            "Three of your numbers in a line win. Only the last six numbers stay: the one in\n\
                               round brackets vanishes after the next move, before lines are counted."
                .into()
        }
        Variant::Classic => "Three marks in a line win.".into(),
    };
    format!(
        "{rules}\n{}  undo  take back your last move    hint  which moves win, draw or lose\n  \
         best  suggest a move              quit  leave the game",
        how_to_type(variant)
    )
}
