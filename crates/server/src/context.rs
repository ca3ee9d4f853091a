//! What the lobby and its rooms share: the time, the outputs they owe the shell, and who is connected.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use engine::Spec;
use protocol::{ErrorCode, Refusal, ServerMessage};
use uttt_core::{Position, Record};

use crate::{
    mint::Mint,
    room::{FinishedGame, Presence},
};

/// Refused messages in a row after which a client is closed.
const FLOOD: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub at: Instant,
    pub wall: SystemTime,
}

/// A connection that has said hello, or a built-in player. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnId(u64);

/// Rooms are numbered in the order they were opened. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TicketId(pub u64);

/// Why the server closes a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Close {
    /// The client has played all it came for.
    Done(&'static str),
    Shutdown,
    Refused(ErrorCode),
    Flood,
    TooBig,
    NotUtf8,
    NeverAnswered,
    NotReading,
}

impl Close {
    pub fn code_and_reason(self) -> (u16, String) {
        match self {
            Self::Done(why) => (1000, why.into()),
            Self::Shutdown => (1001, "the server is stopping".into()),
            Self::Refused(code @ (ErrorCode::ServerFull | ErrorCode::Busy)) => (1013, code.to_string()),
            Self::Refused(code) => (1008, code.to_string()),
            Self::Flood => (1008, format!("{FLOOD} refused messages in a row")),
            Self::TooBig => (1009, "a message may have at most 16 KiB".into()),
            Self::NotUtf8 => (1007, "a text frame must be UTF-8".into()),
            Self::NeverAnswered => (1008, "no answer for 30 s after the game ended".into()),
            Self::NotReading => (1008, "too many unread messages".into()),
        }
    }
}

/// A prompt for a built-in player.
#[derive(Clone, Copy, Debug)]
pub struct Prompt {
    pub position: Position,
    pub turn: u64,
    pub time_left: Option<Duration>,
    /// Whether to move no faster than a person can follow.
    pub paced: bool,
}

/// Something for the shell to do.
#[derive(Debug)]
pub enum Output {
    /// One message for one or two connections, to be serialised once.
    Send([Option<ConnId>; 2], ServerMessage),
    /// The lobby has forgotten this connection or built-in player.
    Close(ConnId, Close),
    Hire {
        bot: ConnId,
        spec: Spec,
        seed: u64,
    },
    Think(ConnId, Prompt),
    /// The room waits for `Lobby::stored`, for a second at most.
    Store(RoomId, Box<Record>),
    Presence(TicketId, Presence),
    FinishedGame(RoomId, Box<FinishedGame>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Watches this room, or with none, whichever is featured.
    Viewer {
        room: Option<RoomId>,
        may_act: bool,
    },
    Player(RoomId),
}

#[derive(Debug)]
pub struct Conn {
    pub role: Role,
    pub refused_in_a_row: u32,
}

/// Running totals for `/metrics`.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub moves: u64,
    pub refusals: u64,
    pub updates: u64,
    pub not_stored: u64,
    pub games: BTreeMap<&'static str, u64>,
}

#[derive(Debug)]
pub struct Context {
    pub now: Now,
    pub outputs: VecDeque<Output>,
    pub conns: HashMap<ConnId, Conn>,
    /// The room in which each resume token has a seat.
    pub resumes: HashMap<String, RoomId>,
    /// The room in which each ticket's holder sits.
    pub holders: HashMap<TicketId, RoomId>,
    /// How many more built-in players may be seated.
    pub spare_bots: usize,
    pub has_store: bool,
    pub mint: Mint,
    pub totals: Totals,
    last_conn: u64,
}

impl Context {
    pub fn new(now: Now, mint: Mint, max_bots: usize, has_store: bool) -> Self {
        Self {
            now,
            outputs: VecDeque::new(),
            conns: HashMap::new(),
            resumes: HashMap::new(),
            holders: HashMap::new(),
            spare_bots: max_bots,
            has_store,
            mint,
            totals: Totals::default(),
            last_conn: 0,
        }
    }

    pub fn connect(&mut self, role: Role) -> ConnId {
        self.last_conn += 1;
        self.conns.insert(ConnId(self.last_conn), Conn { role, refused_in_a_row: 0 });
        ConnId(self.last_conn)
    }

    pub fn send(&mut self, conn: ConnId, message: ServerMessage) {
        self.outputs.push_back(Output::Send([Some(conn), None], message));
    }

    pub fn refuse(&mut self, conn: ConnId, refusal: Refusal) {
        self.totals.refusals += 1;
        self.conns.entry(conn).and_modify(|conn| conn.refused_in_a_row += 1);
        self.send(conn, ServerMessage::Error(refusal));
    }

    /// Ends a connection's run of refused messages.
    pub fn accept(&mut self, conn: ConnId) {
        self.conns.entry(conn).and_modify(|conn| conn.refused_in_a_row = 0);
    }

    pub fn is_flooding(&self, conn: ConnId) -> bool {
        self.conns.get(&conn).is_some_and(|conn| conn.refused_in_a_row >= FLOOD)
    }

    pub fn close(&mut self, conn: ConnId, why: Close) {
        if self.conns.remove(&conn).is_some() {
            self.outputs.push_back(Output::Close(conn, why));
        }
    }

    pub fn can_hire(&self, bots: usize) -> Result<(), Refusal> {
        let why = "All of the server's built-in players are in games. Try again in a moment.";
        if bots <= self.spare_bots { Ok(()) } else { Err(Refusal::new(ErrorCode::Busy, why)) }
    }
}
