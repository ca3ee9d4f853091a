//! Sockets, timers and threads around the lobby.

mod builtin;
mod hosting;
mod hub;
mod listen;
mod mailbox;
mod pool;
mod socket;

use std::{sync::Arc, time::Duration};

use axum::Router;
pub use hosting::{LocalClient, Ticket};
pub(crate) use hub::Hub;
pub(crate) use listen::Connection;
pub use listen::{BindError, bind, loopback, raise_descriptor_limit};
pub(crate) use pool::Pool;
pub(crate) use socket::upgrade;
use tokio::{net::TcpListener, sync::Semaphore, task::JoinSet};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{Config, StoreError};

/// How long clients and the store get to finish. The process must be gone within 2 s.
const GRACE: Duration = Duration::from_millis(1200);

/// A running lobby, ready to be served. Clones share it.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) config: Config,
    pub(crate) hub: Arc<Hub>,
    pub(crate) capacity: listen::Capacity,
    /// A permit for each WebSocket that may still open.
    pub(crate) places: Semaphore,
    sockets: TaskTracker,
    stopping: CancellationToken,
}

impl Server {
    /// Opens the store and starts the lobby. It must be called inside a tokio runtime.
    pub fn start(config: Config) -> Result<Self, StoreError> {
        let (capacity, stopping) =
            (listen::Capacity::for_clients(config.max_connections), CancellationToken::new());
        let hub = Hub::start(&config, &stopping)?;
        let places = Semaphore::new(capacity.clients);
        Ok(Self(Arc::new(Shared { config, hub, capacity, places, sockets: TaskTracker::new(), stopping })))
    }

    /// The page, the API and the WebSocket, for [`serve`](Self::serve). More routes may be merged in.
    pub fn router(&self) -> Router {
        crate::http::router(self.clone())
    }

    /// Serves `router` until `shutdown`, then aborts the running games and closes every client.
    pub async fn serve(
        &self,
        listeners: Vec<TcpListener>,
        router: Router,
        shutdown: impl Future<Output = ()>,
    ) {
        let is_local =
            |listener: &TcpListener| listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
        let router = crate::http::guarded(router, self.clone(), listeners.iter().all(is_local));
        let descriptors = Arc::new(Semaphore::new(self.0.capacity.sockets));
        let mut acceptors = JoinSet::new();
        for listener in listeners {
            acceptors.spawn(listen::accept(
                listener,
                router.clone(),
                descriptors.clone(),
                self.0.stopping.clone(),
            ));
        }
        shutdown.await;

        tracing::info!("stopping");
        drop(acceptors);
        self.0.hub.with(|lobby| lobby.shut_down());
        self.0.stopping.cancel();
        self.0.sockets.close();
        let store_closes = async {
            if let Some(store) = &self.0.hub.store
                && let Err(error) = store.close().await
            {
                tracing::error!("{error}");
            }
        };
        let _ = tokio::join!(store_closes, tokio::time::timeout(GRACE / 2, self.0.sockets.wait()));
    }
}
