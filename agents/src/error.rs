//! Why a client gave up.

use protocol::Refusal;
use uttt_core::{IllegalMove, Position};

/// Why [`Client::play`](crate::Client::play) gave up. A server that is down or drops the connection is
/// no error: the client tries again.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The server's address cannot be used.
    #[error("{0}")]
    BadUrl(String),
    /// The server gave no seat, for a reason that waiting does not cure.
    #[error("the server refused this agent: {0}")]
    Refused(Refusal),
    /// The server closed the connection and does not want the agent back.
    #[error("the server closed the connection: {0}")]
    Closed(String),
    /// What answers at the address does not speak the protocol.
    #[error("{0}")]
    Protocol(String),
    /// A `wss://` server cannot be trusted, or does not speak TLS.
    #[error("{0}")]
    Tls(String),
    /// The agent chose an illegal move on a plain server, which would wait for ever without a word.
    #[error("the agent chose an illegal move: {0}")]
    Illegal(IllegalMove),
    /// The agent panicked in this position.
    #[error("the agent panicked in the position \"{0}\"")]
    Panicked(Box<Position>),
    /// The system would not start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
}

/// Why a connection could not be opened.
pub(crate) enum ConnectError {
    /// Trying again may work.
    Transient(String),
    Fatal(Error),
}
