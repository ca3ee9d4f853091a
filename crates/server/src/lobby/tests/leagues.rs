use std::{collections::BTreeSet, sync::Arc};

use rand::{RngExt, rngs::StdRng};
use store::league::LeagueSettings;
use uttt_core::{Outcome, Player, Reason, TimeControl, Variant};

use super::*;
use crate::lobby::LeagueTerms;

const DAY: Duration = Duration::from_secs(86_400);

impl World {
    /// With `open`, and with `class`, which ends in a day. A member's key is `key-NAME`.
    fn with_leagues(max_bots: usize) -> Self {
        let mut world = Self::with(Config { max_bots, ..Self::config() });
        world.set_members(&["ada", "bob"]);
        world
    }

    pub(super) fn set_members(&mut self, members: &[&str]) {
        let league = |name: &str, ends, members: &[&str]| {
            let time_control = TimeControl::per_move(20_000);
            let terms = LeagueTerms {
                settings: LeagueSettings {
                    ends,
                    ..LeagueSettings::new(name.parse().unwrap(), Variant::Classic, time_control)
                },
                is_private: !members.is_empty(),
                members: members
                    .iter()
                    .map(|name| (KeyHash::of(&format!("key-{name}")), name.parse().unwrap()))
                    .collect(),
                openings: LeagueTerms::find_openings(Variant::Classic, 1),
            };
            (Arc::new(terms), 0)
        };
        let terms =
            [league("class", (self.now.wall + DAY).try_into().ok(), members), league("open", None, &[])];
        self.run(|lobby| lobby.set_leagues(&terms));
    }

    /// Ada and Bob, in their first game. With no levels, they meet at once.
    pub(super) fn class_game(options: &str) -> (Self, [ConnId; 2]) {
        let mut world = Self::with_leagues(0);
        let bots = ["ada", "bob"].map(|name| world.agent(&format!("key=key-{name}&{options}")));
        (world, bots)
    }

    pub(super) fn is_on_turn(&self, conn: ConnId) -> bool {
        let game = self.lobby.services.games.of(conn.client);
        game.is_some_and(|game| game.seat_of(conn.client) == game.referee.to_move())
    }

    /// Plays on until there are this many records.
    pub(super) fn play_until(&mut self, records: usize, bots: &[ConnId]) {
        while self.records.len() < records {
            match bots.iter().find(|bot| self.is_on_turn(**bot)) {
                Some(bot) => self.play_any(*bot),
                None if self.thinking.is_empty() => self.wait(100),
                None => self.builtin_moves(CpuUse::default()),
            }
        }
    }

    /// Each record's loser and reason.
    fn losers(&self) -> Value {
        let loser = |record: &Record| Some(record.players[record.winner?.winner()?.opponent()].clone());
        self.records.iter().map(|record| json!([loser(record), record.reason])).collect()
    }

    fn name_of(&self, conn: ConnId) -> Value {
        self.last(conn, "setup")["name"].clone()
    }
}

#[test]
fn a_lone_bot_plays_a_level_at_once_from_both_sides_of_one_opening() {
    let mut world = World::with_leagues(4);
    let bot = world.agent("league=open&name=ada&version=2b");
    assert!(world.lobby.services.games.of(bot.client).is_some());
    world.play_until(2, &[bot]);
    let [first, second] = &world.records[..] else { panic!() };
    assert!(first.players.iter().any(|(_, name)| name.starts_with("level:")));
    assert_eq!(
        [&first.players[Player::X], &first.players[Player::O]],
        [&second.players[Player::O], &second.players[Player::X]]
    );
    assert_eq!((first.opening_plies, &first.moves[..2]), (Some(2), &second.moves[..2]));
    for record in [first, second] {
        let (seat, _) = record.players.iter().find(|(_, name)| *name == "ada").unwrap();
        assert_eq!(record.versions.as_ref().unwrap()[seat], "2b");
        assert!(record.rated && record.league.as_deref() == Some("open"));
    }
}

#[test]
fn the_operators_shortest_pause_holds_between_pairs() {
    let mut world = World::with(Config { min_pause_ms: 500, ..World::config() });
    world.set_members(&[]);
    let bot = world.agent("league=open&name=ada");
    world.play_until(2, &[bot]);
    world.wait(999);
    assert!(world.lobby.services.games.of(bot.client).is_none());
    world.wait(2);
    assert!(world.lobby.services.games.of(bot.client).is_some());
}

#[test]
fn a_bot_that_takes_no_openings_starts_from_the_empty_board() {
    let (mut world, bots) = World::class_game("openings=false");
    world.play_until(1, &bots);
    assert_eq!(world.records[0].opening_plies, Some(0));
}

#[test]
fn only_the_right_key_or_a_free_name_gets_in() {
    let mut world = World::with_leagues(4);
    world.agent("league=open&name=ada");
    for (query, code) in [
        ("league=open&name=ada", ErrorCode::NameTaken),
        ("league=open", ErrorCode::BadHello),
        ("league=open&name=level:3", ErrorCode::BadHello),
        ("league=other&name=eve", ErrorCode::BadHello),
        ("league=class&name=ada", ErrorCode::Unauthorized),
        ("key=key-eve", ErrorCode::Unauthorized),
        ("league=other&key=key-ada", ErrorCode::Unauthorized),
        ("key=key-ada&record=false", ErrorCode::RoomMismatch),
        ("key=key-ada&opponent=random", ErrorCode::RoomMismatch),
        ("key=key-ada&move_ms=0", ErrorCode::RoomMismatch),
    ] {
        assert_eq!(world.try_join("agent", query), Err(code), "{query}");
    }
    assert_eq!(
        world.try_join_with(Rights::NoToken, "agent", "league=open&name=eve"),
        Err(ErrorCode::Unauthorized)
    );
    let member = world.try_join_with(Rights::NoToken, "agent", "key=key-bob&name=ada").unwrap();
    assert_eq!(world.name_of(member), "bob");
}

#[test]
fn leaving_loses_the_game_and_the_rest_of_its_pair() {
    let (mut world, [ada, bob]) = World::class_game("");
    world.leave(ada);
    assert_eq!(world.losers(), json!([["ada", "disconnect"], ["ada", "disconnect"]]));
    assert!(
        world.records.iter().all(|record| record.rated && record.fault.is_some() && record.replay().is_ok())
    );
    assert_eq!(world.heard(bob).iter().filter(|heard| *heard == "game_over").count(), 2);
}

#[test]
fn leaving_between_the_games_of_a_pair_loses_the_second() {
    let (mut world, [ada, bob]) = World::class_game("");
    world.slow_store = true;
    world.resign(bob);
    world.leave(ada);
    world.receipt(true);
    assert_eq!(world.losers(), json!([["bob", "resign"], ["ada", "disconnect"]]));
}

#[test]
fn stalling_loses_the_pair() {
    let (mut world, bots) = World::class_game("");
    let name = world.name_of(bots.into_iter().find(|bot| world.is_on_turn(*bot)).unwrap());
    world.wait(20_001);
    assert_eq!(world.losers(), json!([[name, "timeout"], [name, "timeout"]]));
}

#[test]
fn a_bot_that_came_for_one_game_leaves_with_no_forfeit() {
    let (mut world, bots) = World::class_game("max_games=1&protocol=2");
    world.play_until(1, &bots);
    world.wait(60_000);
    assert_eq!(world.records.len(), 1);
    assert!(world.lobby.leagues.is_empty());
}

#[test]
fn a_dropped_link_has_ten_seconds_to_resume() {
    let (mut world, [ada, _]) = World::class_game("protocol=2&hold_ms=120000");
    let query = world.resume_query(ada);
    world.drop_link(ada);
    world.wait(9_000);
    let ada = world.agent(&query);
    assert_eq!((world.records.len(), world.heard(ada)), (0, vec!["setup".to_owned(), "state".to_owned()]));
    world.drop_link(ada);
    world.wait(10_001);
    assert_eq!(world.losers(), json!([["ada", "disconnect"], ["ada", "disconnect"]]));
}

#[test]
fn a_bot_whose_time_runs_out_while_it_is_away_hears_both_losses_from_the_right_seats() {
    let (mut world, bots) = World::class_game("protocol=2");
    let bot = bots.into_iter().find(|bot| world.is_on_turn(*bot)).unwrap();
    let query = world.resume_query(bot);
    world.wait(15_000);
    world.drop_link(bot);
    world.wait(6_000);
    assert!(world.records.iter().all(|record| record.reason == Reason::Disconnect));
    let bot = world.agent(&query);
    let mut seat = Value::Null;
    let mut losses = 0;
    for message in world.take(bot) {
        match message["type"].as_str().unwrap() {
            "setup" => seat = message["player_id"].clone(),
            "game_over" => losses += usize::from(message["winner"] != seat),
            _ => {}
        }
    }
    assert_eq!(losses, 2);
}

#[test]
fn a_bot_that_keeps_failing_is_rested_until_its_time_is_up_or_it_has_a_new_version() {
    let mut world = World::with_leagues(4);
    for _ in 0..3 {
        let bot = world.agent("key=key-ada");
        world.leave(bot);
    }
    let (online, resting) = world.lobby.bot_status(&"class".parse().unwrap(), &"ada".parse().unwrap());
    assert!(online.is_none() && resting.is_some_and(|why| why.contains("1 min")));
    let bot = world.agent("key=key-ada");
    let notice = world.last(bot, "error")["message"].to_string();
    assert!(notice.contains("1 min") && notice.contains("connection closed"), "{notice}");
    world.wait(59_000);
    assert_eq!(world.heard(bot), ["setup", "rested"]);
    world.wait(1_001);
    assert!(world.heard(bot).contains(&"state".into()));
    world.leave(bot);

    let bot = world.agent("key=key-ada");
    assert!(world.last(bot, "error")["message"].to_string().contains("2 min"));
    let mended = world.agent("key=key-ada&version=2");
    assert!(world.heard(mended).contains(&"state".into()));
    assert!(matches!(world.closed[&bot], Close::Done(_)));
}

#[test]
fn the_servers_stall_or_stop_and_a_new_key_cost_nobody_a_game() {
    let events: [fn(&mut World); 3] = [
        |world| world.stall(30_000),
        |world| world.run(|lobby| lobby.shut_down(Close::Shutdown)),
        |world| world.set_members(&["bob"]),
    ];
    for event in events {
        let (mut world, bots) = World::class_game("");
        event(&mut world);
        // As after a stall, when links that gave up meanwhile are found closed.
        for bot in bots {
            world.drop_link(bot);
        }
        world.wait(60_000);
        assert_eq!(world.results(), json!([[null, "aborted"]]));
    }
}

#[test]
fn a_replaced_key_closes_its_bot_and_no_other() {
    let (mut world, [ada, bob]) = World::class_game("");
    world.set_members(&["bob"]);
    assert_eq!(world.last(ada, "error")["code"], "unauthorized");
    assert_eq!((world.closed.get(&ada), world.closed.get(&bob)), (Some(&Close::Revoked), None));
}

#[test]
fn at_the_end_games_are_void_and_nobody_gets_in() {
    let (mut world, bots) = World::class_game("");
    world.now.wall += DAY - Duration::from_secs(10);
    world.wait(9_900);
    let played = world.records.len();
    world.wait(200);
    assert!(world.records[played..].iter().all(|record| record.winner.is_none()));
    for bot in bots {
        assert_eq!(world.last(bot, "error")["code"], "league_ended");
        assert!(matches!(world.closed[&bot], Close::Done(_)));
    }
    assert_eq!(world.try_join("agent", "key=key-ada"), Err(ErrorCode::LeagueEnded));
}

#[test]
fn somebody_who_sits_in_a_pairs_room_does_not_stop_its_second_game() {
    let (mut world, bots) = World::class_game("protocol=2");
    let room = world.room_of(bots[0]);
    let query = world.resume_query(bots[0]);
    world.drop_link(bots[0]);
    world.resign(bots[1]);
    world.agent(&format!("room={room}"));
    let back = world.agent(&query);
    assert!(world.lobby.services.games.of(back.client).is_some());
    assert_ne!(world.room_of(back), room);
}

#[test]
fn whatever_bots_do_every_pair_is_settled_and_nothing_is_left_behind() {
    for seed in 0..20 {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut world = World::with_leagues(4);
        let mut bots: Vec<ConnId> = Vec::new();
        for _ in 0..3000 {
            bots.retain(|bot| !world.closed.contains_key(bot));
            let bot = bots.get(rng.random_range(0..bots.len().max(1))).copied();
            match (rng.random_range(0..100), bot) {
                (0..4, _) => {
                    let [name, version, protocol] = [6, 3, 2].map(|most| rng.random_range(1..=most));
                    let query = format!("league=open&name=bot-{name}&version={version}&protocol={protocol}");
                    bots.extend(world.try_join("agent", &query));
                }
                (4, Some(bot)) => world.leave(bot),
                (5, Some(bot)) => {
                    let query = world.resume_query(bot);
                    world.drop_link(bot);
                    world.wait(rng.random_range(0..12_000));
                    bots.extend(world.try_join("agent", &query));
                }
                (6, Some(bot)) => world.say(bot, json!("nonsense")),
                (7..12, _) => world.wait(rng.random_range(0..3000)),
                (12..40, _) if !world.thinking.is_empty() => world.builtin_moves(CpuUse::default()),
                (_, Some(bot)) if world.is_on_turn(bot) => world.play_any(bot),
                _ => {}
            }
        }
        for bot in bots {
            world.leave(bot);
        }
        world.wait(60_000);
        let lobby = &world.lobby;
        assert!(
            lobby.leagues.is_empty() && lobby.rooms.is_empty() && lobby.services.clients.is_empty(),
            "{seed}"
        );

        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for record in &world.records {
            pairs.entry(&record.room).or_default().push(record);
        }
        assert!(pairs.len() > 20, "{seed}");
        for games in pairs.values().filter(|games| games[0].winner.is_some()) {
            let starters: BTreeSet<_> = games.iter().map(|game| &game.players[Player::X]).collect();
            assert_eq!((games.len(), starters.len()), (2, 2), "{seed}: {games:?}");
            let is_faultless_level = |game: &&Record| match game.winner {
                Some(Outcome::Win(winner)) if game.fault.is_some() => {
                    !game.players[winner.opponent()].starts_with("level:")
                }
                _ => true,
            };
            assert!(games.iter().all(is_faultless_level), "{seed}");
        }
    }
}
