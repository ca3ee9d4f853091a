//! Sockets, timers and threads around the lobby.
//!
//! The waits that are always running are those of `futures_timer`, which has a thread for them. While one of tokio's
//! is pending, every wait for a socket sets and cancels a timer in the kernel, and so every move does.

mod builtin;
mod handover;
mod health;
mod hub;
mod leagues;
mod listen;
mod mailbox;
mod pool;
mod socket;

use std::{sync::Arc, time::Duration};

use axum::Router;
pub(crate) use builtin::Source;
pub use handover::AgentSocket;
pub(crate) use hub::Hub;
use hyper::upgrade::OnUpgrade;
pub(crate) use leagues::{League, LeagueReadError, Leagues};
pub(crate) use listen::accept_few;
pub use listen::{BindError, Connection, bind, loopback, raise_descriptor_limit};
pub(crate) use mailbox::{Mail, Mailbox};
pub(crate) use pool::{LIMITS, Pool, WorkError};
pub(crate) use socket::Handshake;
pub use socket::ImpliedTicket;
use store::{Store, StoreError};
use tokio::{net::TcpListener, sync::Semaphore};
use tokio_util::task::TaskTracker;

use crate::{config::Config, lobby::Close};

/// How long clients get to take their last messages. The process must be gone within 2 s.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(600);

/// A running lobby with its store and its threads. Clones share it.
#[derive(Clone)]
pub(crate) struct Runtime(Arc<Shared>);

struct Shared {
    config: Config,
    hub: Arc<Hub>,
    leagues: Arc<Leagues>,
    pool: Pool,
    /// A permit for each socket of any kind that may still open.
    connection_permits: Arc<Semaphore>,
    websockets: TaskTracker,
}

impl Runtime {
    pub fn start(config: Config) -> Result<Self, StoreError> {
        let capacity = listen::Capacity::for_clients(config.max_connections);
        let config = Config { max_connections: capacity.clients, ..config };
        let hub = Hub::start(&config)?;
        Ok(Self(Arc::new(Shared {
            leagues: Leagues::start(&hub),
            hub,
            config,
            pool: Pool::new(),
            connection_permits: Arc::new(Semaphore::new(capacity.sockets)),
            websockets: TaskTracker::new(),
        })))
    }

    /// Its `max_connections` is what the descriptor limit allows.
    pub fn config(&self) -> &Config {
        &self.0.config
    }

    pub fn hub(&self) -> &Arc<Hub> {
        &self.0.hub
    }

    pub fn store(&self) -> Option<&Store> {
        self.0.hub.store()
    }

    pub fn leagues(&self) -> &Leagues {
        &self.0.leagues
    }

    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    /// Serves `router` on `listener` until the runtime stops.
    pub fn accept(&self, listener: TcpListener, router: Router) {
        let stopping = self.0.hub.stopping().clone();
        self.0.hub.supervise(
            "listener",
            listen::accept(listener, router, self.0.connection_permits.clone(), stopping),
        );
    }

    /// Serves a WebSocket, once the answer to its handshake has been sent.
    pub fn serve_socket(&self, upgrade: OnUpgrade, handshake: Box<Handshake>) {
        let hub = self.0.hub.clone();
        let leagues = self.0.leagues.clone();
        self.0.websockets.spawn(async move { socket::serve(&hub, &leagues, upgrade, handshake).await });
    }

    /// Aborts the running games, closes every client, and closes the store.
    pub async fn stop(&self) -> Result<(), StoreError> {
        self.0.hub.with(|lobby| lobby.shut_down(Close::Shutdown));
        self.0.hub.stopping().cancel();
        self.0.websockets.close();
        let close_store = async {
            match self.store() {
                Some(store) => store.close().await,
                None => Ok(()),
            }
        };
        tokio::join!(close_store, tokio::time::timeout(CLOSE_TIMEOUT, self.0.websockets.wait())).0
    }
}
