//! Random joins, drops, resumes, bad moves, ticks, stalls and failures, against the promises that must survive
//! them all.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::{Value, json};
use uttt_core::{Game, Reason, Record};

use super::World;
use crate::{
    config::Config,
    ids::ConnId,
    lobby::{Close, CpuUse},
};

const MAX_CONNECTIONS: usize = 12;
const MAX_BOTS: usize = 4;

const ROOMS: [&str; 6] = ["", "", "", "room=lab", "room=main", "room=table-2&seat=2"];
const NAMES: [&str; 4] = ["", "name=ada", "name=bob", "max_games=2"];
const SETTINGS: [&str; 11] = [
    "",
    "",
    "",
    "variant=classic",
    "variant=classic&move_ms=300&first_to=2",
    "variant=classic&position=X../.O./...&pause_ms=200",
    "variant=odds-evens&opponent=random",
    "variant=ultimate-sender&move_ms=900&next_starter=loser",
    "variant=grid:4:3&games=1",
    "variant=classic&bank_ms=900&increment_ms=50",
    "variant=classic&opponent=first&move_ms=100",
];

/// What a player knows, going only by the messages it got.
#[derive(Default)]
struct Client {
    plain: bool,
    both_seats: bool,
    seat: Value,
    turn: u64,
    /// Prompts not yet answered, oldest first.
    prompts: VecDeque<Value>,
    just_refused: bool,
    results: BTreeSet<String>,
}

struct Simulation {
    world: World,
    rng: StdRng,
    clients: BTreeMap<ConnId, Client>,
    tokens: Vec<(String, bool)>,
    /// The turns that were told of each game.
    started: BTreeMap<String, BTreeSet<u64>>,
    /// The games of which the store has said that they are on disk.
    on_disk: BTreeSet<String>,
    /// While set, the store fails every game or does not answer.
    store_is_failing: bool,
    store_is_slow: bool,
}

impl Simulation {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn anyone(&mut self) -> Option<ConnId> {
        self.clients.keys().copied().choose(&mut self.rng)
    }

    fn join(&mut self) {
        let (client, manner) = self
            .pick(&[
                "agent:",
                "agent:",
                "agent:protocol=2&hold_ms=700",
                "human:",
                "human:seat=both",
                "frontend:",
            ])
            .split_once(':')
            .unwrap();
        let query = [self.pick(&ROOMS), self.pick(&NAMES), self.pick(&SETTINGS), manner].join("&");
        if let Ok(conn) = self.world.try_join(client, &query) {
            let plain = client == "agent" && manner.is_empty();
            self.clients
                .insert(conn, Client { plain, both_seats: manner == "seat=both", ..Client::default() });
        }
    }

    fn resume(&mut self) {
        let Some((token, both_seats)) = self.tokens.iter().rev().take(4).choose(&mut self.rng).cloned()
        else {
            return;
        };
        if let Ok(conn) = self.world.try_join("agent", &format!("resume={token}")) {
            self.clients.insert(conn, Client { both_seats, ..Client::default() });
        }
    }

    /// The game and the board that a move from `conn` would now be played on.
    fn facing(&self, conn: ConnId) -> Option<(Value, Value)> {
        let game = self.world.lobby.services.games.of(conn.client)?;
        let state = json!(game.referee.state(self.world.lobby.services.now.at).to_message());
        Some((state["game_id"].clone(), state["board"].clone()))
    }

    fn moves(&self) -> u64 {
        self.world.lobby.metrics().games.moves
    }

    /// However long the server stands still, no game ends, nobody is closed and no clock runs.
    fn stall(&mut self) {
        let snapshot = |world: &World| {
            let services = &world.lobby.services;
            let clock =
                |conn: &ConnId| services.games.of(conn.client)?.referee.clock().time_left(services.now.at);
            (world.records.len(), world.closed.len(), self.clients.keys().map(clock).collect::<Vec<_>>())
        };
        let before = snapshot(&self.world);
        self.world.stall(self.rng.random_range(1100..200_000));
        self.world.run(|_| ());
        assert_eq!(snapshot(&self.world), before, "a stall cost somebody");
    }

    fn store_answers(&mut self) {
        let id = self.world.receipts_due[0].clone();
        let stored = !self.store_is_failing && self.rng.random_ratio(9, 10);
        // A receipt that comes after the result was announced changes nothing.
        if stored && self.world.lobby.services.games.is_storing(&id) {
            self.on_disk.insert(id);
        }
        self.world.receipt(stored);
    }

    fn builtin_acts(&mut self) {
        let Some((bot, prompt)) = self.world.thinking.pop_first() else { return };
        if self.rng.random_ratio(1, 60) {
            return self.world.run(|lobby| lobby.builtin_failed(bot));
        }
        let cell = prompt.position.moves().choose(&mut self.rng).unwrap();
        self.world.run(|lobby| lobby.builtin_moved(bot, cell, prompt.turn, CpuUse::default()));
    }

    /// Answers someone's oldest prompt, however stale it is by now.
    fn answer(&mut self) {
        let waiting = self.clients.iter_mut().filter(|(_, client)| !client.prompts.is_empty());
        let Some((&conn, client)) = waiting.choose(&mut self.rng) else { return };
        let prompt = client.prompts.pop_front().unwrap();
        let plain = client.plain;
        let cell = prompt["valid_actions"].as_array().unwrap().iter().choose(&mut self.rng).unwrap();
        let mut message = json!({ "action": "move", "x": cell[0], "y": cell[1] });
        match self.rng.random_range(0..30) {
            0 | 1 => message["x"] = json!(40),
            2 => message["y"] = json!("4"),
            3 => message["action"] = json!("dance"),
            _ => {}
        }
        if !plain {
            message["turn"] = prompt["turn"].clone();
        }
        for _ in 0..if self.rng.random_ratio(1, 10) { 2 } else { 1 } {
            let facing = self.facing(conn);
            let moves = self.moves();
            self.world.say(conn, message.clone());
            if self.moves() > moves {
                assert_eq!(
                    facing,
                    Some((prompt["game_id"].clone(), prompt["board"].clone())),
                    "a move strayed"
                );
            }
            // Once prompted again, a plain agent's copy would be its answer by definition.
            self.read_messages();
            if self.clients.get(&conn).is_none_or(|client| plain && !client.prompts.is_empty()) {
                break;
            }
        }
    }

    fn something_else(&mut self, conn: ConnId) {
        let message =
            match self.pick(&["resign", "rematch", "seat_bot", "seat_bot", "unseat_bot", "hint", ""]) {
                "" => json!([]),
                action => json!({ "action": action, "player": "random" }),
            };
        let client = self.clients.get_mut(&conn).unwrap();
        if client.plain {
            client.prompts.pop_front();
        }
        self.world.say(conn, message);
    }

    fn step(&mut self) {
        while !self.store_is_slow && !self.store_is_failing && !self.world.receipts_due.is_empty() {
            self.store_answers();
            self.read_messages();
        }
        let conn = self.anyone();
        match (self.rng.random_range(0..100), conn) {
            (0..8, _) => self.join(),
            (8..11, _) => self.resume(),
            (11..14, Some(conn)) => self.world.drop_link(conn),
            (14, Some(conn)) => self.world.leave(conn),
            (15..21, Some(conn)) => self.something_else(conn),
            (21..28, _) => self.world.wait(self.rng.random_range(1..400)),
            (28, _) if self.rng.random_ratio(1, 10) => self.world.wait(31_000),
            (29..40, _) if !self.world.receipts_due.is_empty() => self.store_answers(),
            (40..48, _) => self.builtin_acts(),
            (48, _) => self.stall(),
            (49, _) => self.store_is_failing = self.rng.random_ratio(1, 4),
            _ => self.answer(),
        }
        self.read_messages();
        self.check_pairing();
        self.check_limits();
    }

    fn read_messages(&mut self) {
        for (&conn, client) in &mut self.clients {
            for message in self.world.take(conn) {
                let id = message["game_id"].as_str().unwrap_or_default().to_owned();
                let refused = std::mem::replace(&mut client.just_refused, message["type"] == "error");
                match message["type"].as_str().unwrap() {
                    "setup" => {
                        assert!(
                            !client.plain || client.prompts.is_empty(),
                            "a new seat in the middle of a thought"
                        );
                        client.seat = message["player_id"].clone();
                        self.tokens.push((message["resume"].as_str().unwrap().into(), client.both_seats));
                    }
                    "state" => {
                        let turn = message["turn"].as_u64().unwrap();
                        assert!(turn > client.turn || refused && turn == client.turn, "a turn was repeated");
                        assert!(!client.results.contains(&id), "a state for a finished game");
                        client.turn = turn;
                        self.started.entry(id).or_default().insert(turn);
                        if client.both_seats || message["current_turn"] == client.seat {
                            assert!(!client.plain || client.prompts.is_empty(), "a prompt was doubled");
                            client.prompts.push_back(message);
                        }
                    }
                    "game_over" => {
                        assert_eq!(message["stored"] == true, self.on_disk.contains(&id), "stored is untrue");
                        assert!(client.results.insert(id), "a result was told twice");
                    }
                    _ => {}
                }
            }
        }
        self.clients.retain(|conn, _| !self.world.closed.contains_key(conn));
    }

    /// Two players who named no room and want the same never both sit alone.
    fn check_pairing(&self) {
        let alone = self.world.lobby.rooms.waiting_alone(&self.world.lobby.services);
        assert!(alone.iter().enumerate().all(|(i, settings)| !alone[..i].contains(settings)), "two wait");
    }

    fn check_limits(&self) {
        let metrics = self.world.lobby.metrics();
        assert!(
            metrics.connections + metrics.held <= MAX_CONNECTIONS && metrics.builtins <= MAX_BOTS,
            "{metrics:?}"
        );
        assert!(metrics.rooms <= MAX_CONNECTIONS + 1, "{metrics:?}");
        assert_eq!(metrics.connections, self.clients.len());
    }

    fn finish(mut self, by_shutdown: bool) -> Vec<Record> {
        if by_shutdown {
            self.world.run(|lobby| lobby.shut_down(Close::Shutdown));
        } else {
            for conn in self.clients.keys() {
                self.world.drop_link(*conn);
            }
            self.world.wait(12_000);
        }
        let lobby = &self.world.lobby;
        assert!(lobby.rooms.is_empty() && lobby.services.clients.is_empty());
        assert_eq!(lobby.rooms(), 0);
        assert!(lobby.services.games.is_empty() && lobby.deadline().is_none());

        let ended: BTreeSet<_> = self.world.records.iter().map(|record| record.id.clone()).collect();
        assert_eq!(ended.len(), self.world.records.len(), "a game ended twice");
        // A game that a person leaves before moving is aborted, and has no record.
        let unrecorded: Vec<_> = self.started.iter().filter(|(id, _)| !ended.contains(*id)).collect();
        let total: u64 = lobby.services.games.totals().by_reason.values().sum();
        assert!(unrecorded.len() <= total as usize - ended.len(), "a game never ended");
        assert!(unrecorded.iter().all(|(_, turns)| turns.len() <= 2), "a game that was played has no record");
        for record in &self.world.records {
            assert!(record.replay().is_ok() && record.times_ms.len() == record.moves.len(), "{record:?}");
            let loser = record
                .winner
                .and_then(|outcome| outcome.winner())
                .map(|seat| &record.players[seat.opponent()]);
            let builtin_lost = loser.is_some_and(|name| name == "random" || name == "first");
            assert!(
                !builtin_lost || record.reason.is_on_the_board(),
                "a built-in player forfeited: {record:?}"
            );
            let overran = record.move_ms > 0 && record.times_ms.iter().any(|ms| *ms >= record.move_ms);
            assert!(!record.rated || !overran && record.reason != Reason::Aborted, "rated: {record:?}");
        }
        self.world.records
    }
}

/// `UTTT_SIMULATIONS=5000` runs more seeds.
#[test]
fn the_promises_hold_under_random_events() {
    let mut reasons = BTreeSet::new();
    for seed in 0..std::env::var("UTTT_SIMULATIONS").map_or(40, |seeds| seeds.parse().unwrap()) {
        println!("seed {seed}");
        let mut world =
            World::with(Config { max_connections: MAX_CONNECTIONS, max_bots: MAX_BOTS, ..World::config() });
        world.slow_store = true;
        let mut simulation = Simulation {
            world,
            rng: StdRng::seed_from_u64(seed),
            clients: BTreeMap::new(),
            tokens: Vec::new(),
            started: BTreeMap::new(),
            on_disk: BTreeSet::new(),
            store_is_failing: false,
            store_is_slow: seed % 2 == 0,
        };
        for _ in 0..2000 {
            simulation.step();
        }
        reasons.extend(simulation.finish(seed % 3 == 0).iter().map(|record| record.reason.as_str()));
    }
    let expected = ["aborted", "disconnect", "full", "illegal_moves", "line", "resign", "timeout"];
    assert!(reasons.is_superset(&expected.into()), "the simulation reached only {reasons:?}");
}
