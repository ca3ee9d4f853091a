//! `train play`, `fit` and `duel`.

use std::fs;

use crate::{GAMES, NET, folder, train};

#[test]
fn self_play_goes_on_after_a_cut_as_if_it_had_not_stopped() {
    let folder = folder();
    let play = |flags| {
        train(folder.path(), &format!("play new.games --net shipped.net --iterations 10 {flags}")).unwrap()
    };
    let path = &folder.path().join("new.games");
    play("--games 70");
    let whole = fs::read(path).unwrap();
    fs::write(path, &whole[..whole.len() / 3]).unwrap();
    assert!(play("--games 70 --threads 2").contains("going on from"));
    assert!(fs::read(path).unwrap() == whole);
}

#[test]
fn a_net_learns_from_its_own_games_and_the_duel_tells() {
    let folder = folder();
    let train = |line| train(folder.path(), line).unwrap();
    train("play new.games --net shipped.net --games 600 --iterations 5");
    train("fit old.games --out untrained.net --steps 1");
    train("fit new.games --out trained.net --steps 40 --rate 0.003");
    assert!(
        train("duel trained.net untrained.net --iterations 10 --sprt 0,100").ends_with("the new net wins\n")
    );
    assert!(train("duel trained.net shipped.net --iterations 10 --sprt 0,100").ends_with("does not win\n"));
}

#[test]
fn a_net_of_format_1_plays_and_a_fit_starts_from_its_values() {
    let folder = folder();
    let train = |line| train(folder.path(), line).unwrap();
    train("play new.games --net format-1.net --games 400 --iterations 5");
    train("fit new.games --out untrained.net --steps 1");
    train("fit new.games --out migrated.net --steps 1 --net format-1.net");
    let duel = |line| train(line).ends_with("the new net wins\n");
    assert!(duel("duel migrated.net untrained.net --iterations 10 --sprt 0,100"));
    assert!(duel("duel format-1.net untrained.net --iterations 10 --sprt 0,100"));
}

#[test]
fn bad_files_are_named_and_left_as_they_are() {
    let folder = folder();
    let mut damaged = GAMES.to_vec();
    damaged[GAMES.iter().position(|&byte| byte == b'\n').unwrap() + 2] = 99;
    fs::write(folder.path().join("damaged.games"), &damaged).unwrap();
    fs::write(folder.path().join("taken.net.checkpoint"), "other").unwrap();
    for (line, cause) in [
        ("play shipped.net --games 1", "not a file of self-play games"),
        ("play old.games --games 99 --variant ultimate", "it holds games of ultimate-count, not of ultimate"),
        ("play damaged.games --games 99", "game 1 is damaged"),
        ("play new.games --games 1 --net old.games", "not a uttt net"),
        ("play new.games --games 1 --variant classic", "the net plays ultimate and ultimate-count"),
        ("fit missing.games --out new.net --steps 1", "missing.games"),
        ("fit damaged.games --out new.net --steps 1", "game 1 is damaged"),
        ("fit old.games --out old.games --steps 1", "is not a net"),
        ("fit old.games --out taken.net --steps 1", "other games or flags"),
        ("fit old.games --out new.net --steps 1 --rate NaN", "from 0 to 1"),
    ] {
        let error = train(folder.path(), line).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    }
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(
        [read("old.games"), read("damaged.games"), read("shipped.net")]
            == [GAMES.to_vec(), damaged, fs::read(NET).unwrap()]
    );
}

#[test]
fn a_book_is_the_same_on_any_number_of_threads() {
    let folder = folder();
    let made = |threads| {
        train(folder.path(), &format!("book . --plies 1 --iterations 200 --openings 40 --threads {threads}"))
            .unwrap();
        ["ultimate-count.book", "ultimate-count-balanced.txt"]
            .map(|name| fs::read_to_string(folder.path().join(name)).unwrap())
    };
    let [book, openings] = made(1);
    assert_eq!([&book, &openings].map(|text| text.lines().count()), [1 + 1 + 15, 1 + 40]);
    assert!(book.starts_with("uttt-book 1\n;3000;"), "{book}");
    assert_eq!(made(3), [book, openings]);
}
