//! `uttt play`, run as a program with its input piped.

mod flags;
mod logs;
mod prompt;

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use tempfile::TempDir;

/// The working and temporary folder of the runs in one test.
struct Sandbox(TempDir);

struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn run(&self, flags: &str, typed: &str) -> Run {
        let mut child = Command::new(env!("CARGO_BIN_EXE_uttt"))
            .args(["play", "-delay", "0"])
            .args(shell_words::split(flags).unwrap())
            .current_dir(self.0.path())
            .envs(["TMPDIR", "TMP"].map(|name| (name, self.0.path())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The program may end before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(typed.replace(' ', "\n").as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// The output of a run that succeeds. Each word of `typed` is a line.
    fn play(&self, flags: &str, typed: &str) -> String {
        let run = self.run(flags, typed);
        assert_eq!((run.status, run.err.as_str()), (Some(0), ""), "{flags}");
        run.out
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    /// The moves in a log, on one line.
    fn moves(&self, name: &str) -> String {
        self.read(name).unwrap().lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join(" ")
    }
}

const DEFAULT_LOG: &str = "TicTacToe.log";

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
