//! All that the bots of a run or a check need around them: a referee, processes and sandboxes.

use std::{net::SocketAddr, path::Path};

use axum::Router;

use crate::{
    embedded_server::EmbeddedServer,
    entrant::PlayerKind,
    error::Result,
    event::{Event, OnEvent},
    inspect,
    plan::Plan,
    process::Spawner,
    sandbox::{Sandbox, Sandboxes},
};

pub(crate) struct Host {
    server: EmbeddedServer,
    spawner: Spawner,
    sandboxes: Sandboxes,
}

impl Host {
    /// `out` is the folder of the results, and `routes` are served at `listen` besides the server's own.
    pub fn start(
        plan: &Plan,
        out: Option<&Path>,
        listen: &[SocketAddr],
        routes: Router,
        on_event: OnEvent<'_>,
    ) -> Result<Self> {
        let sandboxes = Sandboxes::new(plan, out)?;
        sandboxes.notices().iter().for_each(|notice| on_event(Event::Notice(notice)));
        // In a sandbox each plain agent has that port to itself.
        let needs_plain_port = plan.settings().sandbox.is_none()
            && plan.entrants().iter().any(|entrant| matches!(entrant.kind, PlayerKind::Plain(_)));
        if needs_plain_port && !inspect::IS_AVAILABLE {
            on_event(Event::Notice(
                "This system does not tell which program dials port 8765: stop any other agent that does.",
            ));
        }
        let server = EmbeddedServer::start(needs_plain_port, listen, routes)?;
        Ok(Self { server, spawner: Spawner::new(plan.settings().memory_mb), sandboxes })
    }

    pub fn server(&self) -> &EmbeddedServer {
        &self.server
    }

    pub fn spawner(&self) -> &Spawner {
        &self.spawner
    }

    /// The sandbox of the entrant with this index, if it has one.
    pub fn sandbox(&self, entrant: usize) -> Option<&Sandbox> {
        self.sandboxes.of(entrant)
    }

    /// Waits until every process has gone, and stops the server. The bots must have been dropped.
    pub async fn close(self) {
        self.spawner.close().await;
        self.server.close().await;
    }
}
