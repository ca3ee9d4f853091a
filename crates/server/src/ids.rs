//! A type for each kind of id, and the generator of secrets, record ids and made-up names.

use std::time::{SystemTime, UNIX_EPOCH};

use protocol::Name;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use store::base32;

/// A player or a viewer, across all its connections. Clients are numbered in order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

/// One connection of a client. A client that resumes gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnId {
    pub client: ClientId,
    pub generation: u32,
}

/// A game, from its start until its result is announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(pub u64);

/// Rooms are numbered in the order they were opened. The default is [`MAIN`](Self::MAIN).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub u64);

impl RoomId {
    /// `main` always exists, and is the oldest room.
    pub const MAIN: Self = Self(0);
}

const ADJECTIVES: [&str; 16] = [
    "amber", "bold", "brisk", "calm", "coral", "deft", "eager", "jade", "keen", "lucky", "merry", "nimble",
    "quiet", "silver", "swift", "witty",
];
const ANIMALS: [&str; 16] = [
    "badger", "crane", "finch", "fox", "gecko", "hare", "heron", "ibis", "lynx", "moth", "newt", "otter",
    "owl", "puffin", "seal", "wren",
];

#[derive(Debug)]
pub struct IdGenerator {
    /// A cryptographic generator: what viewers see of its output tells nothing of the secrets.
    rng: StdRng,
    last_id: u128,
}

impl IdGenerator {
    pub fn new(rng: StdRng) -> Self {
        Self { rng, last_id: 0 }
    }

    /// Another generator, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self::new(StdRng::from_rng(&mut self.rng))
    }

    pub fn secret(&mut self) -> String {
        base32::secret(&mut self.rng)
    }

    pub fn seed(&mut self) -> u64 {
        self.rng.random()
    }

    /// Ids rise with time, so they never repeat and the store's index on them grows at one end.
    pub fn record_id(&mut self, now: SystemTime) -> String {
        let ms = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        self.last_id = (self.last_id + 1).max(ms << 16 | u128::from(self.rng.random::<u16>()));
        base32::encode(self.last_id, 12)
    }

    pub fn name(&mut self) -> Name {
        let adjective = ADJECTIVES[self.rng.random_range(0..16)];
        let animal = ANIMALS[self.rng.random_range(0..16)];
        format!("{adjective}-{animal}-{}", self.rng.random_range(10..100))
            .parse()
            .expect("a short, plain name")
    }
}
