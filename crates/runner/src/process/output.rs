//! What one process prints. It all goes to the log, and the end stays in memory.

use std::{
    collections::VecDeque,
    future::poll_fn,
    pin::Pin,
    sync::Arc,
    task::{Poll, ready},
};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, ReadBuf};
use uttt_core::text::truncate;

use super::{log_file::LogFile, move_output::MoveOutput};

const TAIL_BYTES: usize = 2048;
const TAIL_LINES: usize = 12;

/// What a pipe holds.
const BUFFER_BYTES: usize = 64 * 1024;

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
    pipes: Vec<Box<dyn Pipe>>,
    buffer: Vec<u8>,
    kept: Kept,
}

struct Kept {
    log: LogFile,
    tail: VecDeque<u8>,
    /// How many bytes have come since the last answer.
    since_answer: usize,
    moves: MoveOutput,
}

impl Kept {
    fn add(&mut self, bytes: &[u8]) {
        self.log.write(bytes);
        self.since_answer = self.since_answer.saturating_add(bytes.len());
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }
}

impl OutputState {
    /// Takes in what has been written by now. Tokio reads only once it has been told that there is something. On
    /// Windows a pipe is read by a thread that cannot be hurried.
    fn catch_up(&mut self) {
        #[cfg(unix)]
        for pipe in &self.pipes {
            if let Ok(length @ 1..) = rustix::io::read(pipe, &mut self.buffer[..]) {
                self.kept.add(&self.buffer[..length]);
            }
        }
    }
}

impl Output {
    pub(crate) fn new(log: LogFile) -> Self {
        let kept = Kept { log, tail: VecDeque::new(), since_answer: 0, moves: MoveOutput::default() };
        Self(Arc::new(Mutex::new(OutputState { pipes: Vec::new(), buffer: vec![0; BUFFER_BYTES], kept })))
    }

    pub fn add(&self, bytes: &[u8]) {
        self.0.lock().kept.add(bytes);
    }

    /// Reads `pipe` as fast as it is written, so that the bot never waits for it.
    pub(super) fn drain<P: Pipe>(&self, pipe: P) -> impl Future<Output = ()> + use<P> {
        let shared = self.0.clone();
        let pipes = &mut self.0.lock().pipes;
        let index = pipes.len();
        pipes.push(Box::new(pipe));
        async move {
            let mut read = poll_fn(|context| {
                let OutputState { pipes, buffer, kept } = &mut *shared.lock();
                let mut buffer = ReadBuf::new(buffer);
                let read = ready!(Pin::new(&mut pipes[index]).poll_read(context, &mut buffer));
                kept.add(buffer.filled());
                Poll::Ready(read.is_ok() && !buffer.filled().is_empty())
            });
            while (&mut read).await {
                // A flood must not keep this thread from the other games' moves.
                tokio::task::yield_now().await;
            }
        }
    }

    /// What has been printed so far belongs to no move.
    pub fn start_game(&self) {
        let state = &mut *self.0.lock();
        state.catch_up();
        state.kept.since_answer = 0;
        state.kept.moves = MoveOutput::default();
    }

    /// The bot has answered at `ply`, so all that it has printed since its last answer belongs to that move.
    pub fn answered(&self, ply: usize) {
        let state = &mut *self.0.lock();
        state.catch_up();
        let Kept { tail, since_answer, moves, .. } = &mut state.kept;
        if let printed @ 1.. = std::mem::take(since_answer) {
            let tail = tail.make_contiguous();
            moves.add(ply, &tail[tail.len().saturating_sub(printed)..]);
        }
    }

    /// What was printed during each move since the game began.
    pub fn finish_game(&self) -> MoveOutput {
        std::mem::take(&mut self.0.lock().kept.moves).fit_to_game()
    }

    pub fn last_line(&self) -> Option<String> {
        Some(self.tail()?.lines().last()?.to_owned())
    }

    /// The last few lines, if there are any.
    pub fn tail(&self) -> Option<String> {
        let text = String::from_utf8_lossy(self.0.lock().kept.tail.make_contiguous()).into_owned();
        let lines: Vec<String> = text.trim_end().lines().map(|line| truncate(line, 240)).collect();
        Some(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")).filter(|tail| !tail.is_empty())
    }
}
