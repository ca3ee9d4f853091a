//! One of the engine's players as an agent.

use std::process::ExitCode;

use engine::{Bot, Limits, Spec};
use uttt_core::{Cell, Game, Variant};

use super::flags::Flags;
use crate::{Agent, Turn, report::note};

struct Searcher {
    spec: Spec,
    /// Built on the first turn, since the server names the variant.
    bot: Option<(Variant, Box<dyn Bot>)>,
}

impl Agent for Searcher {
    fn choose(&mut self, turn: &Turn) -> Cell {
        let variant = turn.position.variant();
        self.bot.take_if(|(built_for, _)| *built_for != variant);
        let (_, bot) = self.bot.get_or_insert_with(|| {
            let bot =
                self.spec.clone().with_bank(turn.bank.is_some()).build(variant, turn.seed, Limits::default());
            (variant, bot.expect("it was given a variant that it plays"))
        });
        bot.choose(&turn.position, &turn.budget()).expect("a turn has a legal move")
    }
}

/// The agent for `spec`, which must be able to play the server's variant.
pub fn searcher(spec: Spec) -> impl Agent {
    Searcher { spec, bot: None }
}

/// Plays the built-in player `kind` with those of its arguments that have a value.
pub fn search(flags: Flags, kind: &str, arguments: [(&str, Option<u64>); 2]) -> ExitCode {
    let given: Vec<_> =
        arguments.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?))).collect();
    let spec = if given.is_empty() { kind.to_owned() } else { format!("{kind}:{}", given.join(",")) };
    match spec.parse() {
        Ok(spec) => flags.play(searcher(spec)),
        Err(error) => {
            note(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}
