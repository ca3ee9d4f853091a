//! Running `uttt` in a folder of its own, and reading what it leaves there.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

pub const UTTT: &str = env!("CARGO_BIN_EXE_uttt");
pub const TESTS_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arena");

/// A clock that no loaded machine runs out.
pub const LONG_CLOCK: &str = "--move-ms 60000";

/// The interpreter itself, quoted: `python3` is often a script that takes longer to run than a game.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new(runner::shell::PYTHON)
        .args(["-c", "import sys; print(sys.executable)"])
        .output()
        .unwrap();
    shell_words::quote(String::from_utf8(found.stdout).unwrap().trim()).into()
});

/// A quoted spec of `bot.py`, as in `bot("ada=run", "late")`.
pub fn bot(name_and_kind: &str, behaviour: &str) -> String {
    let transport = name_and_kind.rsplit('=').next().unwrap().replace("run", "ws");
    let python = &*PYTHON;
    let script = shell_words::quote(&format!("{TESTS_DIR}/bot.py")).into_owned();
    shell_words::quote(&format!("{name_and_kind}:{python} -S {script} {transport} {behaviour}")).into()
}

/// Runs `body`, which is all of the test with this `name`, on a network of its own. So port 8765 is free for it
/// whatever else runs on the machine.
#[cfg(target_os = "linux")]
pub fn with_plain_port(name: &str, body: impl FnOnce()) {
    const MARK: &str = "UTTT_TEST_HAS_OWN_NETWORK";
    if std::env::var_os(MARK).is_some() {
        return body();
    }
    let mut bwrap = Command::new("bwrap");
    bwrap.args(["--unshare-net", "--dev-bind", "/", "/"]).arg(std::env::current_exe().unwrap());
    let output = bwrap.args(["--exact", name]).env(MARK, "1").output().expect("this test needs bubblewrap");
    assert_contains(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "ok. 1 passed");
}

/// Runs `body` while no other test has port 8765.
#[cfg(not(target_os = "linux"))]
pub fn with_plain_port(_name: &str, body: impl FnOnce()) {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    drop(std::net::TcpListener::bind("127.0.0.1:8765").expect("this test needs port 8765: stop what has it"));
    body();
}

/// Tries all `cases` at once. This is for those that spend their time waiting for a clock.
#[cfg(target_os = "linux")]
pub fn all_at_once<T: Send>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| test(case));
        }
    });
}

/// A CodinGame bot in Python, which runs `start` once and then `turn` with `move` set to the first listed move.
pub fn stdio_script(start: &str, turn: &str) -> String {
    let read = "input(); moves = [input() for _ in range(int(input()))]; move = moves[0]; turn += 1";
    format!("import os, sys, time\nturn = 0\n{start}\nwhile True:\n    {read}\n    {turn}\n")
}

/// A quoted spec of a Python script, as in `python("ada=stdio", "bot.py")`.
pub fn python(name_and_kind: &str, arguments: &str) -> String {
    shell_words::quote(&format!("{name_and_kind}:{} -S {arguments}", *PYTHON)).into()
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Keeps `command` from inheriting signals that are ignored or blocked here, as SIGHUP is under `nohup`.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "a child's signals can only be set between fork and exec")]
fn reset_signals(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{SigHandler, SigSet, Signal, signal};

    let reset = || {
        for ending in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGTERM] {
            // SAFETY: the default action runs none of this program's code.
            unsafe { signal(ending, SigHandler::SigDfl) }?;
        }
        Ok(SigSet::all().thread_unblock()?)
    };
    // SAFETY: `reset` only makes system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(reset) };
}

/// A folder to run `uttt` in.
pub struct TestDir(pub TempDir);

pub struct Finished {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A run in the background, whose output goes to the folder's `out.txt` and `err.txt`.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Background {
    #[cfg(target_os = "linux")]
    pub fn send(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.0.id().cast_signed()), signal).unwrap();
    }

    pub fn wait(&mut self) -> Option<i32> {
        wait_until("uttt to exit", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl TestDir {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file's text, or none if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn write_program(&self, name: &str, bytes: impl AsRef<[u8]>) {
        // Written here, it could be open in another test's child when it is run, which the system refuses.
        self.write("program.tmp", bytes);
        let copied = Command::new("install").args(["program.tmp", name]).current_dir(&self.0).status();
        assert!(copied.unwrap().success());
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(UTTT);
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        #[cfg(target_os = "linux")]
        reset_signals(&mut command);
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { code: output.status.code(), out, err }
    }

    pub fn start(&self, line: &str) -> Background {
        let [out, err] = ["out.txt", "err.txt"].map(|name| File::create(self.path(name)).unwrap());
        Background(self.command(line).stdout(out).stderr(err).spawn().unwrap())
    }

    pub fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert_eq!(output.code, Some(0), "{}", output.err);
        serde_json::from_str(&output.out).unwrap()
    }

    /// A folder's records, in the order of the schedule.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| ["pair", "leg"].map(|key| game["schedule"][key].as_u64()));
        games
    }
}

pub fn player<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
}

/// Wins, draws, losses and faults of the player called `name`.
pub fn results(summary: &Value, name: &str) -> [u64; 4] {
    ["wins", "draws", "losses", "faults"].map(|key| player(summary, name)[key].as_u64().unwrap())
}

#[track_caller]
pub fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}
