//! The routes and the runtime, put together.

use axum::Router;
use store::StoreError;
use tokio::{net::TcpListener, sync::oneshot};

use crate::{
    config::Config,
    http,
    runtime::{AgentSocket, Runtime},
};

/// A running lobby, ready to be served. Clones share it.
#[derive(Clone)]
pub struct Server(pub(crate) Runtime);

impl Server {
    /// Opens the store and starts the lobby. It must be called inside a tokio runtime.
    pub fn start(config: Config) -> Result<Self, StoreError> {
        Runtime::start(config).map(Self)
    }

    /// The page, the API and the WebSocket, for [`serve`](Self::serve). More routes may be merged in.
    pub fn router(&self) -> Router {
        http::router(self.0.clone())
    }

    /// The socket of the next agent that says hello with the ticket that has this `secret`. The lobby never sees it.
    pub fn hand_over(&self, secret: &str) -> oneshot::Receiver<AgentSocket> {
        self.0.hub.handovers.expect(secret)
    }

    /// Serves `router` until `shutdown`, then aborts the running games and closes every client. It fails if
    /// the store has lost games.
    pub async fn serve(
        &self,
        listeners: Vec<TcpListener>,
        router: Router,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), StoreError> {
        let is_local =
            |listener: &TcpListener| listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
        let router = http::guarded(router, self.0.clone(), listeners.iter().all(is_local));
        for listener in listeners {
            self.0.accept(listener, router.clone());
        }
        shutdown.await;
        tracing::info!("stopping");
        self.0.stop().await
    }
}
