//! What a seated client's message does. Above all: a move never lands on a position it was not made for.

use protocol::{Action, BadAction, ErrorCode, Refusal, RefusedMove, ServerMessage};
use uttt_core::{Cell, Player, Reason};

use super::{Kind, Occupant, Refused, Room, Stage};
use crate::{
    context::{ConnId, Context},
    referee::{Referee, Ruling, Verdict},
};

/// A message, and who sent it.
#[derive(Clone, Copy)]
struct Sent<'a> {
    conn: ConnId,
    seat: Player,
    text: &'a [u8],
    cell: Option<Cell>,
}

fn late(why: &str) -> Refusal {
    Refusal::new(ErrorCode::LateMove, format!("That answer was dropped: {why}"))
}

impl Room {
    /// The seat that `conn` speaks for: of two, the one on turn.
    pub fn seat_of(&self, conn: ConnId) -> Option<Player> {
        let first = self.referee().map_or(Player::X, Referee::to_move);
        [first, first.opponent()]
            .into_iter()
            .find(|seat| self.occupant(*seat).and_then(Occupant::conn) == Some(conn))
    }

    /// Acts on `message`, which is what `text` reads as.
    pub fn receive(
        &mut self,
        conn: ConnId,
        message: Result<Action, BadAction>,
        text: &[u8],
        cx: &mut Context,
    ) {
        let Some(seat) = self.seat_of(conn) else { return };
        let Some(sender) = &mut self.seats[seat] else { return };
        let (kind, owed) = (sender.kind, sender.owes_since.take().is_some());
        let (cell, turn) = match &message {
            Ok(Action::Move { x, y, turn, .. }) => (Some(Cell::new(*x, *y)), *turn),
            Ok(_) => (None, None),
            Err(bad) => (None, bad.turn),
        };
        let sent = Sent { conn, seat, text, cell };

        let outcome = if owed && (kind == Kind::Plain || cell.is_some() && turn.is_none()) {
            Err(late("its game ended before it arrived."))
        } else if turn.is_some() && turn != self.referee().map(Referee::turn) {
            Err(late("its turn is not that of the current state."))
        } else {
            match message {
                Ok(Action::Move { x, y, .. }) => return self.answer(sent, Ok(Cell::new(x, y)), cx),
                Err(bad) => return self.answer(sent, Err(bad.refusal), cx),
                Ok(Action::Resign) => self.resign(seat, cx),
                Ok(Action::Rematch) if kind == Kind::Human => self.rematch(conn),
                Ok(Action::SeatBot { player, seat, .. }) if kind == Kind::Human => {
                    self.seat_bot(&player, seat, cx)
                }
                Ok(Action::UnseatBot { seat, .. }) if kind == Kind::Human => {
                    self.unseat_bots(seat, cx);
                    Ok(())
                }
                Ok(_) => {
                    let refusal = Refusal::new(ErrorCode::UnknownAction, "An agent can only move or resign.");
                    return self.answer(sent, Err(refusal), cx);
                }
            }
        };
        match outcome {
            Ok(()) => cx.accept(conn),
            Err(refusal) => self.refuse(sent, refusal, cx),
        }
    }

    /// Takes a move, or a message that should have been one.
    fn answer(&mut self, sent: Sent<'_>, answer: Result<Cell, Refusal>, cx: &mut Context) {
        let strict = self.occupant(sent.seat).is_some_and(|sender| sender.kind != Kind::Human);
        let on_turn = self.referee().map(Referee::to_move);
        let Some(game) = self.game.as_mut().filter(|_| on_turn == Some(sent.seat)) else {
            let malformed = answer.err().filter(|refusal| refusal.code != ErrorCode::IllegalMove);
            let why = if on_turn.is_some() { "It is not your turn" } else { "No game is running" };
            let advice = format!("{why}. Move only on a state whose current_turn is your player_id.");
            return self.refuse(sent, malformed.unwrap_or(Refusal::new(ErrorCode::NotYourTurn, advice)), cx);
        };
        let Ruling { refusal, verdict } = game.referee.answer(answer, strict, cx.now.at);
        let played = refusal.is_none();
        if let Some(refusal) = refusal {
            self.refuse(sent, refusal, cx);
        } else {
            cx.totals.moves += 1;
            cx.accept(sent.conn);
        }
        if let Some(verdict) = verdict {
            self.end_game(verdict, true, cx);
        } else if played {
            self.send_state(cx);
        } else if let Some(referee) = self.referee() {
            cx.send(sent.conn, ServerMessage::State(referee.state(cx.now.at)));
        }
    }

    fn resign(&mut self, seat: Player, cx: &mut Context) -> Result<(), Refusal> {
        let no_game =
            || Refusal::new(ErrorCode::NotYourTurn, "No game is running, so there is none to resign.");
        let on_turn = self.referee().ok_or_else(no_game)?.to_move();
        self.end_game(Verdict::forfeit(seat, Reason::Resign, None), seat == on_turn, cx);
        Ok(())
    }

    fn rematch(&mut self, conn: ConnId) -> Result<(), Refusal> {
        if !matches!(self.stage, Stage::SeriesOver(_)) {
            return Err(Refusal::new(
                ErrorCode::NotYourTurn,
                "A rematch can be asked for only after series_over.",
            ));
        }
        self.occupants_mut(|occupant| occupant.wants_rematch |= occupant.conn() == Some(conn));
        if self.find(|occupant| occupant.kind == Kind::Human && !occupant.wants_rematch).is_none() {
            self.restart_series();
        }
        Ok(())
    }

    /// A plain agent's author never sees an `error`, so the log and the viewers are told too.
    fn refuse(&mut self, sent: Sent<'_>, refusal: Refusal, cx: &mut Context) {
        // A built-in player's move is late whenever its opponent resigns first, which is nobody's fault.
        let Some(sender) = self.occupant(sent.seat).filter(|sender| !sender.is_builtin()) else { return };
        let (room, name) = (self.name.as_str(), sender.name.as_str());
        tracing::warn!(room, name, code = %refusal.code, why = refusal.message, "refused");

        let referee = self.game.as_ref().map(|game| &game.referee);
        let mut shown = RefusedMove::new(sent.seat, refusal.clone());
        shown.cell = sent.cell;
        shown.game_id = referee.map(|referee| referee.id().to_owned());
        shown.ply = referee.map_or(0, |referee| referee.sheet().moves().len());
        shown.count += self.refused.as_ref().map_or(0, |last| last.count);
        if let Some(hosting) = &mut self.hosting {
            let text = String::from_utf8_lossy(&sent.text[..sent.text.len().min(200)]).into_owned();
            let refusal = refusal.clone();
            hosting.note(Refused { player: sent.seat, ply: shown.ply, sent: text, refusal, cell: sent.cell });
        }
        self.refused = Some(shown);
        cx.refuse(sent.conn, refusal);
    }
}
