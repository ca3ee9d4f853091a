//! Folders of format 1. Their records have no settings, rounds or digests: there is only the name of their one run,
//! which is a hash of its whole command.

use std::collections::HashSet;

use records::PlayedGame;
use runner::Entrant;
use unicode_normalization::UnicodeNormalization;
use uttt_core::{Schedule, TimeControl, stable_hash};

use super::{file::RunFolder, terms::format_of};
use crate::{
    error::Result,
    plan::{Command, DEFAULT_TIME_CONTROL, Method, Plan, Settings},
};

/// The `--games` that such a run had is found by trying each up to this, and the one that is asked for now.
const MAX_GAMES_TRIED: u32 = 20_000;

/// What is said of a difference that cannot be found.
pub(super) const UNKNOWN: &str = "an earlier release of uttt made it, which kept too little to tell which";

/// The run of such a folder, once it is known to be the start of a plan.
pub(super) struct OldRun {
    pub name: String,
    /// Any CodinGame bot made this 0 for all.
    pub opening_plies: u32,
    /// Whether the plan has no other players.
    pub has_all_players: bool,
    pairs_in_a_round: u64,
}

/// The place of a game that was played in format 1.
pub(super) fn old_schedule(game: &PlayedGame) -> Option<&Schedule> {
    game.record.schedule.as_ref().filter(|it| it.settings.is_empty() && format_of(&it.run) == Some(1))
}

impl OldRun {
    /// The run that `folder` began with, if that has format 1. `plan` may differ from it only by its `--games` and
    /// by further players, and otherwise the inner error says how it does, as far as that can be found.
    pub fn find(folder: &RunFolder, plan: &Plan, method: Method) -> Result<Option<Result<Self, String>>> {
        let mut name = None;
        let mut have_played = HashSet::new();
        let mut other_player = None;
        for game in folder.games()? {
            let game = game?;
            let Some(schedule) = old_schedule(&game) else { break };
            name.get_or_insert_with(|| schedule.run.clone());
            for (seat, player) in game.record.players.iter() {
                let entrant = plan.index(player);
                have_played.extend(entrant);
                other_player = other_player.or_else(|| match (entrant, game.origin(seat)) {
                    (None, _) => {
                        Some(format!("an earlier release of uttt made it, so {player} cannot be left off"))
                    }
                    (Some(entrant), Some(origin))
                        if origin.spec != plan.entrants[entrant].kind.to_string() =>
                    {
                        Some(format!("it has {player} as {}", origin.spec))
                    }
                    _ => None,
                });
            }
        }
        let Some(name) = name else { return Ok(None) };
        if plan.opening_list.is_some() {
            return Ok(Some(Err("it has no --openings".into())));
        }
        let all: Vec<usize> = (0..plan.names.len()).collect();
        let earlier = all.iter().copied().filter(|index| have_played.contains(index)).collect();
        let lineups = [all, earlier];
        let with = |settings: &Settings| {
            lineups.iter().find_map(|players| Self::with_players(&name, plan, settings, method, players))
        };
        let other_flag =
            || usual_values(&plan.settings).find_map(|(flag, settings)| with(&settings).map(|_| flag));
        let why =
            || other_player.or_else(|| Some(format!("it has {}", other_flag()?))).unwrap_or(UNKNOWN.into());
        Ok(Some(with(&plan.settings).ok_or_else(why)))
    }

    fn with_players(
        name: &str,
        plan: &Plan,
        settings: &Settings,
        method: Method,
        players: &[usize],
    ) -> Option<Self> {
        let Settings { variant, games, time_control, seed, codingame, memory_mb, .. } = *settings;
        let TimeControl { move_ms, first_move_ms, margin_ms, bank_ms, increment_ms, .. } = time_control;
        let entrants = || players.iter().map(|&index| &plan.entrants[index]);
        let opening_plies = if entrants().any(Entrant::is_stdio) { 0 } else { settings.opening_plies() };
        let bank = if bank_ms > 0 { format!(" {bank_ms}+{increment_ms}") } else { String::new() };
        let shuffled = if codingame { " shuffled" } else { "" };
        let memory = memory_mb.map(|limit| format!(" {limit}MB")).unwrap_or_default();
        let tag = if method.command == Command::Rate { " rating" } else { "" };
        let rest = format!(
            "{move_ms} {first_move_ms} {margin_ms} {opening_plies} {seed}{bank}{shuffled}{memory}{tag}"
        );
        let tested = method.tested.and_then(|tested| players.iter().position(|&index| index == tested));

        // The names were hashed as they were typed, which may have been in another Unicode spelling.
        let parts = |spelling: &dyn Fn(usize) -> String| {
            let mut parts = vec![
                tested.map(|index| index.to_string()).unwrap_or_default(),
                method.sprt.map(|sprt| sprt.to_string()).unwrap_or_default(),
            ];
            for (&index, entrant) in players.iter().zip(entrants()) {
                let folder = entrant.folder.as_ref().map(|folder| folder.display().to_string());
                parts.extend([spelling(index), entrant.kind.to_string(), folder.unwrap_or_default()]);
            }
            parts
        };
        let spelled = HashSet::from([
            parts(&|index| plan.spellings[index].clone()),
            parts(&|index| plan.names[index].to_string()),
            parts(&|index| plan.names[index].as_str().nfd().collect()),
        ]);
        let hash = u64::from_str_radix(name.strip_prefix("1-")?, 16).ok()?;
        let is_found = [games].into_iter().chain((2..=MAX_GAMES_TRIED).step_by(2)).any(|games| {
            let first = format!("{variant} {games} {rest}");
            spelled.iter().any(|parts| stable_hash([&first].into_iter().chain(parts)) == hash)
        });

        let others = players.len().checked_sub(1).filter(|&others| is_found && others > 0)? as u64;
        let pairs_in_a_round = match (method.command, tested) {
            (Command::Rate, _) => 1,
            (_, Some(_)) => others,
            (_, None) => others * (others + 1) / 2,
        };
        let has_all_players = players.len() == plan.names.len();
        Some(Self { name: name.into(), opening_plies, has_all_players, pairs_in_a_round })
    }

    /// The round of a game, if it is one of this run's.
    pub fn round(&self, schedule: &Schedule) -> Option<u64> {
        (schedule.run == self.name).then(|| schedule.pair / self.pairs_in_a_round)
    }
}

/// `settings` with one flag changed to a value that it often has, for each flag that the records do not show.
fn usual_values(settings: &Settings) -> impl Iterator<Item = (String, Settings)> {
    let same = || settings.clone();
    let TimeControl { first_move_ms, margin_ms, .. } = DEFAULT_TIME_CONTROL;
    let clock = |time_control| Settings { time_control, ..same() };
    let defaults = [
        (
            format!("--first-move-ms {first_move_ms}"),
            clock(settings.time_control.with_first_move(first_move_ms)),
        ),
        (format!("--margin-ms {margin_ms}"), clock(settings.time_control.with_margin(margin_ms))),
        ("no --memory-mb".into(), Settings { memory_mb: None, ..same() }),
    ];
    let seeds = (0..4).map(move |seed| (format!("--seed {seed}"), Settings { seed, ..same() }));
    let plies = (0..8).step_by(2).map(move |plies| {
        (format!("--opening-plies {plies}"), Settings { opening_plies: Some(plies), ..same() })
    });
    defaults.into_iter().chain(seeds).chain(plies)
}
