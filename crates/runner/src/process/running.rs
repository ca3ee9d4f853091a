//! A bot's program while it runs.

use std::{
    future::pending,
    process::ExitStatus,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};
use tokio::{select, sync::watch, time::sleep};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::{AbortOnDropHandle, TaskTracker},
};

use super::{
    child::Child,
    family::Family,
    meter::Meter,
    output::Output,
    streams::{BotStreams, OutputEnd, Streams},
};
use crate::{
    inspect::{self, Activity, Thread},
    timer::timeout,
};

/// How often a bot with a memory limit is measured.
const MEMORY_INTERVAL: Duration = Duration::from_millis(20);

/// How long a program that has stopped playing is given to exit, so that its status can be reported.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// The shortest time between two looks at a program that is starting up.
const STARTUP_INTERVAL: Duration = Duration::from_millis(2);

/// A program that cannot be seen to wait for its input has started up once it has done nothing for this long.
const QUIET_TIME: Duration = Duration::from_millis(60);

/// A bot's program. Dropping it ends the program and all that it started.
pub struct Process {
    pub family: Family,
    pub output: Output,
    /// Its standard input and output, if it plays through them.
    pub(crate) streams: Option<Arc<Streams>>,
    input_inode: Option<u64>,
    meter: Arc<Mutex<Meter>>,
    memory_mb: Option<u32>,
    exit: watch::Receiver<Option<ExitStatus>>,
    _end: DropGuard,
    /// What carries its messages: the driver of its streams, or the listeners in its sandbox.
    carriers: Vec<AbortOnDropHandle<()>>,
}

impl Process {
    /// Takes charge of `child`, with a task in `tracker` that lasts until it is gone.
    pub(super) fn new(
        mut child: Child,
        family: Family,
        streams: Option<OutputEnd>,
        output: Output,
        memory_mb: Option<u32>,
        tracker: &TaskTracker,
    ) -> Self {
        let (stdin, stdout, stderr) = child.take_pipes();
        #[cfg(not(unix))]
        let (streams, stdout) =
            if streams.is_some() { (Some(stdout.zip(Some(None))), None) } else { (None, stdout) };
        let streams = streams.and_then(|end| Some(Streams::new(stdin?, end?)));
        let input_inode = streams.as_ref().and_then(Streams::input_inode);
        let streams = streams.map(Arc::new);
        let drains = [
            stdout.map(|pipe| tokio::spawn(output.drain(pipe))),
            stderr.map(|pipe| tokio::spawn(output.drain(pipe))),
        ];
        let meter = Arc::new(Mutex::new(Meter::new(family.clone())));
        let over_limit = until_over_limit(meter.clone(), memory_mb);
        let end = CancellationToken::new();
        let end_requested = end.clone();
        let (exited, exit) = watch::channel(None);
        let held_open = streams.clone();
        #[cfg(unix)]
        let printed = output.clone();
        tracker.spawn(async move {
            let status = select! {
                status = child.wait() => status,
                () = end_requested.cancelled() => child.terminate().await,
                () = over_limit => child.terminate().await,
            };
            // Closed any sooner, the input would make most bots end each game with an error message.
            drop(held_open);
            for mut drain in drains.into_iter().flatten() {
                // A process that escaped may hold the pipe open.
                timeout(Duration::from_secs(1), &mut drain).await;
                drain.abort();
            }
            #[cfg(unix)]
            let status = match printed.reported_signal() {
                Some(signal) => Ok(std::os::unix::process::ExitStatusExt::from_raw(signal)),
                None => status,
            };
            exited.send_replace(status.ok());
        });
        Self {
            family,
            output,
            streams,
            input_inode,
            meter,
            memory_mb,
            exit,
            _end: end.drop_guard(),
            carriers: Vec::new(),
        }
    }

    /// Runs `task` for as long as this is kept.
    pub(crate) fn add_carrier(&mut self, task: impl Future<Output = ()> + Send + 'static) {
        self.carriers.push(AbortOnDropHandle::new(tokio::spawn(task)));
    }

    pub(crate) fn has_unread_input(&self) -> bool {
        self.streams.as_ref().is_some_and(|streams| streams.unread() > 0)
    }

    /// Whether it runs, and none of its processes has the output that it was given to play through.
    pub(crate) fn has_closed_output(&self) -> bool {
        let Some(file) = self.streams.as_ref().and_then(|streams| streams.output_file) else { return false };
        let members = self.family.members(Duration::ZERO);
        !members.is_empty() && members.into_iter().all(|id| inspect::has_file(id, file) == Some(false))
    }

    pub fn meter(&self) -> MutexGuard<'_, Meter> {
        self.meter.lock()
    }

    /// How it went over its memory limit, if it has, as in "used 300 MB of memory, …".
    pub fn overrun(&self) -> Option<String> {
        let peak_kb = self.meter().peak_kb;
        let limit = self.memory_mb.filter(|&limit| is_over(peak_kb, limit))?;
        Some(format!(
            "used {} MB of memory, over the limit of {limit} MB (--memory-mb)",
            peak_kb.div_ceil(1024)
        ))
    }

    /// What it is doing now, where the system tells.
    pub(crate) fn activity(&self) -> Option<Activity> {
        inspect::activity(&self.family.members(Duration::ZERO), self.input_inode)
    }

    /// Waits until it has exited and its output is read.
    pub async fn exited(&self) -> Option<ExitStatus> {
        *self.exit.clone().wait_for(Option::is_some).await.ok()?
    }

    /// How it ended, if it does so soon.
    pub async fn exit_status(&self) -> Option<ExitStatus> {
        timeout(EXIT_TIMEOUT, self.exited()).await?
    }

    /// Waits until it waits for its input, and returns the thread that does if that can be seen. Where the system
    /// tells nothing, it waits for ever.
    pub(crate) async fn until_waiting(&self) -> Option<Thread> {
        let start = Instant::now();
        let mut quiet = Duration::ZERO;
        while quiet < QUIET_TIME {
            let interval = (start.elapsed() / 10).clamp(STARTUP_INTERVAL, QUIET_TIME / 3);
            sleep(interval).await;
            match inspect::activity(&self.family.members(STARTUP_INTERVAL / 2), self.input_inode) {
                Some(Activity { reader: Some(reader), .. }) => return Some(reader),
                Some(Activity { is_running: false, is_sleeping: false, .. }) => quiet += interval,
                _ => quiet = Duration::ZERO,
            }
        }
        None
    }
}

fn is_over(peak_kb: u64, limit_mb: u32) -> bool {
    peak_kb > u64::from(limit_mb) * 1024
}

async fn until_over_limit(meter: Arc<Mutex<Meter>>, limit_mb: Option<u32>) {
    let Some(limit_mb) = limit_mb else { return pending().await };
    while !is_over(meter.lock().peak_kb, limit_mb) {
        sleep(MEMORY_INTERVAL).await;
        meter.lock().refresh();
    }
}
