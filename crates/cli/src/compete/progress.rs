//! What standard error shows while games are played.

use std::{
    cell::Cell,
    io::{self, Write},
    time::{Duration, Instant},
};

use arena::{Event, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use uttt_core::text::printable;

use super::tables::{self, Layout};
use crate::output::one_line;

/// The rows shown under the bar, which must fit on the screen.
const MAX_ROWS_SHOWN: usize = 10;

/// With no terminal for a bar, a log gets a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct ProgressDisplay {
    bar: ProgressBar,
    layout: Layout,
    logged: Cell<Instant>,
}

fn print_above(bar: &ProgressBar, text: &str) {
    let _ = bar.suspend(|| writeln!(io::stderr(), "{}", printable(text)));
}

impl ProgressDisplay {
    pub fn new(layout: Layout) -> Self {
        let blank = ProgressStyle::with_template("").expect("an empty template");
        Self { bar: ProgressBar::no_length().with_style(blank), layout, logged: Cell::new(Instant::now()) }
    }

    /// A function that writes lines above the bar, from any thread.
    pub fn printer(&self) -> impl Fn(&str) + Send + use<> {
        let bar = self.bar.clone();
        move |text| print_above(&bar, text)
    }

    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Notice(notice) => print_above(&self.bar, notice),
            Event::Fault(fault) => print_above(&self.bar, &fault.to_string()),
            Event::Progress(progress) if !self.bar.is_hidden() => self.draw(progress),
            Event::Progress(Progress { played, scheduled, .. })
                if self.logged.get().elapsed() >= LOG_INTERVAL =>
            {
                self.logged.set(Instant::now());
                let at_most = if self.layout == Layout::Rating { "at most " } else { "" };
                print_above(&self.bar, &format!("{played} of {at_most}{scheduled} games played"));
            }
            Event::Progress(_) => {}
        }
    }

    fn draw(&self, Progress { played, scheduled, standings, verdict, .. }: &Progress) {
        self.bar.set_position(*played);
        if self.bar.length().is_none() {
            // Nobody knows when a sequential test or a rating will end.
            let template = if standings.test.is_some() || self.layout == Layout::Rating {
                "{pos} games in {elapsed}\n{msg}"
            } else {
                "{wide_bar} {pos}/{len} games, {eta} left\n{msg}"
            };
            self.bar.set_length(*scheduled);
            self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
            self.bar.reset_eta();
        }
        if self.layout == Layout::Rating {
            let so_far = verdict.as_ref().map(|verdict| format!("So far, {}", one_line(verdict)));
            return self.bar.set_message(so_far.unwrap_or_default());
        }
        let mut lines = tables::table(standings, self.layout);
        if lines.len() > MAX_ROWS_SHOWN + 2 {
            lines.truncate(MAX_ROWS_SHOWN + 1);
            lines.push(format!("and more: {} players in all", standings.players.len()));
        }
        lines.extend(tables::figures(standings, self.layout));
        self.bar.set_message(lines.join("\n"));
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
