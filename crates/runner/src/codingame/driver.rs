//! The referee's end of the protocol: putting turns to a bot, and telling its answers from its other output.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use protocol::{Action, ServerMessage, State, View};
use server::LocalClient;
use tokio::{
    select,
    time::{Instant, sleep},
};
use uttt_core::{Cell, Player};

use super::lines::{self, MAX_LINE_BYTES, Quirk, WrongAnswer};
use crate::{
    inspect::{self, Thread},
    process::{BotStreams, Output, Streams},
};

/// A bot that writes more than this in one turn, besides its move, loses the game.
const MAX_EXTRA_BYTES: usize = 1 << 20;

/// What a driver and its owner tell each other about the bot.
#[derive(Default)]
pub struct Dialogue {
    /// Decides the order of the listed moves. Without it they are in the board's order.
    pub shuffle_seed: Option<u64>,
    pub wrong_answer: Option<WrongAnswer>,
    /// How many lines it wrote before it was asked, and the first of them.
    pub dropped_lines: u32,
    pub first_dropped: Option<String>,
    /// The first thing that it did which CodinGame would refuse.
    pub quirk: Option<Quirk>,
    /// What it has written since its last line break.
    pub(crate) unfinished: Vec<u8>,
}

/// A bot's move.
#[derive(Debug, PartialEq, Eq)]
pub struct Reply {
    /// Where it plays.
    pub cell: Cell,
    /// Its note, which is not yet safe to print.
    pub note: Option<String>,
}

/// Takes a bot through one game.
pub(crate) struct Driver<S = Streams> {
    streams: Arc<S>,
    /// Where the lines go that are no moves.
    output: Output,
    pub dialogue: Arc<Mutex<Dialogue>>,
    /// The thread that reads the bot's input, and the longest that a turn is held back while that is busy.
    pub hold: Option<(Thread, Duration)>,
    /// What has been dropped since the last answer.
    extra_bytes: usize,
}

impl<S: BotStreams> Driver<S> {
    pub fn new(streams: Arc<S>, output: Output) -> Self {
        Self { streams, output, dialogue: Arc::default(), hold: None, extra_bytes: 0 }
    }

    /// Plays as `client`. Returns, and so leaves the game, when the bot is to move and its output has ended.
    pub async fn run(mut self, mut client: LocalClient) {
        let mut seat = None;
        loop {
            let state = select! {
                state = next_turn(&mut client, &mut seat) => state,
                () = self.drop_all() => next_turn(&mut client, &mut seat).await,
            };
            let Some(state) = state else { return };
            // The protocol has no way to ask again, so a wrong answer stands until the referee ends the game.
            let standing = self.dialogue.lock().wrong_answer.clone();
            let answer = if let Some(wrong) = standing { Err(wrong) } else { self.ask(&state.view).await };
            match answer {
                Ok(Some(Reply { cell, note })) => {
                    client.send(&Action::play(cell, state.turn).with_note(note.as_deref()))
                }
                Ok(None) => return,
                Err(wrong) => {
                    self.dialogue.lock().wrong_answer = Some(wrong);
                    client.send_raw(b"not a move");
                }
            }
        }
    }

    /// Puts one turn to the bot. There is no reply if its output has ended.
    pub async fn ask(&mut self, view: &View) -> Result<Option<Reply>, WrongAnswer> {
        self.hold().await;
        self.drop_written();
        let prompt = lines::prompt(view, self.dialogue.lock().shuffle_seed);
        self.streams.write(&prompt).await;
        while self.extra_bytes <= MAX_EXTRA_BYTES {
            let Some(line) = self.next_line().await else { return Ok(None) };
            if line.trim_ascii().is_empty() || self.streams.unread() >= prompt.len() as u64 {
                self.drop_line(&line);
                continue;
            }
            let reply = self.read_move(&line, view).inspect_err(|_| self.output.add(&line))?;
            if is_overlong(&line) && !self.skip_rest_of_line().await {
                break;
            }
            self.extra_bytes = 0;
            return Ok(Some(reply));
        }
        Err(WrongAnswer::Flood)
    }

    /// A bot that is still running may be about to write more, which must not pass for its next answer.
    async fn hold(&mut self) {
        let Some((reader, max_hold)) = self.hold else { return };
        let start = Instant::now();
        while inspect::is_running(reader) {
            if start.elapsed() >= max_hold {
                // It computes while it watches its input, and would lose this time in every turn.
                self.hold = None;
                return;
            }
            sleep(Duration::ZERO).await;
        }
    }

    fn read_move(&self, line: &[u8], view: &View) -> Result<Reply, WrongAnswer> {
        let text = String::from_utf8_lossy(line);
        let cell = lines::parse_answer(&text, &view.valid_actions)
            .map_err(|wrong| if is_overlong(line) { WrongAnswer::Overlong } else { wrong })?;
        let quirk = &mut self.dialogue.lock().quirk;
        *quirk = quirk.take().or_else(|| Quirk::of(&text));
        Ok(Reply { cell, note: lines::message(&text).map(String::from) })
    }

    /// The next line, or as much as a line may hold. It loses nothing if cancelled.
    async fn next_line(&self) -> Option<Vec<u8>> {
        loop {
            if let Some(line) = self.take_line() {
                return Some(line);
            }
            let mut buffer = [0; 4096];
            match self.streams.read(&mut buffer).await {
                0 => return self.take_rest(),
                length => self.dialogue.lock().unfinished.extend(&buffer[..length]),
            }
        }
    }

    /// Passes over the rest of a long message. False if that is a flood.
    async fn skip_rest_of_line(&mut self) -> bool {
        while self.extra_bytes <= MAX_EXTRA_BYTES {
            let Some(piece) = self.next_line().await.filter(|piece| is_overlong(piece)) else { return true };
            self.extra_bytes += piece.len();
        }
        false
    }

    fn take_line(&self) -> Option<Vec<u8>> {
        let unfinished = &mut self.dialogue.lock().unfinished;
        let is_full = unfinished.len() as u64 >= MAX_LINE_BYTES;
        let end = unfinished.iter().position(|&byte| byte == b'\n').map(|at| at + 1);
        Some(unfinished.drain(..end.or(is_full.then_some(unfinished.len()))?).collect())
    }

    fn take_rest(&self) -> Option<Vec<u8>> {
        Some(std::mem::take(&mut self.dialogue.lock().unfinished)).filter(|rest| !rest.is_empty())
    }

    /// Drops lines as they come, so that the bot never waits to write. It returns if they end, or are too many.
    pub async fn drop_all(&mut self) {
        while self.extra_bytes <= MAX_EXTRA_BYTES
            && let Some(line) = self.next_line().await
        {
            self.drop_line(&line);
            tokio::task::coop::consume_budget().await;
        }
    }

    /// Drops all that has been written by now.
    pub fn drop_written(&mut self) {
        let mut buffer = [0; 4096];
        while self.extra_bytes <= MAX_EXTRA_BYTES {
            if let Some(line) = self.take_line() {
                self.drop_line(&line);
                continue;
            }
            match self.streams.read_now(&mut buffer) {
                0 => break,
                length => self.dialogue.lock().unfinished.extend(&buffer[..length]),
            }
        }
        if let Some(rest) = self.take_rest() {
            self.drop_line(&rest);
        }
    }

    fn drop_line(&mut self, line: &[u8]) {
        // Counting each line as a long one keeps a flood of short ones from taking long.
        self.extra_bytes += line.len().max(100);
        let dialogue = &mut *self.dialogue.lock();
        if line.trim_ascii().is_empty() {
            dialogue.quirk.get_or_insert(Quirk::BlankLine);
            return;
        }
        dialogue.dropped_lines = dialogue.dropped_lines.saturating_add(1);
        dialogue.first_dropped.get_or_insert_with(|| String::from_utf8_lossy(line).trim().to_owned());
        self.output.add(line);
    }
}

/// Whether `line` is only the start of what the bot wrote.
fn is_overlong(line: &[u8]) -> bool {
    line.len() as u64 >= MAX_LINE_BYTES && !line.ends_with(b"\n")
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

#[cfg(test)]
mod tests {
    use std::{collections::VecDeque, io::Read};

    use uttt_core::{Position, Variant};

    use super::*;
    use crate::process::LogFile;

    /// A bot with no process, which writes `answer` when it is given a turn, and then ends.
    struct MockBot {
        written: Mutex<VecDeque<u8>>,
        answer: String,
    }

    impl BotStreams for MockBot {
        async fn write(&self, prompt: &str) {
            assert!(prompt.starts_with("-1 -1\n9\n0 0\n0 1\n"), "{prompt}");
            self.written.lock().extend(self.answer.bytes());
        }

        async fn read(&self, buffer: &mut [u8]) -> usize {
            self.read_now(buffer)
        }

        fn read_now(&self, buffer: &mut [u8]) -> usize {
            self.written.lock().read(buffer).unwrap()
        }

        fn unread(&self) -> u64 {
            0
        }
    }

    /// The first turn of a bot that has written `early` before it is asked.
    async fn turn(early: &str, answer: &str) -> (Result<Option<Reply>, WrongAnswer>, Driver<MockBot>) {
        let bot = MockBot { written: Mutex::new(early.bytes().collect()), answer: answer.into() };
        let mut driver = Driver::new(Arc::new(bot), Output::new(LogFile::default()));
        (driver.ask(&View::new(&Position::new(Variant::Classic, Player::X), None)).await, driver)
    }

    #[tokio::test]
    async fn what_came_before_the_turn_is_kept_as_output_and_is_no_answer() {
        let (reply, driver) = turn("ready\n0 0", "\n1 2 hello\n").await;
        assert_eq!(reply, Ok(Some(Reply { cell: Cell::new(2, 1), note: Some("hello".into()) })));
        let dialogue = driver.dialogue.lock();
        assert_eq!((dialogue.dropped_lines, dialogue.first_dropped.as_deref()), (2, Some("ready")));
        assert_eq!(dialogue.quirk, Some(Quirk::BlankLine));
        assert_eq!(driver.output.tail().unwrap(), "ready\n0 0");
    }

    #[tokio::test]
    async fn an_answer_may_have_a_long_message_or_end_the_output() {
        for answer in ["1 2".into(), format!("1 2 {}\n", "x".repeat(50_000))] {
            assert_eq!(turn("", &answer).await.0.unwrap().unwrap().cell, Cell::new(2, 1));
        }
        assert_eq!(turn("", "").await.0, Ok(None));
    }

    #[tokio::test]
    async fn each_wrong_answer_has_its_cause() {
        for (answer, wrong) in [
            ("hmm\n".into(), WrongAnswer::NotNumbers("hmm".into())),
            (
                "3 0\n".into(),
                WrongAnswer::NotListed { line: "3 0".into(), row: 3, column: 0, is_swapped: false },
            ),
            ("x".repeat(20_000), WrongAnswer::Overlong),
            ("\n".repeat(20_000), WrongAnswer::Flood),
        ] {
            assert_eq!(turn("", &answer).await.0, Err(wrong));
        }
    }
}
