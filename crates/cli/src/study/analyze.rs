//! `uttt analyze`.

use std::{
    cmp::Reverse,
    io::{self, Write},
};

use engine::{Analysis, AnalysisReport, Budget, Limits, MoveWays, Spec, SpecError};
use terminal::{Diagram, Style};
use uttt_core::{Cell, Game, Position, names::split_player};

use crate::{failure::usage_error, position::PositionArgs, table, values};

#[derive(clap::Args)]
pub struct Args {
    /// The built-in player to ask, such as minimax:depth=6, mcts:ms=500 or ways
    #[arg(long, value_name = "SPEC", default_value = "best:ms=1000", value_parser = spec)]
    player: Spec,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

/// A spec may start with `NAME=` wherever one is taken, though nothing here shows the name.
fn spec(text: &str) -> Result<Spec, SpecError> {
    split_player(text).1.parse()
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let position = *self.position.scoresheet()?.position();
        let analysis = engine::analyze(&position, &self.player, Limits::default(), &Budget::default())
            .map_err(|error| usage_error(format!("--player: {error}")))?;
        let ways = self.player.ways(&position);
        let mut out = io::stdout().lock();
        if self.json {
            let report = AnalysisReport::new(&position, &self.player, &analysis, &ways);
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else if let (Some(&choice), false) = (analysis.line.first(), ways.is_empty()) {
            write_ways(&mut out, &position, choice, &ways)?;
        } else {
            write_values(&mut out, &position, &self.player, analysis)?;
        }
        Ok(())
    }
}

fn write_values(
    out: &mut impl Write,
    position: &Position,
    player: &Spec,
    analysis: Analysis,
) -> io::Result<()> {
    let Analysis { value, mut moves, line, .. } = analysis;
    writeln!(out, "{}", values::heading(position, Some(value)))?;
    let Some(&choice) = line.first() else { return Ok(()) };
    writeln!(
        out,
        "Best line for {player}: {}",
        line.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
    )?;
    moves.sort_by_key(|&(cell, value)| (Reverse(value.sort_key()), cell != choice));
    writeln!(out, "\n{}", values::table(moves.into_iter().map(|(cell, value)| (cell, Some(value)))))
}

fn write_ways(out: &mut impl Write, position: &Position, choice: Cell, moves: &[MoveWays]) -> io::Result<()> {
    let style = Style::for_stdout();
    writeln!(
        out,
        "{}\n{} to move: ways plays {choice}.",
        Diagram::new(position, style),
        style.mark(position.to_move())
    )?;
    writeln!(out, "An array gives the change in the open lines that need 0, 1, 2... more marks.\n")?;

    let array = |slots: &Vec<i32>| slots.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
    let row = |ways: &MoveWays| -> Vec<String> {
        let arrays = [&ways.cells].into_iter().chain(&ways.boards).flat_map(|ways| [&ways.win, &ways.lose]);
        [ways.cell.to_string()].into_iter().chain(arrays.map(array)).collect()
    };
    let rows: Vec<_> = moves.iter().map(row).collect();
    let titles = ["x,y", "ways to win", "ways to lose", "boards: win", "boards: lose"];
    writeln!(out, "{}", table::text(&titles[..rows[0].len()], 0, rows))
}
