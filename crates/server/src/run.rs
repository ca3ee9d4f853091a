//! The server as a process: its log, its listeners and its signals.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    time::Duration,
};

use anyhow::{Context, ensure};

use crate::{
    args::{Address, ListenArgs, ServeArgs},
    log::Log,
    runtime::{bind, loopback},
    server::Server,
};

/// Runs the server until SIGTERM, SIGHUP or Ctrl-C.
pub fn run(args: &ServeArgs) -> anyhow::Result<()> {
    let log = Log::start(args.log_format);
    let runtime = tokio::runtime::Runtime::new().context("cannot start the async runtime")?;
    let result = runtime.block_on(serve(args));
    runtime.shutdown_background();
    log.flush();
    result
}

async fn serve(args: &ServeArgs) -> anyhow::Result<()> {
    let stop = stop_signal().context("cannot handle signals")?;
    let mut listeners = Vec::new();
    for address in args.listen.or_default() {
        listeners.extend(match *address {
            Address::Exact(address) => bind(&[address]),
            Address::Loopback(port) => loopback(port),
        }?);
    }
    let config = args.config()?;
    let who_may_play = match config.access.token {
        Some(_) => "the token is needed to play",
        None => "no token is needed: anyone who can connect may play",
    };
    let server = Server::start(config)?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started; {who_may_play}");
    for listener in &listeners {
        // Nobody may be reading, which is no reason not to serve.
        let _ = writeln!(io::stdout(), "listening on http://{}", listener.local_addr()?);
    }
    Ok(server.serve(listeners, server.router(), stop).await?)
}

/// The handlers are in place once this returns: a container's first process ignores signals without them.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = (!ignores_hangup()).then(|| signal(SignalKind::hangup())).transpose()?;
    // Handled, a file size limit is one more failed write and does not kill the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// Whether the server was started by `nohup` or the like, to outlive its terminal.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignores_hangup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the current one to it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let mut ctrl_c = ctrl_c()?;
    let mut ctrl_break = ctrl_break()?;
    let mut window_closed = ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = ctrl_c.recv() => {}
            _ = ctrl_break.recv() => {}
            _ = window_closed.recv() => {}
        }
    })
}

/// Asks the server on this machine whether it is well, so that a container needs no HTTP client.
pub fn health(listen: &ListenArgs) -> anyhow::Result<()> {
    const TIMEOUT: Duration = Duration::from_secs(3);
    let address = match listen.or_default()[0] {
        Address::Exact(SocketAddr::V6(any)) if any.ip().is_unspecified() => {
            (Ipv6Addr::LOCALHOST, any.port()).into()
        }
        Address::Exact(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        Address::Exact(address) => address,
        Address::Loopback(port) => (Ipv4Addr::LOCALHOST, port).into(),
    };
    let ask = || -> io::Result<String> {
        let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.write_all(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
        io::read_to_string(stream.take(4096))
    };
    let answer = ask().with_context(|| format!("no answer from {address}"))?;
    let body = answer.split_once("\r\n\r\n").map_or("", |(_, body)| body);
    ensure!(
        answer.split(' ').nth(1) == Some("200"),
        "the server at {address} is not well: {}",
        body.escape_debug()
    );
    Ok(())
}
