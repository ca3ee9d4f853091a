//! Players that connect through an in-process client: built-in ones, and CodinGame bots behind their pipes.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use engine::{Bot, StopOnDrop};
use protocol::{Action, ServerMessage, State};
use server::LocalClient;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use uttt_core::Player;

use crate::{
    codingame::{self, MAX_LINE_BYTES},
    process::{Output, Pipes},
};

/// What a built-in player leaves of its time and margin, for its answer to reach the referee.
const RESERVE_MS: u32 = 25;

/// Something that a player's driver has to say about its game.
pub(super) type Remark = Arc<OnceLock<String>>;

/// The next state in which the client is to move.
async fn prompt(client: &mut LocalClient, seat: &mut Option<Player>) -> Option<State> {
    loop {
        match client.recv().await? {
            ServerMessage::Setup(setup) => *seat = Some(setup.player_id),
            ServerMessage::State(state) if Some(state.view.current_turn) == *seat => return Some(state),
            _ => {}
        }
    }
}

pub(super) async fn built_in(mut client: LocalClient, mut bot: Box<dyn Bot>, margin_ms: u32, remark: Remark) {
    let (stop, mut seat) = (StopOnDrop::default(), None);
    while let Some(state) = prompt(&mut client, &mut seat).await {
        let Ok(position) = state.view.to_position() else { return };
        let allowed =
            state.time_left_ms.map(|left| left - RESERVE_MS.saturating_sub(margin_ms).min(left / 2));
        let deadline = allowed.map(|ms| Instant::now() + Duration::from_millis(ms.into()));
        let budget = stop.budget(deadline);
        let search = tokio::task::spawn_blocking(move || (bot.choose(&position, &budget), bot));
        let Ok((Some(cell), returned)) = search.await else { return };
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            remark
                .get_or_init(|| "was stopped by the clock; a longer --move-ms may let it play better".into());
        }
        bot = returned;
        client.send(&Action::play(cell, state.turn));
    }
}

/// Returns, and so leaves the game, when the bot's output ends.
pub(super) async fn stdio(mut client: LocalClient, pipes: Pipes, output: Output, remark: Remark) {
    let (input, answers) = &mut *pipes.lock().await;
    let mut seat = None;
    while let Some(state) = prompt(&mut client, &mut seat).await {
        // The protocol has no way to ask again, so a wrong answer stands until the referee ends the game.
        if remark.get().is_some() {
            client.send_raw(b"not a move");
            continue;
        }
        // A bot that has closed its input may have answered all the same.
        let _ = input.write_all(codingame::prompt(&state.view).as_bytes()).await;
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if !answers.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await.is_ok_and(|read| read > 0) {
                return;
            }
        }
        let answer = match line.len() as u64 {
            MAX_LINE_BYTES => {
                Err(format!("wrote {MAX_LINE_BYTES} bytes with no line break, which is not a move"))
            }
            _ => codingame::parse_answer(&String::from_utf8_lossy(&line), &state.view.valid_actions),
        };
        match answer {
            Ok(cell) => client.send(&Action::play(cell, state.turn)),
            Err(why) => {
                output.add(&line);
                remark.get_or_init(|| why);
                client.send_raw(b"not a move");
            }
        }
    }
}
