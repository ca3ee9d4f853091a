//! The server at which every agent's WebSocket arrives, and the addresses at which it listens.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use axum::{Router, middleware::map_request};
use protocol::Name;
use server::{Config, Server, Ticket};
use tokio::{net::TcpListener, task::JoinHandle};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{error::Error, plain_agents::PlainAgents, sandbox::PORT};

/// A server that lets in only the holders of its tickets. It stops when it is dropped.
pub struct EmbeddedServer {
    /// What issues the tickets, and referees the games between their holders.
    pub referee: Server,
    pub(crate) plain_agents: PlainAgents,
    /// The address for the programs on this machine.
    pub(crate) private: SocketAddr,
    /// The address that the user asked for.
    pub(crate) public: Option<SocketAddr>,
    shutdown: DropGuard,
    task: JoinHandle<()>,
}

impl EmbeddedServer {
    /// With `port_advice` it also takes the plain agents' port, and that is what to do if another program has it.
    pub(crate) fn start(
        port_advice: Option<&'static str>,
        listen: Option<SocketAddr>,
        routes: Router,
    ) -> Result<Self, Error> {
        let mut listeners = server::bind(listen.as_slice())?;
        let public = listeners.first().map(TcpListener::local_addr).transpose()?;
        let is_plain_port =
            |at: SocketAddr| at.port() == PORT && (at.ip().is_loopback() || at.ip().is_unspecified());
        if let Some(advice) = port_advice.filter(|_| !listen.is_some_and(is_plain_port)) {
            listeners.extend(server::loopback(PORT).map_err(|cause| Error::PlainPort { advice, cause })?);
        }
        let own = server::bind(&[(Ipv4Addr::LOCALHOST, 0).into()])?;
        let private = own[0].local_addr()?;
        listeners.extend(own);

        // Only a store can make starting or serving fail, and this server has none.
        let referee = Server::start(Config { arena: true, ..Config::default() }).map_err(io::Error::other)?;
        let shutdown = CancellationToken::new();
        let plain_agents = PlainAgents::default();
        let task = tokio::spawn({
            let agents = plain_agents.clone();
            let admit = map_request(move |request| std::future::ready(agents.admit(request)));
            let router = referee.router().merge(routes).layer(admit);
            let server = referee.clone();
            let closed = shutdown.clone().cancelled_owned();
            async move { drop(server.serve(listeners, router, closed).await) }
        });
        Ok(Self { referee, plain_agents, private, public, shutdown: shutdown.drop_guard(), task })
    }

    /// Where a browser on this machine finds it, if the user asked it to listen.
    pub fn public_address(&self) -> Option<SocketAddr> {
        self.public
            .map(|at| if at.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, at.port()).into() } else { at })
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

    /// Stops it, and waits until its clients are closed.
    pub async fn close(self) {
        drop(self.shutdown);
        let _ = self.task.await;
    }
}

pub(crate) fn url(address: SocketAddr, ticket: &Ticket) -> String {
    format!("ws://{address}/?ticket={}", ticket.secret())
}
