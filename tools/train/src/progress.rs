//! A line of progress now and then. Runs are long and usually logged, so there is no bar.

use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_secs(15);

pub(crate) struct Progress {
    unit: &'static str,
    first: u64,
    total: u64,
    started: Instant,
    last_report: Instant,
}

impl Progress {
    /// `first` of the `total` were done by an earlier run.
    pub(crate) fn new(unit: &'static str, first: u64, total: u64) -> Self {
        if first > 0 {
            eprintln!("going on from {first} of {total} {unit}");
        }
        Self { unit, first, total, started: Instant::now(), last_report: Instant::now() }
    }

    pub(crate) fn is_due(&self, done: u64) -> bool {
        done >= self.total || self.last_report.elapsed() >= REPORT_INTERVAL
    }

    pub(crate) fn show(&mut self, done: u64, detail: &str) {
        let rate = (done - self.first) as f64 / self.started.elapsed().as_secs_f64();
        let minutes = self.total.saturating_sub(done) as f64 / rate / 60.0;
        eprintln!("{done}/{} {}, {rate:.0} a second, {minutes:.1} min left; {detail}", self.total, self.unit);
        self.last_report = Instant::now();
    }
}
