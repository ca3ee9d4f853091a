//! One WebSocket connection, on a blocking socket.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{TcpStream, ToSocketAddrs},
    time::{Duration, Instant},
};

use serde::Serialize;
use socket2::{SockRef, TcpKeepalive};
use tungstenite::{
    Bytes, HandshakeError, Message, WebSocket,
    protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode},
};

use crate::{Error, address::Address, error::ConnectError, tls};

/// The longest that a read blocks, and so how soon a request to stop is seen.
pub(crate) const READ_TIMEOUT: Duration = Duration::from_millis(50);
const NETWORK_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// A close frame holds no more.
const MAX_REASON_BYTES: usize = 123;

pub(crate) trait Stream: Read + Write + Send {}

impl<S: Read + Write + Send> Stream for S {}

pub(crate) struct Connection {
    socket: WebSocket<Box<dyn Stream>>,
    /// The socket under any TLS, for its options.
    tcp: TcpStream,
}

pub(crate) enum Incoming {
    Nothing,
    Message(Bytes),
    /// The server is done with this agent, as after a series.
    Finished(String),
    /// The server closed the connection over something that the agent did.
    Rejected(String),
    /// The server or the network went away.
    Dropped(String),
}

impl Connection {
    pub(crate) fn open(address: &Address) -> Result<Self, ConnectError> {
        let transient = |error: io::Error| ConnectError::Transient(error.to_string());
        let config = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_frame_size(Some(1 << 20))
            .max_message_size(Some(1 << 20));
        let tcp = connect_tcp(address).map_err(transient)?;
        let stream = tcp.try_clone().map_err(transient)?;
        let stream: Box<dyn Stream> =
            if address.secure { Box::new(tls::handshake(address, stream)?) } else { Box::new(stream) };
        let error = match tungstenite::client::client_with_config(&address.uri, stream, Some(config)) {
            Ok((socket, _)) => {
                tcp.set_read_timeout(Some(READ_TIMEOUT)).map_err(transient)?;
                return Ok(Self { socket, tcp });
            }
            Err(HandshakeError::Interrupted(_)) => return Err(ConnectError::Transient("no answer".into())),
            Err(HandshakeError::Failure(error)) => error,
        };
        let fatal = |why: String| {
            ConnectError::Fatal(Error::Protocol(format!("{address} does not take this WebSocket: {why}")))
        };
        Err(match error {
            tungstenite::Error::Http(response) if !response.status().is_server_error() => {
                let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
                let start: String = body.trim().chars().take(300).collect();
                fatal(format!("HTTP {} {start}", response.status()))
            }
            tungstenite::Error::Protocol(tungstenite::error::ProtocolError::HttparseError(_)) => {
                fatal("it does not answer in HTTP".into())
            }
            error => ConnectError::Transient(error.to_string()),
        })
    }

    /// Ignores a failure, since the next read reports it after any last message from the server.
    pub(crate) fn send(&mut self, message: &impl Serialize) {
        if let Ok(text) = serde_json::to_string(message) {
            let _ = self.socket.send(Message::text(text));
        }
    }

    /// Waits a short while for a message. Reading is also what answers the server's pings.
    pub(crate) fn receive(&mut self) -> Incoming {
        match self.socket.read() {
            Ok(message @ (Message::Text(_) | Message::Binary(_))) => Incoming::Message(message.into_data()),
            Ok(Message::Close(frame)) => {
                let _ = self.socket.flush();
                closed(frame)
            }
            Ok(_) => Incoming::Nothing,
            Err(tungstenite::Error::Io(error)) if is_read_timeout(&error) => Incoming::Nothing,
            Err(error) => Incoming::Dropped(error.to_string()),
        }
    }

    /// Takes a message only if one has arrived.
    pub(crate) fn receive_now(&mut self) -> Incoming {
        let incoming = self.tcp.set_nonblocking(true).map(|()| self.receive());
        self.tcp
            .set_nonblocking(false)
            .and(incoming)
            .unwrap_or_else(|error| Incoming::Dropped(error.to_string()))
    }

    /// Leaves with code 1000, which frees the seat at once. The server is told of the bot's `crash`.
    pub(crate) fn close(mut self, crash: Option<&str>) {
        let mut reason = crash.map(|crash| format!("{}{crash}", protocol::CRASH_PREFIX)).unwrap_or_default();
        reason.truncate(reason.floor_char_boundary(MAX_REASON_BYTES));
        let _ = self.socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: reason.into() }));
        // Closing a socket with unread data resets it, and the server might never see the frame.
        let started = Instant::now();
        while started.elapsed() < CLOSE_TIMEOUT
            && matches!(self.receive(), Incoming::Nothing | Incoming::Message(_))
        {}
    }
}

fn is_read_timeout(error: &io::Error) -> bool {
    // A read timeout is `TimedOut` on Windows; elsewhere that is a failed keepalive.
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
        || (cfg!(windows) && error.kind() == ErrorKind::TimedOut)
}

fn closed(frame: Option<CloseFrame>) -> Incoming {
    let Some(CloseFrame { code, reason }) = frame else { return Incoming::Finished(String::new()) };
    let why = format!("{reason} (code {code})").trim_start().to_owned();
    match code {
        CloseCode::Normal => Incoming::Finished(reason.to_string()),
        CloseCode::Away | CloseCode::Error | CloseCode::Restart | CloseCode::Again => Incoming::Dropped(why),
        _ => Incoming::Rejected(why),
    }
}

/// Tries each of the host's addresses, since `localhost` may be served on only one of its two.
fn connect_tcp(address: &Address) -> io::Result<TcpStream> {
    let mut attempt = Err(io::Error::other("the host has no address"));
    for candidate in (address.host.as_str(), address.port).to_socket_addrs()? {
        attempt = attempt.or_else(|_| TcpStream::connect_timeout(&candidate, NETWORK_TIMEOUT));
    }
    let stream = attempt?;
    // Dialling a free local port again and again can end with the socket connected to itself.
    if stream.local_addr()? == stream.peer_addr()? {
        return Err(ErrorKind::ConnectionRefused.into());
    }
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(NETWORK_TIMEOUT))?;
    stream.set_write_timeout(Some(NETWORK_TIMEOUT))?;
    // The server sends nothing while an agent waits, so only the kernel can notice that it is gone.
    let keepalive = TcpKeepalive::new().with_time(Duration::from_secs(15)).with_interval(NETWORK_TIMEOUT);
    SockRef::from(&stream).set_tcp_keepalive(&keepalive)?;
    // No keepalive is sent while a move is unacknowledged, and Linux would repeat that for a quarter of an hour.
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(Duration::from_secs(60)));
    Ok(stream)
}
