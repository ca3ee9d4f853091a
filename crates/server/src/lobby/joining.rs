//! From a hello to a seat or a view.

use engine::Spec;
use protocol::{Client, ErrorCode, Hello, Refusal, SeatChoice};

use super::Lobby;
use crate::context::{ConnId, RoomId};

/// What a client's token and origin allow it, as the shell has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    All,
    /// The server has a token and the client gave none. A ticket or a resume token still seats it.
    NoToken,
    /// A page opened from a file.
    WatchOnly,
}

impl Rights {
    pub fn check(self) -> Result<(), Refusal> {
        let why = match self {
            Self::All => return Ok(()),
            Self::NoToken => "This server needs its token for that: add token=… to the URL or the hello.",
            Self::WatchOnly => {
                "A page opened from a file may only watch. Open the page that the server serves."
            }
        };
        Err(Refusal::new(ErrorCode::Unauthorized, why))
    }
}

impl Lobby {
    /// Lets a client in, or says why not.
    pub fn join(&mut self, hello: &Hello, rights: Rights) -> Result<ConnId, Refusal> {
        if self.stopped {
            return Err(Refusal::new(ErrorCode::ServerFull, "The server is stopping."));
        }
        if hello.client == Client::Frontend {
            return self.watch(hello, rights == Rights::All && !self.tickets_only);
        }
        if rights == Rights::WatchOnly {
            rights.check()?;
        }
        if hello.ticket.is_some() || self.tickets_only {
            return self.redeem(hello);
        }
        if let Some(token) = &hello.resume {
            let room = self.cx.resumes.get(token).copied();
            return room.and_then(|id| self.change(id, |room, cx| room.resume(token, cx))).ok_or_else(|| {
                Refusal::new(
                    ErrorCode::BadResume,
                    "No seat is held for that token. Join again without resume.",
                )
            });
        }
        rights.check()?;
        if let Some(name) = [&hello.name, &hello.opponent_name]
            .into_iter()
            .flatten()
            .find(|name| Spec::is_reserved(name.as_str()))
        {
            let why = format!(
                "The name {name} is reserved for a built-in player. Choose another, such as my-{name}."
            );
            return Err(Refusal::new(ErrorCode::BadHello, why));
        }
        let id = match &hello.room {
            Some(name) => self.room_named(name),
            None => {
                let settings = self.defaults.with(&hello.settings)?;
                if hello.seat == Some(SeatChoice::Both) {
                    self.open_table(settings)
                } else {
                    self.room_for(settings, hello.name.as_ref())
                }
            }
        };
        self.admit(id, hello)
    }

    fn admit(&mut self, id: RoomId, hello: &Hello) -> Result<ConnId, Refusal> {
        self.change(id, |room, cx| {
            if !room.is_vacant() {
                room.settings.confirm(&hello.settings)?;
            } else if hello.room.is_some() {
                room.configure(room.preset.with(&hello.settings)?);
            }
            room.admit(hello, cx)
        })
    }
}
