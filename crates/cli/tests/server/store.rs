//! The store on a failing machine: no game that was announced as stored is lost.

use std::{
    fs,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Server, eventually, play_out};

fn wait_for_health(server: &Server, status: u16) -> Value {
    eventually("/healthz", || Some(server.get("/healthz")).filter(|(found, _)| *found == status)).1
}

fn play(server: &Server, room: &str, stored: bool) -> String {
    let over = server.play_one(&format!("room={room}"));
    assert_eq!(over["stored"], stored);
    over["game_id"].as_str().unwrap().into()
}

fn beside(server: &Server, name: &str) -> PathBuf {
    server.db().with_file_name(name)
}

fn files_named(server: &Server, part: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(server.db().parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.file_name().unwrap().to_str().unwrap().contains(part)).collect()
}

fn ids_in(database: &Path) -> Vec<String> {
    let id = |json: String| serde_json::from_str::<Value>(&json).unwrap()["id"].as_str().unwrap().to_owned();
    store::stored_games(database).unwrap().map(|json| id(json.unwrap())).collect()
}

fn wait_for_games(server: &Server, ids: &[String]) {
    for id in ids {
        eventually(id, || (server.get(&format!("/api/games/{id}")).0 == 200).then_some(()));
    }
}

fn stop(server: &mut Server) -> Option<i32> {
    server.signal(Signal::TERM);
    server.process.wait().unwrap().code()
}

#[test]
fn whichever_files_are_deleted_health_says_so_and_every_game_is_saved() {
    let all = ["games.db", "games.db-wal", "games.db-shm"];
    for (index, names) in [&all[..], &all[..1], &all[1..2], &all[2..]].into_iter().enumerate() {
        let mut server = Server::start("");
        let mut ids = vec![play(&server, "before", true)];
        wait_for_games(&server, &ids);
        // Stopped, so that it does not put the first file back before the last is gone.
        server.signal(Signal::STOP);
        for name in names {
            fs::remove_file(beside(&server, name)).unwrap();
        }
        server.signal(Signal::CONT);
        // Half of the cases are noticed by an idle server, and half may be by the next commit.
        if index % 2 == 0 {
            server.log_with("the games are saved");
        }
        ids.push(play(&server, "after", true));
        assert_eq!(ids_in(&server.db()), ids, "{names:?}");
        let (status, health) = server.get("/healthz");
        assert!(status == 503 && health["message"].as_str().unwrap().contains("deleted"), "{health}");

        server.signal(Signal::KILL);
        server.restart();
        wait_for_games(&server, &ids);
    }
}

#[test]
fn a_database_that_is_moved_away_just_before_the_stop_is_whole_in_both_places() {
    let mut server = Server::start("");
    let ids = ["a", "b"].map(|room| play(&server, room, true));
    fs::rename(server.db(), beside(&server, "moved.db")).unwrap();
    assert_eq!(stop(&mut server), Some(0));
    assert_eq!(ids_in(&beside(&server, "moved.db")), ids);
    server.restart();
    wait_for_games(&server, &ids);
}

#[test]
fn the_log_of_a_database_that_was_moved_after_a_crash_is_kept() {
    let mut server = Server::start("");
    let id = play(&server, "a", true);
    server.signal(Signal::KILL);
    fs::rename(server.db(), beside(&server, "moved.db")).unwrap();
    server.restart();
    server.log_with("rename this to FILE-wal");
    fs::rename(&files_named(&server, "orphaned")[0], beside(&server, "moved.db-wal")).unwrap();
    assert_eq!(ids_in(&beside(&server, "moved.db")), [id]);
}

#[test]
fn a_backup_that_is_moved_or_copied_over_the_database_gains_its_games() {
    let replacements: [fn(&Path, &Path); 2] =
        [|from, to| fs::rename(from, to).unwrap(), |from, to| assert!(fs::copy(from, to).is_ok())];
    for replace in replacements {
        let other = Server::start("");
        let server = Server::start("");
        let mut ids = vec![play(&other, "theirs", true), play(&server, "ours", true)];
        store::backup(&other.db(), &beside(&server, "backup.db")).unwrap();
        replace(&beside(&server, "backup.db"), &server.db());
        server.log_with("stored the games of a rescue file");
        ids.push(play(&server, "after", true));
        assert_eq!(ids_in(&server.db()), ids);
        assert_eq!(server.get("/healthz").0, 503);
    }
}

#[test]
fn another_file_at_the_path_is_left_alone_and_the_games_wait_beside_it() {
    let mut server = Server::start("");
    let mut ids = vec![play(&server, "before", true)];
    fs::write(beside(&server, "essay"), "My essay").unwrap();
    fs::rename(beside(&server, "essay"), server.db()).unwrap();
    ids.push(play(&server, "after", false));
    assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("not a uttt database"));
    assert_eq!(server.get("/api/games").0, 503);
    assert_eq!(stop(&mut server), Some(0));
    assert_eq!(fs::read_to_string(server.db()).unwrap(), "My essay");

    fs::remove_file(server.db()).unwrap();
    server.restart();
    wait_for_games(&server, &ids);
}

#[test]
fn games_that_wait_at_the_stop_are_rescued_and_stored_by_the_next_start() {
    for flags in ["", "--max-db-mb 0"] {
        let mut server = Server::start(flags);
        let other = rusqlite::Connection::open(server.db()).unwrap();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        let id = play(&server, "a", false);
        assert_eq!(stop(&mut server), Some(0));
        let rescue_file = files_named(&server, "rescue").remove(0);
        server.log_with(rescue_file.file_name().unwrap().to_str().unwrap());

        drop(other);
        server.restart();
        wait_for_games(&server, &[id]);
        eventually("the rescue file to go", || (!rescue_file.exists()).then_some(()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_exit_status_says_when_games_are_lost() {
    use rustix::process::{Resource::Fsize, Rlimit, getrlimit, prlimit};

    let mut server = Server::start("");
    prlimit(Some(server.pid()), Fsize, Rlimit { current: Some(0), ..getrlimit(Fsize) }).unwrap();
    play(&server, "a", false);
    assert_eq!(stop(&mut server), Some(1));
    assert!(files_named(&server, "rescue").is_empty() && files_named(&server, "partial").is_empty());
}

#[test]
fn a_damaged_page_fails_health_at_the_start_or_under_the_running_server() {
    for is_running in [false, true] {
        let mut server = Server::start("");
        play(&server, "a", true);
        stop(&mut server);
        let file = fs::File::options().write(true).open(server.db()).unwrap();
        // A file's time is coarse, and the damage must change it.
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        // The root of an index that no query of this test reads.
        let damage = || file.write_all_at(&[0x55; 4096], 4 * 4096).unwrap();
        if !is_running {
            damage();
        }
        server.restart();
        if is_running {
            damage();
        }
        assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("damaged"));
        play(&server, "b", false);
        assert_eq!(server.get("/api/games").1["games"].as_array().unwrap().len(), 1);
        assert_eq!(stop(&mut server), Some(0));
        assert_eq!(files_named(&server, "rescue").len(), 1);
    }
}

#[test]
fn the_leaderboard_follows_what_another_process_imports() {
    let server = Server::start("");
    play(&server, "a", true);
    let players = || server.get("/api/leaderboard").1["players"].as_array().unwrap().len();
    assert_eq!(players(), 2);
    let records = include_str!("../../../../testdata/record-format-1.jsonl").lines();
    store::import(&server.db(), records.map(|line| serde_json::from_str(line).unwrap())).unwrap();
    assert_eq!(players(), 3);
    assert_eq!(server.get("/healthz").0, 200);
}

#[test]
fn a_locked_database_delays_storing_but_loses_nothing() {
    let server = Server::start("");
    let other = rusqlite::Connection::open(server.db()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let over = server.play_one("room=a");
    assert_eq!(over["stored"], false);
    assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("locked"));
    server.log_with("database is locked");

    drop(other);
    wait_for_health(&server, 200);
    assert_eq!(server.get(&format!("/api/games/{}", over["game_id"].as_str().unwrap())).0, 200);
    assert_eq!(server.play_one("room=b")["stored"], true);
}

#[test]
fn on_a_full_disk_play_goes_on_unstored() {
    // A limit on the size of files fails writes as a full disk does, and needs no privileges.
    let server = Server::start_after("ulimit -f 1000", "");
    let mut pair = [server.agent(""), server.agent("")];
    let stored = std::iter::repeat_with(|| play_out(&mut pair).unwrap())
        .take(200)
        .position(|over| over["stored"] == false);
    assert!(stored > Some(0));
    wait_for_health(&server, 503);
    server.log_with("games are not being stored");
    assert_eq!(server.play_one("room=other")["type"], "game_over");
    assert!(server.get("/api/games").1["games"].as_array().unwrap().len() >= stored.unwrap());
}

#[test]
fn at_max_db_mb_nothing_more_is_stored_and_nothing_is_deleted() {
    let server = Server::start("--max-db-mb 1");
    // Long names and rooms fill the megabyte sooner.
    let query = format!("variant=classic&name={0}&room={0}", "%F0%A0%80%80".repeat(40));
    let mut pair = [server.agent(&query), server.agent(&query)];
    let endings: Vec<_> = std::iter::repeat_with(|| play_out(&mut pair).unwrap())
        .take_while(|over| over["stored"] == true)
        .collect();
    assert!(wait_for_health(&server, 503)["message"].as_str().unwrap().contains("--max-db-mb 1"));
    let kept = store::stored_games(&server.db()).unwrap().map(Result::unwrap).count();
    assert!(kept == endings.len() && kept > 100, "{kept} of {}", endings.len());
    assert!(server.log_with("% of --max-db-mb 1").contains("the database is at 8"), "no warning came before");

    drop(pair);
    let mut prune = store::Prune::plan(&server.db(), jiff::Timestamp::MAX, false).unwrap();
    prune.delete().unwrap();
    assert_eq!(server.play_one("room=later")["stored"], true);
    prune.shrink().unwrap();
    wait_for_health(&server, 200);
}

#[test]
fn every_game_announced_as_stored_survives_sigkill() {
    let mut server = Server::start("");
    let (announce, announced) = mpsc::channel();
    for room in 0..20 {
        let query = format!("room=r{room}&variant=classic");
        let mut pair = [server.agent(&query), server.agent(&query)];
        let announce = announce.clone();
        thread::spawn(move || {
            for over in std::iter::from_fn(|| play_out(&mut pair)) {
                announce.send(over).unwrap();
            }
        });
    }
    drop(announce);
    let mut endings: Vec<_> = announced.iter().filter(|over| over["stored"] == true).take(200).collect();
    server.signal(Signal::KILL);
    endings.extend(announced.iter().filter(|over| over["stored"] == true));

    server.restart();
    for over in endings {
        let (status, replay) =
            server.get(&format!("/api/games/{}/states", over["game_id"].as_str().unwrap()));
        let end = replay["states"].as_array().and_then(|states| states.last()).unwrap();
        assert_eq!((status, &end["board"], &end["winner"]), (200, &over["board"], &over["winner"]));
    }
}
