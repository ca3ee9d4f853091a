//! What a player does again and again.

use engine::{DefeatCause, MoveReview, Value, winning_move};
use records::PlayedGame;
use serde::Serialize;
use uttt_core::{Cell, Game, Outcome, Player, Position, Wdl, text::pluralize};

use super::phases::Phases;

/// A free move is needless if a move that gave none was better by this much.
const NEEDLESS_LOSS: f32 = 0.1;

/// Counts over all of a player's games.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Patterns {
    /// Its games.
    pub games: u64,
    /// The moves that it chose in them.
    pub moves: u64,
    /// Those that were blunders.
    pub blunders: u64,
    phases: Phases,
    wins_in_one: u64,
    missed_wins_in_one: u64,
    allowed_losses_in_one: u64,
    /// Games in which it had a proven win, and that it did not win.
    spoiled_wins: u64,
    /// `None` where the rules have no free moves.
    free_moves_given: Option<u64>,
    needless_free_moves: u64,
    moving_first: Wdl,
    moving_second: Wdl,
    /// That of each lost game.
    #[serde(skip)]
    pub(super) causes: Vec<DefeatCause>,
    faults: u64,
    /// The command that puts the bot where its first fault was.
    pub(super) first_fault: Option<String>,
    total_ms: u64,
    max_ms: u32,
    /// The time for a move in its latest game that had one.
    move_ms: Option<u32>,
}

fn gives_free_move(position: &Position, cell: Cell) -> bool {
    let after = position.after(cell);
    after.outcome().is_none() && after.as_ultimate().is_some_and(|game| game.forced_board().is_none())
}

fn allows_win_in_one(position: &Position, cell: Cell) -> bool {
    let after = position.after(cell);
    after.to_move() != position.to_move() && winning_move(&after).is_some()
}

impl Patterns {
    /// Counts the game of `seat`, which made `moves`, each with its ply.
    pub(super) fn add(
        &mut self,
        game: &PlayedGame,
        seat: Player,
        moves: impl Iterator<Item = (usize, Position, Cell, MoveReview)>,
    ) {
        let record = &game.record;
        let mut had_a_win = false;
        for (ply, position, played, review) in moves {
            self.phases.add(ply, record.moves.len(), &review);
            self.add_move(&position, played, &review);
            had_a_win |= matches!(review.best_value, Value::Win { .. });
        }
        self.games += 1;
        self.faults += u64::from(game.record.seat_at_fault() == Some(seat));
        if let Some(outcome) = record.winner {
            self.spoiled_wins += u64::from(had_a_win && outcome != Outcome::Win(seat));
            let side = if seat == game.sheet.start().to_move() {
                &mut self.moving_first
            } else {
                &mut self.moving_second
            };
            *side += outcome.result_for(seat);
        }
        self.total_ms += game.thinking_ms(seat);
        self.max_ms =
            game.times().filter(|&(mover, _)| mover == seat).map(|(_, ms)| ms).fold(self.max_ms, u32::max);
        self.move_ms = Some(record.move_ms).filter(|&ms| ms > 0).or(self.move_ms);
    }

    fn add_move(&mut self, position: &Position, played: Cell, review: &MoveReview) {
        self.moves += 1;
        self.blunders += u64::from(review.is_blunder());
        if winning_move(position).is_some() {
            self.wins_in_one += 1;
            let has_won = position.after(played).outcome() == Some(Outcome::Win(position.to_move()));
            self.missed_wins_in_one += u64::from(!has_won);
        }
        self.allowed_losses_in_one += u64::from(review.loss() > 0.0 && allows_win_in_one(position, played));
        // In `ultimate-sender` the mover picks a board where the other variants give a free move.
        if position.as_ultimate().is_some() && position.variant() != uttt_core::Variant::UltimateSender {
            let is_given = gives_free_move(position, played);
            *self.free_moves_given.get_or_insert(0) += u64::from(is_given);
            self.needless_free_moves += u64::from(
                is_given && review.loss() >= NEEDLESS_LOSS && !gives_free_move(position, review.best),
            );
        }
    }

    fn causes_in_words(&self) -> String {
        let counted = [
            (DefeatCause::Move, "by a move of its own"),
            (DefeatCause::Fault, "by a fault"),
            (DefeatCause::Start, "from a start that was lost already"),
            (DefeatCause::Resignation, "by resigning a position that was not lost"),
            (DefeatCause::Unclear, "by no move that this search can find"),
        ]
        .map(|(cause, words)| (self.causes.iter().filter(|&&it| it == cause).count(), words));
        let parts = counted.iter().filter(|(count, _)| *count > 0);
        parts.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ")
    }

    /// The counts in words, each with its heading.
    pub fn sentences(&self) -> Vec<(&'static str, String)> {
        let results = |side: &Wdl| format!("won {}, drew {}, lost {}", side.wins, side.draws, side.losses);
        let mut sentences = vec![
            (
                "Missed wins in one",
                format!("{} of {}", self.missed_wins_in_one, pluralize(self.wins_in_one, "chance")),
            ),
            (
                "Losses in one allowed",
                format!("{}, where a better move stopped the win", self.allowed_losses_in_one),
            ),
            (
                "Won games let go",
                format!("{}, in which it had a proven win and did not win", self.spoiled_wins),
            ),
        ];
        sentences.extend(self.free_moves_given.map(|given| {
            let needless = self.needless_free_moves;
            (
                "Needless free moves",
                format!("{needless} of the {given} that it gave, where a better move gave none"),
            )
        }));
        sentences.extend(self.phases.in_words(self.games).map(|words| ("Value given away", words)));
        sentences.push(("Moving first", results(&self.moving_first)));
        sentences.push(("Moving second", results(&self.moving_second)));
        sentences.extend((!self.causes.is_empty()).then(|| ("Why it lost", self.causes_in_words())));
        if self.total_ms > 0 || self.move_ms.is_some() {
            let mean = self.total_ms as f64 / self.moves.max(1) as f64;
            let share = self
                .move_ms
                .map(|limit| format!(" ({:.0}% of its {limit} ms)", 100.0 * mean / f64::from(limit)));
            let share = share.unwrap_or_default();
            sentences
                .push(("Time used", format!("{mean:.0} ms a move{share}, and {} ms at most", self.max_ms)));
        }
        sentences.extend(self.first_fault.as_ref().map(|ask| {
            let games = pluralize(self.faults, "game");
            ("Faults", format!("{games} lost on time, by illegal moves or by leaving. The first:\n{ask}"))
        }));
        sentences
    }
}
