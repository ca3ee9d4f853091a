//! What a review finds, and its JSON.

use engine::{DefeatCause, MoveReview, Value as Worth};
use serde_json::{Value, json};
use uttt_core::{Cell, Position, text::rounded};

use super::patterns::Patterns;

/// A blunder, or a move to look at in a lost game.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The id of the first game that it was made in.
    pub game: String,
    /// The other player there.
    pub opponent: String,
    /// Its place in the record's moves, from 0.
    pub ply: usize,
    /// The position before it.
    pub position: Position,
    /// The move that led to that position.
    pub last_move: Option<Cell>,
    /// The move.
    pub played: Cell,
    /// How it compares with the best.
    pub review: MoveReview,
    /// The id of each game in which the player made this move in this position, once for each time.
    pub games: Vec<String>,
    /// The bot's note on it.
    pub note: Option<String>,
    /// What the bot printed during it.
    pub output: Option<String>,
    /// The command that puts the position to the bot.
    pub ask: String,
}

/// A game that the player lost.
#[derive(Clone, Debug)]
pub struct LostGame {
    /// Its id.
    pub game: String,
    /// Why it was lost.
    pub cause: DefeatCause,
    /// The ply of the move that is named for it, that move, and a better one.
    pub turning_point: Option<(usize, Cell, Cell)>,
}

/// What a review found. Its texts are not yet safe to print.
#[derive(Clone, Debug)]
pub struct Review {
    /// Whose moves these are.
    pub player: String,
    /// The worst comes first.
    pub mistakes: Vec<Mistake>,
    /// The oldest comes first.
    pub losses: Vec<LostGame>,
    /// The counts over all its games.
    pub patterns: Patterns,
    /// What a reader should know.
    pub notes: Vec<String>,
}

fn worth(value: Worth) -> Value {
    json!({ "value": rounded(value.expected().into(), 3), "outcome": value.outcome(), "plies": value.plies() })
}

fn mistake(mistake: &Mistake) -> Value {
    let review = mistake.review;
    json!({
        "game": mistake.game,
        "ply": mistake.ply,
        "played": mistake.played,
        "better": review.best,
        "proven": review.is_proven(),
        "ask": mistake.ask,
        "position": mistake.position.to_string(),
        "loss": rounded(review.loss().into(), 3),
        "after_played": worth(review.played_value),
        "after_better": worth(review.best_value),
        "blunder": review.is_blunder(),
        "times": mistake.games.len(),
        "games": mistake.games,
        "note": mistake.note,
        "output": mistake.output,
    })
}

fn lost_game(LostGame { game, cause, turning_point }: &LostGame) -> Value {
    json!({
        "game": game,
        "cause": cause.as_str(),
        "ply": turning_point.map(|(ply, _, _)| ply),
        "played": turning_point.map(|(_, played, _)| played),
        "better": turning_point.map(|(_, _, better)| better),
    })
}

/// The review, with its `top` worst mistakes.
pub fn review_json(review: &Review, top: usize) -> Value {
    json!({
        "player": review.player,
        "mistakes": review.mistakes.iter().take(top).map(mistake).collect::<Vec<_>>(),
        "losses": review.losses.iter().map(lost_game).collect::<Vec<_>>(),
        "patterns": review.patterns,
        "notes": review.notes,
    })
}
