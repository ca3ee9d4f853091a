//! One WebSocket, from its handshake to its close.

use std::time::Duration;

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use protocol::{ErrorCode, Hello, MAX_MESSAGE_BYTES, Refusal, ServerMessage};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message, Utf8Bytes,
        handshake::derive_accept_key,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};

use super::{
    Connection, Hub, Server,
    hub::to_text,
    mailbox::{Mail, Mailbox},
};
use crate::{
    access::Caller,
    context::{Close, ConnId},
};

const HELLO_PATIENCE: Duration = Duration::from_secs(10);
const WRITE_PATIENCE: Duration = Duration::from_secs(60);
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<TcpStream>;

/// How a socket comes to its end.
enum End {
    /// The peer closed it with 1000.
    Left,
    /// It broke, or the peer closed it with another code.
    Dropped,
    /// We close it.
    Close(Close),
    /// We say what is wrong, then close it.
    Refuse(Refusal),
}

/// The answer to a WebSocket handshake, or `None` for any other request.
pub fn upgrade(server: &Server, request: &mut Request) -> Option<Response> {
    let is = |headers: &HeaderMap, name: HeaderName, value: &str| {
        headers.get(name).is_some_and(|found| found.as_bytes().eq_ignore_ascii_case(value.as_bytes()))
    };
    if !is(request.headers(), header::UPGRADE, "websocket") {
        return None;
    }
    let accept =
        request.headers().get(header::SEC_WEBSOCKET_KEY).map(|key| derive_accept_key(key.as_bytes()));
    let Some(accept) = accept.filter(|_| is(request.headers(), header::SEC_WEBSOCKET_VERSION, "13")) else {
        let why = "A WebSocket handshake needs a Sec-WebSocket-Key and Sec-WebSocket-Version 13.";
        return Some(
            ([(header::SEC_WEBSOCKET_VERSION, "13")], crate::http::Failure::bad_request(why)).into_response(),
        );
    };
    let (query, caller) =
        (request.uri().query().unwrap_or_default().to_owned(), *request.extensions().get()?);
    let (connection, upgraded) =
        (request.extensions_mut().remove::<Connection>(), hyper::upgrade::on(request));
    let shared = server.clone();
    server.0.sockets.spawn(async move {
        if let Some(socket) = Box::pin(open(upgraded)).await {
            run(&shared, socket, query, caller).await;
        }
        drop(connection);
    });
    let headers = [
        (header::CONNECTION, "upgrade"),
        (header::UPGRADE, "websocket"),
        (header::SEC_WEBSOCKET_ACCEPT, &accept),
    ];
    Some((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

/// Takes the bare stream back from hyper, whose buffers then go.
async fn open(upgraded: OnUpgrade) -> Option<Socket> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    // The defaults cost 130 KiB a connection, and leave the backlog and a message all but unbounded.
    let config = WebSocketConfig::default()
        .read_buffer_size(1024)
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

async fn run(server: &Server, mut socket: Socket, query: String, caller: Caller) {
    let hub = &server.0.hub;
    let place = server.0.places.try_acquire();
    let joined = match place {
        Ok(_) => Box::pin(join(server, &mut socket, query, caller)).await,
        Err(_) => {
            let why = format!(
                "The server has all the {} connections it takes. Try again later.",
                server.0.capacity.clients
            );
            Err(End::Refuse(Refusal::new(ErrorCode::ServerFull, why)))
        }
    };
    let end = match joined {
        Ok((conn, mailbox)) => {
            let end = relay(hub, conn, &mailbox, &mut socket).await;
            let why = match end {
                End::Left => Some(Close::Done("gone")),
                End::Close(why) => Some(why),
                End::Dropped | End::Refuse(_) => None,
            };
            hub.with(|lobby| lobby.disconnect(conn, why));
            end
        }
        Err(end) => end,
    };
    drop(place);
    let _ = Box::pin(timeout(CLOSE_PATIENCE, finish(&mut socket, end))).await;
}

async fn join(
    server: &Server,
    socket: &mut Socket,
    query: String,
    caller: Caller,
) -> Result<(ConnId, std::sync::Arc<Mailbox>), End> {
    let first = server.0.stopping.run_until_cancelled(timeout(HELLO_PATIENCE, read(socket))).await;
    let first = first.ok_or(End::Close(Close::Shutdown))?.unwrap_or_else(|_| {
        let why = r#"No hello came within 10 s. Send {"client":"agent"} as soon as you connect."#;
        Err(End::Refuse(Refusal::new(ErrorCode::BadHello, why)))
    })?;
    let hello = Hello::parse(&first, &query).map_err(End::Refuse)?;
    let rights = server.0.config.access.rights(caller, hello.token.as_deref());
    rights.and_then(|rights| server.0.hub.join(&hello, rights)).map_err(End::Refuse)
}

/// The next message. Reading is also what answers pings.
async fn read(socket: &mut Socket) -> Result<Bytes, End> {
    loop {
        return match socket.next().await {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => Ok(message.into_data()),
            Some(Ok(Message::Close(Some(frame)))) if frame.code == CloseCode::Normal => Err(End::Left),
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_))) => continue,
            Some(Err(Error::Capacity(_))) => Err(End::Close(Close::TooBig)),
            Some(Err(Error::Utf8(_))) => Err(End::Close(Close::NotUtf8)),
            Some(Ok(Message::Close(_)) | Err(_)) | None => Err(End::Dropped),
        };
    }
}

async fn relay(hub: &Hub, conn: ConnId, mailbox: &Mailbox, socket: &mut Socket) -> End {
    loop {
        let text = tokio::select! {
            // Writing first holds a client that sends without reading to the pace at which it reads.
            biased;
            mail = mailbox.next() => match mail {
                Mail::Text(text) => text,
                Mail::Close(why) => return End::Close(why),
            },
            message = read(socket) => match message {
                Ok(message) => {
                    hub.receive(conn, &message);
                    continue;
                }
                Err(end) => return end,
            },
        };
        if !matches!(timeout(WRITE_PATIENCE, write(socket, text, mailbox)).await, Ok(Ok(()))) {
            return End::Dropped;
        }
    }
}

/// Writes `first` and whatever else is waiting, in one system call where they fit.
async fn write(socket: &mut Socket, first: Utf8Bytes, mailbox: &Mailbox) -> Result<(), Error> {
    let mut next = Some(first);
    while let Some(text) = next {
        socket.feed(Message::Text(text)).await?;
        next = mailbox.take_text();
    }
    socket.flush().await
}

async fn finish(socket: &mut Socket, end: End) -> Result<(), Error> {
    let why = match end {
        // Sends tungstenite's reply to the peer's close frame.
        End::Left | End::Dropped => return socket.flush().await,
        End::Close(why) => why,
        End::Refuse(refusal) => {
            tracing::warn!(code = %refusal.code, why = refusal.message, "turned a client away");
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
    while stream.read(&mut [0; 2048]).await? > 0 {}
    Ok(())
}
