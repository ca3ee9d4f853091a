//! Sitting down, dropping out, coming back and leaving.

use engine::Spec;
use protocol::{ErrorCode, Hello, Refusal, SeatChoice, ServerMessage, Setup};
use uttt_core::{Player, Reason, Score};

use super::{Kind, Link, Occupant, Purpose, Room, Stage, settings::builtin, shown::look_alike};
use crate::{
    context::{Close, ConnId, Context, Role},
    referee::Verdict,
};

fn candidates(wanted: Option<Player>) -> impl Iterator<Item = Player> {
    Player::BOTH.into_iter().filter(move |seat| wanted.is_none_or(|wanted| wanted == *seat))
}

impl Room {
    fn free_seat(&self, wanted: Option<Player>) -> Option<Player> {
        candidates(wanted).find(|seat| self.seats[*seat].is_none())
    }

    /// A seat that is free, or whose built-in player gives way.
    pub fn open_seat(&self, wanted: Option<Player>) -> Option<Player> {
        let gives_way = |seat: &Player| {
            self.purpose == Purpose::Pairing
                && self.occupant(*seat).is_some_and(|bot| bot.kind == Kind::Guest)
        };
        self.free_seat(wanted).or_else(|| candidates(wanted).find(gives_way))
    }

    fn full(&self, wanted: Option<Player>) -> Refusal {
        let names: Vec<_> =
            candidates(wanted).filter_map(|seat| Some(self.occupant(seat)?.name.as_str())).collect();
        let what = wanted.map_or("Room".into(), |seat| format!("Seat {} of room", seat.number()));
        let why = format!("{what} {} is taken by {}. Use another room.", self.name, names.join(" and "));
        Refusal::new(ErrorCode::RoomFull, why)
    }

    /// Seats the client that said `hello`. The room's settings must already suit it.
    pub fn admit(&mut self, hello: &Hello, cx: &mut Context) -> Result<ConnId, Refusal> {
        let wanted = match hello.seat {
            Some(SeatChoice::Both) => return self.admit_both(hello, cx),
            Some(SeatChoice::One(seat)) => Some(seat),
            None => None,
        };
        let held_for_it = |seat: &Player| {
            self.occupant(*seat).and_then(Occupant::claimable_by) == Some(hello.name.as_ref())
        };
        let seat = candidates(wanted).find(held_for_it).or_else(|| self.open_seat(wanted));
        let seat = seat.ok_or_else(|| self.full(wanted))?;
        let house = self.house_bot_for(seat);
        cx.can_hire(house.iter().count())?;

        let conn = cx.connect(Role::Player(self.id));
        self.sit(seat, Occupant::client(hello, conn, cx), cx);
        self.hire(seat.opponent(), Kind::House, house, cx);
        Ok(conn)
    }

    fn admit_both(&mut self, hello: &Hello, cx: &mut Context) -> Result<ConnId, Refusal> {
        if !self.is_vacant() {
            return Err(self.full(None));
        }
        if self.settings.opponent.is_some() {
            return Err(Refusal::new(ErrorCode::BadHello, r#"seat "both" leaves no seat for an opponent."#));
        }
        let conn = cx.connect(Role::Player(self.id));
        let first = Occupant { roams: false, ..Occupant::client(hello, conn, cx) };
        let name = hello.opponent_name.clone().unwrap_or_else(|| cx.mint.name());
        let second = Occupant { name, symbol: None, opponent_symbol: None, ..first.clone() };
        self.sit(Player::X, first, cx);
        self.sit(Player::O, second, cx);
        Ok(conn)
    }

    /// The built-in player that the settings put opposite whoever takes `seat`, unless it is there.
    fn house_bot_for(&self, seat: Player) -> Option<Spec> {
        self.settings.opponent.as_ref().filter(|_| self.seats[seat.opponent()].is_none())?.parse().ok()
    }

    fn hire(&mut self, seat: Player, kind: Kind, spec: Option<Spec>, cx: &mut Context) {
        if let Some(spec) = spec {
            self.sit(seat, Occupant::builtin(kind, spec, self.id, cx), cx);
        }
    }

    pub fn seat_bot(
        &mut self,
        player: &str,
        wanted: Option<Player>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let spec = builtin(player, self.settings.variant)
            .map_err(|why| Refusal::new(ErrorCode::BadPlayer, why.to_string()))?;
        let seat = self.free_seat(wanted).ok_or_else(|| self.full(wanted))?;
        let house = self.house_bot_for(seat);
        cx.can_hire(1 + house.iter().count())?;
        self.hire(seat, Kind::Guest, Some(spec), cx);
        self.hire(seat.opponent(), Kind::House, house, cx);
        Ok(())
    }

    pub fn unseat_bots(&mut self, wanted: Option<Player>, cx: &mut Context) {
        self.dismiss(|seat, bot| bot.kind == Kind::Guest && wanted.is_none_or(|wanted| wanted == seat), cx);
    }

    /// Sends away the built-in players that `chosen` picks. A game that one was playing is aborted.
    pub(super) fn dismiss(&mut self, chosen: impl Fn(Player, &Occupant) -> bool, cx: &mut Context) {
        for seat in Player::BOTH {
            if self.occupant(seat).is_some_and(|bot| bot.is_builtin() && chosen(seat, bot)) {
                self.leave(seat, Close::Done("dismissed"), cx);
            }
        }
    }

    /// Gives `seat` to `occupant`, in place of anyone there, and starts the score again.
    pub fn sit(&mut self, seat: Player, mut occupant: Occupant, cx: &mut Context) {
        self.leave(seat, Close::Done("replaced"), cx);
        let taken = self.occupant(seat.opponent()).and_then(|other| other.symbol.as_ref());
        occupant.symbol.take_if(|symbol| taken.is_some_and(|taken| look_alike(symbol, taken)));
        if occupant.ticket.is_none() {
            let (room, name) = (self.name.as_str(), occupant.name.as_str());
            tracing::info!(room, name, seat = seat.number(), "joined");
        }
        self.place(seat, occupant, cx);
        self.restart_series();
        self.send_setup(seat, cx);
    }

    /// Puts `occupant` in a free seat without a word to it.
    pub fn place(&mut self, seat: Player, occupant: Occupant, cx: &mut Context) {
        if let Some(conn) = occupant.conn().and_then(|conn| cx.conns.get_mut(&conn)) {
            conn.role = Role::Player(self.id);
        }
        if let Some(ticket) = occupant.ticket {
            cx.holders.insert(ticket, self.id);
        } else if matches!(occupant.kind, Kind::Numbered | Kind::Human) {
            cx.resumes.insert(occupant.resume.clone(), self.id);
        }
        self.seats[seat] = Some(occupant);
    }

    /// Takes the occupant out of `seat`, still connected. No game may be running.
    pub fn unseat(&mut self, seat: Player, cx: &mut Context) -> Option<Occupant> {
        let occupant = self.seats[seat].take()?;
        cx.resumes.remove(&occupant.resume);
        occupant.ticket.and_then(|ticket| cx.holders.remove(&ticket));
        Some(occupant)
    }

    pub(super) fn restart_series(&mut self) {
        (self.score, self.next_starter) = (Score::default(), self.settings.first_starter());
        self.occupants_mut(|occupant| occupant.wants_rematch = false);
        match &mut self.stage {
            Stage::Storing { ending, .. } => ending.series_restarted = true,
            stage => *stage = Stage::Idle { pause_until: None },
        }
    }

    /// Whether one connection holds both seats.
    fn is_shared(&self) -> bool {
        matches!(Player::BOTH.map(|seat| self.occupant(seat)), [Some(x), Some(o)] if x.resume == o.resume)
    }

    pub(super) fn send_setup(&self, seat: Player, cx: &mut Context) {
        let Some(occupant) = self.occupant(seat).filter(|_| seat == Player::X || !self.is_shared()) else {
            return;
        };
        if let Some(conn) = occupant.listener() {
            let (name, resume) = (occupant.name.clone(), occupant.resume.clone());
            let setup = Setup::new(seat, self.name.clone(), name, self.settings.variant, resume);
            cx.send(conn, ServerMessage::Setup(setup));
        }
    }

    /// Empties `seat` for good, closing its connection for `why`. A player who leaves a game loses it.
    pub fn leave(&mut self, seat: Player, why: Close, cx: &mut Context) {
        let Some(occupant) = self.occupant(seat) else { return };
        let (resume, conn, shared) = (occupant.resume.clone(), occupant.conn(), self.is_shared());
        if self.referee().is_some() {
            let verdict = if occupant.is_builtin() || shared {
                Verdict::ABORTED
            } else {
                Verdict::forfeit(
                    seat,
                    Reason::Disconnect,
                    Some("its connection closed during the game".into()),
                )
            };
            self.end_game(verdict, false, cx);
        }
        while let Some(gone) = self.find(|it| it.resume == resume).and_then(|seat| self.unseat(seat, cx)) {
            cx.spare_bots += usize::from(gone.is_builtin());
            tracing::info!(room = self.name.as_str(), name = gone.name.as_str(), "left");
        }
        conn.into_iter().for_each(|conn| cx.close(conn, why));
    }

    /// The connection in `seat` has gone without saying that it is done.
    pub fn drop_out(&mut self, seat: Player, cx: &mut Context) {
        let Some(occupant) = self.occupant(seat).filter(|occupant| !occupant.hold.is_zero()) else {
            return self.leave(seat, Close::Done("gone"), cx);
        };
        tracing::info!(room = self.name.as_str(), name = occupant.name.as_str(), "dropped; holding the seat");
        let (conn, until) = (occupant.conn(), cx.now.at + occupant.hold);
        self.occupants_mut(|occupant| {
            if occupant.conn() == conn {
                occupant.link = Link::Held { until, missed: Vec::new() };
            }
        });
        conn.into_iter().for_each(|conn| cx.close(conn, Close::Done("gone")));
    }

    /// Gives the seat of `token` to a new connection, and tells it what it missed.
    pub fn resume(&mut self, token: &str, cx: &mut Context) -> Option<ConnId> {
        let seat = self.find(|occupant| occupant.resume == token)?;
        let conn = cx.connect(Role::Player(self.id));
        let mut unheard = Vec::new();
        self.occupants_mut(|occupant| {
            if occupant.resume == token {
                match std::mem::replace(&mut occupant.link, Link::Live(conn)) {
                    Link::Live(old) => cx.close(old, Close::Done("resumed elsewhere")),
                    Link::Held { missed, .. } => unheard = missed,
                }
            }
        });
        tracing::info!(room = self.name.as_str(), name = self.occupant(seat)?.name.as_str(), "resumed");
        self.send_setup(seat, cx);
        let state = self.referee().map(|referee| ServerMessage::State(referee.state(cx.now.at)));
        unheard.into_iter().chain(state).for_each(|message| cx.send(conn, message));
        Some(conn)
    }
}
