//! What an arena needs of the server: tickets for its bots, and games between their holders.

use std::sync::Arc;

use protocol::{Action, Client, Hello, Name, ServerMessage};
use tokio::sync::{oneshot, watch};
use uttt_core::Seats;

use super::{
    Hub, Server,
    mailbox::{Mail, Mailbox},
};
use crate::{
    FinishedGame, GameSpec, HostError, Presence,
    context::{Close, ConnId, TicketId},
    lobby::Rights,
};

/// The right to play under a name. Dropping it closes whoever holds it.
pub struct Ticket {
    id: TicketId,
    secret: String,
    presence: watch::Receiver<Presence>,
    hub: Arc<Hub>,
}

impl Server {
    /// A new ticket, which nobody holds yet.
    pub fn issue_ticket(&self, name: Name) -> Ticket {
        let (sender, presence) = watch::channel(Presence::Absent);
        let (id, secret) = self.0.hub.with_state(|state| {
            let (id, secret) = state.lobby.issue_ticket(name);
            state.presence.insert(id, sender);
            (id, secret)
        });
        Ticket { id, secret, presence, hub: self.0.hub.clone() }
    }

    /// Referees one game between two tickets' holders. If the server stops first, the game is `aborted`.
    pub async fn host(&self, fixture: GameSpec, tickets: Seats<&Ticket>) -> Result<FinishedGame, HostError> {
        let (sender, hosted) = oneshot::channel();
        self.0.hub.with_state(|state| {
            let room = state.lobby.host(fixture, Seats::from_fn(|seat| tickets[seat].id))?;
            state.hosted.insert(room, sender);
            Ok(())
        })?;
        hosted.await.map(|hosted| *hosted).or(Err(HostError::Unplayable("the server has stopped")))
    }
}

impl Ticket {
    /// The value for `ticket=` in a URL. A new connection with it replaces the old one.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// Gives this ticket to the next agent that connects with none.
    pub fn expect_plain(&self) {
        self.hub.with(|lobby| lobby.expect_plain(self.id));
    }

    /// Where its holder stands, as that changes.
    pub fn presence(&self) -> watch::Receiver<Presence> {
        self.presence.clone()
    }

    /// Closes its holder, and undoes [`expect_plain`](Self::expect_plain).
    pub fn kick(&self) {
        self.hub.with(|lobby| lobby.kick(self.id, "dismissed by the arena"));
    }

    /// Holds this ticket from inside the process, as a protocol 2 agent.
    pub fn connect_local(&self) -> LocalClient {
        let mut hello = Hello::new(Client::Agent);
        (hello.protocol, hello.ticket) = (Some(2), Some(self.secret.clone()));
        LocalClient { link: self.hub.join(&hello, Rights::All).ok(), hub: self.hub.clone() }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.hub.with_state(|state| {
            state.lobby.revoke(self.id);
            state.presence.remove(&self.id);
        });
    }
}

/// A client with no socket. Dropping it disconnects it.
pub struct LocalClient {
    /// `None` if the server was already stopping.
    link: Option<(ConnId, Arc<Mailbox>)>,
    hub: Arc<Hub>,
}

impl LocalClient {
    /// Sends an action.
    pub fn send(&self, action: &Action) {
        self.send_raw(&serde_json::to_vec(action).unwrap_or_default());
    }

    /// Sends any bytes, to be judged as a message from a socket is.
    pub fn send_raw(&self, message: &[u8]) {
        self.link.iter().for_each(|(conn, _)| self.hub.receive(*conn, message));
    }

    /// The next message, or `None` once the server has closed this client. It loses nothing if cancelled.
    pub async fn recv(&mut self) -> Option<ServerMessage> {
        // A socket would make its reader yield now and then; two instant players must do so too.
        tokio::task::coop::consume_budget().await;
        match self.link.as_ref()?.1.next().await {
            Mail::Text(text) => ServerMessage::parse(text.as_bytes()).ok(),
            Mail::Close(_) => None,
        }
    }
}

impl Drop for LocalClient {
    fn drop(&mut self) {
        if let Some((conn, _)) = self.link {
            self.hub.with(|lobby| lobby.disconnect(conn, Some(Close::Done("gone"))));
        }
    }
}
