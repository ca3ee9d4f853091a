//! CodinGame bots, which play through an in-process client behind their pipes.

use std::sync::{Arc, OnceLock};

use protocol::{Action, ServerMessage, State};
use server::LocalClient;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use uttt_core::Player;

use crate::{
    codingame::{self, MAX_LINE_BYTES},
    process::{Output, Pipes},
};

/// What was wrong with a bot's answer.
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
