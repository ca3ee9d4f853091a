//! Mirror images of positions.

use proptest::prelude::*;
use uttt_core::{Game, Player, Scoresheet};

use crate::{VARIANTS, game_from, seeded, variant};

#[test]
fn unmirrored_undoes_each_image() {
    for variant in ["ultimate", "grid:4", "grid:7x6:4"].map(variant) {
        let (width, height) = (variant.width(), variant.height());
        for (cell, image) in variant.cells().flat_map(|cell| (0..8).map(move |image| (cell, image))) {
            assert_eq!(cell.mirrored(width, height, image).unmirrored(width, height, image), cell);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_mirrored_moves_lead_to_the_mirrored_position(
        name in prop::sample::select(&VARIANTS[..]),
        choices in prop::collection::vec(0..1000_usize, 0..90),
    ) {
        let game = game_from(variant(name), Player::X, &choices);
        let canonical = game.position().mirrored(game.position().canonical_image());
        for image in 0..8 {
            let mirrored = game.mirrored(image);
            let mut replayed = Scoresheet::new(*game.start());
            for &cell in mirrored.moves() {
                replayed.play(cell).unwrap();
            }
            prop_assert_eq!(&replayed, &mirrored);
            prop_assert_eq!(mirrored.position().mirrored(mirrored.position().canonical_image()), canonical);
        }
    }
}
