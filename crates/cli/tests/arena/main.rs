//! `uttt match`, `tournament`, `report`, `check` and `stdio`, run as programs.

mod check;
mod faults;
mod folders;
mod players;
#[cfg(target_os = "linux")]
mod processes;
mod reports;
mod verdicts;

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

const UTTT: &str = env!("CARGO_BIN_EXE_uttt");
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arena");

/// A clock that no loaded machine runs out.
const UNHURRIED: &str = "--move-ms 60000";

/// The interpreter itself, quoted: `python3` is often a script that takes longer to run than a game.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    shell_words::quote(String::from_utf8(found.stdout).unwrap().trim()).into()
});

/// A quoted spec of `bot.py`, as in `bot("ada=run", "late")`.
fn bot(name_and_kind: &str, habit: &str) -> String {
    let link = name_and_kind.rsplit('=').next().unwrap().replace("run", "ws");
    let (python, script) = (&*PYTHON, shell_words::quote(&format!("{HERE}/bot.py")).into_owned());
    shell_words::quote(&format!("{name_and_kind}:{python} -S {script} {link} {habit}")).into()
}

fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A folder to run `uttt` in.
struct Desk(TempDir);

struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

/// A run in the background, whose output goes to the desk's `out.txt` and `err.txt`.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    fn wait(&mut self) -> Option<i32> {
        until("uttt to exit", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file's text, or none if there is no such file.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(UTTT);
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), out, err }
    }

    fn start(&self, line: &str) -> Running {
        let [out, err] = ["out.txt", "err.txt"].map(|name| File::create(self.path(name)).unwrap());
        Running(self.command(line).stdout(out).stderr(err).spawn().unwrap())
    }

    fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.code, Some(0), "{}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// A folder's records, in the order of the schedule.
    fn games(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| ["pair", "leg"].map(|key| game["schedule"][key].as_u64()));
        games
    }
}

/// Wins, draws, losses and faults of the player called `name`.
fn results(summary: &Value, name: &str) -> [u64; 4] {
    let player = summary["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap();
    ["wins", "draws", "losses", "faults"].map(|key| player[key].as_u64().unwrap())
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}
