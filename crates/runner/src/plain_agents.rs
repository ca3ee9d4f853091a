//! Telling plain agents apart. They all dial one port and show no ticket, so each is known by its process.

use std::{net::SocketAddr, sync::Arc};

use axum::{extract::Request, http::header};
use parking_lot::Mutex;
use server::{Connection, ImpliedTicket, Ticket};

use crate::{
    inspect,
    process::{Family, Process},
    sandbox::PORT,
};

#[derive(Default)]
struct Arrivals {
    /// The programs that have yet to connect, and their tickets' secrets.
    expected: Vec<(Family, String)>,
    strangers: u64,
}

/// The plain agents that are starting. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct PlainAgents {
    state: Arc<Mutex<Arrivals>>,
    one_at_a_time: Arc<tokio::sync::Mutex<()>>,
}

/// While this is held, a program's connection gets its ticket.
pub(crate) struct Expectation {
    agents: PlainAgents,
    secret: String,
    strangers_before: u64,
    _turn: Option<tokio::sync::OwnedMutexGuard<()>>,
}

impl PlainAgents {
    /// Starts a program with `spawn`, and expects it to connect as the holder of `ticket`.
    pub async fn expect<E>(
        &self,
        ticket: &Ticket,
        spawn: impl FnOnce() -> Result<Process, E>,
    ) -> Result<(Process, Expectation), E> {
        // Where the system does not tell whose a socket is, the next to connect is taken to be the one that is starting.
        let turn =
            if inspect::CAN_INSPECT { None } else { Some(self.one_at_a_time.clone().lock_owned().await) };
        let mut state = self.state.lock();
        let process = spawn()?;
        let secret = ticket.secret().to_owned();
        state.expected.push((process.family.clone(), secret.clone()));
        Ok((
            process,
            Expectation { agents: self.clone(), secret, strangers_before: state.strangers, _turn: turn },
        ))
    }

    /// Gives a WebSocket handshake the ticket of the program that sent it, if that one is expected.
    pub fn admit(&self, mut request: Request) -> Request {
        let has_ticket = request.uri().query().is_some_and(|query| query.contains("ticket="));
        if request.headers().contains_key(header::UPGRADE)
            && !has_ticket
            && let Some(secret) = request
                .extensions()
                .get::<Connection>()
                .and_then(|connection| self.secret_of(connection.peer()))
        {
            request.extensions_mut().insert(ImpliedTicket { secret, may_watch: true });
        }
        request
    }

    fn secret_of(&self, peer: SocketAddr) -> Option<String> {
        let expected = self.state.lock().expected.clone();
        if !inspect::CAN_INSPECT || expected.is_empty() {
            return expected.into_iter().map(|(_, secret)| secret).next().filter(|_| peer.ip().is_loopback());
        }
        let socket = inspect::client_socket(peer, PORT)?;
        let secret =
            expected.into_iter().find(|(family, _)| family.has_socket(socket)).map(|(_, secret)| secret);
        self.state.lock().strangers += u64::from(secret.is_none());
        secret
    }
}

impl Expectation {
    /// Whether some other program has been turned away meanwhile.
    pub fn saw_a_stranger(&self) -> bool {
        self.agents.state.lock().strangers > self.strangers_before
    }
}

impl Drop for Expectation {
    fn drop(&mut self) {
        self.agents.state.lock().expected.retain(|(_, secret)| *secret != self.secret);
    }
}
