//! The answers to `hint` and `best`.

use engine::{Analysis, Budget, Limits, Spec, Value};
use uttt_core::{Board, Cell, Game, Position, text::pluralize};

use crate::{MoveInput, move_name};

const ADVICE_SPEC: &str = "best:ms=1000";

/// More moves than this are counted, not listed.
const MAX_LISTED_MOVES: usize = 20;

fn with_analysis(position: &Position, advise: impl FnOnce(Analysis) -> String) -> String {
    let analysis = ADVICE_SPEC
        .parse()
        .and_then(|spec: Spec| engine::analyze(position, &spec, Limits::default(), &Budget::default()));
    analysis.map_or_else(|error| format!("There is no advice: {error}."), advise)
}

pub(super) fn hint(position: &Position) -> String {
    with_analysis(position, |analysis| {
        if !analysis.moves.iter().any(|(_, value)| value.is_exact()) {
            return "No move is known to win, draw or lose yet. Type best for a suggestion.".into();
        }
        let group = |(outcome, label): (&str, &str)| {
            let moves: Vec<_> =
                analysis.moves.iter().filter(|(_, value)| value.outcome() == outcome).collect();
            let named = moves.iter().map(|(cell, value)| match value.plies() {
                Some(plies) => format!("{} (in {plies})", as_typed(position, *cell)),
                None => as_typed(position, *cell),
            });
            match moves.len() {
                0 => None,
                count if count > MAX_LISTED_MOVES && 2 * count > analysis.moves.len() => {
                    let which = if count == analysis.moves.len() { "all" } else { "the other" };
                    Some(format!("{label} {which} {count} moves"))
                }
                _ => Some(format!("{label} {}", named.collect::<Vec<_>>().join("  "))),
            }
        };
        let groups = [("win", "Win: "), ("draw", "Draw:"), ("loss", "Lose:"), ("unknown", "Not known:")];
        groups.into_iter().filter_map(group).collect::<Vec<_>>().join("\n")
    })
}

pub(super) fn best(position: &Position) -> String {
    with_analysis(position, |analysis| {
        let within = |plies: Option<u32>| {
            plies.map(|plies| format!(" in {}", pluralize(plies.into(), "move"))).unwrap_or_default()
        };
        let verdict = match analysis.value {
            Value::Win { plies } => format!("It wins{}.", within(plies)),
            Value::Loss { plies } => format!("Even so, best play beats it{}.", within(plies)),
            Value::Draw => "It draws against best play.".into(),
            Value::Estimate(value) => {
                format!(
                    "Nothing is proven; {} can expect about {:.0}% of the points.",
                    position.to_move(),
                    50.0 + 50.0 * value
                )
            }
        };
        analysis.line.first().map_or("The game is over.".into(), |cell| {
            format!("Best: {}. {verdict}", move_name(position, *cell))
        })
    })
}

/// The shortest thing to type for a move.
fn as_typed(position: &Position, cell: Cell) -> String {
    let board = Board::containing(cell).index() + 1;
    let key = Board::target_of(cell).index() + 1;
    let forms = [key.to_string(), board.to_string(), format!("{board}-{key}")];
    forms
        .into_iter()
        .find(|form| MoveInput::new(*position).read(form) == Ok(Some(cell)))
        .unwrap_or_else(|| cell.to_string())
}
