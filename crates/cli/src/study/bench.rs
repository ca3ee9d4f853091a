//! `uttt bench`: the speed of the rules and the searches on one thread.

use std::{
    io::{self, Write},
    time::Duration,
};

use engine::{CpuClock, Workload};
use serde::Serialize;

/// How much CPU time each figure is measured over.
const MEASURE_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Speeds {
    playouts_per_s: u64,
    mcts_iterations_per_s: u64,
    minimax_nodes_per_s: u64,
    best_iterations_per_s: u64,
}

/// Units of work for each CPU-second. A first run, which builds the shared tables, does not count.
fn speed(workload: Workload) -> u64 {
    workload.run(0);
    let start = CpuClock::start();
    let mut units = 0;
    let mut runs = 0;
    loop {
        runs += 1;
        units += workload.run(runs);
        let spent = start.elapsed();
        if spent >= MEASURE_TIME {
            return (units as f64 / spent.as_secs_f64()) as u64;
        }
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let speeds = Speeds {
            playouts_per_s: speed(Workload::Playouts),
            mcts_iterations_per_s: speed(Workload::MctsIterations),
            minimax_nodes_per_s: speed(Workload::MinimaxNodes),
            best_iterations_per_s: speed(Workload::BestIterations),
        };
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&speeds)?)?);
        }
        writeln!(out, "Millions a CPU-second, on one thread, from the empty board of ultimate:")?;
        for (speed, what) in [
            (speeds.playouts_per_s, "random playouts"),
            (speeds.mcts_iterations_per_s, "mcts iterations"),
            (speeds.minimax_nodes_per_s, "minimax nodes"),
            (speeds.best_iterations_per_s, "best iterations"),
        ] {
            writeln!(out, "{:6.2}  {what}", speed as f64 / 1e6)?;
        }
        Ok(())
    }
}
