//! `--sandbox`.

use std::{fs, net::TcpListener};

use protocol::{ServerMessage, State, View};
use runner::{Cause, Conditions, Entrant, Failure, Guest, Host, LogFile};
use serde_json::{Value, json};
use uttt_core::{Cell, Player, Position, Variant};

use crate::support::*;

/// Tries each of the steps in `steps.json`, reports which worked, and then plays as `bot.py` does.
const PROBE: &str = r#"
import json, os, socket, sys
def get(path):
    with socket.create_connection(("127.0.0.1", 8765)) as link:
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert b" 200 " in link.recv(100)
def works(step):
    try:
        exec(step)
        return True
    except (OSError, KeyError, AssertionError):
        return False
print(json.dumps({step: works(step) for step in json.load(open("steps.json"))}), file=sys.stderr)
exec(open("bot.py").read())
"#;

fn class() -> TestDir {
    let dir = TestDir::new();
    for name in ["ada", "bob", "eve"] {
        dir.write(&format!("class/{name}/bot.py"), fs::read(format!("{TESTS_DIR}/bot.py")).unwrap());
    }
    dir
}

#[test]
fn a_bot_sees_its_own_folder_and_nothing_of_the_others_or_the_user() {
    let dir = class();
    let outside = TcpListener::bind("127.0.0.1:0").unwrap();
    let read = |path: &str| format!("open({:?})", dir.path(path));
    let steps = json!({
        "open('bot.py')": true,
        "open('/tmp/scratch', 'x')": true,
        read("shared/rules.py"): true,
        "open('planted', 'w')": false,
        "open('link')": false,
        "os.environ['SECRET']": false,
        "os.fstat(9)": false,
        "open('/etc/shadow')": false,
        "get('/arena')": false,
        "get('/api/rooms')": false,
        read("class/ada/bot.py"): false,
        read("class/eve/results/games.jsonl"): false,
        read("class/list.csv"): false,
        read("home/secret"): false,
        format!("os.kill({}, 0)", std::process::id()): false,
        format!("socket.create_connection(('127.0.0.1', {}))", outside.local_addr().unwrap().port()): false,
    });
    dir.write("class/eve/steps.json", steps.to_string());
    dir.write("class/eve/probe.py", PROBE);
    dir.write("home/secret", "");
    dir.write("shared/rules.py", "");
    std::os::unix::fs::symlink("../ada/bot.py", dir.path("class/eve/link")).unwrap();
    let python = &*PYTHON;
    dir.write(
        "class/list.csv",
        format!(
            "name,player,folder\neve,run:{python} probe.py ws steady,eve\n\
             ada,plain:{python} bot.py plain steady,ada\nbob,stdio:{python} bot.py stdio steady,bob\n"
        ),
    );

    let flags = format!(
        "--games 2 --concurrency 2 --sandbox --sandbox-read shared --out class/eve/results --json {LONG_CLOCK}"
    );
    let line = format!("exec \"$0\" tournament --roster class/list.csv {flags} 9<home/secret");
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", &line, UTTT])
        .current_dir(&dir.0)
        .env("HOME", dir.path("home"))
        .env("SECRET", "1")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    for name in ["ada", "bob", "eve"] {
        assert_eq!((results(&summary, name)[..3].iter().sum::<u64>(), results(&summary, name)[3]), (4, 0));
        assert!((3.0..40.0).contains(&player(&summary, name)["peak_mb"].as_f64().unwrap()), "{summary}");
    }
    let reports = dir.read("class/eve/results/output/1-eve.log");
    assert!(!reports.is_empty());
    for report in reports.lines() {
        assert_eq!(serde_json::from_str::<Value>(report).unwrap(), steps);
    }
}

#[test]
fn without_a_roster_a_bot_has_the_folder_of_its_script() {
    let dir = class();
    dir.write("class/eve/spy.py", stdio_script("open(sys.argv[1])", "print(move)"));
    let ada = python("stdio", "class/ada/bot.py stdio steady");
    let run = |file: &str, other: &str| {
        let spy = python("stdio", &format!("class/eve/spy.py {file}"));
        dir.run(&format!("match {spy} {other} --games 2 --sandbox {LONG_CLOCK}"))
    };
    assert_eq!(run("class/eve/bot.py", &ada).code, Some(0));
    assert_contains(&run("class/ada/bot.py", &ada).err, "In the sandbox a bot sees only");
    let roommate = python("stdio", "class/eve/bot.py stdio steady");
    assert_contains(&run("class/eve/bot.py", &roommate).err, "spy, bot share the folder");
}

#[test]
fn the_command_of_a_fault_keeps_the_sandbox() {
    let dir = class();
    dir.write("class/eve/bot.py", stdio_script("", "open('class/eve/log', 'w')"));
    dir.json(&format!(
        "match {} random --games 2 --sandbox --out m {LONG_CLOCK}",
        python("stdio", "class/eve/bot.py")
    ));
    let game = dir.games("m").remove(0);
    assert_contains(game["fault"].as_str().unwrap(), "In the sandbox a bot can write only to /tmp");
    let again = dir.run(game["fault_command"].as_str().unwrap().strip_prefix("uttt ").unwrap());
    assert_contains(&again.out, game["fault"].as_str().unwrap());
    assert!(!dir.path("class/eve/log").exists());
}

#[test]
fn nothing_runs_where_no_sandbox_can_be_made() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("refusing")).unwrap();
    dir.write_program("refusing/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n");
    dir.write("bot.py", "open('ran', 'w')");
    let line = format!("match {} random --sandbox --forfeit-broken", python("stdio", "bot.py"));
    for (variable, value, why) in [
        ("PATH", "empty", "Install bubblewrap"),
        ("PATH", "refusing", "user namespaces, as most containers do not (bwrap: No permissions)"),
        ("HOME", "", "holds all your files"),
    ] {
        let output = dir.command(&line).env(variable, dir.path(value)).output().unwrap();
        assert!(!output.status.success() && !dir.path("ran").exists());
        assert_contains(&String::from_utf8_lossy(&output.stderr), why);
    }
    assert_contains(&dir.run(&format!("{line} --out .")).err, "would hold the results too");
}

/// The first move of a guest that runs `start` and then plays as `bot.py` does, in a sandbox with 100 MB.
async fn confined_guest(kind: &str, start: &str) -> Result<Cell, Failure> {
    let dir = class();
    dir.write("class/eve/guest.py", format!("import os\n{start}\nexec(open('bot.py').read())"));
    let spec = format!("{kind}:{} -S guest.py {} steady", *PYTHON, kind.replace("run", "ws"));
    let entrant = Entrant { folder: Some(dir.path("class/eve")), ..spec.parse().unwrap() };
    let conditions = Conditions {
        sandbox: Some(Vec::new()),
        memory_mb: Some(100),
        uttt: Some(UTTT.into()),
        ..Conditions::default()
    };
    let host = Host::new(vec![entrant], conditions, None)?;
    let launcher = host.launcher(0, LogFile::default());
    let play = async {
        let mut guest = Guest::launch(&launcher).await?;
        guest
            .hear(ServerMessage::parse(br#"{"type":"setup","player_id":1,"variant":"classic"}"#).unwrap())
            .await?;
        let view = View::new(&Position::new(Variant::Classic, Player::X), None);
        let state = serde_json::from_value(serde_json::to_value(view).unwrap()).unwrap();
        Ok(guest.ask(State { turn: Some(1), ..state }).await?.unwrap().cell)
    };
    let played = play.await;
    host.close().await;
    played
}

#[tokio::test]
async fn a_guest_is_confined_by_the_same_launcher_as_the_bots_of_a_run() {
    for kind in ["run", "plain", "stdio"] {
        let played = confined_guest(kind, "assert not os.path.exists('../ada')").await;
        assert_eq!(played.unwrap(), Cell::new(0, 0), "{kind}");
    }
    let Err(Failure::Bot(failure)) = confined_guest("run", "open('planted', 'w')").await else { panic!() };
    assert_contains(&failure.cause.to_string(), "In the sandbox a bot can write only to /tmp");
    let Err(Failure::Bot(failure)) =
        confined_guest("run", "held = b'x' * (200 << 20); import time; time.sleep(600)").await
    else {
        panic!()
    };
    assert!(matches!(failure.cause, Cause::Overrun(_)), "{failure:?}");
}
