//! The standard input and output of a bot that plays through them.

use std::{io, process::Stdio};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::ChildStdin,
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
    output: Mutex<Reader>,
    /// The device and the inode of the bot's end of its output, where the system tells.
    pub(super) output_file: Option<(u64, u64)>,
}

/// The arena's end of a bot's standard output, and which file the bot's end is. On Windows there is none until the bot has started.
pub(super) type OutputEnd = Option<(Reader, Option<(u64, u64)>)>;

#[cfg(unix)]
type Reader = tokio::net::unix::pipe::Receiver;
#[cfg(not(unix))]
type Reader = tokio::process::ChildStdout;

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
        let Ok(output) = &mut self.output.try_lock() else { return 0 };
        cfg_select! {
            // Tokio's own `try_read` asks the system only after it has been told that there is something to read.
            unix => rustix::io::read(&**output, buffer).unwrap_or(0),
            _ => futures_util::FutureExt::now_or_never(output.read(buffer)).and_then(Result::ok).unwrap_or(0),
        }
    }

    fn unread(&self) -> u64 {
        cfg_select! {
            unix => self.input.try_lock().map_or(0, |input| rustix::io::ioctl_fionread(&*input).unwrap_or(0)),
            _ => 0,
        }
    }
}

impl Streams {
    pub(super) fn new(input: ChildStdin, (output, output_file): (Reader, Option<(u64, u64)>)) -> Self {
        Self { input: input.into(), output: output.into(), output_file }
    }

    /// The number by which the system knows the input's pipe.
    pub(super) fn input_inode(&self) -> Option<u64> {
        cfg_select! {
            unix => Some(rustix::fs::fstat(&*self.input.try_lock().ok()?).ok()?.st_ino),
            _ => None,
        }
    }
}

/// Both ends of a bot's standard output.
#[cfg(unix)]
pub(super) fn open_output(kind: OutputKind) -> io::Result<(OutputEnd, Stdio)> {
    use std::os::unix::fs::MetadataExt;

    let pipe = || io::pipe().map(|(ours, theirs)| (ours.into(), theirs.into()));
    let (ours, theirs) = if kind == OutputKind::Terminal { terminal().or_else(|_| pipe()) } else { pipe() }?;
    rustix::io::ioctl_fionbio(&ours, true)?;
    let theirs = std::fs::File::from(theirs);
    let file = theirs.metadata().ok().map(|file| (file.dev(), file.ino()));
    Ok((Some((Reader::from_owned_fd_unchecked(ours)?, file)), theirs.into()))
}

#[cfg(not(unix))]
pub(super) fn open_output(_kind: OutputKind) -> io::Result<(OutputEnd, Stdio)> {
    Ok((None, Stdio::piped()))
}

/// Both ends of a pseudo-terminal that changes no byte.
#[cfg(unix)]
fn terminal() -> io::Result<(std::os::fd::OwnedFd, std::os::fd::OwnedFd)> {
    use rustix::{
        fs::{Mode, OFlags},
        io::{FdFlags, fcntl_setfd},
        pty::{self, OpenptFlags},
        termios::{OptionalActions, tcgetattr, tcsetattr},
    };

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
