//! One WebSocket, from the end of its handshake to its close.

use std::{
    future::poll_fn,
    net::IpAddr,
    panic::AssertUnwindSafe,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::{FutureExt, SinkExt, StreamExt, future::poll_immediate};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use protocol::{Client, ErrorCode, Hello, MAX_MESSAGE_BYTES, Name, Refusal, ServerMessage};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message, Utf8Bytes,
        error::ProtocolError,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};

use super::{
    handover::Handover,
    hub::{Hub, to_text},
    leagues::Leagues,
    listen::Connection,
    mailbox::{Mail, Mailbox},
};
use crate::{
    access::{self, Caller, OnlyOnLoopback},
    ids::ConnId,
    lobby::Close,
};

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<TcpStream>;

/// How a socket comes to its end.
enum End {
    /// The peer closed it with 1000, and may have said what it crashed with.
    Left(Option<String>),
    /// It broke, or the peer closed it with another code.
    Dropped,
    /// We close it.
    Close(Close),
    /// We say what is wrong, then close it.
    Refuse(Refusal),
    /// The program that embeds the server takes it.
    HandOver(Handover),
}

/// A ticket that a client has by where it connects from. It is an extension of the client's request.
#[derive(Clone)]
pub struct ImpliedTicket {
    /// The value for `ticket=`.
    pub secret: String,
    /// Whether the client may watch games in place of playing.
    pub may_watch: bool,
}

/// What is known of a client from its handshake.
pub struct Handshake {
    pub query: String,
    pub implied_ticket: Option<ImpliedTicket>,
    pub caller: Caller,
    pub listening: OnlyOnLoopback,
    pub address: Option<IpAddr>,
    /// Kept for as long as the socket is open.
    pub _connection: Option<Connection>,
}

pub(super) async fn serve(hub: &Hub, leagues: &Leagues, upgrade: OnUpgrade, mut handshake: Box<Handshake>) {
    // What happens only once is boxed, so that it takes no room in the task for the rest of the connection.
    let Some(mut socket) = Box::pin(open(upgrade)).await else { return };
    let (conn, end) = match Box::pin(join(hub, leagues, &mut socket, &mut handshake)).await {
        Ok((conn, mailbox)) => {
            let relayed = AssertUnwindSafe(relay(hub, conn, &mailbox, &mut socket)).catch_unwind().await;
            let end = relayed.unwrap_or_else(|_| {
                hub.health.report("a client's task panicked".into());
                End::Close(Close::Failed)
            });
            if let End::Left(Some(crash)) = &end {
                hub.with(|lobby| lobby.note_crash(conn, crash));
            }
            let why = match end {
                End::Left(_) => Some(Close::GONE),
                End::Close(why) => Some(why),
                End::Dropped | End::Refuse(_) | End::HandOver(_) => None,
            };
            hub.with(|lobby| lobby.disconnect(conn, why));
            (Some(conn), end)
        }
        Err(End::HandOver(handover)) => return handover.give(socket),
        Err(end) => (None, end),
    };
    let closed = Box::pin(timeout(CLOSE_TIMEOUT, finish(&mut socket, end))).await;
    if let Some(conn) = conn.filter(|_| matches!(closed, Ok(Ok(true)))) {
        hub.with(|lobby| lobby.confirm_close(conn));
    }
}

/// Takes the bare stream back from hyper, whose buffers then go.
async fn open(upgraded: OnUpgrade) -> Option<Socket> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    // The defaults cost 130 KiB a connection, and leave the backlog and a message all but unbounded.
    let config = WebSocketConfig::default()
        .read_buffer_size(256)
        .write_buffer_size(4096)
        .max_write_buffer_size(256 * 1024)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    Some(
        Socket::from_partially_read(
            parts.io.into_inner(),
            parts.read_buf.to_vec(),
            Role::Server,
            Some(config),
        )
        .await,
    )
}

async fn join(
    hub: &Hub,
    leagues: &Leagues,
    socket: &mut Socket,
    handshake: &mut Handshake,
) -> Result<(ConnId, Arc<Mailbox>), End> {
    let query = &std::mem::take(&mut handshake.query);
    let implied = handshake.implied_ticket.take();
    let in_url = || {
        form_urlencoded::parse(query.as_bytes())
            .find(|(key, _)| key == "ticket")
            .map(|(_, secret)| secret.into_owned())
    };
    let ticket = implied.as_ref().map(|ticket| ticket.secret.clone()).or_else(in_url);
    let access = &hub.config.access;
    let Handshake { caller, listening, address, .. } = &*handshake;
    let turn_away = |hello: Option<&Hello>, refusal: Refusal| {
        let name = hello.and_then(|hello| hello.name.as_ref()).map(Name::as_str);
        let name = name.filter(|name| access.token.as_deref() != Some(name));
        let address = address.map(tracing::field::display);
        tracing::warn!(name, address, code = %refusal.code, why = access.redact(&refusal.message), "turned a client away");
        if let Some(secret) = &ticket {
            hub.with(|lobby| lobby.note_ticket_refusal(secret, &refusal.message));
        }
        End::Refuse(refusal)
    };
    // An agent that is to be handed over may stand in a debugger.
    let is_expected = ticket.as_ref().is_some_and(|secret| hub.handovers.is_expected(secret));
    let limit = if is_expected { Duration::MAX } else { HELLO_TIMEOUT };
    let first =
        hub.stopping.run_until_cancelled(timeout(limit, poll_fn(|context| poll_read(socket, context)))).await;
    let first = first.ok_or(End::Close(Close::Shutdown))?.unwrap_or_else(|_| {
        let why = r#"No hello came within 10 s. Send {"client":"agent"} as soon as you connect."#;
        Err(turn_away(None, Refusal::new(ErrorCode::BadHello, why)))
    })?;
    let hello =
        access::check_query(query).and_then(|()| Hello::parse(&first, query)).and_then(access::check_hello);
    let mut hello = hello.map_err(|refusal| turn_away(None, refusal))?;
    if let Some(ImpliedTicket { secret, may_watch }) = implied {
        if hello.client == Client::Frontend && !may_watch {
            let why = r#"This connection is for playing. Send {"client":"agent"}."#;
            return Err(turn_away(Some(&hello), Refusal::new(ErrorCode::Unauthorized, why)));
        }
        hello.ticket = Some(secret);
    }
    if let Some(handover) = hub.handovers.claim(&hello) {
        return Err(End::HandOver(handover));
    }
    if hello.names_a_league() {
        leagues.expect_bot().await;
    }
    let rights = access.rights(*caller, hello.token.as_deref());
    let pass = access.pass(*caller, *listening, hello.token.as_deref(), hello.key.as_deref());
    let joined = rights.and_then(|rights| hub.connect(|lobby| lobby.join(&hello, rights, pass, *address)));
    joined.map_err(|refusal| turn_away(Some(&hello), refusal))
}

/// The next message. Reading is also what answers pings.
fn poll_read(socket: &mut Socket, context: &mut Context<'_>) -> Poll<Result<Bytes, End>> {
    loop {
        return Poll::Ready(match ready!(socket.poll_next_unpin(context)) {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => Ok(message.into_data()),
            Some(Ok(Message::Close(Some(frame)))) if frame.code == CloseCode::Normal => {
                Err(End::Left(frame.reason.strip_prefix(protocol::CRASH_PREFIX).map(String::from)))
            }
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_))) => continue,
            Some(Err(Error::Capacity(_))) => Err(End::Close(Close::TooBig)),
            Some(Err(Error::Utf8(_))) => Err(End::Close(Close::NotUtf8)),
            Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => Err(End::Dropped),
            Some(Err(Error::Protocol(_))) => Err(End::Close(Close::BadFrame)),
            Some(Ok(Message::Close(_)) | Err(_)) | None => Err(End::Dropped),
        });
    }
}

/// Hands the peer's messages to the lobby until there is mail for it.
fn poll_mail(
    hub: &Hub,
    conn: ConnId,
    mailbox: &Mailbox,
    socket: &mut Socket,
    context: &mut Context<'_>,
) -> Poll<Result<Mail, End>> {
    loop {
        // Writing first holds a client that sends without reading to the pace at which it reads.
        if let Some(mail) = mailbox.try_next() {
            return Poll::Ready(Ok(mail));
        }
        match poll_read(socket, context)? {
            Poll::Ready(message) => hub.receive(conn, &message),
            Poll::Pending => return mailbox.poll_next(context).map(Ok),
        }
    }
}

async fn relay(hub: &Hub, conn: ConnId, mailbox: &Mailbox, socket: &mut Socket) -> End {
    loop {
        let text = match poll_fn(|context| poll_mail(hub, conn, mailbox, socket, context)).await {
            Ok(Mail::Text(text)) => text,
            Ok(Mail::Close(why)) => return End::Close(why),
            Err(end) => return end,
        };
        let mut writing = pin!(write(socket, text, mailbox));
        // Nearly every write is done at once, and needs no timer.
        let is_written = match poll_immediate(&mut writing).await {
            Some(result) => result.is_ok(),
            None => matches!(Box::pin(timeout(WRITE_TIMEOUT, writing)).await, Ok(Ok(()))),
        };
        if !is_written {
            return End::Dropped;
        }
    }
}

/// Writes `first` and whatever else is waiting, in one system call where they fit.
async fn write(socket: &mut Socket, first: Utf8Bytes, mailbox: &Mailbox) -> Result<(), Error> {
    let mut next = Some(Mail::Text(first));
    while let Some(Mail::Text(text)) = next {
        socket.feed(Message::Text(text)).await?;
        next = mailbox.try_next();
    }
    socket.flush().await
}

/// Says whether the peer answered our close, which shows that it got all that came before.
async fn finish(socket: &mut Socket, end: End) -> Result<bool, Error> {
    let why = match end {
        // Sends tungstenite's reply to the peer's close frame.
        End::Left(_) | End::Dropped | End::HandOver(_) => return socket.flush().await.map(|()| false),
        End::Close(why) => why,
        End::Refuse(refusal) => {
            let why = Close::Refused(refusal.code);
            socket.feed(Message::Text(to_text(&ServerMessage::Error(refusal)))).await?;
            why
        }
    };
    let (code, reason) = why.code_and_reason();
    socket.close(Some(CloseFrame { code: code.into(), reason: reason.into() })).await?;
    // Closing with input unread would reset the connection, and the peer might never see the code.
    let stream = socket.get_mut();
    stream.shutdown().await?;
    let mut answered = false;
    while stream.read(&mut [0; 2048]).await? > 0 {
        answered = true;
    }
    Ok(answered)
}
