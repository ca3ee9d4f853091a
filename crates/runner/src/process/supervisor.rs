//! The process that stands between the arena and each bot, so that nothing a bot starts outlives the run.
//!
//! An arena killed with SIGKILL can clean up nothing itself. Its supervisors see that it has gone, and end
//! their bots' process groups. On Linux a supervisor also inherits every orphan below it, so it finds those
//! that left the group, and the kernel ends the bot if the supervisor itself is killed.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    os::unix::process::{CommandExt, parent_id},
    process::{self, Command},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::{
        resource::{Resource, setrlimit},
        signal::{SigHandler, SigSet, Signal, kill, killpg, raise},
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    unistd::Pid,
};

use super::{family, transcript::SIGNAL_REPORT};

/// The hidden subcommand of `uttt` that calls [`supervise`]: `keep-bot ARENA_PID [--attached] -- PROGRAM ARGS…`.
pub const SUPERVISOR_COMMAND: &str = "keep-bot";

/// How often a supervisor checks that its arena is still running.
const ARENA_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How long a bot has between SIGTERM and SIGKILL.
const TERM_TIMEOUT: Duration = Duration::from_millis(200);

/// How long a supervisor tries to end what the bot started.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Asks the supervisor with this id to end its bot.
pub(super) fn terminate(supervisor: u32) {
    let _ = kill(pid(supervisor), Signal::SIGTERM);
}

fn pid(id: u32) -> Pid {
    Pid::from_raw(id.cast_signed())
}

/// Runs a bot until it exits, its parent `arena` goes, or a signal arrives. Then ends all that the bot
/// started, and ends as the bot did.
pub fn supervise(arena: u32, is_attached: bool, program: &OsString, arguments: &[OsString]) -> ! {
    let status = run_bot(arena, is_attached, Command::new(program).args(arguments)).unwrap_or_else(|error| {
        let why = if error.kind() == io::ErrorKind::NotFound {
            "no such program, or none of the loader or interpreter that it names".into()
        } else {
            error.to_string()
        };
        let _ = writeln!(io::stderr(), "cannot run {}: {why}", program.display());
        Ending::Exited(127)
    });
    match status {
        Ending::Exited(code) => process::exit(code),
        Ending::Signalled(signal) => end_by(signal),
    }
}

#[derive(Clone, Copy)]
enum Ending {
    Exited(i32),
    Signalled(Signal),
}

/// An exit status cannot stand for a signal, since a bot may exit with any status itself.
fn end_by(signal: Signal) -> ! {
    // The first process in a sandbox cannot signal itself, and the sandbox would make a status of it anyway.
    if process::id() == 1 {
        let _ = io::stderr().write_all(format!("{SIGNAL_REPORT}{}\n", signal as i32).as_bytes());
    } else {
        let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
        #[cfg(target_os = "linux")]
        let _ = nix::sys::prctl::set_dumpable(false);
        #[expect(unsafe_code, reason = "Rust's runtime handles or ignores some signals")]
        // SAFETY: the default action runs none of this program's code.
        let _ = unsafe { nix::sys::signal::signal(signal, SigHandler::SigDfl) };
        let _ = SigSet::from(signal).thread_unblock();
        let _ = raise(signal);
    }
    process::exit(128 + signal as i32)
}

fn run_bot(arena: u32, is_attached: bool, command: &mut Command) -> io::Result<Ending> {
    let signals = SigSet::from_iter([Signal::SIGCHLD, Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP]);
    signals.thread_block()?;
    #[cfg(target_os = "linux")]
    {
        // Some sandboxes refuse these, and ending the process group is then the best there is.
        let _ = nix::sys::prctl::set_child_subreaper(true);
        let _ = nix::sys::prctl::set_name(c"bot-supervisor");
    }
    // Some systems discard SIGCHLD, even when it is blocked, unless it has a handler.
    #[cfg(not(target_os = "linux"))]
    let _handler = {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        runtime.block_on(async { tokio::signal::unix::signal(tokio::signal::unix::SignalKind::child()) })?
    };
    let prepare = move || {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        Ok(signals.thread_unblock()?)
    };
    #[expect(unsafe_code, reason = "the bot must not inherit the blocked signals")]
    // SAFETY: between fork and exec, `prepare` only makes system calls, and neither allocates nor locks.
    let command = unsafe { command.pre_exec(prepare) };
    if !is_attached {
        command.process_group(0);
    }
    let mut bot = BotProcess { id: pid(command.spawn()?.id()), status: None };
    // With no other copy open, the arena sees at once when the bot closes its output.
    if let Ok(nothing) = File::options().write(true).open("/dev/null") {
        let _ = rustix::stdio::dup2_stdout(nothing);
    }
    thread::spawn(move || {
        while parent_id() == arena {
            thread::sleep(ARENA_POLL_INTERVAL);
        }
        terminate(process::id());
    });

    // An attached bot gets Ctrl-C itself, and a debugger lives on after it.
    let is_harmless = |signal| signal == Signal::SIGCHLD || signal == Signal::SIGINT && is_attached;
    while bot.status.is_none() && signals.wait().is_ok_and(is_harmless) {
        bot.reap();
    }
    Ok(bot.end())
}

struct BotProcess {
    id: Pid,
    status: Option<Ending>,
}

impl BotProcess {
    /// Collects the children that have exited, and says whether any are left.
    fn reap(&mut self) -> bool {
        loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::StillAlive) => return true,
                Ok(WaitStatus::Exited(id, code)) if id == self.id => self.status = Some(Ending::Exited(code)),
                Ok(WaitStatus::Signaled(id, signal, _)) if id == self.id => {
                    self.status = Some(Ending::Signalled(signal))
                }
                Ok(_) => {}
                Err(_) => return false,
            }
        }
    }

    /// Signals the bot's group, or the bot alone if it leads none.
    fn signal(&self, signal: Signal) {
        if killpg(self.id, signal).is_err() && self.status.is_none() {
            let _ = kill(self.id, signal);
        }
    }

    fn end(mut self) -> Ending {
        let start = Instant::now();
        let pause = Duration::from_micros(500);
        self.signal(Signal::SIGTERM);
        while self.reap() && start.elapsed() < TERM_TIMEOUT {
            thread::sleep(pause);
        }
        self.signal(Signal::SIGKILL);
        // A process of another user, or one stuck in the kernel, cannot be ended at all.
        while self.reap() && start.elapsed() < KILL_TIMEOUT {
            for stray in family::own_descendants() {
                let _ = kill(pid(stray), Signal::SIGKILL);
            }
            thread::sleep(pause);
        }
        self.status.unwrap_or(Ending::Exited(1))
    }
}
