//! A review as the JSON of `uttt review`.

use engine::Value as Worth;
use serde_json::{Value, json};
use uttt_core::text::rounded;

use super::findings::{Mistake, Review};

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
        "times": mistake.times,
        "note": mistake.note,
        "output": mistake.output,
    })
}

/// The review, with its `top` worst mistakes.
pub fn review_json(review: &Review, top: usize) -> Value {
    json!({
        "player": review.player,
        "mistakes": review.mistakes.iter().take(top).map(mistake).collect::<Vec<_>>(),
        "patterns": review.patterns,
        "notes": review.notes,
    })
}
