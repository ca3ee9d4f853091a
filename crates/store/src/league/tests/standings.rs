use super::*;

#[test]
fn each_bots_latest_established_version_is_rated_on_the_level_scale_whatever_the_order_of_the_games() {
    let mut records = [
        season("open"),
        wins(Some("open"), "bob@old", "level:3", 20, 7),
        wins(Some("open"), "level:4", "bob@old", 20, 8),
    ]
    .concat();
    records.sort_by_key(|game| game.versions.as_ref().unwrap().iter().any(|(_, version)| version == "new"));
    let table = standings(records.clone());
    let [ada, bob] = &table[..] else { panic!("{table:?}") };
    assert_eq!(
        (bob.details.version.as_deref(), bob.details.newer_version.as_deref()),
        (Some("old"), Some("new"))
    );
    assert_eq!(
        (ada.rank, bob.rank, ada.results.to_string()),
        (Some(1), Some(2), "75 won, 0 drawn, 45 lost".into())
    );
    assert!(
        (ada.rating.rating - 920.0).abs() < 25.0 && (bob.rating.rating - 750.0).abs() < 25.0,
        "{table:?}"
    );
}

#[test]
fn the_order_in_which_games_are_stored_moves_no_rating() {
    let mut records = season("open");
    let ratings =
        |records| standings(records).iter().map(|line| (line.rated(), line.rank)).collect::<Vec<_>>();
    let expected = ratings(records.clone());
    assert_eq!(expected[0].0.unwrap().rating, 920.0);
    records.shuffle(&mut StdRng::seed_from_u64(1));
    assert_eq!(ratings(records), expected);
}

#[test]
fn a_bot_has_no_rating_and_no_rank_until_its_games_show_something() {
    let db = Db::with_class();
    ["cy", "di", "eve"].into_iter().for_each(|member| db.enroll(member));
    db.play(even("eve", "level:1", 15, 1));
    db.play(wins(Some("class"), "level:4", "ada", 2, 3));
    db.play(wins(Some("class"), "level:8", "bob", 60, 4));
    db.play(wins(Some("class"), "cy", "eve", 60, 5));
    let table = db.table().players;
    let lines: Vec<_> = table.iter().map(|line| (&*line.name, line.rank, line.rated().is_some())).collect();
    assert_eq!(
        lines,
        [
            ("eve", Some(1), true),
            ("ada", None, false),
            ("bob", None, false),
            ("cy", None, false),
            ("di", None, false)
        ]
    );

    db.play(wins(Some("class"), "di", "level:8", 30, 6));
    assert!(db.rating("di") > 2060.0);
}

#[test]
fn the_latest_version_is_so_by_the_servers_count_and_not_by_its_clock_or_the_order_of_storing() {
    let db = Db::with_class();
    let mut games =
        db.numbered([even("ada@first", "level:2", 20, 20), even("ada@second", "level:5", 20, 1)].concat());
    games.reverse();
    import(&db.path, games).unwrap();
    assert_eq!(db.rating("ada"), 1250.0);
    db.play(even("ada@first", "level:2", 1, 5));
    assert_eq!(db.rating("ada"), 310.0);
    let all = LeagueReader::open(&db.path).unwrap().standings(&class(), true).unwrap().players;
    let lines: Vec<_> = all.iter().map(|line| (line.details.version.as_deref(), line.rank)).collect();
    assert_eq!(lines, [(Some("second"), None), (Some("first"), Some(1)), (None, None)]);
}

#[test]
fn a_bot_that_changes_under_one_version_is_rated_as_it_is_now_and_flagged() {
    let db = Db::with_class();
    db.play(even("ada", "level:2", 150, 1));
    assert!(!db.flags().contains(&"ada jump".into()));
    db.play(even("ada", "level:5", 10, 3));
    assert_eq!(db.rating("ada"), 310.0);
    db.play(even("ada", "level:5", 10, 5));
    let ada = db.line("ada");
    assert_eq!(
        (db.rating("ada"), ada.results.games(), ada.details.rated_since.is_some()),
        (1250.0, 340, true)
    );
    assert!(db.flags().contains(&"ada jump".into()));
}

#[test]
fn a_friend_who_throws_games_under_many_versions_lifts_nobody_and_is_flagged() {
    let db = Db::with_class();
    db.play(even("ada", "level:4", 30, 1));
    for version in 0..10 {
        let friend = format!("bob@{version}");
        db.play(
            [even(&friend, "level:6", 15, 3), wins(Some("class"), "ada", &friend, 30, 5 + version)].concat(),
        );
    }
    assert_eq!((db.rating("ada"), db.rating("bob")), (920.0, 1530.0));
    let flags = db.flags();
    assert!(
        ["ada one_sided", "bob one_sided", "bob resignations"]
            .iter()
            .all(|flag| flags.contains(&flag.to_string())),
        "{flags:?}"
    );
}

#[test]
fn only_the_play_of_best_is_flagged_as_such() {
    let db = Db::with_class();
    for (member, spec) in [("ada", "best:iters=300"), ("bob", "level:5")] {
        let game = |(seed, mut record): (u64, Record)| {
            let build = |spec: &str| {
                spec.parse::<engine::Spec>().unwrap().build(Variant::Ultimate, seed, Default::default())
            };
            let mut bots = Seats::from_fn(|_| build(spec).unwrap());
            let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
            record.moves[..4].iter().for_each(|&cell| sheet.play(cell).unwrap());
            while sheet.moves().len() < 36 {
                let position = *sheet.position();
                sheet.play(bots[position.to_move()].choose(&position, &Default::default()).unwrap()).unwrap();
            }
            (record.moves, record.opening_plies) = (sheet.moves().into(), Some(4));
            record
        };
        db.play((0..).zip(wins(Some("class"), member, "level:8", 16, 1)).map(game).collect());
    }
    assert_eq!(db.flags(), ["ada matches_best"]);
}

#[test]
fn long_standings_come_a_page_at_a_time() {
    let db = Db::with_class();
    let names: Vec<_> = (0..10).map(|number| name(&format!("Zoë {number}"))).collect();
    db.admin().enroll(&class(), [&[], &names], |_| Ok(())).unwrap();
    let fit = Fit::empty(db.charter());
    let page = |search, after| {
        serde_json::json!(fit.table(&[], Finality::Running, Paging { search, after, limit: 4 }))
    };
    let [first, last] = [page("", 0), page(" zoe\u{308}", 8)];
    assert_eq!((&first["next"], &first["total"]), (&"4".into(), &12.into()));
    assert_eq!((&last["players"][1]["name"], last["next"].is_null()), (&"Zoë 9".into(), true));
}

#[test]
fn a_repeated_game_is_counted_but_is_no_evidence() {
    let records = season("open");
    let mut expected = standings(records.clone()).remove(0);
    expected.results.wins += 200;
    let after = standings([repeats_of(&records[0], 200), records].concat()).remove(0);
    assert_eq!(after, expected);

    let once = wins(None, "ada", "bob", 1, 1);
    let [once, often] =
        [once.clone(), repeats_of(&once[0], 200)].map(|records| leaderboard(records).players.remove(0));
    assert_eq!((often.results.wins, often.rating), (200, once.rating));
}

#[test]
fn a_line_is_one_game_however_it_ends_and_in_whatever_order() {
    let first = wins(Some("open"), "ada", "level:4", 1, 9).remove(0);
    let mut games = repeats_of(&first, 10);
    for (image, game) in games.iter_mut().enumerate() {
        let mut sheet = game.replay().unwrap();
        sheet.play(sheet.position().moves().cycle().nth(image).unwrap()).unwrap();
        game.moves = sheet.moves().iter().map(|cell| cell.mirrored(9, 9, image % 8)).collect();
    }
    games[0].winner = first.winner.and_then(Outcome::winner).map(|winner| Outcome::Win(winner.opponent()));
    let line = |games: Vec<Record>| standings([games, season("open")[..60].to_vec()].concat()).remove(0);
    let [once, varied] = [vec![first], games.clone()].map(line);
    assert_eq!((varied.results.games(), varied.distinct_games, varied.rated()), (70, 61, once.rated()));
    assert!(once.rated().unwrap().rating > 920.0);
    games.reverse();
    assert_eq!(line(games), varied);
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
        let listed: Vec<_> =
            page(&connection, &filter, &Visible::All, 500).unwrap().records.into_iter().rev().collect();
        let scanned: Vec<_> =
            matching_games(&path, filter.clone(), None).unwrap().map(Result::unwrap).collect();
        assert!(listed.len() == expected && listed == scanned, "{filter:?}: {}", listed.len());
    }
    let of_league =
        Filter { variant: Some(Variant::Ultimate), league: Some("open".into()), ..Filter::default() };
    assert_eq!(page(&connection, &of_league, &Visible::All, 500).unwrap().records.len(), 124);
}

#[test]
fn the_filter_by_version_is_of_the_player_and_not_of_the_opponent() {
    let db = Db::empty();
    let games = [
        wins(Some("open"), "ada@2", "bob", 3, 1),
        wins(Some("open"), "ada", "bob@2", 5, 2),
        wins(None, "ada", "bob", 7, 3),
    ];
    import(&db.path, games.concat()).unwrap();
    let filter = Filter { player: Some("ada".into()), version: Some("2".into()), ..Filter::default() };
    let listed = page(&database::open(&db.path).unwrap(), &filter, &Visible::All, 50).unwrap().records;
    assert_eq!((listed.len(), matching_games(&db.path, filter, None).unwrap().count()), (3, 3));
}

#[test]
fn a_reader_finds_no_game_and_no_name_of_a_league_that_it_may_not_see() {
    let db = Db::empty();
    let games = [
        wins(Some("open"), "eve", "ada", 2, 1),
        wins(Some("class"), "ada", "bob", 3, 2),
        wins(None, "eve", "fay", 4, 3),
    ];
    import(&db.path, games.concat()).unwrap();
    let connection = database::open(&db.path).unwrap();
    let stranger = Visible::Only(vec!["open".into()]);
    let text = |text: &str| Some(text.to_owned());
    for (filter, expected) in [
        (Filter::default(), [9, 6]),
        (Filter { player: text("ada"), ..Filter::default() }, [5, 2]),
        (Filter { player: text("bob"), result: Some(GameResult::Loss), ..Filter::default() }, [3, 0]),
        (Filter { player: text("ada"), opponent: text("bob"), ..Filter::default() }, [3, 0]),
        (Filter { league: text("CLASS"), ..Filter::default() }, [3, 0]),
        (Filter { variant: Some(Variant::Ultimate), needs_moves: true, ..Filter::default() }, [9, 6]),
    ] {
        for (visible, expected) in [&Visible::All, &stranger].into_iter().zip(expected) {
            assert_eq!(
                page(&connection, &filter, visible, 50).unwrap().records.len(),
                expected,
                "{filter:?}"
            );
            assert_eq!(queries::count(&connection, &filter, visible, 50).unwrap() as usize, expected);
        }
    }
    assert_eq!(queries::players(&connection, "", &stranger, 9).unwrap(), ["ada", "eve", "fay"]);
}

#[test]
fn pruning_spares_a_league_with_members_unless_asked() {
    let db = Db::with_class();
    let path = db.path.clone();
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
    for fixture in
        ["store-schema-3.sqlite", "store-schema-4.sqlite", "store-schema-5.sqlite", "store-schema-6.sqlite"]
    {
        assert_opens_whole(fixture);
    }
    let db = Db::empty();
    fs::copy(testdata("store-schema-5.sqlite"), &db.path).unwrap();
    assert!(
        LeagueReader::open(&db.path).unwrap().standings(&"past".parse().unwrap(), false).unwrap().is_final
    );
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
    fs::copy(testdata(fixture), &path).unwrap();
    // Reading changes nothing, and gives what the migrated file does.
    let read = standings_in(&path, "class");
    assert_eq!(fs::read(&path).unwrap(), fs::read(testdata(fixture)).unwrap());
    let connection = database::open(&path).unwrap();
    assert_eq!(standings_in(&path, "class"), read);
    let members = Vec::from_iter(Charter::read(&connection, &class()).unwrap().unwrap().members());
    assert!(members.contains(&(KeyHash::of("uttt_1ef4n06zxfc07e4qw94jpky9vh"), "ada".parse().unwrap())));
    let table = standings_in(&path, "class");
    assert_eq!(
        table.iter().map(|line| (&*line.name, line.results.games())).collect::<Vec<_>>(),
        [("ada", 4), ("bob", 0)]
    );

    let lines = |connection: &rusqlite::Connection| {
        let all = "SELECT group_concat(format('%s %s %s %s %d %s', variant, league, starter, second, half_points, hex(moves))) FROM game_lines";
        connection.query_row(all, [], |row| row.get::<_, String>(0)).unwrap()
    };
    let rebuilt = folder.path().join("rebuilt.db");
    import(&rebuilt, games_in(&path)).unwrap();
    assert_eq!(lines(&connection), lines(&database::open(&rebuilt).unwrap()));

    // The stored fingerprints must still be those of their games.
    let record: Record =
        games_in(&path).into_iter().rfind(|game| game.league.as_deref() == Some("class")).unwrap();
    import(&path, repeats_of(&record, 1)).unwrap();
    let again = standings_in(&path, "class").remove(0);
    assert_eq!((again.results.games(), again.distinct_games), (5, 4));
}
