//! The server that referees a run, and the addresses at which it listens.

use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use protocol::Name;
use server::{Config, FinishedGame, GameSpec, HostError, Server, Ticket};
use tokio::{
    net::TcpListener,
    sync::{Mutex, MutexGuard},
    task::JoinHandle,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use uttt_core::Seats;

use crate::{
    entrant::{Entrant, PlayerKind},
    error::{Error, Result},
};

/// The one port that a plain agent knows.
const PLAIN_PORT: u16 = 8765;

pub(crate) struct EmbeddedServer {
    server: Server,
    processes: TaskTracker,
    plain_start: Mutex<()>,
    /// The address for the programs on this machine.
    private: SocketAddr,
    /// The first address that the user asked for.
    public: Option<SocketAddr>,
    shutdown: CancellationToken,
    task: JoinHandle<()>,
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Failed(error.to_string())
}

impl EmbeddedServer {
    /// Starts a server that has `routes` besides its own.
    pub fn start(entrants: &[Entrant], listen: &[SocketAddr], routes: Router) -> Result<Self> {
        let address = |listener: &TcpListener| listener.local_addr().map_err(failure);
        let mut listeners = server::bind(listen).map_err(failure)?;
        let public = listeners.first().map(address).transpose()?;
        if entrants.iter().any(|entrant| matches!(entrant.kind, PlayerKind::Plain(_)))
            && !listen
                .iter()
                .any(|at| at.port() == PLAIN_PORT && (at.ip().is_loopback() || at.ip().is_unspecified()))
        {
            listeners.extend(server::loopback(PLAIN_PORT).map_err(|error| {
                failure(format!(
                    "plain: bots need port {PLAIN_PORT}, which is taken. \
                     Stop the server or the other run that has it ({error})"
                ))
            })?);
        }
        let own = server::bind(&[(Ipv4Addr::LOCALHOST, 0).into()]).map_err(failure)?;
        let private = address(&own[0])?;
        listeners.extend(own);

        let server = Server::start(Config { arena: true, ..Config::default() }).map_err(failure)?;
        let shutdown = CancellationToken::new();
        let task = tokio::spawn({
            let server = server.clone();
            let closed = shutdown.clone().cancelled_owned();
            // Only a store can make serving fail, and this server has none.
            async move { drop(server.serve(listeners, server.router().merge(routes), closed).await) }
        });
        Ok(Self {
            server,
            processes: TaskTracker::new(),
            plain_start: Mutex::new(()),
            private,
            public,
            shutdown,
            task,
        })
    }

    pub fn issue_ticket(&self, name: &Name) -> Ticket {
        self.server.issue_ticket(name.clone())
    }

    /// Referees one game between the holders of `tickets`.
    pub async fn host(&self, spec: GameSpec, tickets: Seats<&Ticket>) -> Result<FinishedGame, HostError> {
        self.server.host(spec, tickets).await
    }

    /// The tracker of the bots' processes, which [`Self::close`] waits for.
    pub fn processes(&self) -> &TaskTracker {
        &self.processes
    }

    /// Gives `ticket` to the next plain agent that connects. Such an agent shows no ticket, so the guard
    /// keeps others from starting until it has arrived.
    pub async fn expect_plain(&self, ticket: &Ticket) -> MutexGuard<'_, ()> {
        let guard = self.plain_start.lock().await;
        ticket.expect_plain();
        guard
    }

    /// Where a browser on this machine finds the arena, if the user asked it to listen.
    pub fn public_address(&self) -> Option<SocketAddr> {
        self.public
            .map(|at| if at.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, at.port()).into() } else { at })
    }

    pub fn local_url(&self, ticket: &Ticket) -> String {
        url(self.private, ticket)
    }

    /// A notice that says where a remote player is to connect.
    pub fn invitation(&self, name: &Name, ticket: &Ticket) -> String {
        let advice = match self.public.map(|at| at.ip()) {
            Some(ip) if ip.is_unspecified() => {
                " (from another machine, put this one's address in place of 127.0.0.1)"
            }
            Some(ip) if !ip.is_loopback() => "",
            _ => " (for another machine to reach it, add --listen 0.0.0.0:8080)",
        };
        let url = url(self.public_address().unwrap_or(self.private), ticket);
        format!("Waiting for {name} at {url}{advice}")
    }

    /// Waits until every process has gone, and stops the server. The bots must have been dropped.
    pub async fn close(self) {
        self.processes.close();
        self.processes.wait().await;
        self.shutdown.cancel();
        let _ = self.task.await;
    }
}

fn url(address: SocketAddr, ticket: &Ticket) -> String {
    format!("ws://{address}/?ticket={}", ticket.secret())
}
