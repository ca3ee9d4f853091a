//! The server as a process: its log, its listeners and its signals.

use std::{
    io::{self, IsTerminal, Read, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    time::Duration,
};

use anyhow::{Context, ensure};
use tracing::subscriber::set_global_default;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use crate::{
    ListenArgs, ServeArgs, Server,
    args::{Address, LogFormat},
};

/// Runs the server until SIGTERM or Ctrl-C.
pub fn run(args: &ServeArgs) -> anyhow::Result<()> {
    let log = start_log(args.log_format);
    let runtime = tokio::runtime::Runtime::new().context("cannot start the async runtime")?;
    let result = runtime.block_on(async {
        let stop = stop_signal().context("cannot handle signals")?;
        let mut listeners = Vec::new();
        for address in args.listen.or_default() {
            listeners.extend(match *address {
                Address::Exact(address) => crate::bind(&[address]),
                Address::Loopback(port) => crate::loopback(port),
            }?);
        }
        let server = Server::start(args.config()?)?;
        for listener in &listeners {
            // Nobody may be reading, which is no reason not to serve.
            let _ = writeln!(io::stdout(), "listening on http://{}", listener.local_addr()?);
        }
        server.serve(listeners, server.router(), stop).await;
        Ok(())
    });
    runtime.shutdown_background();
    // Dropping the guard flushes the log, which waits on whoever reads standard error.
    let (flushed, wait) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        drop(log);
        flushed.send(())
    });
    let _ = wait.recv_timeout(Duration::from_millis(200));
    result
}

/// Logs from a thread of its own, which drops lines rather than let a blocked terminal stop the games.
fn start_log(format: LogFormat) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(16_384).finish(io::stderr());
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(writer);
    // Not `init`, which would take in tungstenite's log too: at trace level that has every message, tokens and all.
    let _ = match format {
        LogFormat::Text => set_global_default(log.with_ansi(colour).finish()),
        LogFormat::Json => set_global_default(log.json().flatten_event(true).finish()),
    };
    guard
}

/// The handlers are in place once this returns: a container's first process ignores signals without them.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Handled, a file size limit is one more failed write and does not kill the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Asks the server on this machine whether it is well, so that a container needs no HTTP client.
pub fn health(listen: &ListenArgs) -> anyhow::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(3);
    let address = match listen.or_default()[0] {
        Address::Exact(SocketAddr::V6(any)) if any.ip().is_unspecified() => {
            (Ipv6Addr::LOCALHOST, any.port()).into()
        }
        Address::Exact(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        Address::Exact(address) => address,
        Address::Loopback(port) => (Ipv4Addr::LOCALHOST, port).into(),
    };
    let ask = || -> io::Result<String> {
        let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_read_timeout(Some(PATIENCE))?;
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
