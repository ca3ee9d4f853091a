//! Listening, accepting, and staying within the descriptors there are.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::Router;
use hyper::service::{Service, service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tokio_util::sync::CancellationToken;

/// How long a connection may take to send a request's head, or sit idle between requests.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Descriptors left for the listeners, the store and the runtime.
const RESERVED: usize = 32;
/// Sockets beyond the clients', so that a full server still serves the page and says that it is full.
const HEADROOM: usize = 1024;

/// An address that cannot be listened on.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}{}", advice(cause))]
pub struct BindError {
    /// Which.
    pub address: SocketAddr,
    /// Why not.
    pub cause: io::Error,
}

fn advice(cause: &io::Error) -> &'static str {
    if cause.kind() == io::ErrorKind::AddrInUse { ". Is another server running there?" } else { "" }
}

/// Listens on each address. It must be called inside a tokio runtime.
pub fn bind(addresses: &[SocketAddr]) -> Result<Vec<TcpListener>, BindError> {
    let listen = |address: SocketAddr| {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // On Windows this would let two servers share a port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(4096)?;
        TcpListener::from_std(socket.into())
    };
    addresses.iter().map(|&address| listen(address).map_err(|cause| BindError { address, cause })).collect()
}

/// Listens on `port` at 127.0.0.1, and at ::1 if there is IPv6: `localhost` may mean either.
pub fn loopback(port: u16) -> Result<Vec<TcpListener>, BindError> {
    let mut listeners = bind(&[(Ipv4Addr::LOCALHOST, port).into()])?;
    let chosen = listeners[0].local_addr().map_or(port, |address| address.port());
    match bind(&[(Ipv6Addr::LOCALHOST, chosen).into()]) {
        Ok(more) => listeners.extend(more),
        // Clients would reach that other server first.
        Err(error) if port != 0 && error.cause.kind() == io::ErrorKind::AddrInUse => return Err(error),
        Err(_) => {}
    }
    Ok(listeners)
}

/// How many WebSockets may be open, and how many sockets of any kind.
pub struct Capacity {
    pub clients: usize,
    pub sockets: usize,
}

impl Capacity {
    /// Fits `wanted` clients within the descriptors that the process can have.
    pub fn for_clients(wanted: usize) -> Self {
        let limit = raise_descriptor_limit();
        let sockets = limit.saturating_sub(RESERVED).clamp(4, wanted.saturating_add(HEADROOM));
        let clients = wanted.min(sockets - (sockets / 8).clamp(2, 128));
        if clients < wanted {
            tracing::warn!(
                "the descriptor limit of {limit} allows {clients} connections, fewer than --max-connections {wanted}; raise it with ulimit -n"
            );
        }
        Self { clients, sockets }
    }
}

/// Raises the limit on open descriptors as far as the process may, and returns it.
#[cfg(unix)]
pub fn raise_descriptor_limit() -> usize {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Nofile);
    // macOS reports no maximum, yet refuses more than its own.
    let higher =
        [maximum, Some(1 << 20), Some(10_240)].into_iter().flatten().filter(|limit| Some(*limit) > current);
    higher.into_iter().any(|limit| {
        current.is_some() && setrlimit(Nofile, Rlimit { current: Some(limit), maximum }).is_ok()
    });
    getrlimit(Nofile).current.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

/// There is no limit on open descriptors here.
#[cfg(not(unix))]
pub fn raise_descriptor_limit() -> usize {
    usize::MAX
}

/// A socket's peer and its share of the descriptors. Each request carries it, so that a WebSocket can keep it.
#[derive(Clone)]
pub struct Connection {
    peer: SocketAddr,
    _permit: Arc<OwnedSemaphorePermit>,
}

impl Connection {
    /// The address of the other end.
    pub fn peer(&self) -> SocketAddr {
        self.peer
    }
}

/// Accepts a few connections at a time, outside the server's own limit, so that a flood here keeps nobody else out.
pub async fn accept_few(listener: TcpListener, router: Router, stopping: CancellationToken) {
    accept(listener, router, Arc::new(Semaphore::new(4)), stopping).await;
}

pub(super) async fn accept(
    listener: TcpListener,
    router: Router,
    connection_permits: Arc<Semaphore>,
    stopping: CancellationToken,
) {
    let mut failing = false;
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                if !std::mem::replace(&mut failing, true) {
                    tracing::error!("cannot accept connections; new ones wait until that passes: {error}");
                }
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            }
        };
        failing = false;
        // Those behind this one wait in the kernel's queue meanwhile.
        let Ok(permit) = connection_permits.clone().acquire_owned().await else { return };
        let connection = serve(
            stream,
            router.clone(),
            Connection { peer: (peer.ip().to_canonical(), peer.port()).into(), _permit: Arc::new(permit) },
        );
        tokio::spawn(stopping.clone().run_until_cancelled_owned(connection));
    }
}

async fn serve(stream: TcpStream, router: Router, connection: Connection) {
    if tune(&stream).is_err() {
        return;
    }
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(64 * 1024);
    if let Err(error) = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await {
        tracing::debug!("an HTTP connection ended: {error}");
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    // Without this, each move waits 40 ms for a delayed acknowledgement.
    stream.set_nodelay(true)?;
    // Agents that block for minutes answer no pings, but their kernel answers these.
    let keepalive =
        TcpKeepalive::new().with_time(Duration::from_secs(30)).with_interval(Duration::from_secs(10));
    let socket = SockRef::from(stream);
    socket.set_tcp_keepalive(&keepalive)?;
    // Refinements that some sandboxes refuse: give up on a peer that takes nothing, and keep the
    // kernel from hoarding stale updates for a slow viewer.
    #[cfg(target_os = "linux")]
    let _ =
        (socket.set_tcp_user_timeout(Some(Duration::from_secs(90))), socket.set_tcp_notsent_lowat(16 * 1024));
    Ok(())
}
