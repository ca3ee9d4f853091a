//! Agents whose sockets go to the program that embeds the server, and never to the lobby.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use protocol::{Hello, ServerMessage};
use tokio::{net::TcpStream, sync::oneshot, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Message,
        protocol::{CloseFrame, frame::coding::CloseCode},
    },
};

use crate::access::same_secret;

/// How long an agent has to answer the closing of its socket.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(300);

/// Who waits for an agent's socket, by the secret of the agent's ticket.
#[derive(Default)]
pub struct Handovers(Mutex<Vec<(String, oneshot::Sender<AgentSocket>)>>);

impl Handovers {
    pub fn expect(&self, secret: &str) -> oneshot::Receiver<AgentSocket> {
        let (sender, receiver) = oneshot::channel();
        self.0.lock().push((secret.to_owned(), sender));
        receiver
    }

    pub(super) fn is_expected(&self, secret: &str) -> bool {
        self.0.lock().iter().any(|(known, _)| same_secret(known, secret))
    }

    /// The way to whoever waits for the client that said `hello`, if anybody does.
    pub(super) fn claim(&self, hello: &Hello) -> Option<Handover> {
        let secret = hello.ticket.as_deref()?;
        let mut waiting = self.0.lock();
        let index = waiting.iter().position(|(known, _)| same_secret(known, secret))?;
        Some(Handover { receiver: waiting.swap_remove(index).1, is_plain: hello.protocol != Some(2) })
    }
}

pub(super) struct Handover {
    receiver: oneshot::Sender<AgentSocket>,
    is_plain: bool,
}

impl Handover {
    pub fn give(self, socket: WebSocketStream<TcpStream>) {
        let _ = self.receiver.send(AgentSocket { socket, is_plain: self.is_plain });
    }
}

/// The WebSocket of an agent that has said hello. It stays open when the server stops.
pub struct AgentSocket {
    socket: WebSocketStream<TcpStream>,
    is_plain: bool,
}

impl AgentSocket {
    /// Sends `message`, if the agent's protocol has it. A failure shows at the next read.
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

    /// The next message, or `None` once the socket has closed. Reading is also what answers pings.
    pub async fn receive(&mut self) -> Option<Bytes> {
        loop {
            if let message @ (Message::Text(_) | Message::Binary(_)) = self.socket.next().await?.ok()? {
                return Some(message.into_data());
            }
        }
    }

    /// Tells the agent that it has played all that it came for.
    pub async fn close(&mut self) {
        let frame = CloseFrame { code: CloseCode::Normal, reason: "No more moves are needed.".into() };
        let _ = self.socket.close(Some(frame)).await;
        let _ = timeout(CLOSE_TIMEOUT, async { while self.receive().await.is_some() {} }).await;
    }
}
