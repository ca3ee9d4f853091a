//! `train loop`.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Stdio},
};

use serde_json::Value;

use crate::{GAMES, command, folder, train};

/// Rounds of a second or so.
const SMALL: &str = "--hours 1 --iterations 10 --positions 20000 --passes 4 --duel-iterations 10 --duel-games 200 --sprt 0,100";

fn rounds(folder: &Path) -> Vec<Value> {
    let history: Value = serde_json::from_slice(&fs::read(folder.join("run/history.json")).unwrap()).unwrap();
    history["rounds"].as_array().unwrap().clone()
}

fn bytes_under(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_under(&entry.unwrap().path())).sum(),
        Err(_) => fs::metadata(path).unwrap().len(),
    }
}

/// A run that is killed when this is dropped.
struct Running(Child);

impl Running {
    /// Starts it, and waits until it prints `text`.
    fn until(folder: &Path, line: &str, text: &str) -> Self {
        let mut run = Self(command(folder, line).stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(run.0.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(text)), "{line} never said {text:?}");
        run
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn it_promotes_a_stronger_net_however_often_it_is_killed() {
    let folder = folder();
    let folder = folder.path();
    train(folder, "fit old.games --out untrained.net --steps 1").unwrap();
    let line = &format!("loop run --net untrained.net {SMALL} --passes 10 --rate 0.005 --threads 1");
    for stage in ["fitting", "held out with a loss", "a duel", "measuring"] {
        drop(Running::until(folder, line, stage));
    }
    let count = rounds(folder).len() + 2;
    let output = train(folder, &format!("{line} --rounds {count}")).unwrap();
    let rounds = rounds(folder);
    assert_eq!(rounds.len(), count);
    assert!(rounds.iter().all(|round| round["core_hours"].as_f64() > Some(0.0)), "{rounds:?}");
    assert!(rounds.iter().any(|round| round["over_start"]["low"].as_f64() > Some(0.0)), "{rounds:?}");
    assert!(output.contains("Core-hours") && output.contains("####"), "{output}");
    let duel = train(folder, "duel run/best.net untrained.net --iterations 10 --sprt 0,100").unwrap();
    assert!(duel.ends_with("the new net wins\n"), "{duel}");
}

#[test]
fn a_weaker_net_is_not_promoted_and_old_games_make_room() {
    let folder = folder();
    let folder = folder.path();
    let line =
        format!("loop run {SMALL} --positions 80000 --passes 1 --rate 1 --max-mb 1 --rounds 5 --threads 2");
    train(folder, &line).unwrap();
    assert!(rounds(folder).iter().all(|round| round["over_start"].is_null()));
    assert!(fs::read(folder.join("run/best.net")).unwrap() == fs::read(folder.join("shipped.net")).unwrap());
    let games = bytes_under(&folder.join("run/games")) + bytes_under(&folder.join("run/new"));
    assert!((600_000..=1 << 20).contains(&games), "{games}");
    assert!(!folder.join("run/games/1").exists());
    assert_eq!(fs::read_dir(folder.join("run/nets")).unwrap().count(), 2);
}

#[test]
fn another_process_adds_games_up_to_the_limit_and_a_round_takes_them() {
    let folder = folder();
    let folder = folder.path();
    train(folder, &format!("loop run {SMALL} --max-mb 1 --rounds 0 --threads 1")).unwrap();
    drop(Running::until(folder, "loop run --play-only --hours 1 --iterations 5 --threads 2", "waiting"));
    let added = bytes_under(&folder.join("run/new"));
    assert!((150_000..=1 << 18).contains(&added), "{added}");

    fs::write(folder.join("run/new/broken.games"), b"uttt-games 1 ultimate-count\n\x01\x00\x00\x00").unwrap();
    fs::write(folder.join("run/new/other-rule.games"), b"uttt-games 1 ultimate\n").unwrap();
    let output = train(folder, &format!("loop run {SMALL} --passes 1 --rounds 1 --threads 1")).unwrap();
    assert!(output.contains("game 1 is damaged") && output.contains("games of ultimate, not"), "{output}");
    assert!(rounds(folder)[0]["positions"].as_u64() > Some(added / 4));
    assert!(folder.join("run/new/broken.games.refused").exists());
}

#[test]
fn it_stops_when_its_hours_are_over() {
    let folder = folder();
    let output = train(folder.path(), "loop run --variant ultimate --hours 0.0002").unwrap();
    assert!(output.contains("No round has ended yet"), "{output}");
}

#[test]
fn a_folder_of_format_1_shows_its_curve_and_goes_on() {
    let folder = folder();
    let folder = folder.path();
    for (name, bytes) in [
        ("history.json", &include_bytes!("../history-format-1.json")[..]),
        ("nets/0.net", include_bytes!("../format-1.net")),
        ("nets/1.net", include_bytes!("../../../../crates/engine/tests/engine/format-2.net")),
        ("games/1/0000000000000001-250ms.games", GAMES),
    ] {
        let path = folder.join("run").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let curve = train(folder, "loop run --hours 0").unwrap();
    assert!(curve.contains("0.98      14.7M") && curve.contains("+86 Elo (+68 to +104)"), "{curve}");
    train(folder, &format!("loop run {SMALL} --rounds 2")).unwrap();
    assert_eq!(rounds(folder).len(), 2);
}

#[test]
fn a_run_that_cannot_be_is_refused_with_the_cause() {
    let folder = folder();
    let folder = folder.path();
    let refuses = |line: &str, cause: &str| {
        let error = train(folder, line).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    };
    let running = Running::until(folder, &format!("loop run {SMALL} --threads 1"), "fitting");
    refuses("loop run --hours 1", "add --play-only");
    drop(running);
    refuses("loop run --hours 1 --variant ultimate", "trains ultimate-count, not ultimate");
    refuses("loop run --hours 1 --net format-1.net", "started from another net");
    refuses("loop run --hours 1 --max-mb 1", "need --max-mb 58");
    refuses("loop run --hours NaN", "a number from 0");
    refuses("loop . --hours 1", "has other files");
    refuses("loop missing --hours 1 --play-only", "is no training folder");
    refuses("loop fresh --hours 1 --net old.games", "not a uttt net");
    fs::write(folder.join("run/history.json"), r#"{"format": 2}"#).unwrap();
    refuses("loop run --hours 1", "it has format 2");
}
