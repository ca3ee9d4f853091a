//! What a match claims, and what it does not.

use serde_json::{Value, json};
use uttt_core::{Game, Outcome, Player, Position, Record, Schedule, Scoresheet, Seats, StableRng, Variant};

use crate::support::*;

/// The verdict, once every figure has been found to be a number in its place.
fn checked_verdict(summary: &Value) -> &str {
    let [low, elo, high, los] =
        ["elo_low", "elo", "elo_high", "los"].map(|key| summary[key].as_f64().unwrap());
    assert!(low + 1.0 < elo && elo + 1.0 < high && (0.0..=1.0).contains(&los), "{summary}");
    let text = summary.to_string().to_lowercase();
    assert!(["nan", "inf", "-0.0,", "-0 ", "+0 "].iter().all(|bad| !text.contains(bad)), "{text}");
    summary["verdict"].as_str().unwrap()
}

#[test]
fn ten_to_nothing_names_the_winner_from_either_side() {
    let quitter = bot("quitter=run", "resign");
    for (players, sign) in [(format!("ada=random {quitter}"), 1.0), (format!("{quitter} ada=random"), -1.0)] {
        let summary = TestDir::new().json(&format!("match {players} --games 10 {LONG_CLOCK}"));
        assert_eq!((results(&summary, "ada"), results(&summary, "quitter")), ([10, 0, 0, 0], [0, 0, 10, 0]));
        assert_contains(checked_verdict(&summary), "ada is stronger than quitter, by at least 112 Elo");
        assert_eq!(summary["elo"], sign * 416.56);
        assert_eq!(summary["players"][0]["name"] == "ada", sign > 0.0);
    }
}

#[test]
fn all_draws_are_too_close_to_call() {
    let summary =
        TestDir::new().json(&format!("match a=perfect b=perfect --variant classic --games 10 {LONG_CLOCK}"));
    assert_eq!(results(&summary, "a"), [0, 10, 0, 0]);
    assert_contains(checked_verdict(&summary), "Too close to call between a and b");
    assert_contains(checked_verdict(&summary), "more games");
    assert_eq!((summary["elo"].to_string(), &summary["los"]), ("0.0".into(), &0.5.into()));
}

#[test]
fn a_single_pair_shows_nothing() {
    let summary =
        TestDir::new().json(&format!("match random {} --games 2 {LONG_CLOCK}", bot("run", "resign")));
    assert_eq!(results(&summary, "random"), [2, 0, 0, 0]);
    assert_contains(checked_verdict(&summary), "Too close to call");
}

#[test]
fn one_game_played_fifty_times_is_one_game() {
    let summary = TestDir::new().json(&format!("match ways first --opening-plies 0 {LONG_CLOCK}"));
    assert_eq!((&summary["games"], &summary["distinct_games"]), (&100.into(), &2.into()));
    assert_contains(
        checked_verdict(&summary),
        "No verdict between ways and first: their 100 games hold only 2 distinct games",
    );
    assert!(checked_verdict(&summary).ends_with("leave out --opening-plies 0."));
    assert!(summary["elo_low"].as_f64() < Some(0.0) && summary["elo_high"].as_f64() > Some(0.0));
}

#[test]
fn wins_go_to_the_bot_and_not_to_the_seat() {
    // Whoever starts wins this one.
    let summary = TestDir::new()
        .json(&format!("match a=first b=first --variant classic --opening-plies 0 --games 6 {LONG_CLOCK}"));
    assert_eq!([results(&summary, "a"), results(&summary, "b")], [[3, 0, 3, 0]; 2]);
}

#[test]
fn a_sequential_test_stops_at_its_decision_and_stays_there() {
    let dir = TestDir::new();
    for (players, result) in [("minimax:depth=3 random", "H1"), ("random minimax:depth=3", "H0")] {
        let line = format!("match {players} --sprt -10,50 --concurrency 3 --out {result} {LONG_CLOCK}");
        let summary = dir.json(&line);
        assert_eq!(summary["sprt"]["result"], result);
        assert!(summary["games"].as_u64().is_some_and(|games| games < 200 && games % 2 == 0), "{summary}");
        assert_eq!(dir.json(&line), summary);
        assert_eq!(dir.json(&format!("report {result}"))["verdict"], summary["verdict"]);
    }
}

#[test]
fn a_bot_that_loses_every_game_by_a_fault_is_called_broken() {
    for others in ["match first", "tournament first", "tournament first next"] {
        let dir = TestDir::new();
        let crashes = if cfg!(windows) { "cmd /c 'set /p a=& exit 3'" } else { "sh -c 'read a; exit 3'" };
        let summary = dir.json(&format!("{others} \"x=stdio:{crashes}\" --games 40 --out m {LONG_CLOCK}"));
        let verdict = summary["verdict"].as_str().unwrap();
        assert_contains(verdict, "x is broken: faults ended");
        assert!(others.ends_with("next") || !verdict.to_lowercase().contains("too close"), "{verdict}");
        assert_eq!([&player(&summary, "x")["broken"], &player(&summary, "first")["broken"]], [true, false]);
        assert_contains(&dir.read("m/report.html"), "<bdi>x</bdi> <span class=\"bad small\">broken");
    }
}

#[test]
fn the_ratings_of_two_players_overlap_exactly_when_their_match_is_too_close() {
    let mut decided = [0, 0];
    for (games, seed) in [10, 12, 20].into_iter().flat_map(|games| (1..=6).map(move |seed| (games, seed))) {
        let dir = TestDir::new();
        let flags = format!("--games {games} --seed {seed} --out m {LONG_CLOCK}");
        let summary = dir.json(&format!("match a=mcts:iters=12 b=random {flags}"));
        let report = dir.json("report m");
        let verdict = checked_verdict(&summary);
        assert_eq!(report["verdict"], verdict);
        assert_contains(&dir.read("m/report.html"), verdict);

        let rating = |name, key: &str| player(&report, name)[key].as_f64().unwrap();
        let least_lead = rating("a", "rating_low") - rating("b", "rating_high");
        assert!((least_lead - summary["elo_low"].as_f64().unwrap()).abs() < 0.02, "{summary}\n{report}");
        assert_eq!(verdict.contains("a is stronger"), least_lead > 0.0);
        decided[usize::from(least_lead > 0.0)] += 1;

        let mut csv = csv::Reader::from_path(dir.path("m/standings.csv")).unwrap();
        let row = csv.records().map(Result::unwrap).find(|row| &row[1] == "a").unwrap();
        assert!((row[9].parse::<f64>().unwrap() - rating("a", "rating_low")).abs() < 0.06);
    }
    assert!(decided[0] > 0 && decided[1] > 0, "{decided:?}");
}

#[test]
fn a_sequential_test_gives_up_on_repeats() {
    let summary = TestDir::new()
        .json(&format!("match first next --variant classic --opening-plies 0 --sprt 0,5 {LONG_CLOCK}"));
    assert_eq!(summary["sprt"]["result"], "undecided");
    assert!(summary["games"].as_u64() < Some(1000));
}

#[test]
fn a_tournament_ranks_its_players_and_gives_all_the_same_openings() {
    let dir = TestDir::new();
    let summary =
        dir.json(&format!("tournament random strong=minimax:depth=3 first --games 20 --out t {LONG_CLOCK}"));
    assert_eq!((&summary["games"], &summary["players"][0]["name"]), (&60.into(), &"strong".into()));
    assert_contains(summary["verdict"].as_str().unwrap(), "strong is first of 3, and stronger than");
    let opening = |game: &Value| game["moves"].as_array().unwrap()[..4].to_vec();
    let openings: Vec<_> = dir.games("t").iter().map(opening).collect();
    assert!(openings.chunks(6).all(|round| round.iter().all(|opening| *opening == round[0])));
    assert_eq!(openings.iter().collect::<std::collections::HashSet<_>>().len(), 10);

    let repeats = dir.json(&format!("tournament ways first next --opening-plies 0 --games 20 {LONG_CLOCK}"));
    assert_contains(
        repeats["verdict"].as_str().unwrap(),
        "no verdict between it and next: their 20 games hold only 2 distinct games",
    );

    let gauntlet = dir.json(&format!("tournament random next first --gauntlet next --games 4 {LONG_CLOCK}"));
    assert_eq!(["next", "first"].map(|name| results(&gauntlet, name)[..3].iter().sum::<u64>()), [8, 4]);
}

#[test]
fn wrong_calls_exit_with_2_and_say_why() {
    for (line, expected) in [
        ("match random mtcs", "mtcs"),
        ("match a=random a=first", "two players are named a"),
        ("match random perfect", "too large"),
        ("match random first --games 0", "--games"),
        ("match random first --increment-ms 100", "give --bank-ms too"),
        ("check random --bank-ms 0 --increment-ms 100", "give --bank-ms too"),
        ("match random first --shard 0/2", "from 1"),
        ("match random first --sprt 5,0", "smaller first"),
        ("match random first --variant classic --opening-plies 9", "--opening-plies"),
        ("match random stdio:bot --variant ultimate-sender", "CodinGame"),
        ("tournament random", "two players"),
        ("tournament random first --gauntlet ada", "no player is named ada"),
        ("tournament --roster none.csv", "none.csv"),
    ] {
        let output = TestDir::new().run(line);
        assert_eq!((output.code, output.out.as_str()), (Some(2), ""), "{line}");
        assert_contains(&output.err, expected);
    }
}

#[test]
fn equals_share_first_place_and_still_have_columns_of_their_own() {
    let dir = TestDir::new();
    let summary = dir.json("tournament a=first b=first c=first --games 4 --out t");
    assert_contains(summary["verdict"].as_str().unwrap(), "a and 2 others share first place of 3");
    assert_contains(&dir.read("t/report.html"), r#"title="b">2</th><th class="cross" title="c">3</th>"#);
}

/// One leg of a pair that `a` wins. Its first 30 plies follow from `line`, in the mirror image `pair % 8`, and the rest
/// from `pair`.
fn won_by_a(pair: u64, leg: u8, line: u64) -> String {
    let seat = Player::BOTH[usize::from(leg)];
    let sheets = (0..).map(|attempt| {
        let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
        let mut rngs = [line, 1000 * pair + attempt].map(StableRng::new);
        while sheet.result().is_none() {
            let mut moves = sheet.position().moves();
            sheet
                .play(moves.nth(rngs[usize::from(sheet.moves().len() >= 30)].below(moves.len())).unwrap())
                .unwrap();
        }
        sheet
    });
    let sheet =
        sheets.take(1000).find(|sheet| sheet.position().outcome() == Some(Outcome::Win(seat))).unwrap();
    let players = Seats::from_fn(|side| if side == seat { "a" } else { "b" }.into());
    let mut record = Record::new(format!("{pair}-{leg}"), players, &sheet);
    record.moves = record.moves.iter().map(|cell| cell.mirrored(9, 9, pair as usize % 8)).collect();
    record.schedule = Some(Schedule { pair, leg, ..Schedule::default() });
    let mut record = json!(record);
    record["sprt"] = "0,50".into();
    format!("{record}\n")
}

#[test]
fn other_endings_mirror_images_and_new_combinations_are_no_new_evidence() {
    let report = |lines: fn(u64) -> [u64; 2]| {
        let dir = TestDir::new();
        let pairs =
            (0..48).flat_map(|pair| [0, 1].map(|leg| won_by_a(pair, leg, lines(pair)[usize::from(leg)])));
        dir.write("games.jsonl", pairs.collect::<String>());
        let summary = dir.json("report games.jsonl");
        let is_open = player(&summary, "a")["rating_low"].as_f64() < Some(0.0);
        (
            summary["distinct_games"].as_u64().unwrap(),
            is_open,
            summary["verdict"].as_str().unwrap().to_owned(),
        )
    };
    let (distinct, is_open, verdict) = report(|pair| [pair, 100 + pair]);
    assert!(distinct == 96 && !is_open && verdict.contains("accepts H1"), "{verdict}");
    for (lines, expected) in [
        ((|_| [1, 2]) as fn(u64) -> [u64; 2], 2),
        (|pair| [pair % 4, 100 + pair / 4], 16),
        (|pair| [1, 100 + pair], 49),
    ] {
        let (distinct, is_open, verdict) = report(lines);
        assert!(distinct == expected && is_open, "{distinct}: {verdict}");
        assert!(verdict.starts_with("No verdict") && verdict.ends_with("is undecided."), "{verdict}");
    }
}

#[test]
fn bots_that_vary_freely_need_no_openings_on_a_large_board_or_a_small_one() {
    for players in
        ["level:3 level:2", "level:3 level:1 --variant classic", "level:3 level:1 --variant grid:7x6:4"]
    {
        let summary = TestDir::new().json(&format!("match {players} --opening-plies 0 {LONG_CLOCK}"));
        assert_contains(checked_verdict(&summary), "level:3 is stronger");
    }
}

#[test]
fn where_faults_end_many_games_they_are_the_story() {
    let dir = TestDir::new();
    // Whichever has the first move gives up first.
    for name in ["a.py", "b.py"] {
        dir.write(name, stdio_script("", "sys.exit(3) if turn > 5 else print(move)"));
    }
    let players = format!("{} {}", python("stdio", "a.py"), python("stdio", "b.py"));
    for command in ["match", "match --sprt 0,10", "tournament"] {
        let summary = dir.json(&format!("{command} {players} --games 12 {LONG_CLOCK}"));
        let verdict = summary["verdict"].as_str().unwrap();
        assert!(
            verdict.starts_with("No verdict") && verdict.contains("faults ended 12 of their 12"),
            "{verdict}"
        );
    }
}

#[test]
fn levels_put_a_tournament_on_their_scale_and_leave_a_match_its_own_lead() {
    let dir = TestDir::new();
    let rating = |summary: &Value, name| {
        ["rating_low", "rating", "rating_high"].map(|key| player(summary, name)[key].as_f64().unwrap())
    };
    // The clock would cut every search of a level short.
    let summary = dir.json(
        "tournament four=level:4 level:2 anyone=random --games 40 --move-ms 1 --first-move-ms 1 --out t",
    );
    assert_eq!([rating(&summary, "four"), rating(&summary, "level:2")], [[920.0; 3], [310.0; 3]]);
    let [low, _, high] = rating(&summary, "anyone");
    assert!(low < 0.0 && 0.0 < high && high < 310.0 && summary["level_scale"] == true, "{summary}");
    assert_eq!(dir.json("report t"), summary);
    assert_eq!(rating(&dir.json("tournament random level:2 --games 4"), "level:2"), [310.0; 3]);

    let lead =
        dir.json(&format!("match level:3 level:2 --games 20 --out m {LONG_CLOCK}"))["elo"].as_f64().unwrap();
    let report = dir.json("report m");
    assert!(
        (rating(&report, "level:3")[1] - lead / 2.0).abs() < 0.02 && report["level_scale"] == false,
        "{report}"
    );
}
