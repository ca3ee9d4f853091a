//! Playing an entry against the levels, and what its games show.

use std::num::NonZero;

use arena::{Fault, LevelRating, Options, Progress, Rater, ReviewOptions, Settings, Shard, WorstMove};
use engine::{Likeness, MoveReview, stands_lost};
use records::{GAMES_FILE, PlayedGame, is_broken};
use runner::{Entrant, SpelledName};
use terminal::{Diagram, Style, values::prospect};
use uttt_core::{Game, Player, text::pluralize};

use crate::{
    context::Context,
    entry::Entry,
    error::{Error, Result},
    folder::EntryFolder,
    outcome::{Flag, Outcome, Status},
};

/// A bot gets no rating if faults cost it one game in this many, and a flag at one in that many.
const BROKEN_AT: u64 = 4;
const FLAGGED_AT: u64 = 10;

/// How many of its last games are looked through for its worst moves, and how many of those are shown.
const REVIEWED_GAMES: usize = 4;
const WORST_MOVES: usize = 3;

/// Plays the games that the `folder` of `entry` lacks. Returns its outcome, and how many they were.
pub(crate) fn rate(
    context: Context<'_>,
    entry: &Entry,
    folder: &EntryFolder,
    player: &str,
    digest: &str,
    seed: u64,
) -> Result<(Outcome, u64)> {
    let name = entry.player_name.clone();
    let kind = match player.parse::<runner::PlayerKind>() {
        Ok(kind) => kind,
        Err(error) => return Ok((Outcome::broken(format!("Its command cannot be used: {error}.")), 0)),
    };
    if let Err(why) = kind.check(context.request.settings.variant) {
        return Ok((Outcome::broken(format!("It cannot play: {why}.")), 0));
    }
    let entrant = Entrant {
        name: Some(SpelledName { spelling: name.to_string(), name }),
        folder: Some(folder.bot()),
        is_private: true,
        digest: Some(digest.into()),
        ..kind.into()
    };
    let settings = Settings { seed, ..context.request.settings.clone() };
    let (mut rater, plan) = Rater::with_plan(entrant, settings, context.request.interval)?;
    let options = Options {
        concurrency: NonZero::<usize>::MIN,
        out: Some(folder.0.clone()),
        shard: Shard::default(),
        listen: None,
        forfeit_broken: false,
        caller: None,
    };
    let before = games_in(folder).map_or(0, |games| games.len() as u64);
    let run = arena::run(&plan, &mut rater, &options, context.stop, &|_| {}, &|_| {});
    match context.runtime.block_on(run) {
        Ok(Progress { is_complete: false, .. }) => Err(Error::Interrupted),
        Ok(_) => {
            let games = games_in(folder)?;
            Ok((judge(context, entry, &rater.rating(), &games), (games.len() as u64).saturating_sub(before)))
        }
        Err(arena::Error::CannotStart { first, .. }) => {
            Ok((failure(format!("It cannot start: {}", first.cause), first.output.unwrap_or_default()), 0))
        }
        Err(error) => Err(error.into()),
    }
}

/// The outcome of a bot that has failed. The arena's advice is for one whose folder and flags are the user's own.
fn failure(cause: String, evidence: String) -> Outcome {
    let cause =
        cause.split(". In the sandbox a bot sees only").next().unwrap_or_default().trim_end_matches('.');
    let advice = if evidence.contains("No module named") {
        " Each package that it imports must be in its requirements.txt."
    } else {
        ""
    };
    Outcome { evidence, ..Outcome::broken(format!("{cause}.{advice}")) }
}

fn games_in(folder: &EntryFolder) -> Result<Vec<PlayedGame>> {
    let mut games = Vec::new();
    store::READER.visit(&[folder.0.join(GAMES_FILE)], |found| {
        games.push(found.game);
        Ok::<_, arena::Error>(())
    })?;
    Ok(games)
}

fn seat_of(entry: &Entry, game: &PlayedGame) -> Player {
    if game.record.players[Player::X] == entry.player_name.as_str() { Player::X } else { Player::O }
}

fn judge(context: Context<'_>, entry: &Entry, rating: &LevelRating, games: &[PlayedGame]) -> Outcome {
    let faults: Vec<_> =
        games.iter().filter(|game| game.record.seat_at_fault() == Some(seat_of(entry, game))).collect();
    // Many a bot fails only when every move loses, which costs it nothing.
    let is_costly = |game: &&&PlayedGame| !stands_lost(game.sheet.position(), seat_of(entry, game));
    let [all, lost] = [games.len(), faults.len()].map(|count| count as u64);
    let costly = if is_broken(lost, all) { lost } else { faults.iter().filter(is_costly).count() as u64 };
    let first = faults.first().and_then(|game| Fault::of(game));
    let count = format!("lost {lost} of {} by faults", pluralize(all, "game"));
    if let Some(Fault { what, output, .. }) = first.clone().filter(|_| BROKEN_AT * costly >= all) {
        let outcome = failure(format!("It {count}. The first was this: {what}"), output.unwrap_or_default());
        return Outcome { levels: rating.levels.clone(), ..outcome };
    }
    let mut anonymous = rating.clone();
    anonymous.player = "It".into();
    let mut outcome = Outcome::new(Status::Graded, anonymous.verdict());
    outcome.rating = Some([rating.rating.rating, rating.rating.low, rating.rating.high].map(|it| it as i64));
    outcome.levels.clone_from(&rating.levels);
    if let Some(fault) = first.filter(|_| FLAGGED_AT * costly >= all) {
        outcome.flags.push(Flag::new("faults", format!("{count}. The first was this: {}", fault.what)));
    }
    if games.iter().any(|game| game.origin(seat_of(entry, game)).is_some_and(|origin| origin.no_openings)) {
        let detail = "could not be led through openings, and played from the empty board, for which it may have prepared";
        outcome.flags.push(Flag::new("no_openings", detail.into()));
    }
    if !rating.is_settled {
        let interval = context.request.interval;
        outcome.verdict += &format!(" The interval is wider than {interval}, since --games allowed no more.");
    }
    outcome
}

/// Adds an entry's worst moves to its `outcome`, and a flag if it plays as `best` does.
pub(crate) fn look_through(
    context: Context<'_>,
    entry: &Entry,
    folder: &EntryFolder,
    outcome: &mut Outcome,
) -> Result<()> {
    let games = games_in(folder)?;
    let choices = games.iter().rev().flat_map(|game| {
        let played = game.sheet.positions().zip(game.record.moves.iter().copied());
        let chosen = played.skip(game.record.opening_plies.unwrap_or(0) as usize);
        chosen.filter(|(position, _)| position.to_move() == seat_of(entry, game))
    });
    let likeness = Likeness::of(&Vec::from_iter(choices)).filter(|_| !context.request.allows_engine);
    outcome
        .flags
        .extend(likeness.filter(Likeness::is_suspicious).map(|it| Flag::new("matches_best", it.to_string())));

    let options = ReviewOptions {
        player: Some(entry.player_name.to_string()),
        game: None,
        last: Some(REVIEWED_GAMES),
        bot: None,
        ms: MoveReview::DEFAULT_MS,
    };
    let review = arena::review(&[folder.0.join(GAMES_FILE)], &options, &|_, _| {})?;
    let improvable = review.mistakes.into_iter().filter(|it| it.review.best != it.played);
    let worst = improvable.take(WORST_MOVES).map(|it| WorstMove {
        story: format!(
            "At ply {} against {}, it played {} as {}: {}. Better was {}: {}.",
            it.ply,
            it.opponent,
            it.played,
            it.position.to_move(),
            prospect(it.review.played_value),
            it.review.best,
            prospect(it.review.best_value)
        ),
        diagram: Diagram::new(&it.position, Style::Plain).last_move(it.last_move).without_keys().to_string(),
        game: it.game,
        ply: it.ply,
    });
    outcome.worst_moves = Some(worst.collect());
    Ok(())
}
