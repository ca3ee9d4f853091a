//! Values in words.

use engine::Value;
pub use terminal::values::prospect;
use terminal::{
    Diagram, Style,
    values::{distance, signed},
};
use uttt_core::{Cell, Game, Position};

/// A table of moves and their values. `None` is a value that there was no time to prove.
pub fn table(moves: impl IntoIterator<Item = (Cell, Option<Value>)>) -> String {
    let row =
        |(cell, value): (Cell, Option<Value>)| [cell.to_string(), value.map_or("unknown".into(), move_value)];
    crate::table::text(&["x,y", "value"], 0, moves.into_iter().map(row))
}

/// As in `win in 5 plies`, `draw` or `+0.25`.
pub fn move_value(value: Value) -> String {
    match value {
        Value::Estimate(estimate) => signed(estimate),
        _ => format!("{}{}", value.outcome(), distance(value)),
    }
}

/// The board, and under it a sentence on who is winning. `None` is a value that there was no time to prove.
pub fn heading(position: &Position, value: Option<Value>) -> String {
    let style = Style::for_stdout();
    let [me, them] = [position.to_move(), position.to_move().opponent()].map(|player| style.mark(player));
    let verdict = match (position.outcome(), value) {
        (Some(outcome), _) => match outcome.winner() {
            Some(winner) => format!("The game is over: a win for {}.", style.mark(winner)),
            None => "The game is over: a draw.".into(),
        },
        (_, None) => format!("{me} to move: unknown. Time ran out; give it more with --ms."),
        (_, Some(value @ Value::Win { .. })) => format!("{me} to move: a win for {me}{}.", distance(value)),
        (_, Some(value @ Value::Loss { .. })) => {
            format!("{me} to move: a loss. {them} wins{}.", distance(value))
        }
        (_, Some(Value::Draw)) => format!("{me} to move: a draw."),
        (_, Some(Value::Estimate(estimate))) => {
            format!(
                "{me} to move: about {}, where +1 is a win for {me} and -1 a win for {them}.",
                signed(estimate)
            )
        }
    };
    format!("{}\n{verdict}", Diagram::new(position, style))
}
