//! A room as viewers see it. No secret may appear here.

use std::time::Instant;

use protocol::{Awaiting, PlayerInfo, RoomName, Snapshot, Status, Symbol, Update};
use serde::Serialize;
use uttt_core::{Player, Seats, Variant};

use super::{Kind, Room, Stage};
use crate::{context::ConnId, referee::millis};

/// A room in the list of rooms.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub room: RoomName,
    variant: Variant,
    status: Status,
    players: Seats<Option<PlayerInfo>>,
    match_scores: Seats<u32>,
    draws: u32,
    moves: usize,
    viewers: usize,
}

pub(super) fn look_alike(a: &Symbol, b: &Symbol) -> bool {
    a.as_str().to_uppercase() == b.as_str().to_uppercase()
}

impl Room {
    /// The viewers and the people playing.
    pub fn audience(&self) -> impl Iterator<Item = ConnId> {
        let [x, o] = Player::BOTH.map(|seat| self.occupant(seat).filter(|it| it.kind == Kind::Human)?.conn());
        x.into_iter().chain(o.filter(|_| o != x)).chain(self.viewers.iter().copied())
    }

    /// Each seat's own wish comes first, then what its opponent wished for it, then X or O.
    fn symbols(&self) -> Seats<Option<Symbol>> {
        let choices = Seats::from_fn(|seat| {
            let own = self.occupant(seat).and_then(|it| it.symbol.clone());
            let given = self.occupant(seat.opponent()).and_then(|other| other.opponent_symbol.clone());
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

    fn players(&self) -> Seats<Option<PlayerInfo>> {
        let mut symbols = self.symbols();
        Seats::from_fn(|seat| {
            let occupant = self.occupant(seat)?;
            let mut info =
                PlayerInfo::new(occupant.name.clone(), symbols[seat].take()?, occupant.kind_for_viewers());
            (info.connected, info.rematch) = (occupant.conn().is_some(), occupant.wants_rematch);
            Some(info)
        })
    }

    fn status(&self) -> Status {
        match self.stage {
            Stage::Playing => Status::Playing,
            Stage::SeriesOver(_) => Status::SeriesOver,
            _ if self.occupants().count() == 2 => Status::Paused,
            _ => Status::Waiting,
        }
    }

    fn awaiting(&self, now: Instant) -> Option<Awaiting> {
        if let Some(referee) = self.referee() {
            let time_left = referee.time_left(now).map(millis);
            return Some(Awaiting::new(referee.to_move(), millis(now - referee.asked_at()), time_left));
        }
        let (seat, debtor) = self.occupants().find(|(_, occupant)| occupant.is_behind())?;
        let asked_at = self.game.as_ref().map(|game| game.referee.asked_at()).or(debtor.owes_since)?;
        let mut awaiting = Awaiting::new(seat, millis(now - asked_at), None);
        awaiting.late = true;
        Some(awaiting)
    }

    pub fn update(&self, now: Instant) -> Update {
        let referee = self.game.as_ref().map(|game| &game.referee);
        let moves = referee.map_or(&[][..], |referee| referee.sheet().moves());
        let position =
            referee.map_or_else(|| self.settings.start(self.next_starter), |it| *it.sheet().position());
        let mut update = Update::new(self.name.clone(), Snapshot::new(&position, moves.last().copied()));
        update.status = self.status();
        update.game_id = referee.map(|referee| referee.id().to_owned());
        if update.status != Status::Playing {
            update.snapshot.freeze();
            let of_this_game = self.last_result.as_ref().filter(|_| referee.is_some());
            update.snapshot.winner = of_this_game.and_then(|result| result.winner);
        }
        update.moves = moves.to_vec();
        update.players = self.players();
        [update.p1_connected, update.p2_connected] =
            Player::BOTH.map(|seat| update.players[seat].as_ref().is_some_and(|player| player.connected));
        (update.match_scores, update.draws) = (self.score.wins, self.score.draws);
        update.settings = self.settings.for_viewers();
        update.awaiting = self.awaiting(now);
        (update.refused, update.last_result) = (self.refused.clone(), self.last_result.clone());
        if let Stage::SeriesOver(winner) = self.stage {
            update.series_winner = Some(winner);
        }
        update
    }

    /// `followers` watch this room without having named it.
    pub fn summary(&self, followers: usize) -> Summary {
        Summary {
            room: self.name.clone(),
            variant: self.settings.variant,
            status: self.status(),
            players: self.players(),
            match_scores: self.score.wins,
            draws: self.score.draws,
            moves: self.game.as_ref().map_or(0, |game| game.referee.sheet().moves().len()),
            viewers: self.viewers.len() + followers,
        }
    }
}
