//! `uttt solve`.

use std::{
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use engine::{Budget, Limits, Progress, Scope, Solution, SolutionReport};
use indicatif::{HumanCount, ProgressBar};
use uttt_core::Position;

use crate::{position::PositionArgs, values};

#[derive(clap::Args)]
pub struct Args {
    /// Solve every legal move too
    #[arg(long)]
    all: bool,
    /// Give up after this many milliseconds, and say `unknown` [default: no limit]
    #[arg(long, value_name = "N")]
    ms: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let position = *self.position.scoresheet()?.position();
        let scope = if self.all { Scope::EveryMove } else { Scope::Position };
        let solution = self.solve(&position, scope);
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&SolutionReport::new(&solution, scope))?)?);
        }
        let Solution { value, best, moves, .. } = solution;
        writeln!(out, "{}", values::heading(&position, value))?;
        if let Some(best) = best {
            writeln!(out, "Best move (x,y): {best}")?;
        }
        if self.all && !moves.is_empty() {
            writeln!(out, "\n{}", values::table(moves))?;
        }
        Ok(())
    }

    fn solve(&self, position: &Position, scope: Scope) -> Solution {
        let start = Instant::now();
        let budget = Budget {
            deadline: self.ms.and_then(|ms| start.checked_add(Duration::from_millis(ms))),
            stop: None,
        };

        // A terminal gets one line that changes; a log gets a new one now and then.
        let spinner = io::stderr().is_terminal().then(ProgressBar::new_spinner);
        let interval = Duration::from_millis(if spinner.is_some() { 100 } else { 10_000 });
        let hint = if self.ms.is_some() { "" } else { " (no time limit; --ms sets one)" };
        let mut due = start + Duration::from_secs(1);
        let mut report = |Progress { nodes, .. }| {
            if Instant::now() >= due {
                due = Instant::now() + interval;
                let line = format!(
                    "solving: {} positions in {} s{hint}",
                    HumanCount(nodes),
                    start.elapsed().as_secs()
                );
                match &spinner {
                    Some(spinner) => {
                        spinner.set_message(line);
                        spinner.tick();
                    }
                    None => drop(writeln!(io::stderr(), "{line}")),
                }
            }
        };
        let solution = engine::solve(position, scope, Limits::for_solver(), &budget, &mut report);
        if let Some(spinner) = spinner {
            spinner.finish_and_clear();
        }
        solution
    }
}
