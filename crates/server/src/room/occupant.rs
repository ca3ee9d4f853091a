//! Whoever is in a seat.

use std::time::{Duration, Instant};

use engine::Spec;
use protocol::{Client, Hello, Name, PlayerKind, ServerMessage, Symbol};

use crate::context::{ConnId, Context, Output, Role, RoomId, TicketId};

const DEFAULT_HOLD_MS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An agent that does not echo `turn`, so that any message from it answers its prompt.
    Plain,
    /// A protocol 2 agent.
    Numbered,
    Human,
    /// A built-in player that the room's `opponent` setting asks for.
    House,
    /// A built-in player seated by `seat_bot`.
    Guest,
}

#[derive(Clone, Debug)]
pub enum Link {
    Live(ConnId),
    /// The connection dropped. `missed` is what it is told if it resumes in time.
    Held {
        until: Instant,
        missed: Vec<ServerMessage>,
    },
}

#[derive(Clone, Debug)]
pub struct Occupant {
    pub kind: Kind,
    pub link: Link,
    pub name: Name,
    /// False if the server made the name up.
    pub named: bool,
    pub symbol: Option<Symbol>,
    pub opponent_symbol: Option<Symbol>,
    pub resume: String,
    pub hold: Duration,
    /// It named no room, so the lobby may move it to an opponent.
    pub roams: bool,
    pub ticket: Option<TicketId>,
    pub games_left: Option<u32>,
    /// The lowest `turn` that it has not been sent.
    pub next_turn: u64,
    /// Since when it owes the answer to a prompt whose game has ended.
    pub owes_since: Option<Instant>,
    /// It played the game that is being stored, and has yet to hear the result.
    pub awaits_result: bool,
    pub wants_rematch: bool,
}

impl Occupant {
    fn new(kind: Kind, conn: ConnId, name: Option<Name>, cx: &mut Context) -> Self {
        Self {
            kind,
            link: Link::Live(conn),
            named: name.is_some(),
            name: name.unwrap_or_else(|| cx.mint.name()),
            symbol: None,
            opponent_symbol: None,
            resume: cx.mint.secret(),
            hold: Duration::ZERO,
            roams: false,
            ticket: None,
            games_left: None,
            next_turn: 1,
            owes_since: None,
            awaits_result: false,
            wants_rematch: false,
        }
    }

    pub fn client(hello: &Hello, conn: ConnId, cx: &mut Context) -> Self {
        let kind = match (hello.client, hello.protocol) {
            (Client::Human, _) => Kind::Human,
            (_, Some(2)) => Kind::Numbered,
            _ => Kind::Plain,
        };
        let hold_ms = if kind == Kind::Plain { 0 } else { hello.hold_ms.unwrap_or(DEFAULT_HOLD_MS) };
        Self {
            symbol: hello.symbol.clone(),
            opponent_symbol: hello.opponent_symbol.clone(),
            hold: Duration::from_millis(hold_ms.into()),
            roams: hello.room.is_none(),
            games_left: hello.max_games,
            ..Self::new(kind, conn, hello.name.clone(), cx)
        }
    }

    /// Starts a built-in player, for which `Context::can_hire` must have found room.
    pub fn builtin(kind: Kind, spec: Spec, room: RoomId, cx: &mut Context) -> Self {
        let (bot, seed, name) =
            (cx.connect(Role::Player(room)), cx.mint.seed(), spec.to_string().parse().ok());
        cx.spare_bots -= 1;
        cx.outputs.push_back(Output::Hire { bot, spec, seed });
        Self::new(kind, bot, name, cx)
    }

    pub fn conn(&self) -> Option<ConnId> {
        match self.link {
            Link::Live(conn) => Some(conn),
            Link::Held { .. } => None,
        }
    }

    /// The connection to send messages to. Built-in players need none but their prompts.
    pub fn listener(&self) -> Option<ConnId> {
        self.conn().filter(|_| !self.is_builtin())
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.kind, Kind::House | Kind::Guest)
    }

    pub fn is_agent(&self) -> bool {
        matches!(self.kind, Kind::Plain | Kind::Numbered)
    }

    /// Whether an answer that it owes must arrive before it can play again. A protocol 2 agent's late
    /// answer is told by its `turn`, but an arena waits for it too, to start the next clock fairly.
    pub fn is_behind(&self) -> bool {
        self.owes_since.is_some() && (self.kind == Kind::Plain || self.ticket.is_some())
    }

    pub fn is_ready(&self) -> bool {
        self.conn().is_some() && !self.is_behind()
    }

    /// The name under which a newcomer may take this seat, while it is held for an agent.
    pub fn claimable_by(&self) -> Option<Option<&Name>> {
        (self.conn().is_none() && self.is_agent()).then(|| self.named.then_some(&self.name))
    }

    pub fn kind_for_viewers(&self) -> PlayerKind {
        match self.kind {
            Kind::Plain | Kind::Numbered => PlayerKind::Agent,
            Kind::Human => PlayerKind::Human,
            Kind::House | Kind::Guest => PlayerKind::Builtin,
        }
    }
}
