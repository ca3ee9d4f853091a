//! What one process prints. It all goes to the log, and the end stays in memory.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::Arc,
    task::{Poll, ready},
};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, ReadBuf};
use uttt_core::text::truncate;

use super::{log_file::LogFile, move_output::MoveOutput, transcript::Transcript};

const TAIL_LINES: usize = 12;

/// What a pipe holds.
const BUFFER_BYTES: usize = 64 * 1024;

/// A line that grows longer than this is broken.
const MAX_LINE_BYTES: usize = 16 * 1024;

#[cfg(unix)]
pub(super) trait Pipe: AsyncRead + std::os::fd::AsFd + Unpin + Send + 'static {}
#[cfg(unix)]
impl<T: AsyncRead + std::os::fd::AsFd + Unpin + Send + 'static> Pipe for T {}
#[cfg(not(unix))]
pub(super) trait Pipe: AsyncRead + Unpin + Send + 'static {}
#[cfg(not(unix))]
impl<T: AsyncRead + Unpin + Send + 'static> Pipe for T {}

/// One process's output. Pipes are read under its lock, so no bytes are ever on their way into it.
#[derive(Clone)]
pub struct Output(Arc<Mutex<OutputState>>);

struct OutputState {
    /// Each pipe, with the line that it has begun. That is held back, so that no other pipe's lines end up in it.
    pipes: Vec<(Box<dyn Pipe>, Vec<u8>)>,
    buffer: Vec<u8>,
    transcript: Transcript,
    moves: MoveOutput,
}

impl OutputState {
    /// Takes in the first `length` bytes of the buffer, which came from the pipe with this `index`.
    fn take_in(&mut self, index: usize, length: usize) {
        let (bytes, begun) = (&self.buffer[..length], &mut self.pipes[index].1);
        if let Some(end) = bytes.iter().rposition(|&byte| byte == b'\n') {
            begun.extend(&bytes[..=end]);
            self.transcript.add(begun);
            begun.clear();
            begun.extend(&bytes[end + 1..]);
        } else {
            begun.extend(bytes);
        }
        if length == 0 || begun.len() > MAX_LINE_BYTES {
            self.transcript.add(&std::mem::take(begun));
        }
    }

    /// Takes in what has been written by now, and ends the lines that have been begun. Tokio reads only once it has
    /// been told that there is something. On Windows a pipe is read by a thread that cannot be hurried.
    fn catch_up(&mut self) {
        for index in 0..self.pipes.len() {
            #[cfg(unix)]
            if let Ok(length @ 1..) = rustix::io::read(&self.pipes[index].0, &mut self.buffer[..]) {
                self.take_in(index, length);
            }
            self.take_in(index, 0);
        }
    }
}

impl Output {
    pub(crate) fn new(log: LogFile) -> Self {
        Self(Arc::new(Mutex::new(OutputState {
            pipes: Vec::new(),
            buffer: vec![0; BUFFER_BYTES],
            transcript: Transcript::new(log),
            moves: MoveOutput::default(),
        })))
    }

    /// Adds a line from a stream that is read elsewhere.
    pub fn add(&self, line: &[u8]) {
        self.0.lock().transcript.add(line);
    }

    /// Reads `pipe` as fast as it is written, so that the bot never waits for it.
    pub(super) fn drain<P: Pipe>(&self, pipe: P) -> impl Future<Output = ()> + use<P> {
        let shared = self.0.clone();
        let pipes = &mut self.0.lock().pipes;
        let index = pipes.len();
        pipes.push((Box::new(pipe), Vec::new()));
        async move {
            let mut read = poll_fn(|context| {
                let state = &mut *shared.lock();
                let mut buffer = ReadBuf::new(&mut state.buffer);
                let read = ready!(Pin::new(&mut state.pipes[index].0).poll_read(context, &mut buffer));
                let length = read.map_or(0, |()| buffer.filled().len());
                state.take_in(index, length);
                Poll::Ready(length > 0)
            });
            while (&mut read).await {
                // A flood must not keep this thread from the other games' moves.
                tokio::task::yield_now().await;
            }
        }
    }

    fn caught_up(&self) -> parking_lot::MutexGuard<'_, OutputState> {
        let mut state = self.0.lock();
        state.catch_up();
        state
    }

    /// What has been printed so far belongs to no move.
    pub fn start_game(&self) {
        let mut state = self.caught_up();
        state.transcript.start_move();
        state.moves = MoveOutput::default();
    }

    /// The bot has answered at `ply`, so all that it has printed since its last answer belongs to that move.
    pub fn answered(&self, ply: usize) {
        let state = &mut *self.caught_up();
        state.moves.add(ply, &state.transcript.this_move());
        state.transcript.start_move();
    }

    /// What was printed for the move at `ply`, which the bot has not made. It may have given answers that were refused.
    pub fn unmade_move(&self, ply: usize) -> Option<String> {
        let state = self.caught_up();
        let text = format!("{}\n{}", state.moves.at(ply).unwrap_or_default(), state.transcript.this_move());
        Some(text.trim_matches('\n').to_owned()).filter(|text| !text.trim().is_empty())
    }

    /// What was printed during each move since the game began.
    pub fn finish_game(&self) -> MoveOutput {
        std::mem::take(&mut self.0.lock().moves).fit_to_game()
    }

    pub fn last_line(&self) -> Option<String> {
        Some(self.tail()?.lines().last()?.to_owned())
    }

    /// The last few lines, if there are any.
    pub fn tail(&self) -> Option<String> {
        let text = self.caught_up().transcript.tail();
        let lines: Vec<String> = text.trim_end().lines().map(|line| truncate(line, 240)).collect();
        Some(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")).filter(|tail| !tail.is_empty())
    }

    /// The signal that ended the bot, if a supervisor has said so.
    #[cfg(unix)]
    pub(super) fn reported_signal(&self) -> Option<i32> {
        self.0.lock().transcript.signal
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use tokio::net::unix::pipe::Receiver;

    use super::*;

    #[tokio::test]
    async fn lines_of_two_streams_stay_whole_and_with_their_own_move() {
        let output = Output::new(LogFile::default());
        let [mut out, mut err] = [(); 2].map(|()| {
            let (reader, writer) = std::io::pipe().unwrap();
            tokio::spawn(output.drain(Receiver::from_owned_fd(reader.into()).unwrap()));
            writer
        });
        let write = async |pipe: &mut std::io::PipeWriter, text: &str| {
            pipe.write_all(text.as_bytes()).unwrap();
            while output.0.lock().pipes.iter().any(|(pipe, _)| rustix::io::ioctl_fionread(pipe) != Ok(0)) {
                tokio::task::yield_now().await;
            }
        };
        write(&mut out, "the game before").await;
        output.start_game();
        write(&mut out, "depth ").await;
        write(&mut err, "warning\n").await;
        write(&mut out, "3\nno line break").await;
        output.answered(0);
        assert_eq!(output.unmade_move(2), None);
        write(&mut err, "last words").await;
        assert_eq!(output.unmade_move(2).unwrap(), "last words");
        assert_eq!(output.finish_game().at(0), Some("warning\ndepth 3\nno line break"));
    }
}
