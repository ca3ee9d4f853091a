//! `train`, as its user calls it.

mod commands;
mod rounds;

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

const NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/engine/nets/ultimate-count.net");
const GAMES: &[u8] = include_bytes!("../format-1.games");

/// A folder that holds `shipped.net`, `format-1.net` and `old.games`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(NET, folder.path().join("shipped.net")).unwrap();
    fs::write(folder.path().join("format-1.net"), include_bytes!("../format-1.net")).unwrap();
    fs::write(folder.path().join("old.games"), GAMES).unwrap();
    folder
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_train"));
    command.args(line.split(' ')).current_dir(folder);
    command
}

/// All that it printed, as an error if it failed.
fn train(folder: &Path, line: &str) -> Result<String, String> {
    let output = command(folder, line).output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(!text.contains("panicked"), "{text}");
    if output.status.success() { Ok(text) } else { Err(text) }
}
