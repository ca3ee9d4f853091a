//! A server under measurement, and what `/proc` says of it.

use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub struct Process {
    pub address: SocketAddr,
    /// The relay knows no rules, so its players cannot read whose turn it is.
    pub is_relay: bool,
    child: Child,
    _folder: Option<TempDir>,
}

/// A folder beside the build: the system's temporary one may be in memory, where syncing is free.
pub fn folder_on_disk() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(std::env::current_exe()?.parent().context("the program has no folder")?)?)
}

impl Process {
    /// Our server with an empty store, logging to a file as it would in service.
    pub fn server() -> Result<Self> {
        let folder = folder_on_disk()?;
        let mut server = Self::server_on(&folder.path().join("games.db"))?;
        server._folder = Some(folder);
        Ok(server)
    }

    pub fn server_on(db: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["serve", "--listen", "127.0.0.1:0", "--pause-ms", "0", "--db"]).arg(db);
        Self::announced(command.stderr(fs::File::create(db.with_extension("log"))?), false)
    }

    pub fn relay() -> Result<Self> {
        Self::announced(Command::new(std::env::current_exe()?).arg("relay"), true)
    }

    fn announced(command: &mut Command, is_relay: bool) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let line = BufReader::new(child.stdout.as_mut().context("no output")?).lines().next();
        let address =
            line.context("the server did not start")??.trim_start_matches("listening on http://").parse()?;
        Ok(Self { address, is_relay, child, _folder: None })
    }

    pub fn peer(port: u16, command: &[String]) -> Result<Self> {
        let child = Command::new(&command[0]).args(&command[1..]).stderr(Stdio::null()).spawn();
        let child = child.with_context(|| format!("cannot start {}", command[0]))?;
        let peer =
            Self { address: (Ipv4Addr::LOCALHOST, port).into(), is_relay: false, child, _folder: None };
        let is_up = || {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(peer.address).is_ok()
        };
        ensure!(std::iter::repeat_with(is_up).take(100).any(|up| up), "nothing listens on port {port}");
        Ok(peer)
    }

    fn proc(&self, file: &str) -> Result<String> {
        fs::read_to_string(format!("/proc/{}/{file}", self.child.id())).context("cannot read /proc")
    }

    /// User and system time of all its threads, which the kernel gives in hundredths of a second.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let stat = self.proc("stat")?;
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        Ok(times.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
    }

    /// A server begins by checking its whole database, which takes CPU time and descriptors.
    pub fn wait_until_idle(&self) -> Result<()> {
        let mut before = None;
        while before.replace(self.cpu_seconds()?) != before {
            std::thread::sleep(Duration::from_secs(1));
        }
        Ok(())
    }

    pub fn resident_kib(&self) -> Result<f64> {
        number_after(&self.proc("status")?, "VmRSS:")
    }

    /// Resident memory without the program's code, which the kernel drops and reloads as it likes.
    pub fn private_kib(&self) -> Result<f64> {
        number_after(&self.proc("status")?, "RssAnon:")
    }

    pub fn descriptors(&self) -> Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.child.id()))?.count())
    }

    pub fn get(&self, path: &str) -> Result<String> {
        let mut stream = TcpStream::connect(self.address)?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())?;
        let answer = io::read_to_string(stream)?;
        ensure!(answer.starts_with("HTTP/1.0 200"), "{path}: {answer}");
        Ok(answer)
    }

    pub fn metric(&self, name: &str) -> Result<f64> {
        number_after(&self.get("/metrics")?, &format!("uttt_{name} "))
    }
}

fn number_after(text: &str, label: &str) -> Result<f64> {
    let number =
        text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok());
    number.with_context(|| format!("no {label}"))
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
