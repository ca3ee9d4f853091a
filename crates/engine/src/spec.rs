//! The names of the built-in players.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use uttt_core::{Variant, text::quoted};

use crate::{net, solver};

const DEFAULT_MS: u32 = 100;

const KINDS: &str = "random, first, next, ways, minimax, mcts, perfect, best or level:1 to level:8";

/// A built-in player as text: `KIND[:ARGS]`, such as `random`, `minimax:depth=4` or `level:3`.
///
/// `Display` gives the canonical spelling, which has no spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec(pub(crate) SpecKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecKind {
    Random,
    First,
    Next,
    Ways,
    Perfect,
    Minimax { depth: Option<u32>, ms: Option<u32> },
    Mcts { iters: Option<u64>, ms: Option<u32> },
    Best { iters: Option<u64>, ms: Option<u32>, threads: Option<u32> },
    Level(u8),
}

/// Text that names no built-in player, or a player that cannot do what was asked of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(crate) String);

impl Spec {
    /// Whether `name` reads as a built-in player's spec, in any letter case.
    pub fn is_reserved(name: &str) -> bool {
        // What draws nothing would not tell the two apart.
        let mut shown = name.to_owned();
        shown.retain(|it| it == ' ' || !uttt_core::names::is_blank(it.encode_utf8(&mut [0; 4])));
        shown.parse::<Self>().is_ok()
    }

    /// Refuses `perfect` on a variant too large to solve.
    pub fn check(&self, variant: Variant) -> Result<(), SpecError> {
        if self.0 == SpecKind::Perfect && !solver::is_small(variant) {
            return Err(SpecError(format!(
                "{variant} is too large for perfect, which plays boards of up to {} cells: use best",
                solver::MAX_SMALL_CELLS
            )));
        }
        Ok(())
    }

    /// Whether its moves depend on the machine's speed. If not, the seed decides them.
    pub fn uses_clock(&self) -> bool {
        self.ms().is_some()
    }

    /// The file of the net that it plays `variant` with, if any.
    pub fn net(&self, variant: Variant) -> Option<&'static [u8]> {
        net::embedded(variant).filter(|_| matches!(self.0, SpecKind::Best { .. }))
    }

    /// Whether it looks ahead, and so may take long over a move.
    pub fn searches(&self) -> bool {
        !matches!(self.0, SpecKind::Random | SpecKind::First | SpecKind::Next | SpecKind::Level(1))
    }

    /// Sets the time of a spec that takes one and gave no `ms`, `depth` or `iters`.
    #[must_use]
    pub fn with_default_ms(mut self, default: u32) -> Self {
        if let SpecKind::Minimax { depth: None, ms }
        | SpecKind::Mcts { iters: None, ms }
        | SpecKind::Best { iters: None, ms, .. } = &mut self.0
        {
            ms.get_or_insert(default);
        }
        self
    }

    /// With a bank, a spec that gave no `ms`, `depth` or `iters` thinks until its budget's deadline.
    #[must_use]
    pub fn with_bank(self, has_bank: bool) -> Self {
        if has_bank { self.with_default_ms(u32::MAX) } else { self }
    }

    /// The time that it allows itself for a move.
    pub fn ms(&self) -> Option<u32> {
        match self.clone().with_default_ms(DEFAULT_MS).0 {
            SpecKind::Minimax { ms, .. } | SpecKind::Mcts { ms, .. } | SpecKind::Best { ms, .. } => ms,
            _ => None,
        }
    }
}

/// The `KEY=N` pairs after a kind's colon.
struct Args<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Args<'a> {
    fn split(kind: &str, text: Option<&'a str>, keys: &[&str]) -> Result<Self, SpecError> {
        let pair = |arg: &'a str| {
            let pair = arg.split_once('=').map(|(key, value)| (key.trim(), value));
            pair.filter(|(key, _)| keys.contains(key)).ok_or_else(|| {
                let (others, last) = keys.split_at(keys.len() - 1);
                SpecError(format!(
                    "{kind} takes {}=N and {}=N, not {}",
                    others.join("=N, "),
                    last[0],
                    quoted(arg)
                ))
            })
        };
        text.into_iter().flat_map(|text| text.split(',')).map(pair).collect::<Result<_, _>>().map(Self)
    }

    /// The last value given for `key`.
    fn get<T: Number>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, SpecError> {
        let mut given = self.0.iter().filter(|(given, _)| *given == key);
        given.try_fold(None, |_, (_, value)| number(key, value, &range).map(Some))
    }
}

trait Number: FromStr + PartialOrd + fmt::Display {}

impl<T: FromStr + PartialOrd + fmt::Display> Number for T {}

fn number<T: Number>(what: &str, text: &str, range: &RangeInclusive<T>) -> Result<T, SpecError> {
    text.trim().parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
        let low = range.start();
        let high = range.end();
        SpecError(format!("{what} must be a whole number from {low} to {high}, not {}", quoted(text)))
    })
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let (kind, args) = text.split_once(':').map_or((&*text, None), |(kind, args)| (kind, Some(args)));
        let bare = |bare| match args {
            None => Ok(bare),
            Some(args) => Err(SpecError(format!("{kind} takes no arguments, but got {}", quoted(args)))),
        };
        let ms = |args: &Args<'_>| args.get("ms", 0..=u32::MAX);
        let iters = |args: &Args<'_>| args.get("iters", 1..=u64::MAX);
        Ok(Self(match kind {
            "random" => bare(SpecKind::Random)?,
            "first" => bare(SpecKind::First)?,
            "next" => bare(SpecKind::Next)?,
            "ways" => bare(SpecKind::Ways)?,
            "perfect" => bare(SpecKind::Perfect)?,
            "minimax" => {
                let args = Args::split(kind, args, &["depth", "ms"])?;
                SpecKind::Minimax { depth: args.get("depth", 1..=u32::MAX)?, ms: ms(&args)? }
            }
            "mcts" => {
                let args = Args::split(kind, args, &["iters", "ms"])?;
                SpecKind::Mcts { iters: iters(&args)?, ms: ms(&args)? }
            }
            "best" => {
                let args = Args::split(kind, args, &["ms", "threads", "iters"])?;
                match (iters(&args)?, args.get("threads", 1..=u32::MAX)?) {
                    (Some(_), Some(2..)) => {
                        return Err(SpecError("best with iters=N runs on one thread, so that the seed decides its game: leave out iters or threads".into()));
                    }
                    (iters, threads) => SpecKind::Best { iters, ms: ms(&args)?, threads },
                }
            }
            "level" => SpecKind::Level(number("the N of level:N", args.unwrap_or_default(), &(1..=8))?),
            _ => return Err(SpecError(format!("unknown player {}: use {KINDS}", quoted(kind)))),
        }))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arg = |key, value: Option<u64>| value.map(|value| format!("{key}={value}"));
        let small = |key, value: Option<u32>| arg(key, value.map(u64::from));
        let (kind, args) = match self.0 {
            SpecKind::Random => ("random", vec![]),
            SpecKind::First => ("first", vec![]),
            SpecKind::Next => ("next", vec![]),
            SpecKind::Ways => ("ways", vec![]),
            SpecKind::Perfect => ("perfect", vec![]),
            SpecKind::Minimax { depth, ms } => ("minimax", vec![small("depth", depth), small("ms", ms)]),
            SpecKind::Mcts { iters, ms } => ("mcts", vec![arg("iters", iters), small("ms", ms)]),
            SpecKind::Best { iters, ms, threads } => {
                ("best", vec![arg("iters", iters), small("ms", ms), small("threads", threads)])
            }
            SpecKind::Level(level) => ("level", vec![Some(level.to_string())]),
        };
        let args = args.into_iter().flatten().collect::<Vec<_>>().join(",");
        f.pad(&if args.is_empty() { kind.to_owned() } else { format!("{kind}:{args}") })
    }
}
