//! The variants that the page offers.

use axum::Json;
use serde::Serialize;
use uttt_core::{GridSize, Variant, exhaustive::VariantKind};

/// The sides and line lengths of the small square grids that are offered before the one in [`Variant::ALL`].
const SMALL_GRIDS: [(u8, u8); 3] = [(4, 4), (5, 5), (5, 4)];

#[derive(Serialize)]
pub struct VariantList {
    variants: Vec<ListedVariant>,
}

/// A grid has no `title` or `rules`, since they follow from its size.
#[derive(Serialize)]
struct ListedVariant {
    variant: Variant,
    title: Option<&'static str>,
    rules: Option<&'static str>,
}

pub async fn list() -> Json<VariantList> {
    let mut variants = Vec::new();
    for &variant in Variant::ALL {
        if let VariantKind::Grid(_) = variant.kind() {
            let sizes = SMALL_GRIDS.map(|(side, k)| GridSize::new(side, side, k).expect("a valid size"));
            variants.extend(sizes.map(Variant::Grid).map(describe));
        }
        variants.push(describe(variant));
    }
    Json(VariantList { variants })
}

fn describe(variant: Variant) -> ListedVariant {
    let (title, rules) = match variant.kind() {
        VariantKind::Ultimate => {
            ("Ultimate", "The cell you play names your opponent's next board. Win three boards in a line.")
        }
        VariantKind::UltimateCount => {
            ("Ultimate, count", "As Ultimate, but with no line the player with more boards wins.")
        }
        VariantKind::UltimateSender => (
            "Ultimate, sender",
            "As Ultimate, but whoever plays towards a closed board picks the opponent's board.",
        ),
        VariantKind::Classic => ("3×3", "Three in a row wins."),
        VariantKind::OddsEvens => {
            ("Odds and evens", "Only the last six numbers stay. Three of yours in a line win.")
        }
        VariantKind::Grid(_) => return ListedVariant { variant, title: None, rules: None },
    };
    ListedVariant { variant, title: Some(title), rules: Some(rules) }
}
