//! A single game that an arena sets up between two of its bots.

use std::time::Duration;

use protocol::{Refusal, RoomName};
use uttt_core::{Cell, Game, Player, Position, Record, Scoresheet, Seats, TimeControl};

use super::{Occupant, Room, Settings};
use crate::{context::Context, referee::Clock};

/// Enough to explain any fault, however many more a bot commits.
const REFUSALS_KEPT: usize = 32;

/// A game for the server to referee.
#[derive(Clone, Debug)]
pub struct GameSpec {
    /// The id of its record.
    pub id: String,
    /// Where viewers find it. No other game may be running there.
    pub room: RoomName,
    /// The start position with the opening played. The game must not be over.
    pub sheet: Scoresheet,
    /// The time limits.
    pub time_control: TimeControl,
}

/// A game that the server refereed.
#[derive(Clone, Debug)]
pub struct FinishedGame {
    /// Its record, complete but for `schedule`.
    pub record: Record,
    /// The last messages that were refused in it, oldest first.
    pub refusals: Vec<Refused>,
}

/// A message that the referee refused.
#[derive(Clone, Debug)]
pub struct Refused {
    /// Who sent it.
    pub player: Player,
    /// How many moves had been played.
    pub ply: usize,
    /// The start of its text.
    pub sent: String,
    /// The answer it got.
    pub refusal: Refusal,
    /// The cell it named, if it was a well-formed move.
    pub cell: Option<Cell>,
}

/// Where a ticket's holder stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Nobody is connected with the ticket.
    Absent,
    /// It can start a game.
    Ready,
    /// It is in a game.
    Playing,
    /// Its game ended while it was thinking, and it has not answered yet.
    AwaitingLateMove,
}

#[derive(Debug)]
pub(super) struct Hosting {
    opening_plies: u32,
    refusals: Vec<Refused>,
    record: Option<Record>,
}

impl Hosting {
    pub(super) fn note(&mut self, refused: Refused) {
        if self.refusals.len() == REFUSALS_KEPT {
            self.refusals.remove(0);
        }
        self.refusals.push(refused);
    }

    pub(super) fn finish(&mut self, mut record: Record, fault: Option<String>) {
        (record.opening_plies, record.fault) = (Some(self.opening_plies), fault);
        self.record = Some(record);
    }
}

impl Room {
    /// Starts `fixture` in this vacant room.
    pub fn host(&mut self, fixture: GameSpec, players: Seats<Option<Occupant>>, cx: &mut Context) {
        let start = *fixture.sheet.start();
        let (variant, starter) = (start.variant(), start.to_move());
        let position = Some(start).filter(|start| *start != Position::new(variant, starter));
        self.configure(Settings {
            variant,
            position,
            starter,
            record: false,
            ..Settings::new(fixture.time_control.move_ms, 0)
        });
        for (seat, occupant) in players.iter().filter_map(|(seat, occupant)| Some((seat, occupant.clone()?)))
        {
            // Faults are counted game by game, so earlier games' must not add up to a flood.
            occupant.conn().into_iter().for_each(|conn| cx.accept(conn));
            self.sit(seat, occupant, cx);
        }
        let opening_plies = fixture.sheet.moves().len() as u32;
        self.hosting = Some(Hosting { opening_plies, refusals: Vec::new(), record: None });
        let clock = self.settings.clock().map(|clock| Clock {
            first_move: clock.per_move.max(Duration::from_millis(fixture.time_control.first_move_ms.into())),
            margin: Duration::from_millis(fixture.time_control.margin_ms.into()),
            ..clock
        });
        self.start_game(fixture.id, fixture.sheet, clock, cx);
    }

    /// The hosted game, once it has ended. The caller must move its players out.
    pub fn take_hosted(&mut self) -> Option<FinishedGame> {
        let hosting = self.hosting.take_if(|hosting| hosting.record.is_some())?;
        Some(FinishedGame { record: hosting.record?, refusals: hosting.refusals })
    }

    pub fn presence(&self, holder: &Occupant) -> Presence {
        match (self.referee(), holder.is_behind()) {
            (Some(_), _) => Presence::Playing,
            (None, true) => Presence::AwaitingLateMove,
            (None, false) => Presence::Ready,
        }
    }
}
