//! The server that referees a run, and the addresses at which it listens.

use std::net::{Ipv4Addr, SocketAddr};

use axum::{Router, middleware::map_request};
use protocol::Name;
use server::{Config, FinishedGame, GameSpec, HostError, Server, Ticket};
use tokio::{net::TcpListener, task::JoinHandle};
use tokio_util::sync::CancellationToken;
use uttt_core::Seats;

use crate::{
    error::{Error, Result},
    plain_agents::PlainAgents,
    sandbox::PORT as PLAIN_PORT,
};

pub(crate) struct EmbeddedServer {
    server: Server,
    plain_agents: PlainAgents,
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
    pub fn start(needs_plain_port: bool, listen: &[SocketAddr], routes: Router) -> Result<Self> {
        let address = |listener: &TcpListener| listener.local_addr().map_err(failure);
        let mut listeners = server::bind(listen).map_err(failure)?;
        let public = listeners.first().map(address).transpose()?;
        if needs_plain_port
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
        let plain_agents = PlainAgents::default();
        let task = tokio::spawn({
            let agents = plain_agents.clone();
            let admit = map_request(move |request| std::future::ready(agents.admit(request)));
            let router = server.router().merge(routes).layer(admit);
            let server = server.clone();
            let closed = shutdown.clone().cancelled_owned();
            // Only a store can make serving fail, and this server has none.
            async move { drop(server.serve(listeners, router, closed).await) }
        });
        Ok(Self { server, plain_agents, private, public, shutdown, task })
    }

    pub fn issue_ticket(&self, name: &Name) -> Ticket {
        self.server.issue_ticket(name.clone())
    }

    /// Referees one game between the holders of `tickets`.
    pub async fn host(&self, spec: GameSpec, tickets: Seats<&Ticket>) -> Result<FinishedGame, HostError> {
        self.server.host(spec, tickets).await
    }

    pub fn plain_agents(&self) -> &PlainAgents {
        &self.plain_agents
    }

    /// Serves a listener in the sandbox of the holder of `ticket`, until the future is dropped.
    pub fn serve_holder(&self, listener: TcpListener, ticket: &Ticket) -> impl Future<Output = ()> + use<> {
        self.server.serve_holder(listener, ticket)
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

    pub async fn close(self) {
        self.shutdown.cancel();
        let _ = self.task.await;
    }
}

fn url(address: SocketAddr, ticket: &Ticket) -> String {
    format!("ws://{address}/?ticket={}", ticket.secret())
}
