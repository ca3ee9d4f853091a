//! The server that referees a run, and the addresses at which it listens.

use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use protocol::Name;
use server::{Config, Server, Ticket};
use tokio::{net::TcpListener, sync::Mutex, task::JoinHandle};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use uttt_core::Variant;

use crate::{Clock, Entrant, Error, Event, Settings, entrant::Kind, error::Result};

/// The one port that a plain agent knows.
const PLAIN_PORT: u16 = 8765;

pub(crate) struct Venue<'a> {
    pub server: Server,
    pub variant: Variant,
    pub clock: Clock,
    pub tell: &'a dyn Fn(Event<'_>),
    /// Every bot's process.
    pub processes: TaskTracker,
    /// Held while a plain agent starts: with no ticket to show, it is known only by being next.
    pub plain_door: Mutex<()>,
    /// For the programs on this machine.
    private: SocketAddr,
    /// The first that the user asked for.
    public: Option<SocketAddr>,
    closing: CancellationToken,
    serving: JoinHandle<()>,
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Failed(error.to_string())
}

impl<'a> Venue<'a> {
    pub fn open(
        entrants: &[Entrant],
        settings: &Settings,
        listen: &[SocketAddr],
        routes: Router,
        tell: &'a dyn Fn(Event<'_>),
    ) -> Result<Self> {
        let address = |listener: &TcpListener| listener.local_addr().map_err(failure);
        let mut listeners = server::bind(listen).map_err(failure)?;
        let public = listeners.first().map(address).transpose()?;
        if entrants.iter().any(|entrant| matches!(entrant.kind, Kind::Plain(_)))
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
        let closing = CancellationToken::new();
        let serving = tokio::spawn({
            let (server, closed) = (server.clone(), closing.clone().cancelled_owned());
            async move { server.serve(listeners, server.router().merge(routes), closed).await }
        });
        let (processes, plain_door) = Default::default();
        let (variant, clock) = (settings.variant, settings.clock);
        Ok(Self { server, variant, clock, tell, processes, plain_door, private, public, closing, serving })
    }

    /// Where a browser on this machine finds the arena, if the user asked it to listen.
    pub fn public_address(&self) -> Option<SocketAddr> {
        self.public
            .map(|at| if at.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, at.port()).into() } else { at })
    }

    pub fn local_url(&self, ticket: &Ticket) -> String {
        url(self.private, ticket)
    }

    /// Tells the user where a remote player is to connect.
    pub fn invite(&self, name: &Name, ticket: &Ticket) {
        let advice = match self.public.map(|at| at.ip()) {
            Some(ip) if ip.is_unspecified() => {
                " (from another machine, put this one's address in place of 127.0.0.1)"
            }
            Some(ip) if !ip.is_loopback() => "",
            _ => " (for another machine to reach it, add --listen 0.0.0.0:8080)",
        };
        let url = url(self.public_address().unwrap_or(self.private), ticket);
        (self.tell)(Event::Notice(&format!("Waiting for {name} at {url}{advice}")));
    }

    /// Waits until every process has gone, so those must have been dropped.
    pub async fn close(self) {
        self.processes.close();
        self.processes.wait().await;
        self.closing.cancel();
        let _ = self.serving.await;
    }
}

fn url(address: SocketAddr, ticket: &Ticket) -> String {
    format!("ws://{address}/?ticket={}", ticket.secret())
}
