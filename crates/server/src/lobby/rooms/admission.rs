//! Giving seats to newcomers and to built-in players, of which there is a limited supply.

use std::time::{Duration, Instant};

use engine::Spec;
use protocol::{ErrorCode, Hello, Refusal, SeatChoice};
use uttt_core::Player;

use super::{
    directory::Directory,
    pairing::is_claimable,
    room::Room,
    seats::{Occupant, SeatPolicy, candidates},
    settings::builtin,
};
use crate::{
    ids::{ClientId, ConnId, IdGenerator, RoomId},
    lobby::{clients::Profile, output::Close, services::Services},
};

/// How long no built-in player is seated after one has failed, so that clients do not retry in a loop.
const FAILURE_BACKOFF: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Admission {
    max_bots: usize,
    no_bots_until: Option<Instant>,
    ids: IdGenerator,
}

pub fn builtin_failure() -> Refusal {
    Refusal::new(ErrorCode::Busy, "The server cannot run a built-in player just now. Try again in a moment.")
}

/// The built-in player that the settings put opposite whoever takes `seat`, unless it is there.
fn opponent_for(room: &Room, seat: Player) -> Option<Spec> {
    room.settings().opponent.as_ref().filter(|_| room.seats().get(seat.opponent()).is_none())?.parse().ok()
}

fn occupant(client: ClientId, policy: SeatPolicy, services: &Services) -> Occupant {
    let connected = services.clients.get(client).expect("it has just connected");
    let kind = connected.kind.as_player();
    Occupant { client, name: connected.name.clone(), kind, policy, symbol: None, opponent_symbol: None }
}

impl Admission {
    pub fn new(max_bots: usize, ids: IdGenerator) -> Self {
        Self { max_bots, no_bots_until: None, ids }
    }

    pub fn builtin_failed(&mut self, now: Instant) {
        self.no_bots_until = Some(now + FAILURE_BACKOFF);
    }

    /// Seats the client that said `hello` in a room whose settings suit it.
    pub fn admit(
        &mut self,
        id: RoomId,
        hello: &Hello,
        profile: Profile,
        rooms: &mut Directory,
        services: &mut Services,
    ) -> Result<ConnId, Refusal> {
        let room = rooms.room(id);
        let takes_both = hello.seat == Some(SeatChoice::Both);
        if takes_both && !room.is_vacant() {
            return Err(room.full(None));
        }
        if takes_both && room.settings().opponent.is_some() {
            return Err(Refusal::new(ErrorCode::BadHello, r#"seat "both" leaves no seat for an opponent."#));
        }
        let wanted = if let Some(SeatChoice::One(seat)) = hello.seat { Some(seat) } else { None };
        let is_held_for_it = |seat: &Player| {
            let holder = room.seats().get(*seat).and_then(|occupant| services.clients.get(occupant.client));
            holder.is_some_and(|holder| is_claimable(holder) && holder.chosen_name() == hello.name.as_ref())
        };
        let seat = candidates(wanted).find(is_held_for_it).or_else(|| room.open_seat(wanted));
        let seat = seat.ok_or_else(|| room.full(wanted))?;
        let opponent = opponent_for(room, seat);
        self.reserve_bots(opponent.iter().len(), rooms, services)?;

        let conn = services.clients.connect(profile);
        let policy =
            if hello.room.is_none() && !takes_both { SeatPolicy::Roaming } else { SeatPolicy::Fixed };
        let newcomer = Occupant {
            symbol: hello.symbol.clone(),
            opponent_symbol: hello.opponent_symbol.clone(),
            ..occupant(conn.client, policy, services)
        };
        rooms.sit(id, seat, newcomer, services);
        if takes_both {
            let name = hello.opponent_name.clone().unwrap_or_else(|| self.ids.name());
            rooms.sit(
                id,
                seat.opponent(),
                Occupant { name, ..occupant(conn.client, policy, services) },
                services,
            );
        }
        start_builtin(id, seat.opponent(), SeatPolicy::RoomOpponent, opponent, rooms, services);
        Ok(conn)
    }

    /// Carries out `seat_bot`.
    pub fn seat_bot(
        &mut self,
        id: RoomId,
        player: &str,
        wanted: Option<Player>,
        rooms: &mut Directory,
        services: &mut Services,
    ) -> Result<(), Refusal> {
        let room = rooms.room(id);
        let spec = builtin(player, room.settings().variant)
            .map_err(|why| Refusal::new(ErrorCode::BadPlayer, why.to_string()))?;
        let seat = room.free_seat(wanted).ok_or_else(|| room.full(wanted))?;
        let opponent = opponent_for(room, seat);
        self.reserve_bots(1 + opponent.iter().len(), rooms, services)?;
        start_builtin(id, seat, SeatPolicy::StandIn, Some(spec), rooms, services);
        start_builtin(id, seat.opponent(), SeatPolicy::RoomOpponent, opponent, rooms, services);
        Ok(())
    }

    /// Makes room for `count` more built-in players. One whose opponent is only held gives way, oldest first.
    fn reserve_bots(
        &self,
        count: usize,
        rooms: &mut Directory,
        services: &mut Services,
    ) -> Result<(), Refusal> {
        if count > 0 && self.no_bots_until.is_some_and(|until| services.now.at < until) {
            return Err(builtin_failure());
        }
        let lacking = (services.clients.builtins().len() + count).saturating_sub(self.max_bots);
        if lacking == 0 {
            return Ok(());
        }
        let held_opposite = |bot| {
            let mut seats = rooms.room_of(bot)?.seats().iter();
            seats.find_map(|(_, it)| Some((services.clients.get(it.client)?.held_since()?, it.client, bot)))
        };
        let mut idle: Vec<_> = services.clients.builtins().filter_map(held_opposite).collect();
        idle.sort_unstable();
        let why = "All of the server's built-in players are in games. Try again in a moment.";
        for &(_, held, bot) in idle.get(..lacking).ok_or_else(|| Refusal::new(ErrorCode::Busy, why))? {
            rooms.dismiss(held, Close::Refused(ErrorCode::ServerFull), services);
            rooms.dismiss(bot, Close::Done("dismissed"), services);
        }
        Ok(())
    }
}

fn start_builtin(
    id: RoomId,
    seat: Player,
    policy: SeatPolicy,
    spec: Option<Spec>,
    rooms: &mut Directory,
    services: &mut Services,
) {
    let Some(spec) = spec else { return };
    let settings = rooms.room(id).settings();
    let bot = services.clients.start_builtin(spec, settings.variant, settings.time_control);
    rooms.sit(id, seat, occupant(bot, policy, services), services);
}
