//! The standard input and output of a bot that plays through them.

use std::{io, process::Stdio};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{ChildStdin, ChildStdout},
    sync::Mutex,
};

/// What a bot's standard output is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputKind {
    /// A pseudo-terminal where one can be had, since most languages flush each line that they write to one.
    Terminal,
    Pipe,
}

/// The arena's ends of both streams.
pub(crate) struct Streams {
    input: Mutex<ChildStdin>,
    output: Mutex<system::Reader>,
}

/// The arena's end of a bot's standard output, before the bot has started.
pub(super) struct PendingStreams(system::Pending);

impl PendingStreams {
    /// Also returns the bot's end.
    pub fn new(kind: OutputKind) -> io::Result<(Self, Stdio)> {
        system::open(kind).map(|(ours, theirs)| (Self(ours), theirs))
    }

    /// Takes the started bot's input, and its output if that is an ordinary pipe.
    pub fn attach(self, input: Option<ChildStdin>, output: Option<ChildStdout>) -> Option<Streams> {
        Some(Streams { input: input?.into(), output: system::reader(self.0, output)?.into() })
    }
}

/// What the driver of a bot needs of its streams. Tests have a bot with no process behind it.
pub(crate) trait BotStreams {
    /// A failure is not reported, since a bot that has closed its input may answer all the same.
    async fn write(&self, text: &str);

    /// Waits for output. 0 bytes are its end. It loses nothing if cancelled.
    async fn read(&self, buffer: &mut [u8]) -> usize;

    /// Reads output that has been written by now. 0 bytes mean that there is none.
    fn read_now(&self, buffer: &mut [u8]) -> usize;

    /// How many bytes of its input the bot has yet to read, or 0 where the system does not tell.
    fn unread(&self) -> u64;
}

impl BotStreams for Streams {
    async fn write(&self, text: &str) {
        let _ = self.input.lock().await.write_all(text.as_bytes()).await;
    }

    async fn read(&self, buffer: &mut [u8]) -> usize {
        // A terminal reports its end as an error.
        self.output.lock().await.read(buffer).await.unwrap_or(0)
    }

    fn read_now(&self, buffer: &mut [u8]) -> usize {
        self.output.try_lock().map_or(0, |mut output| system::read_now(&mut output, buffer))
    }

    fn unread(&self) -> u64 {
        self.input.try_lock().map_or(0, |input| system::unread(&input))
    }
}

impl Streams {
    /// The number by which the system knows the input's pipe.
    pub(super) fn input_inode(&self) -> Option<u64> {
        system::inode(&*self.input.try_lock().ok()?)
    }
}

#[cfg(unix)]
mod system {
    use std::{io, os::fd::OwnedFd, process::Stdio};

    use rustix::{
        fs::{Mode, OFlags},
        io::{FdFlags, fcntl_setfd, ioctl_fionbio, ioctl_fionread},
        pty::{self, OpenptFlags},
        termios::{OptionalActions, tcgetattr, tcsetattr},
    };
    use tokio::process::{ChildStdin, ChildStdout};

    use super::OutputKind;

    pub type Reader = tokio::net::unix::pipe::Receiver;
    pub type Pending = Reader;

    pub fn open(kind: OutputKind) -> io::Result<(Pending, Stdio)> {
        let pipe = || io::pipe().map(|(ours, theirs)| (ours.into(), theirs.into()));
        let (ours, theirs) =
            if kind == OutputKind::Terminal { terminal().or_else(|_| pipe()) } else { pipe() }?;
        ioctl_fionbio(&ours, true)?;
        Ok((Reader::from_owned_fd_unchecked(ours)?, theirs.into()))
    }

    /// Both ends of a pseudo-terminal that changes no byte.
    fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
        let mut settings = tcgetattr(&theirs)?;
        settings.make_raw();
        tcsetattr(&theirs, OptionalActions::Now, &settings)?;
        Ok((ours, theirs))
    }

    pub fn reader(pending: Pending, _piped: Option<ChildStdout>) -> Option<Reader> {
        Some(pending)
    }

    /// Tokio's own `try_read` asks the system only after it has been told that there is something to read.
    pub fn read_now(reader: &mut Reader, buffer: &mut [u8]) -> usize {
        rustix::io::read(reader, buffer).unwrap_or(0)
    }

    pub fn unread(input: &ChildStdin) -> u64 {
        ioctl_fionread(input).unwrap_or(0)
    }

    pub fn inode(input: &ChildStdin) -> Option<u64> {
        Some(rustix::fs::fstat(input).ok()?.st_ino)
    }
}

#[cfg(not(unix))]
mod system {
    use std::{io, process::Stdio};

    use futures_util::FutureExt;
    use tokio::{
        io::AsyncReadExt,
        process::{ChildStdin, ChildStdout},
    };

    use super::OutputKind;

    pub type Reader = ChildStdout;
    pub struct Pending;

    pub fn open(_kind: OutputKind) -> io::Result<(Pending, Stdio)> {
        Ok((Pending, Stdio::piped()))
    }

    pub fn reader(_pending: Pending, piped: Option<ChildStdout>) -> Option<Reader> {
        piped
    }

    pub fn read_now(reader: &mut Reader, buffer: &mut [u8]) -> usize {
        reader.read(buffer).now_or_never().and_then(Result::ok).unwrap_or(0)
    }

    pub fn unread(_input: &ChildStdin) -> u64 {
        0
    }

    pub fn inode(_input: &ChildStdin) -> Option<u64> {
        None
    }
}
