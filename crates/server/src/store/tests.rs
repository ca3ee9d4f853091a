use std::{collections::BTreeMap, fs, path::Path};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use rusqlite::Connection;
use uttt_core::{Outcome, Player, Position, Reason, Record, Scoresheet, Seats, Variant};

use super::{
    Database, Filter, StoreError, import,
    queries::{games, leaderboard},
    schema, stored_games,
};

const NAMES: [&str; 4] = ["ada", "bob", "Robert'); DROP TABLE games;--", "李"];
const ROOMS: [&str; 2] = ["main", "lab"];
const VARIANTS: [Variant; 2] = [Variant::Ultimate, Variant::Classic];

fn random_records(count: usize) -> Vec<Record> {
    let mut rng = StdRng::seed_from_u64(3);
    let mut random = |number: usize| {
        let sheet = Scoresheet::new(Position::new(VARIANTS[rng.random_range(0..2)], Player::X));
        let players = Seats::from_fn(|_| NAMES[rng.random_range(0..4)].to_owned());
        let mut record = Record::new(format!("game-{number}"), players, &sheet);
        (record.winner, record.reason) = (Outcome::try_from(rng.random_range(0..3)).ok(), Reason::Resign);
        record.room = ROOMS[rng.random_range(0..2)].into();
        record.rated = rng.random_ratio(4, 5) && record.players[Player::X] != record.players[Player::O];
        record
    };
    (0..count).map(&mut random).collect()
}

fn filled(folder: &Path, name: &str, records: &[Record]) -> Connection {
    import(&folder.join(name), records.to_vec()).unwrap();
    schema::open_to_read(&folder.join(name)).unwrap()
}

fn exported(path: &Path) -> Result<String, StoreError> {
    stored_games(path)?.map(|json| Ok(json? + "\n")).collect()
}

fn maybe<T: ToString>(values: &[T]) -> impl Iterator<Item = Option<String>> {
    values.iter().map(|value| Some(value.to_string())).chain([None])
}

#[test]
fn every_filter_pages_through_exactly_its_games_newest_first() {
    let (folder, records) = (tempfile::tempdir().unwrap(), random_records(200));
    let connection = filled(folder.path(), "games.db", &records);
    for (player, room) in
        maybe(&NAMES).flat_map(|player| maybe(&ROOMS).map(move |room| (player.clone(), room)))
    {
        for variant in maybe(&VARIANTS) {
            let mut filter = Filter { player: player.clone(), room: room.clone(), variant, before: None };
            let matches = |record: &&Record| {
                filter
                    .player
                    .as_ref()
                    .is_none_or(|name| record.players.iter().any(|(_, player)| player == name))
                    && filter.room.as_ref().is_none_or(|room| *room == record.room)
                    && filter.variant.as_ref().is_none_or(|variant| *variant == record.variant.to_string())
            };
            let expected: Vec<_> = records.iter().rev().filter(matches).cloned().collect();
            let mut found: Vec<Record> = Vec::new();
            while let page @ [.., (last, _)] = &games(&connection, &filter, 7).unwrap()[..] {
                found.extend(page.iter().map(|(_, json)| serde_json::from_str::<Record>(json).unwrap()));
                filter.before = Some(*last);
            }
            assert_eq!(found, expected, "{filter:?}");
        }
    }
}

#[test]
fn the_leaderboard_equals_a_rebuild_from_the_records_in_any_order() {
    let (folder, mut records) = (tempfile::tempdir().unwrap(), random_records(400));
    let standings = leaderboard(&filled(folder.path(), "a.db", &records), Variant::Classic).unwrap();

    let mut expected = BTreeMap::<_, [u64; 3]>::new();
    for record in records.iter().filter(|record| record.rated && record.variant == Variant::Classic) {
        for (seat, name) in record.players.iter() {
            let column =
                record.winner.unwrap().winner().map_or(1, |winner| if winner == seat { 0 } else { 2 });
            expected.entry(name.clone()).or_default()[column] += 1;
        }
    }
    let found =
        standings.iter().map(|line| (line.name.clone(), [line.wins, line.draws, line.losses])).collect();
    assert_eq!(expected, found);
    assert!(standings.is_sorted_by(|a, b| a.rating >= b.rating));
    assert!(standings.iter().all(|line| line.rating_low < line.rating && line.rating < line.rating_high));

    // Shuffled, and with some stored twice.
    records.extend_from_within(..50);
    records.shuffle(&mut StdRng::seed_from_u64(4));
    assert_eq!(leaderboard(&filled(folder.path(), "b.db", &records), Variant::Classic).unwrap(), standings);
}

#[test]
fn a_schema_1_database_opens_whole() {
    let (folder, testdata) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata"));
    let path = folder.path().join("games.db");
    fs::copy(testdata.join("store-schema-1.sqlite"), &path).unwrap();
    let database = Database::open(&path).unwrap();
    assert_eq!(exported(&path).unwrap(), fs::read_to_string(testdata.join("record-format-1.jsonl")).unwrap());
    let standings = leaderboard(&database.connection, Variant::Ultimate).unwrap();
    assert_eq!(
        standings.iter().map(|line| (&*line.name, line.wins)).collect::<Vec<_>>(),
        [("mcts", 1), ("ada", 0)]
    );
}

#[test]
fn migrations_apply_from_where_the_file_is_and_all_or_none() {
    let steps = ["CREATE TABLE a (x)", "ALTER TABLE a ADD y", "this is not SQL"];
    let mut connection = Connection::open_in_memory().unwrap();
    let columns = |connection: &Connection| connection.prepare("SELECT * FROM a").unwrap().column_count();
    schema::prepare(&mut connection, 0, &steps[..1]).unwrap();
    assert!(schema::prepare(&mut connection, 1, &steps).is_err());
    assert_eq!(columns(&connection), 1);
    schema::prepare(&mut connection, 1, &steps[..2]).unwrap();
    assert_eq!(columns(&connection), 2);
}

#[test]
fn a_file_that_is_not_ours_to_write_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("essay"), "My essay, which has no backup. ".repeat(100)).unwrap();
    fs::write(path("short"), "hello").unwrap();
    fs::write(path("byte"), "\n").unwrap();
    Connection::open(path("other")).unwrap().execute_batch("CREATE TABLE marks (student)").unwrap();
    Database::open(&path("newer")).unwrap().connection.pragma_update(None, "user_version", 99).unwrap();

    let contents = || -> BTreeMap<_, _> {
        let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        files.map(|file| (file.clone(), fs::read(file).unwrap())).collect()
    };
    let before = contents();
    for name in ["essay", "short", "byte", "other", "newer"] {
        let expected =
            if name == "newer" { "written by a newer uttt (schema 99" } else { "is not a uttt database" };
        let error = Database::open(&path(name)).err().unwrap().to_string();
        assert!(error.contains(expected), "{name}: {error}");
    }
    assert!(exported(&path("absent")).unwrap_err().to_string().contains("no such file"));
    assert!(contents() == before);
}
