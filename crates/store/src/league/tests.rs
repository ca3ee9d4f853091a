use std::{fs, path::Path};

use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IteratorRandom, SliceRandom},
};
use uttt_core::{
    Game, GameResult, Outcome, Player, Position, Reason, Record, Scoresheet, Seats, TimeControl, Variant,
};

use super::{KeyHash, LeagueAdmin, LeagueSettings, LeagueStanding, stored};
use crate::{
    database,
    export::{matching_games, stored_games},
    filter::Filter,
    import::import,
    leaderboard::{Leaderboard, Tallies},
    prune::Prune,
    queries::page,
};

/// `count` distinct games in which `winner` beats `loser`. A player is `NAME` or `NAME@VERSION`.
fn wins(league: Option<&str>, winner: &str, loser: &str, count: usize, day: u32) -> Vec<Record> {
    let mut rng = StdRng::seed_from_u64(day.into());
    let game = |number: usize| {
        let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
        for _ in 0..12 {
            sheet.play(sheet.position().moves().choose(&mut rng).unwrap()).unwrap();
        }
        let seat = if rng.random() { Player::X } else { Player::O };
        let player = |side| {
            let player = if side == seat { winner } else { loser };
            player.split_once('@').unwrap_or((player, "1"))
        };
        let id = format!("{league:?} {winner} {loser} {day} {number}");
        let mut record = Record::new(id, Seats::from_fn(|side| player(side).0.into()), &sheet);
        record.winner = Some(Outcome::Win(seat));
        record.reason = Reason::Resign;
        record.rated = true;
        record.started_at = format!("2026-09-{day:02}T00:00:00Z");
        record.league = league.map(String::from);
        record.versions = league.map(|_| Seats::from_fn(|side| player(side).1.into()));
        record
    };
    (0..count).map(game).collect()
}

fn season(league: &str) -> Vec<Record> {
    [
        ("ada", "level:4", 30, 1),
        ("level:4", "ada", 30, 2),
        ("ada", "bob@old", 45, 3),
        ("bob@old", "ada", 15, 4),
        ("bob@new", "level:5", 3, 5),
        ("level:5", "bob@new", 1, 6),
    ]
    .into_iter()
    .flat_map(|(winner, loser, count, day)| wins(Some(league), winner, loser, count, day))
    .collect()
}

fn repeats_of(record: &Record, count: usize) -> Vec<Record> {
    let repeat = |number| {
        let mut repeat = record.clone();
        repeat.id = format!("repeat {number}");
        repeat
    };
    (0..count).map(repeat).collect()
}

fn standings_in(path: &Path, league: &str) -> Vec<LeagueStanding> {
    LeagueAdmin::open_to_read(path).unwrap().standings(&league.parse().unwrap()).unwrap().players
}

fn standings(records: Vec<Record>) -> Vec<LeagueStanding> {
    let folder = tempfile::tempdir().unwrap();
    import(&folder.path().join("games.db"), records).unwrap();
    standings_in(&folder.path().join("games.db"), "open")
}

fn leaderboard(records: Vec<Record>) -> Leaderboard {
    let folder = tempfile::tempdir().unwrap();
    import(&folder.path().join("games.db"), records).unwrap();
    Tallies::read(&database::open(&folder.path().join("games.db")).unwrap(), Variant::Ultimate).unwrap().fit()
}

fn create_class(path: &Path) -> LeagueAdmin {
    let name = "class".parse().unwrap();
    let admin = LeagueAdmin::create_database(path).unwrap();
    admin
        .create(&LeagueSettings {
            name,
            variant: Variant::Ultimate,
            ends: None,
            time_control: TimeControl::per_move(1),
        })
        .unwrap();
    admin
}

#[test]
fn each_bots_latest_version_is_rated_on_the_level_scale_whatever_the_order_of_the_games() {
    let mut records = season("open");
    let table = standings(records.clone());
    let [bob, ada] = &table[..] else { panic!("{table:?}") };
    assert_eq!(
        (&*bob.name, bob.details.version.as_deref(), bob.results.games(), bob.details.provisional),
        ("bob", Some("new"), 4, true)
    );
    assert_eq!((ada.rated().unwrap().rating, ada.details.provisional), (920.0, false));
    assert_eq!(ada.results.to_string(), "75 won, 0 drawn, 45 lost");
    assert!(bob.rating.rating > 1250.0 && bob.rating.low < 1250.0);
    records.shuffle(&mut StdRng::seed_from_u64(1));
    assert_eq!(standings(records), table);
}

#[test]
fn a_repeated_game_is_counted_but_is_no_evidence() {
    let records = season("open");
    let mut expected = standings(records.clone()).remove(1);
    expected.results.wins += 200;
    let after = standings([repeats_of(&records[0], 200), records].concat()).remove(1);
    assert_eq!(after, expected);

    let once = wins(None, "ada", "bob", 1, 1);
    let [once, often] =
        [once.clone(), repeats_of(&once[0], 200)].map(|records| leaderboard(records).players.remove(0));
    assert_eq!((often.results.wins, often.rating), (200, once.rating));
}

#[test]
fn a_line_is_one_game_however_it_ends_and_in_whatever_order() {
    let first = wins(Some("open"), "ada", "level:4", 1, 1).remove(0);
    let mut games = repeats_of(&first, 10);
    for (image, game) in games.iter_mut().enumerate() {
        let mut sheet = game.replay().unwrap();
        sheet.play(sheet.position().moves().cycle().nth(image).unwrap()).unwrap();
        game.moves = sheet.moves().iter().map(|cell| cell.mirrored(9, 9, image % 8)).collect();
    }
    games[0].winner = first.winner.and_then(Outcome::winner).map(|winner| Outcome::Win(winner.opponent()));
    let [once, varied] = [vec![first], games.clone()].map(|games| standings(games).remove(0));
    assert_eq!((varied.results.games(), varied.distinct_games, varied.rating), (10, 1, once.rating));
    games.reverse();
    assert_eq!(standings(games)[0], varied);
}

#[test]
fn forfeits_from_the_empty_board_all_count_however_alike_they_are() {
    let mut forfeit = wins(Some("open"), "level:4", "ada", 1, 1).remove(0);
    forfeit.moves.clear();
    forfeit.opening_plies = Some(0);
    assert_eq!(standings(repeats_of(&forfeit, 9))[0].distinct_games, 9);
}

#[test]
fn the_leaderboard_rates_groups_that_never_met_apart_and_leaves_leagues_out() {
    let records = [
        wins(None, "eve", "fay", 9, 1),
        wins(None, "bob", "cy", 2, 2),
        wins(None, "ada", "bob", 2, 3),
        season("open"),
    ];
    let board = leaderboard(records.concat());
    assert_eq!(board.groups, [vec!["ada", "bob", "cy"], vec!["eve", "fay"]]);
    let eve = board.players.iter().find(|player| player.name == "eve").unwrap();
    assert_eq!(*eve, leaderboard(records[0].clone()).players[0]);
}

#[test]
fn the_filters_by_league_opponent_and_result_find_exactly_their_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    let records = [season("open"), wins(None, "ada", "bob", 5, 7), season("class")].concat();
    import(&path, records.clone()).unwrap();
    let connection = database::open(&path).unwrap();
    for (league, opponent, result, expected) in [
        (Some("Class"), None, None, 120),
        (None, Some("bob"), None, 125),
        (None, None, Some(GameResult::Loss), 90),
        (None, None, Some(GameResult::Draw), 0),
        (Some("open"), None, Some(GameResult::Win), 75),
        (Some("open"), Some("bob"), Some(GameResult::Loss), 15),
    ] {
        let filter = Filter {
            player: Some("ada".into()),
            league: league.map(Into::into),
            opponent: opponent.map(Into::into),
            result,
            ..Filter::default()
        };
        let listed: Vec<_> = page(&connection, &filter, 500).unwrap().records.into_iter().rev().collect();
        let scanned: Vec<_> =
            matching_games(&path, filter.clone(), None).unwrap().map(Result::unwrap).collect();
        assert!(listed.len() == expected && listed == scanned, "{filter:?}: {}", listed.len());
    }
    let of_league =
        Filter { variant: Some(Variant::Ultimate), league: Some("open".into()), ..Filter::default() };
    assert_eq!(page(&connection, &of_league, 500).unwrap().records.len(), 124);
}

#[test]
fn pruning_spares_a_league_with_members_unless_asked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    create_class(&path).enroll(&"class".parse().unwrap(), &["ada".parse().unwrap()]).unwrap();
    import(&path, [season("open"), season("class")].concat()).unwrap();
    let before = standings_in(&path, "class");
    let prune = |with_leagues| {
        Prune::plan(&path, "2026-09-03T00:00Z".parse().unwrap(), with_leagues).unwrap().delete().unwrap()
    };
    assert_eq!(prune(false), 60);
    assert_eq!(standings_in(&path, "open"), standings(season("open").split_off(60)));
    assert_eq!(standings_in(&path, "class"), before);
    assert_eq!(prune(true), 60);
    assert_eq!(standings_in(&path, "class")[0].results.games(), 60);
}

#[test]
fn a_record_with_fields_of_its_own_called_league_and_versions_is_kept_whole() {
    let mut fields = serde_json::to_value(&wins(None, "ada", "bob", 1, 1)[0]).unwrap();
    fields["league"] = 3.into();
    fields["versions"] = "mine".into();
    let row = crate::GameRow::from_json(&fields.to_string()).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&row.to_json()).unwrap(), fields);
}

#[test]
fn the_leagues_of_each_schema_open_whole() {
    for fixture in ["store-schema-3.sqlite", "store-schema-4.sqlite"] {
        assert_opens_whole(fixture);
    }
}

#[test]
fn the_tallies_of_schema_3_are_counted_again_by_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    let mut connection = database::open_unmigrated(&path).unwrap();
    crate::schema::migrate(&mut connection, &crate::schema::MIGRATIONS[..3]).unwrap();
    let mut games = repeats_of(&wins(None, "ada", "bob", 1, 1)[0], 8);
    for (image, game) in games.iter_mut().enumerate() {
        game.moves = game.moves.iter().map(|cell| cell.mirrored(9, 9, image)).collect();
        let insert = "INSERT INTO games (id, variant, room, player1, player2, record) VALUES (?, 'ultimate', '', '', '', ?)";
        connection.execute(insert, [&game.id, &serde_json::to_string(game).unwrap()]).unwrap();
    }
    connection
        .execute_batch("INSERT INTO tallies VALUES ('ultimate', 'ada', 'bob', 8, 0, 0, 8, 0, 0)")
        .unwrap();
    drop(connection);
    let board = Tallies::read(&database::open(&path).unwrap(), Variant::Ultimate).unwrap().fit();
    assert_eq!((board.players[0].results.wins, board.players[0].distinct_games), (8, 1));
    assert_eq!(board, leaderboard(games));
}

fn assert_opens_whole(fixture: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata");
    fs::copy(testdata.join(fixture), &path).unwrap();
    // Reading changes nothing, and gives what the migrated file does.
    let read = standings_in(&path, "class");
    assert_eq!(fs::read(&path).unwrap(), fs::read(testdata.join(fixture)).unwrap());
    let connection = database::open(&path).unwrap();
    assert_eq!(standings_in(&path, "class"), read);
    let members = stored::members(&connection, &"class".parse().unwrap()).unwrap();
    assert!(members.contains(&(KeyHash::of("uttt_1ef4n06zxfc07e4qw94jpky9vh"), "ada".parse().unwrap())));
    let table = standings_in(&path, "class");
    assert_eq!(
        table.iter().map(|line| (&*line.name, line.results.games())).collect::<Vec<_>>(),
        [("ada", 4), ("bob", 0)]
    );

    // The stored fingerprints must still be those of their games.
    let record: Record =
        serde_json::from_str(&stored_games(&path).unwrap().last().unwrap().unwrap()).unwrap();
    import(&path, repeats_of(&record, 1)).unwrap();
    let again = standings_in(&path, "class").remove(0);
    assert_eq!((again.results.games(), again.distinct_games), (5, 4));
}
