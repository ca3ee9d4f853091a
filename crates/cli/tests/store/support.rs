use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;
use uttt_core::Record;

pub const RECORDS: &str = include_str!("../../../../testdata/record-format-1.jsonl");

pub fn records() -> impl Iterator<Item = Record> + Clone {
    RECORDS.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// More games than are read at a time, and than a pipe holds.
pub fn many() -> impl Iterator<Item = Record> {
    records().cycle().zip(0..2500).map(|(mut record, number)| {
        record.id = number.to_string();
        record
    })
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A folder in which commands run, with `games.db` as their database.
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(games: impl IntoIterator<Item = Record>) -> Self {
        let folder = Self::empty();
        store::import(&folder.path("games.db"), games).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn spawn(&self, line: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_uttt"));
        command.args(line.split(' ')).env("UTTT_DB", "games.db").current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, line: &str, input: &[u8]) -> Outcome {
        let mut child = self.spawn(line);
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.run(line, b"");
        assert_eq!(outcome.code, 0, "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    /// The standard error of a command that must fail.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let outcome = self.run(line, b"");
        assert_eq!(outcome.code, 1, "{line}: {}", outcome.stderr);
        outcome.stderr
    }

    pub fn serve(&self) -> Server {
        let mut server = Server(self.spawn("serve --listen 127.0.0.1:0"));
        let mut line = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("listening"), "the server did not start");
        server
    }
}

/// A running server. Dropping it is a crash.
pub struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
