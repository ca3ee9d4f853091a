//! The WebSocket on this machine over which a `run:` or `plain:` program plays.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt, future::select_all};
use protocol::{Action, Hello, ServerMessage};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{
    WebSocketStream, accept_hdr_async,
    tungstenite::{
        Bytes, Message,
        handshake::server::{Callback, ErrorResponse, Request, Response},
        http::StatusCode,
        protocol::{CloseFrame, frame::coding::CloseCode},
    },
};
use uttt_core::Cell;

use crate::{
    error::{Error, Result},
    inspect,
    players::Reply,
    process::Family,
    sandbox::PORT,
    timer::timeout,
};

/// How long a program has to answer the closing of its link.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(300);

/// Where a program is to connect. Only that program is let in.
pub(crate) struct AgentListener {
    listeners: Vec<TcpListener>,
    /// The query that a `run:` program is given. A `plain:` one is known by its process.
    query: Option<String>,
}

/// Takes only a handshake with this query.
struct QueryCheck<'a>(Option<&'a str>);

impl Callback for QueryCheck<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if self.0.is_none_or(|ticket| request.uri().query().is_some_and(|query| query.contains(ticket))) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some("Connect to the exact URL in UTTT_SERVER.".into()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

impl AgentListener {
    /// For a program that is told its address. That is on this machine, unless `address` gives another.
    pub fn with_ticket(address: Option<SocketAddr>) -> Result<Self> {
        let listeners = server::bind(&[address.unwrap_or((Ipv4Addr::LOCALHOST, 0).into())]);
        let listeners = listeners.map_err(|error| Error::Failed(error.to_string()))?;
        Ok(Self { listeners, query: Some(format!("ticket={:032x}", rand::random::<u128>())) })
    }

    /// For a `plain:` program. `advice` is what to do if a server has its port.
    pub fn plain(advice: &str) -> Result<Self> {
        let listeners = server::loopback(PORT).map_err(|error| {
            Error::Failed(format!(
                "a plain: bot needs port {PORT} on this machine, which is taken. {advice} ({error})"
            ))
        })?;
        Ok(Self { listeners, query: None })
    }

    /// The address for a `run:` program.
    pub fn url(&self) -> Option<String> {
        Some(format!("ws://{}/?{}", self.listeners[0].local_addr().ok()?, self.query.as_ref()?))
    }

    /// Waits for the program to connect and say hello. Without a ticket, it must be one of `family`.
    pub async fn accept(&self, family: Option<&Family>) -> Result<AgentLink, String> {
        let is_own = |peer: SocketAddr| {
            self.query.is_some()
                || !inspect::IS_AVAILABLE
                || inspect::client_socket(peer, PORT)
                    .is_some_and(|socket| family.is_some_and(|family| family.has_socket(socket)))
        };
        loop {
            let (accepted, ..) =
                select_all(self.listeners.iter().map(|listener| Box::pin(listener.accept()))).await;
            let (stream, peer) =
                accepted.map_err(|error| format!("its connection could not be taken: {error}"))?;
            if is_own(peer)
                && stream.set_nodelay(true).is_ok()
                && let Ok(socket) = accept_hdr_async(stream, QueryCheck(self.query.as_deref())).await
            {
                let mut link = AgentLink { socket, is_plain: true };
                let Some(hello) = link.receive().await else { continue };
                let hello = Hello::parse(&hello, "")
                    .map_err(|refusal| format!("its hello is refused: {}", refusal.message))?;
                link.is_plain = hello.protocol != Some(2);
                return Ok(link);
            }
        }
    }
}

pub(crate) struct AgentLink {
    socket: WebSocketStream<TcpStream>,
    is_plain: bool,
}

/// Why a program gave no move.
pub(crate) enum NoAnswer {
    Closed,
    Wrong(String),
}

impl AgentLink {
    /// A failure shows at the next read.
    pub async fn send(&mut self, mut message: ServerMessage) {
        match &mut message {
            ServerMessage::Setup(setup) => setup.resume = None,
            // The plain protocol has no message for an aborted game.
            ServerMessage::GameOver(over) if self.is_plain && over.outcome().is_none() => return,
            _ => {}
        }
        if let Ok(text) = serde_json::to_string(&message) {
            let _ = self.socket.send(Message::text(text)).await;
        }
    }

    /// Tells the program that it has played all that it came for.
    pub async fn close(&mut self) {
        let _ = self
            .socket
            .close(Some(CloseFrame { code: CloseCode::Normal, reason: "No more moves are needed.".into() }))
            .await;
        timeout(CLOSE_TIMEOUT, async { while self.receive().await.is_some() {} }).await;
    }

    /// The next message, or `None` once the link has closed. Reading is also what answers pings.
    pub async fn receive(&mut self) -> Option<Bytes> {
        loop {
            if let message @ (Message::Text(_) | Message::Binary(_)) = self.socket.next().await?.ok()? {
                return Some(message.into_data());
            }
        }
    }

    /// The program's next move, or `None` if it resigns.
    pub async fn answer(&mut self) -> Result<Option<Reply>, NoAnswer> {
        let no_move = |why: &str| NoAnswer::Wrong(format!("sent a message that is no move: {why}"));
        match Action::parse(&self.receive().await.ok_or(NoAnswer::Closed)?) {
            Ok(Action::Move { x, y, note, .. }) => Ok(Some(Reply { cell: Cell::new(x, y), note })),
            Ok(Action::Resign) => Ok(None),
            Ok(_) => Err(no_move("An agent can only move or resign.")),
            Err(bad) => Err(no_move(&bad.refusal.message)),
        }
    }
}
