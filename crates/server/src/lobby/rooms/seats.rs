//! A room's two seats, and who is in them.

use protocol::{Name, PlayerKind, Symbol};
use uttt_core::{Player, Seats};

use crate::ids::ClientId;

/// On what terms a client has its seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatPolicy {
    /// It named no room, so it may be moved to an opponent.
    Roaming,
    /// It stays in this room.
    Fixed,
    /// A built-in player that the room's `opponent` setting asks for.
    RoomOpponent,
    /// A built-in player seated by `seat_bot`. In a pairing room it gives way to anyone who comes.
    StandIn,
}

#[derive(Clone, Debug)]
pub struct Occupant {
    pub client: ClientId,
    /// The client's name, or for its second seat the one that it gave.
    pub name: Name,
    pub kind: PlayerKind,
    pub policy: SeatPolicy,
    pub symbol: Option<Symbol>,
    pub opponent_symbol: Option<Symbol>,
}

impl Occupant {
    pub fn is_builtin(&self) -> bool {
        matches!(self.policy, SeatPolicy::RoomOpponent | SeatPolicy::StandIn)
    }
}

#[derive(Debug, Default)]
pub struct Seating(Seats<Option<Occupant>>);

/// The seats that satisfy a wish for one, or for any.
pub fn candidates(wanted: Option<Player>) -> impl Iterator<Item = Player> {
    Player::BOTH.into_iter().filter(move |seat| wanted.is_none_or(|wanted| wanted == *seat))
}

fn look_alike(a: &Symbol, b: &Symbol) -> bool {
    a.as_str().to_uppercase() == b.as_str().to_uppercase()
}

impl Seating {
    pub fn get(&self, seat: Player) -> Option<&Occupant> {
        self.0[seat].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Player, &Occupant)> {
        self.0.iter().filter_map(|(seat, occupant)| Some((seat, occupant.as_ref()?)))
    }

    pub fn find(&self, wanted: impl Fn(&Occupant) -> bool) -> Option<Player> {
        self.iter().find(|(_, occupant)| wanted(occupant)).map(|(seat, _)| seat)
    }

    pub fn len(&self) -> usize {
        self.iter().count()
    }

    pub fn free_seat(&self, wanted: Option<Player>) -> Option<Player> {
        candidates(wanted).find(|seat| self.0[*seat].is_none())
    }

    /// Fills a free seat. A newcomer cannot have the symbol that its opponent has asked for.
    pub fn insert(&mut self, seat: Player, mut occupant: Occupant) {
        let taken = self.get(seat.opponent()).and_then(|other| other.symbol.as_ref());
        occupant.symbol.take_if(|symbol| taken.is_some_and(|taken| look_alike(symbol, taken)));
        self.0[seat] = Some(occupant);
    }

    /// Frees every seat that `client` has, and returns its first.
    pub fn remove(&mut self, client: ClientId) -> Option<Occupant> {
        let [x, o] = Player::BOTH.map(|seat| self.0[seat].take_if(|occupant| occupant.client == client));
        x.or(o)
    }

    pub fn swap(&mut self) {
        self.0.swap();
    }

    /// Each seat's own wish comes first, then what its opponent wished for it, then X or O.
    pub fn symbols(&self) -> Seats<Option<Symbol>> {
        let choices = Seats::from_fn(|seat| {
            let own = self.get(seat).and_then(|it| it.symbol.clone());
            let given = self.get(seat.opponent()).and_then(|other| other.opponent_symbol.clone());
            [own, given, seat.to_string().parse().ok(), seat.opponent().to_string().parse().ok()]
        });
        let mut symbols = Seats::<Option<Symbol>>::default();
        for (rank, seat) in (0..4).flat_map(|rank| Player::BOTH.map(|seat| (rank, seat))) {
            let is_free =
                |symbol: &Symbol| symbols[seat.opponent()].iter().all(|taken| !look_alike(symbol, taken));
            symbols[seat] = symbols[seat].clone().or(choices[seat][rank].clone().filter(is_free));
        }
        symbols
    }
}
