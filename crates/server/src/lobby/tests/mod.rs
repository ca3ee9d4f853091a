//! The lobby, its rooms and the referee, on a virtual clock.

mod arena;
mod clocks;
mod pairing;
mod people;
mod series;
mod simulation;

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use protocol::{Action, ErrorCode, Hello};
use rand::SeedableRng;
use serde_json::{Value, json};
use uttt_core::Record;

use super::{Lobby, Rights};
use crate::{
    Config, FinishedGame,
    context::{Close, ConnId, Now, Output, Prompt, RoomId},
    mint::Mint,
};

/// A lobby, and a shell that only takes notes.
struct World {
    lobby: Lobby,
    now: Now,
    inboxes: BTreeMap<ConnId, VecDeque<Value>>,
    closed: BTreeMap<ConnId, Close>,
    thinking: BTreeMap<ConnId, Prompt>,
    records: Vec<Record>,
    hosted: Vec<FinishedGame>,
    /// While set, the store answers only when `receipt` is called.
    slow_store: bool,
    receipts_due: VecDeque<(RoomId, String)>,
}

impl World {
    fn new() -> Self {
        Self::with(Config { db: Some("unused".into()), pause_ms: 0, ..Config::default() })
    }

    fn with(config: Config) -> Self {
        let now =
            Now { at: Instant::now(), wall: SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_192_800) };
        Self {
            lobby: Lobby::new(&config, Mint::new(SeedableRng::seed_from_u64(1)), now),
            now,
            inboxes: BTreeMap::new(),
            closed: BTreeMap::new(),
            thinking: BTreeMap::new(),
            records: Vec::new(),
            hosted: Vec::new(),
            slow_store: false,
            receipts_due: VecDeque::new(),
        }
    }

    fn run<T>(&mut self, event: impl FnOnce(&mut Lobby) -> T) -> T {
        self.lobby.advance_to(self.now);
        let result = event(&mut self.lobby);
        while let Some(output) = self.lobby.next_output() {
            match output {
                Output::Send(conns, message) => {
                    for conn in conns.into_iter().flatten() {
                        assert!(!self.closed.contains_key(&conn), "{message:?} after the close");
                        self.inboxes.entry(conn).or_default().push_back(json!(message));
                    }
                }
                Output::Close(conn, why) => {
                    assert_eq!(self.closed.insert(conn, why), None, "closed twice");
                    self.thinking.remove(&conn);
                }
                Output::Think(bot, prompt) => drop(self.thinking.insert(bot, prompt)),
                Output::Store(room, record) => {
                    self.receipts_due.push_back((room, record.id.clone()));
                    self.records.push(*record);
                }
                Output::FinishedGame(_, hosted) => self.hosted.push(*hosted),
                Output::Hire { .. } | Output::Presence(..) => {}
            }
        }
        if !self.slow_store && !self.receipts_due.is_empty() {
            self.receipt(true);
        }
        result
    }

    fn receipt(&mut self, stored: bool) {
        let (room, id) = self.receipts_due.pop_front().unwrap();
        self.run(|lobby| lobby.stored(room, &id, stored));
    }

    fn wait(&mut self, ms: u64) {
        let end = self.now.at + Duration::from_millis(ms);
        while self.now.at < end {
            let next = self.lobby.deadline().map_or(end, |deadline| deadline.min(end));
            self.now = Now { at: next, wall: self.now.wall + (next - self.now.at) };
            self.run(|_| ());
        }
    }

    fn try_join(&mut self, client: &str, query: &str) -> Result<ConnId, ErrorCode> {
        let hello = Hello::parse(json!({ "client": client }).to_string().as_bytes(), query).unwrap();
        self.run(|lobby| lobby.join(&hello, Rights::All)).map_err(|refusal| refusal.code)
    }

    fn agent(&mut self, query: &str) -> ConnId {
        self.try_join("agent", query).unwrap()
    }

    fn human(&mut self, query: &str) -> ConnId {
        self.try_join("human", query).unwrap()
    }

    fn viewer(&mut self, query: &str) -> ConnId {
        self.try_join("frontend", query).unwrap()
    }

    fn say(&mut self, conn: ConnId, message: Value) {
        let text = message.to_string();
        self.run(|lobby| lobby.receive(conn, Action::parse(text.as_bytes()), text.as_bytes()));
    }

    fn play(&mut self, conn: ConnId, x: u8, y: u8) {
        self.say(conn, json!({ "action": "move", "x": x, "y": y }));
    }

    fn resign(&mut self, conn: ConnId) {
        self.say(conn, json!({ "action": "resign" }));
    }

    /// On `classic`, `starter` takes the top row.
    fn win(&mut self, starter: ConnId, other: ConnId) {
        for (conn, x, y) in [(starter, 0, 0), (other, 0, 1), (starter, 1, 0), (other, 1, 1), (starter, 2, 0)]
        {
            self.play(conn, x, y);
        }
    }

    fn drop_link(&mut self, conn: ConnId) {
        self.run(|lobby| lobby.disconnect(conn, None));
    }

    fn leave(&mut self, conn: ConnId) {
        self.run(|lobby| lobby.disconnect(conn, Some(Close::Done("gone"))));
    }

    fn take(&mut self, conn: ConnId) -> Vec<Value> {
        self.inboxes.remove(&conn).unwrap_or_default().into()
    }

    /// The types of the unread messages, or the codes of errors.
    fn heard(&mut self, conn: ConnId) -> Vec<String> {
        let label =
            |message: &Value| message.get("code").unwrap_or(&message["type"]).as_str().unwrap().to_owned();
        self.take(conn).iter().map(label).collect()
    }

    /// The last unread message of this type, which stays unread.
    fn last(&self, conn: ConnId, kind: &str) -> Value {
        let found =
            self.inboxes.get(&conn).and_then(|inbox| inbox.iter().rfind(|message| message["type"] == kind));
        found.unwrap_or_else(|| panic!("no {kind} in {:?}", self.inboxes.get(&conn))).clone()
    }

    fn room_of(&self, conn: ConnId) -> String {
        self.last(conn, "setup")["room"].as_str().unwrap().to_owned()
    }

    fn forget_messages(&mut self) {
        self.inboxes.clear();
    }

    /// The update that the publisher would now send to `conn`.
    fn news_for(&mut self, conn: ConnId) -> Value {
        let updates: Vec<_> =
            self.lobby.take_news().into_iter().filter_map(|room| self.lobby.update(room)).collect();
        json!(updates.iter().find(|(_, audience)| audience.contains(&conn)).expect("no news").0)
    }

    fn rooms(&self) -> Vec<String> {
        self.lobby.summaries(None).map(|summary| summary.room.to_string()).collect()
    }

    /// Each record's winner and reason.
    fn results(&self) -> Value {
        self.records.iter().map(|record| json!([record.winner, record.reason])).collect()
    }
}
