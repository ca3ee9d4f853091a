//! CodinGame bots, which play through an in-process client behind their standard streams.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use protocol::{Action, ServerMessage, State};
use server::LocalClient;
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Cell, Player};

use crate::{
    codingame::{self, MAX_LINE_BYTES, Quirk},
    inspect::{self, Thread},
    process::{Output, Streams},
};

/// A bot that writes more than this in one turn, besides its move, loses the game.
const MAX_EXTRA_BYTES: usize = 1 << 20;

/// What the driver of a bot and the arena tell each other.
#[derive(Default)]
pub(crate) struct Session {
    /// Decides the order of the listed moves. Without it they are in the board's order.
    pub shuffle_seed: Option<u64>,
    /// The thread that reads the bot's input.
    pub reader: Option<Thread>,
    /// What was wrong with its answer.
    pub wrong_answer: Option<String>,
    /// How many lines it wrote before it was asked, and the first of them.
    pub dropped_lines: u32,
    pub first_dropped: Option<String>,
    /// The first thing that it did which CodinGame would refuse.
    pub quirk: Option<Quirk>,
    /// What it has written since its last line break.
    pub unfinished: Vec<u8>,
}

/// Plays one game for a bot.
pub(crate) struct Driver {
    pub output: Output,
    pub session: Arc<Mutex<Session>>,
    /// The longest that a turn is held back from a bot that is still busy with the last one.
    pub max_hold: Duration,
}

impl Driver {
    /// Returns, and so leaves the game, when the bot is to move and its output has ended.
    pub async fn run(self, mut client: LocalClient, streams: Arc<Streams>) {
        let mut lines = Lines { streams: &streams, session: self.session.clone(), extra_bytes: 0 };
        let mut seat = None;
        loop {
            let state = select! {
                state = next_turn(&mut client, &mut seat) => state,
                () = lines.drop_all(&self.output) => next_turn(&mut client, &mut seat).await,
            };
            let Some(state) = state else { return };
            // The protocol has no way to ask again, so a wrong answer stands until the referee ends the game.
            if self.session.lock().wrong_answer.is_some() {
                client.send_raw(b"not a move");
                continue;
            }
            match self.ask(&mut lines, &state).await {
                Ok(Reply { cell, note }) => {
                    client.send(&Action::play(cell, state.turn).with_note(note.as_deref()))
                }
                Err(NoMove::Ended) => return,
                Err(NoMove::Wrong(why)) => {
                    self.session.lock().wrong_answer = Some(why);
                    client.send_raw(b"not a move");
                }
            }
        }
    }

    /// Puts one turn to the bot.
    pub async fn answer(&self, streams: &Streams, state: &State) -> Result<Reply, NoMove> {
        self.ask(&mut Lines { streams, session: self.session.clone(), extra_bytes: 0 }, state).await
    }

    async fn ask(&self, lines: &mut Lines<'_>, state: &State) -> Result<Reply, NoMove> {
        self.hold().await;
        lines.drop_written(&self.output);
        let prompt = codingame::prompt(&state.view, self.session.lock().shuffle_seed);
        // A bot that has closed its input may answer all the same.
        let _ = lines.streams.write(&prompt).await;
        while lines.extra_bytes <= MAX_EXTRA_BYTES {
            let line = lines.next().await.ok_or(NoMove::Ended)?;
            if line.trim_ascii().is_empty() || lines.streams.unread() >= prompt.len() as u64 {
                lines.drop_line(&line, &self.output);
                continue;
            }
            let reply = self.read_move(&line, state).map_err(|why| {
                self.output.add(&line);
                NoMove::Wrong(why)
            })?;
            if is_overlong(&line) && !lines.skip_rest_of_line().await {
                break;
            }
            lines.extra_bytes = 0;
            return Ok(reply);
        }
        Err(NoMove::Wrong("flooded its standard output with lines that answer no turn".into()))
    }

    /// A bot that is still running may be about to write more, which must not pass for its next answer.
    async fn hold(&self) {
        let Some(reader) = self.session.lock().reader else { return };
        let start = Instant::now();
        while inspect::is_running(reader) {
            if start.elapsed() >= self.max_hold {
                // It computes while it watches its input, and would lose this time in every turn.
                self.session.lock().reader = None;
                return;
            }
            sleep(Duration::ZERO).await;
        }
    }

    fn read_move(&self, line: &[u8], state: &State) -> Result<Reply, String> {
        let is_overlong = is_overlong(line);
        let line = String::from_utf8_lossy(line);
        let cell =
            codingame::parse_answer(&line, &state.view.valid_actions).map_err(|why| match is_overlong {
                true => format!("wrote {MAX_LINE_BYTES} bytes with no line break, which is not a move"),
                false => why,
            })?;
        let quirk = &mut self.session.lock().quirk;
        *quirk = quirk.take().or_else(|| Quirk::of(&line));
        Ok(Reply { cell, note: codingame::message(&line).map(String::from) })
    }
}

/// Whether `line` is only the start of what the bot wrote.
fn is_overlong(line: &[u8]) -> bool {
    line.len() as u64 >= MAX_LINE_BYTES && !line.ends_with(b"\n")
}

/// A bot's move.
pub(crate) struct Reply {
    pub cell: Cell,
    pub note: Option<String>,
}

/// Why a bot gave no move.
pub(crate) enum NoMove {
    Ended,
    Wrong(String),
}

/// The next state in which the client is to move. It loses nothing if cancelled.
async fn next_turn(client: &mut LocalClient, seat: &mut Option<Player>) -> Option<State> {
    loop {
        match client.recv().await? {
            ServerMessage::Setup(setup) => *seat = Some(setup.player_id),
            ServerMessage::State(state) if Some(state.view.current_turn) == *seat => return Some(state),
            _ => {}
        }
    }
}

/// A bot's standard output, line by line.
struct Lines<'a> {
    streams: &'a Streams,
    session: Arc<Mutex<Session>>,
    /// What has been dropped since the last answer.
    extra_bytes: usize,
}

impl Lines<'_> {
    /// The next line, or as much as a line may hold. It loses nothing if cancelled.
    async fn next(&mut self) -> Option<Vec<u8>> {
        loop {
            if let Some(line) = self.take_line() {
                return Some(line);
            }
            let mut buffer = [0; 4096];
            match self.streams.read(&mut buffer).await {
                0 => return self.take_rest(),
                length => self.session.lock().unfinished.extend(&buffer[..length]),
            }
        }
    }

    /// Passes over the rest of a long message. False if that is a flood.
    async fn skip_rest_of_line(&mut self) -> bool {
        while self.extra_bytes <= MAX_EXTRA_BYTES {
            let Some(piece) = self.next().await.filter(|piece| is_overlong(piece)) else { return true };
            self.extra_bytes += piece.len();
        }
        false
    }

    fn take_line(&self) -> Option<Vec<u8>> {
        let unfinished = &mut self.session.lock().unfinished;
        let is_full = unfinished.len() as u64 >= MAX_LINE_BYTES;
        let end = unfinished.iter().position(|&byte| byte == b'\n').map(|at| at + 1);
        Some(unfinished.drain(..end.or(is_full.then_some(unfinished.len()))?).collect())
    }

    fn take_rest(&self) -> Option<Vec<u8>> {
        Some(std::mem::take(&mut self.session.lock().unfinished)).filter(|rest| !rest.is_empty())
    }

    /// Drops lines as they come, so that the bot never waits to write. It returns if they end, or are too many.
    async fn drop_all(&mut self, output: &Output) {
        while self.extra_bytes <= MAX_EXTRA_BYTES
            && let Some(line) = self.next().await
        {
            self.drop_line(&line, output);
            tokio::task::coop::consume_budget().await;
        }
    }

    /// Drops all that has been written by now.
    fn drop_written(&mut self, output: &Output) {
        let mut buffer = [0; 4096];
        while self.extra_bytes <= MAX_EXTRA_BYTES {
            if let Some(line) = self.take_line() {
                self.drop_line(&line, output);
                continue;
            }
            match self.streams.read_now(&mut buffer) {
                0 => break,
                length => self.session.lock().unfinished.extend(&buffer[..length]),
            }
        }
        self.take_rest().into_iter().for_each(|rest| self.drop_line(&rest, output));
    }

    fn drop_line(&mut self, line: &[u8], output: &Output) {
        // Counting each line as a long one keeps a flood of short ones from taking long.
        self.extra_bytes += line.len().max(100);
        let session = &mut *self.session.lock();
        if line.trim_ascii().is_empty() {
            session.quirk.get_or_insert(Quirk::BlankLine);
            return;
        }
        session.dropped_lines = session.dropped_lines.saturating_add(1);
        session.first_dropped.get_or_insert_with(|| String::from_utf8_lossy(line).trim().to_owned());
        output.add(line);
    }
}
