//! Playing a run with its progress shown, and saying how it ended.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::bail;
use arena::{Plan, Progress, Scheduler};
use uttt_core::text::pluralize;

use super::{
    args::ArenaArgs,
    progress::ProgressDisplay,
    signals::{self, OnCtrlC},
    tables::Layout,
};

/// Plays `plan`, and has `print` show the results, even those of an interrupted run.
pub fn play<S: Scheduler>(
    plan: &Plan,
    mut scheduler: S,
    args: &ArenaArgs,
    layout: Layout,
    print: impl FnOnce(&S, &Progress) -> io::Result<()>,
) -> anyhow::Result<()> {
    let options = args.options();
    let display = ProgressDisplay::new(layout);
    let progress = signals::run(OnCtrlC::FinishGames(display.bar.clone()), async |stop| {
        let notify = |text: &str| display.notify(text);
        arena::run(plan, &mut scheduler, &options, stop, &notify, &|progress| display.show(progress)).await
    })?;
    drop(display);
    if progress.standings.games > 0 || progress.is_complete {
        print(&scheduler, &progress)?;
    }
    if !progress.is_complete {
        let next = if options.out.is_some() {
            "the same command resumes"
        } else {
            "with --out DIR a run can be resumed"
        };
        let at_most = if layout == Layout::Rating { "at most " } else { "" };
        bail!(
            "interrupted after {} of {at_most}{}; {next}",
            progress.played,
            pluralize(progress.scheduled, "game")
        );
    }
    if let Some(out) = &options.out {
        point_to_report(out);
    }
    Ok(())
}

pub fn point_to_report(out: &Path) {
    let _ =
        writeln!(io::stderr(), "The report, with every game, is {}", out.join(arena::REPORT_FILE).display());
}
