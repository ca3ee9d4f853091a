//! `uttt review`: one player's costliest moves and its habits, from records alone.

mod findings;
mod games;
mod patterns;
mod phases;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};

use engine::{Budget, Defeat, MoveReview, Spec, review_move};
pub use findings::{LostGame, Mistake, Review, review_json};
pub use games::ReviewOptions;
pub use patterns::Patterns;
use rayon::prelude::*;
use records::{BotOrigin, PlayedGame};
use runner::Entrant;
use uttt_core::{Cell, Game, Player, Position};

use crate::{error::Result, reproduce};

/// A move that the player chose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Choice {
    position: Position,
    played: Cell,
}

/// Where a choice was first made, and every game in which it was.
struct Occurrence {
    game: usize,
    ply: usize,
    games: Vec<usize>,
}

/// The choices of `player` in `game`, each with its ply. An opening's moves were not the player's.
fn choices(game: &PlayedGame, player: &str) -> impl Iterator<Item = (usize, Choice)> {
    let all =
        game.sheet.positions().zip(&game.record.moves).map(|(position, &played)| Choice { position, played });
    let after_opening = all.enumerate().skip(game.record.opening_plies.unwrap_or(0) as usize);
    after_opening.filter(move |(_, choice)| game.record.players[choice.position.to_move()] == player)
}

/// How the player in `seat` is started, if the record or its name tells.
fn stored_origin(game: &PlayedGame, seat: Player) -> Option<BotOrigin> {
    let name = &game.record.players[seat];
    let built_in =
        || Spec::is_reserved(name).then(|| BotOrigin { spec: name.clone(), ..BotOrigin::default() });
    game.origin(seat).cloned().or_else(built_in)
}

/// Why `player` lost `game`, if it did, and the choices to show for it: the one that is named, and of a game that was
/// lost on the board the costliest. `reviews` has all of its choices.
fn lost_game(
    game: &PlayedGame,
    player: &str,
    reviews: &HashMap<Choice, MoveReview>,
    ms: u32,
) -> Option<(LostGame, Vec<(Choice, MoveReview)>)> {
    let PlayedGame { record, sheet, .. } = game;
    let loser =
        record.winner?.winner().map(Player::opponent).filter(|&seat| record.players[seat] == player)?;
    let opening_plies = record.opening_plies.unwrap_or(0) as usize;
    let defeat = Defeat { sheet, loser, reason: record.reason, opening_plies };
    let found =
        defeat.explain(|&position, played| reviews[&Choice { position, played }], ms, &Budget::default());
    let lost = LostGame {
        game: record.id.clone(),
        cause: found.cause,
        turning_point: found.turning_point.map(|(ply, review)| (ply, record.moves[ply], review.best)),
    };
    let own = || choices(game, player).filter(|(_, choice)| choice.position.to_move() == loser);
    let named =
        found.turning_point.and_then(|(at, review)| Some((own().find(|&(ply, _)| ply == at)?.1, review)));
    // The named one comes first, since after a lost start only its review knows a longer defence.
    let all = named.into_iter().chain(own().map(|(_, choice)| (choice, reviews[&choice])));
    let costliest = all.min_by_key(|(_, review)| rank(review).0).filter(|_| sheet.result().is_some());
    Some((lost, named.into_iter().chain(costliest).collect()))
}

/// Reviews the games at `paths` on all cores. `progress` is told how many moves are done, and of how many.
pub fn review(
    paths: &[PathBuf],
    options: &ReviewOptions,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Review> {
    let games::Selection { player, games, mut notes } = games::select(paths, options)?;
    let mut occurrences: HashMap<Choice, Occurrence> = HashMap::new();
    for (index, game) in games.iter().enumerate() {
        for (ply, choice) in choices(game, &player) {
            occurrences
                .entry(choice)
                .or_insert(Occurrence { game: index, ply, games: Vec::new() })
                .games
                .push(index);
        }
    }
    let done = AtomicU64::new(0);
    let judge = |(&choice, _): (&Choice, &Occurrence)| {
        let review = review_move(&choice.position, choice.played, options.ms, &Budget::default());
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, occurrences.len() as u64);
        (choice, review)
    };
    let reviews: HashMap<Choice, MoveReview> = occurrences.par_iter().map(judge).collect();

    let given = options.bot.as_ref().map(Entrant::origin);
    let origin = |game: &PlayedGame, seat: Player| match (stored_origin(game, seat), &given) {
        (stored, Some(given)) => {
            let BotOrigin { shuffle_seed, sandboxed, .. } = stored.unwrap_or_default();
            Some(BotOrigin { shuffle_seed, sandboxed, ..given.clone() })
        }
        (stored, None) => stored,
    };
    let ask = |game: &PlayedGame, seat: Player, ply: usize| {
        reproduce::ask_command(origin(game, seat).as_ref(), game, seat, ply)
    };

    let (losses, in_losses): (Vec<_>, Vec<_>) =
        games.par_iter().filter_map(|game| lost_game(game, &player, &reviews, options.ms)).unzip();
    let mut patterns = Patterns::default();
    patterns.causes = losses.iter().map(|lost| lost.cause).collect();
    let mut lacks_origin = false;
    for game in &games {
        for seat in Player::BOTH.into_iter().filter(|&seat| game.record.players[seat] == player) {
            let own = choices(game, &player).filter(|(_, choice)| choice.position.to_move() == seat);
            patterns.add(
                game,
                seat,
                own.map(|(ply, choice)| (ply, choice.position, choice.played, reviews[&choice])),
            );
            if game.record.seat_at_fault() == Some(seat) && patterns.first_fault.is_none() {
                patterns.first_fault = Some(ask(game, seat, reproduce::last_turn(game, seat)));
            }
            lacks_origin |= origin(game, seat).is_none();
        }
    }
    if lacks_origin {
        let spec = reproduce::UNKNOWN_BOT;
        notes.push(format!(
            "These games do not say how {player} is started: give --bot, or replace {spec} in a command."
        ));
    }

    let blunders = reviews.into_iter().filter(|(_, review)| review.is_blunder());
    let worst: HashMap<_, _> = blunders.chain(in_losses.into_iter().flatten()).collect();
    let mut worst = Vec::from_iter(worst);
    worst.sort_by_key(|(choice, review)| (rank(review), occurrences[choice].game, occurrences[choice].ply));
    let mistake = |(choice, review): (Choice, MoveReview)| {
        let Occurrence { game, ply, games: ref all } = occurrences[&choice];
        let game = &games[game];
        let record = &game.record;
        let seat = choice.position.to_move();
        Mistake {
            game: record.id.clone(),
            opponent: record.players[seat.opponent()].clone(),
            ply,
            position: choice.position,
            last_move: record.moves[..ply].last().copied(),
            played: choice.played,
            review,
            games: all.iter().map(|&game| games[game].record.id.clone()).collect(),
            note: record.note_at(ply).map(String::from),
            output: record.output_at(ply).map(String::from),
            ask: ask(game, seat, ply),
        }
    };
    Ok(Review { mistakes: worst.into_iter().map(mistake).collect(), player, losses, patterns, notes })
}

/// Sorts the greatest loss first, and among equal ones the mistake that is quickest to see.
fn rank(review: &MoveReview) -> (i32, u32, [u32; 2]) {
    let distances = [review.best_value, review.played_value].map(|value| value.plies().unwrap_or(u32::MAX));
    ((-1e6 * review.loss()) as i32, distances[0].min(distances[1]), distances)
}
