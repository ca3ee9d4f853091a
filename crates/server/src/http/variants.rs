//! The variants that the page offers.

use axum::Json;
use serde::Serialize;
use uttt_core::{GridSize, Variant};

/// The sides and line lengths of the small square grids that are offered before the one in [`Variant::ALL`].
const SMALL_GRIDS: [(u8, u8); 3] = [(4, 4), (5, 5), (5, 4)];

#[derive(Serialize)]
pub struct VariantList {
    variants: Vec<ListedVariant>,
}

/// A grid has no `title`, `rules` or `details`, since they follow from its size.
#[derive(Serialize)]
struct ListedVariant {
    variant: Variant,
    title: Option<&'static str>,
    rules: Option<&'static str>,
    /// The rules in full, where `rules` is not all there is to say.
    details: Vec<&'static str>,
}

pub async fn list() -> Json<VariantList> {
    let mut variants = Vec::new();
    for &variant in Variant::ALL {
        if let Variant::Grid(_) = variant {
            let sizes = SMALL_GRIDS.map(|(side, k)| GridSize::new(side, side, k).expect("a valid size"));
            variants.extend(sizes.map(Variant::Grid).map(describe));
        }
        variants.push(describe(variant));
    }
    Json(VariantList { variants })
}

fn describe(variant: Variant) -> ListedVariant {
    let (title, rules) = match variant {
        Variant::Ultimate => {
            ("Ultimate", "The cell you play names your opponent's next board. Win three boards in a line.")
        }
        Variant::UltimateCount => {
            ("Ultimate, count", "As Ultimate, but with no line the player with more boards wins.")
        }
        Variant::UltimateSender => (
            "Ultimate, sender",
            "As Ultimate, but whoever plays towards a closed board picks the opponent's board.",
        ),
        Variant::Classic => ("3×3", "Three in a row wins."),
        Variant::OddsEvens => {
            ("Odds and evens", "Only the last six numbers stay. Three of yours in a line win.")
        }
        Variant::Grid(_) => {
            return ListedVariant { variant, title: None, rules: None, details: Vec::new() };
        }
    };
    ListedVariant { variant, title: Some(title), rules: Some(rules), details: details(variant) }
}

fn details(variant: Variant) -> Vec<&'static str> {
    const FREE_MOVE: &str =
        "A board that is won or full is closed. If you are sent there, play in any open board.";
    const DRAW: &str = "If every board closes and there is no such line, the game is drawn.";
    let ultimate = |when_closed, with_no_line| {
        vec![
            "Nine small boards make one big board. The first move may go anywhere.",
            "The cell that you play sends your opponent to the board in the same place: a top right cell, to the \
             top right board. The board to play in is lit.",
            "Three of your marks in a line win a small board.",
            when_closed,
            "Three won boards in a line win the game. A drawn board counts for nobody.",
            with_no_line,
        ]
    };
    match variant {
        Variant::Ultimate => ultimate(FREE_MOVE, DRAW),
        Variant::UltimateCount => ultimate(
            FREE_MOVE,
            "If every board closes and there is no such line, whoever has more boards wins. Equal counts draw.",
        ),
        Variant::UltimateSender => ultimate(
            "A board that is won or full is closed. If you send your opponent there, you pick the open board that \
             they must play in.",
            DRAW,
        ),
        Variant::OddsEvens => vec![
            "Take turns to write 1, 2, 3 and so on in empty squares. One player has the odd numbers, the other the even.",
            "Only the last six numbers stay: writing 7 makes 1 vanish. The square that is about to be freed cannot be \
             played yet.",
            "Three of your numbers in a line win, once the oldest number has vanished.",
            "After 200 moves the game is drawn.",
        ],
        Variant::Classic | Variant::Grid(_) => Vec::new(),
    }
}
