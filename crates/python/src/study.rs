//! The solver and the analysis, which answer in the JSON of their commands.

use engine::{AnalysisReport, Budget, Limits, Scope, SolutionReport, Spec};
use pyo3::prelude::*;

use crate::{
    arguments::{ensure_engine, not_negative, value_error},
    interrupt,
    position::Position,
};

fn milliseconds(ms: i64) -> PyResult<u32> {
    Ok(not_negative("ms", ms)?.try_into().unwrap_or(u32::MAX))
}

#[pyfunction]
pub fn solve(position: &Bound<'_, Position>, ms: Option<i64>, every_move: bool) -> PyResult<String> {
    ensure_engine()?;
    let root = *position.try_borrow()?.0.position();
    let scope = if every_move { Scope::EveryMove } else { Scope::Position };
    let budget = Budget::default().within_ms(ms.map(milliseconds).transpose()?);
    let solve = |budget: &Budget| engine::solve(&root, scope, Limits::for_solver(), budget, &mut |_| {});
    let solution = interrupt::search(position.py(), budget, solve)?;
    serde_json::to_string(&SolutionReport::new(&solution, scope)).map_err(value_error)
}

#[pyfunction]
pub fn analyze(py: Python<'_>, positions: Vec<Position>, ms: i64, player: &str) -> PyResult<Vec<String>> {
    ensure_engine()?;
    let spec = player.parse::<Spec>().map_err(value_error)?.with_default_ms(milliseconds(ms)?);
    let cores = Limits::default().threads;
    let at_once = cores.min(positions.len()).max(1);
    // A player with threads of its own gets only the cores that are left over.
    let limits = Limits { threads: cores / at_once, ..Limits::default() };
    interrupt::search_each(py, positions.len(), at_once, |index, budget| {
        let root = positions[index].0.position();
        let analysis = engine::analyze(root, &spec, limits, budget).map_err(value_error)?;
        serde_json::to_string(&AnalysisReport::new(root, &spec, &analysis, &spec.ways(root)))
            .map_err(value_error)
    })
}
