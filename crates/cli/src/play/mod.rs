//! `uttt play`.

mod single_dash;

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::Args as _;
use records::{Log, LogError, LogFile};
use terminal::{Console, PlayError, PlayOptions, PlayerSpec, Style, first_mark};
use uttt_core::{Player, Seats};

use crate::{
    failure::usage_error,
    position::{PositionArgs, check_variant},
};

const EXAMPLES: &str = "\
Each flag also works with one dash. At the prompt, type a move, or undo, hint, best, help or quit.

Examples:
  uttt play -p2 level:3
  uttt play --variant classic -p1 perfect
  uttt play -p1 minimax -p2 mcts --first-to 3
  uttt play -p1 replay -p2 replay";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The first player: player (the keyboard), replay, level:1 to level:8, random, first, next, ways,
    /// minimax, mcts, perfect or best. NAME=SPEC gives a name
    #[arg(long, value_name = "SPEC", default_value = "player")]
    p1: PlayerSpec,
    /// The second player
    #[arg(long, value_name = "SPEC", default_value = "player")]
    p2: PlayerSpec,
    /// Play on until one side has N wins
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    first_to: Option<u32>,
    /// A bot's time to move
    #[arg(long, value_name = "MS", default_value_t = 200, allow_negative_numbers = true)]
    delay: u32,
    /// Fix the bots' random choices
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Write the moves here [default: TicTacToe.log in the temporary folder]
    #[arg(long, value_name = "PATH", overrides_with = "no_log")]
    log: Option<PathBuf>,
    /// Write no log
    #[arg(long, overrides_with = "log")]
    no_log: bool,
    /// What replay reads: a log, or with --game a run's folder, a file of records or a database [default:
    /// TicTacToe.log in the temporary folder]
    #[arg(long, value_name = "PATH")]
    replay_file: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
}

/// The command line, with a second dash on each flag of `uttt play` that has only one.
pub fn with_long_flags(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    single_dash::add_dashes(Args::augment_args(clap::Command::new("play")), args)
}

fn seed(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.parse().or_else(|_| text.parse().map(i64::cast_unsigned))
}

fn default_log() -> PathBuf {
    std::env::temp_dir().join("TicTacToe.log")
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let console = Console {
            input: &mut io::stdin().lock(),
            input_is_terminal: io::stdin().is_terminal(),
            output: &mut io::stdout().lock(),
            style: Style::for_stdout(),
        };
        terminal::play(self.into_options()?, console).map_err(|error| match error {
            PlayError::Console(error) => error.into(),
            error => error.into(),
        })
    }

    fn into_options(self) -> anyhow::Result<PlayOptions> {
        let asked = self.position;
        let replay_path = self.replay_file.or(asked.from.clone()).unwrap_or_else(default_log);
        let replays = self.p1.is_replay() || self.p2.is_replay();
        let replay = replays.then(|| read_replay(&replay_path, &asked)).transpose()?;
        let recorded = if replays { None } else { asked.recorded_game()? };
        let found =
            replay.as_ref().map(|log| log.variant).or(recorded.as_ref().map(|game| game.record.variant));
        let variant = found.or(asked.variant).unwrap_or_default();
        for (flag, spec) in [("-p1", &self.p1), ("-p2", &self.p2)] {
            spec.check(variant).map_err(|error| usage_error(format!("{flag}: {error}")))?;
        }

        let mut players = Seats::new(self.p1, self.p2);
        let mut starter = asked.starter.unwrap_or(Player::X);
        if first_mark(variant) == Player::O {
            players.swap();
            starter = starter.opponent();
        }
        let opening_is_fixed = asked.position.is_some() || asked.moves.is_some() || asked.starter.is_some();
        let opening = PositionArgs { variant: Some(variant), starter: Some(starter), ..asked }
            .scoresheet_in(recorded.as_ref())?;

        // The log is opened last, so that a usage error leaves no file behind.
        let log_path = self.log.clone().unwrap_or_else(default_log);
        let cannot = |error| format!("write the log {}: {error}", log_path.display());
        let (log, notice) = match (!self.no_log).then(|| LogFile::open(&log_path, variant)).transpose() {
            Ok(log) => (log, None),
            Err(error) if self.log.is_some() => anyhow::bail!("cannot {}", cannot(error)),
            // On a shared machine the default log may be another user's.
            Err(error) => (None, Some(format!("Cannot {}. Name another with -log.", cannot(error)))),
        };
        Ok(PlayOptions {
            players,
            opening,
            opening_is_fixed,
            first_to: self.first_to,
            delay_ms: self.delay,
            seed: self.seed.unwrap_or_else(rand::random),
            replay,
            log,
            log_is_replayed: replays && is_same_file(&log_path, &replay_path),
            notice,
        })
    }
}

/// A log is replayed whole and as it is, with its illegal lines. From anywhere else comes one game.
fn read_replay(path: &Path, asked: &PositionArgs) -> anyhow::Result<Log> {
    let log = (asked.game.is_none() && asked.ply.is_none() && !path.is_dir())
        .then(|| Log::open(path, asked.variant));
    match log {
        None | Some(Err(LogError::NotALog)) => {
            Ok(Log::of_game(&asked.after_ply(&asked.game_at(path)?.sheet)?))
        }
        Some(log) => {
            let log = log.with_context(|| format!("cannot replay {}", path.display()))?;
            check_variant(path, log.variant, asked.variant).map(|()| log)
        }
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
