//! The flags that the arena's commands share.

#![expect(missing_docs, reason = "clap would show the comment of a struct as its command's help")]

use std::{
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    num::NonZero,
    path::PathBuf,
    thread,
};

use clap::value_parser;
use uttt_core::Variant;

use super::{
    clock::ClockArgs,
    sandbox::{Owner, SandboxArgs},
};
use crate::{
    error::{Result, UsageError},
    plan::{CODINGAME_TIME_CONTROL, CODINGAME_VARIANT, DEFAULT_MEMORY_MB, DEFAULT_TIME_CONTROL, Settings},
    run::Options,
    schedule::Shard,
};

#[derive(clap::Args)]
pub struct ArenaArgs {
    /// Games for each pairing, half from each side [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000_000))]
    games: Option<u32>,
    #[command(flatten)]
    pub conditions: ConditionArgs,
    /// Random moves that start each game [default: 4, or 2 on boards of under 49 cells]
    #[arg(long, value_name = "N")]
    opening_plies: Option<u32>,
    /// In place of random openings: balanced, or a file with one on each line, as in 4,4 3,3
    #[arg(long, value_name = "FILE", conflicts_with = "opening_plies")]
    openings: Option<PathBuf>,
    /// Games at once [default: one fewer than the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// Keep the games, standings.csv, report.html and the bots' output here, and resume from it or add to it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Let an entry that cannot start forfeit its games, and the others play on
    #[arg(long)]
    forfeit_broken: bool,
    /// Play only share I of N, from 1; `uttt report` merges the shares
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    listen: ListenArgs,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// The `uttt` command, if that is not the running program.
    #[arg(skip)]
    pub uttt: Option<PathBuf>,
}

impl ArenaArgs {
    /// Settings with these flags, and nothing else set.
    pub fn settings(&self, default_games: u32, owner: Owner) -> Result<Settings> {
        let games = self.games.unwrap_or(default_games);
        Ok(Settings {
            games,
            opening_plies: self.opening_plies,
            openings: self.openings.clone(),
            uttt: self.uttt.clone(),
            ..self.conditions.settings(owner)?
        })
    }

    pub fn options(&self) -> Options {
        let spare_cores = || thread::available_parallelism().map_or(1, NonZero::get) - 1;
        let concurrency = NonZero::new(self.concurrency.map_or_else(spare_cores, usize::from));
        Options {
            concurrency: concurrency.unwrap_or(NonZero::<usize>::MIN),
            out: self.out.clone(),
            shard: self.shard.unwrap_or_default(),
            listen: self.listen.address,
            forfeit_broken: self.forfeit_broken,
            caller: None,
        }
    }

    /// The same, but with a game on every core unless a flag says otherwise.
    pub fn options_for_every_core(&self) -> Options {
        let cores = thread::available_parallelism().ok().filter(|_| self.concurrency.is_none());
        let options = self.options();
        Options { concurrency: cores.unwrap_or(options.concurrency), ..options }
    }

    /// Refuses `--shard`, for a command that chooses each game by the results before it.
    pub fn refuse_shard(&self) -> Result<()> {
        if self.shard.is_some() { Err(UsageError::CannotShard.into()) } else { Ok(()) }
    }
}

/// The rules, the clock, and what a bot's program may do.
#[derive(clap::Args)]
pub struct ConditionArgs {
    /// ultimate, ultimate-count, ultimate-sender, classic, grid:N, grid:N:K, grid:WxH:K or odds-evens [default: ultimate]
    #[arg(long, value_name = "V")]
    variant: Option<Variant>,
    #[command(flatten)]
    clock: ClockArgs,
    /// CodinGame's conditions: ultimate-count, 100 ms a move, 1000 for the first, no margin, and the legal moves
    /// listed in a shuffled order
    #[arg(long)]
    codingame: bool,
    /// Decides the openings, the built-in players' choices and the order of shuffled moves [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    /// A bot that holds more memory than this loses the game [default: 1024 for a roster's or a submission]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    memory_mb: Option<u32>,
}

impl ConditionArgs {
    /// Settings with these conditions, and nothing else set.
    pub fn settings(&self, owner: Owner) -> Result<Settings> {
        let Self { codingame, seed, memory_mb, .. } = *self;
        let sandbox = self.sandbox.confinement(owner)?;
        Ok(Settings {
            variant: self.variant.or(codingame.then_some(CODINGAME_VARIANT)).unwrap_or_default(),
            time_control: self.clock.time_control(if codingame {
                CODINGAME_TIME_CONTROL
            } else {
                DEFAULT_TIME_CONTROL
            }),
            seed: seed.unwrap_or(1),
            codingame,
            memory_mb,
            default_memory_mb: (sandbox.is_some() && owner == Owner::Stranger).then_some(DEFAULT_MEMORY_MB),
            sandbox,
            ..Settings::default()
        })
    }
}

#[derive(clap::Args)]
pub struct ListenArgs {
    /// Let browsers watch and remote players connect here, as in 127.0.0.1:8080
    #[arg(id = "listen", long = "listen", value_name = "ADDR", value_parser = address)]
    pub address: Option<SocketAddr>,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "write HOST:PORT, as in 127.0.0.1:8080, or 0.0.0.0:8080 for other machines".into())
}
