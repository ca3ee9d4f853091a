//! A room as viewers see it. No secret may appear here.

use protocol::{Awaiting, LastResult, LeagueName, Name, PlayerInfo, RoomName, Snapshot, Status, Update};
use serde::Serialize;
use uttt_core::{Outcome, Player, Scoresheet, Seats, Variant, names::Search};

use super::room::{Room, Stage};
use crate::{
    ids::ClientId,
    lobby::{games::RunningGame, services::Services, time::millis},
};

/// A room in the list of rooms.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub room: RoomName,
    league: Option<LeagueName>,
    variant: Variant,
    status: Status,
    players: Seats<Option<PlayerInfo>>,
    match_scores: Seats<u32>,
    draws: u32,
    moves: usize,
    viewers: usize,
}

impl Summary {
    /// Whether `search` finds the name of the room or of a player.
    pub fn is_found_by(&self, search: &Search) -> bool {
        let mut players = self.players.iter().filter_map(|(_, player)| player.as_ref());
        search.finds(self.room.as_str()) || players.any(|player| search.finds(player.name.as_str()))
    }
}

/// The running game, or between games the last one.
pub struct ShownGame<'a> {
    pub id: &'a str,
    pub sheet: &'a Scoresheet,
    winner: Option<Outcome>,
    assisted: bool,
    banks_ms: Option<Seats<u32>>,
}

fn running<'a>(room: &Room, services: &'a Services) -> Option<&'a RunningGame> {
    services.games.running(room.game()?)
}

pub fn shown_game<'a>(room: &'a Room, services: &'a Services) -> Option<ShownGame<'a>> {
    if let Some(game) = running(room, services) {
        let referee = &game.referee;
        Some(ShownGame {
            id: referee.record_id(),
            sheet: referee.sheet(),
            winner: None,
            assisted: game.is_assisted,
            banks_ms: referee.clock().banks_ms(services.now.at),
        })
    } else if let Some(game) = room.game().and_then(|game| services.games.ended(game)) {
        Some(ShownGame {
            id: &game.record.id,
            sheet: &game.sheet,
            winner: game.record.winner,
            assisted: game.record.assisted,
            banks_ms: game.banks_ms,
        })
    } else {
        let (game, result) = room.last_game.as_deref().zip(room.last_result.as_ref())?;
        Some(ShownGame {
            id: &result.game_id,
            sheet: &game.sheet,
            winner: result.winner,
            assisted: result.assisted,
            banks_ms: game.banks_ms,
        })
    }
}

fn player<'a>(room: &'a Room, seat: Player, services: &'a Services) -> Option<(ClientId, &'a Name)> {
    match room.stage() {
        Stage::Lent(_) => {
            running(room, services).map(|game| &game.players[seat]).map(|it| (it.client, &it.name))
        }
        _ => room.seats().get(seat).map(|it| (it.client, &it.name)),
    }
}

fn players(room: &Room, services: &Services) -> Seats<Option<PlayerInfo>> {
    let mut symbols = room.seats().symbols();
    Seats::from_fn(|seat| {
        let (client, name) = player(room, seat, services)?;
        let client = services.clients.get(client)?;
        Some(PlayerInfo {
            name: name.clone(),
            symbol: symbols[seat].take()?,
            kind: client.kind.as_player(),
            connected: client.conn().is_some(),
            held_ms: client.held_until().map(|until| millis(until - services.now.at)),
            rematch: matches!(room.stage(), Stage::SeriesOver { rematch, .. } if rematch[seat]),
        })
    })
}

fn status(room: &Room, services: &Services) -> Status {
    match room.stage() {
        _ if running(room, services).is_some() => Status::Playing,
        Stage::SeriesOver { .. } => Status::SeriesOver,
        _ if room.seats().len() == 2 => Status::Paused,
        _ => Status::Waiting,
    }
}

fn awaiting(room: &Room, services: &Services) -> Option<Awaiting> {
    let now = services.now.at;
    if let Some(referee) = running(room, services).map(|game| &game.referee) {
        let clock = referee.clock();
        return Some(Awaiting {
            player: referee.to_move(),
            waited_ms: millis(now - clock.started_at()),
            time_left_ms: clock.time_left(now).map(millis),
            late: false,
        });
    }
    room.seats().iter().find_map(|(seat, occupant)| {
        let asked_at = services.clients.get(occupant.client)?.late_since()?;
        Some(Awaiting { player: seat, waited_ms: millis(now - asked_at), time_left_ms: None, late: true })
    })
}

pub fn update(room: &Room, services: &Services) -> Update {
    let settings = room.settings();
    let game = shown_game(room, services);
    let moves = game.as_ref().map_or(&[][..], |game| game.sheet.moves());
    let position =
        game.as_ref().map_or_else(|| settings.start(room.next_starter()), |game| *game.sheet.position());
    let status = status(room, services);
    let mut snapshot = Snapshot::new(&position, moves.last().copied());
    if status != Status::Playing {
        snapshot.freeze();
        snapshot.winner = game.as_ref().and_then(|game| game.winner);
    }
    let players = players(room, services);
    let is_connected = |seat| players[seat].as_ref().is_some_and(|player| player.connected);
    let pause_end = room.deadline().filter(|_| status == Status::Paused);

    // The room counts a game once the store has answered, but viewers need not wait for that.
    let ended = room.game().and_then(|game| services.games.ended(game)).map(|game| &game.record);
    let mut score = room.score();
    if let Some(outcome) = ended.and_then(|record| record.winner) {
        score.add(outcome);
    }
    Update {
        snapshot,
        match_scores: score.wins,
        p1_connected: is_connected(Player::X),
        p2_connected: is_connected(Player::O),
        room: room.name.clone(),
        status,
        settings: settings.for_viewers(),
        players,
        left: room.left.clone(),
        draws: score.draws,
        game_id: game.as_ref().map(|game| game.id.to_owned()),
        moves: moves.to_vec(),
        awaiting: awaiting(room, services),
        next_game_ms: pause_end.map(|end| millis(end - services.now.at)),
        assisted: game.as_ref().is_some_and(|game| game.assisted),
        banks_ms: match &game {
            Some(game) => game.banks_ms,
            None => settings.time_control.bank().map(|bank| Seats::from_fn(|_| millis(bank))),
        },
        refused: room.last_refusal.as_deref().cloned(),
        last_result: ended.map(LastResult::from).or_else(|| room.last_result.clone()),
        series_winner: if let Stage::SeriesOver { winner, .. } = room.stage() { Some(winner) } else { None },
    }
}

pub fn summary(room: &Room, services: &Services) -> Summary {
    Summary {
        room: room.name.clone(),
        league: room.league.clone(),
        variant: room.settings().variant,
        status: status(room, services),
        players: players(room, services),
        match_scores: room.score().wins,
        draws: room.score().draws,
        moves: shown_game(room, services).map_or(0, |game| game.sheet.moves().len()),
        viewers: services.viewers.count(room.id),
    }
}
