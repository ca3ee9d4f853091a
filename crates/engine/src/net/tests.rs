use uttt_core::{Player, Position};

use super::{weights::WeightsError, *};
use crate::{
    rng::Rng,
    state::ultimate::{
        moves::{boards, playable, vacant},
        random_positions,
    },
};

/// The prediction for each move, with the position after it.
fn predictions(net: &Net, game: &Ultimate) -> Vec<(Ultimate, Prediction)> {
    let moves: Vec<_> = boards(playable(game)).map(|board| (board, vacant(game, board))).collect();
    let mut predictions = [Prediction::default(); 81];
    net.score_moves(game, &moves, &mut predictions);
    let in_board = |(board, cells): (Board, u16)| {
        bitboard::squares(cells).iter().map(move |&cell| game.after(board.cell(cell)))
    };
    moves.into_iter().flat_map(in_board).zip(predictions).collect()
}

#[test]
fn every_vector_path_agrees_with_the_portable_one_even_when_sums_overflow() {
    let mut rng = Rng::new(2);
    let mut noise = EMBEDDED[0].to_vec();
    noise.iter_mut().skip(16).for_each(|byte| *byte = rng.below(256) as u8);
    let mut overflowing = Weights::from_bytes(&noise).unwrap();
    // Weights this large would saturate every unit, and hide the layer before them.
    for head in &mut overflowing.heads[1..] {
        head.l2_bias.iter_mut().for_each(|bias| *bias >>= 12);
        head.l2.iter_mut().for_each(|weight| *weight >>= 8);
    }
    for weights in EMBEDDED.iter().map(|file| Weights::from_bytes(file).unwrap()).chain([overflowing]) {
        let mut net = Net::new(weights);
        let mut all = |kernel| {
            net.kernel = kernel;
            random_positions(Variant::Ultimate, 20)
                .iter()
                .flat_map(|game| predictions(&net, game))
                .collect::<Vec<_>>()
        };
        let portable = all(Kernel::PORTABLE);
        for (number, kernel) in Kernel::vectorised().enumerate() {
            assert!(all(kernel) == portable, "kernel {number}");
        }
    }
}

#[test]
fn a_move_scores_as_the_position_after_it() {
    let net = Net::of(Variant::Ultimate).unwrap();
    for (after, prediction) in
        random_positions(Variant::Ultimate, 20).iter().flat_map(|game| predictions(net, game))
    {
        assert!(
            prediction.value.abs() < 1.0 && prediction.uncertainty > 0.0 && prediction.uncertainty <= 1.0
        );
        assert!(after.outcome().is_some() || net.score(&after) == prediction.for_opponent(), "{after}");
    }
}

#[test]
fn mirror_images_score_the_same() {
    let net = Net::of(Variant::UltimateCount).unwrap();
    let mut rng = Rng::new(3);
    let mut images = [*Position::new(Variant::UltimateCount, Player::X).as_ultimate().unwrap(); VIEWS];
    while let Some(cell) = rng.pick(images[0].moves()) {
        assert!(images.iter().all(|image| net.score(image) == net.score(&images[0])), "{}", images[0]);
        for (view, image) in images.iter_mut().enumerate() {
            image.play(cell.mirrored(9, 9, view)).unwrap();
        }
    }
}

#[test]
fn a_new_net_sums_only_the_shapes_that_it_meets() {
    let net = Net::new(Weights::from_bytes(EMBEDDED[0]).unwrap());
    let summed = || net.sums.iter().filter_map(OnceLock::get).count();
    assert_eq!(summed(), 0);
    net.score(&random_positions(Variant::Ultimate, 20)[20]);
    assert!((1..=10).contains(&summed()));
}

#[test]
fn the_embedded_nets_are_small_and_are_written_as_they_are_read() {
    assert!(EMBEDDED.concat().len() < 2_000_000);
    assert!(EMBEDDED.iter().all(|file| Weights::from_bytes(file).unwrap().to_bytes() == *file));
}

#[test]
fn other_bytes_are_refused() {
    assert_eq!(Weights::from_bytes(b""), Err(WeightsError::Format));
    assert_eq!(Weights::from_bytes(&EMBEDDED[0][1..]), Err(WeightsError::Format));
    assert_eq!(Weights::from_bytes(&EMBEDDED[0][..1000]), Err(WeightsError::Size(1000, EMBEDDED[0].len())));
}
