use uttt_core::Position;

use super::{weights::WeightsError, *};
use crate::{
    rng::Rng,
    state::ultimate::moves::{boards, playable, vacant},
};

static FILES: [&[u8]; 2] = [PLAIN, COUNT];

/// Every position of a few random games.
fn positions() -> Vec<Ultimate> {
    let start = *Position::new(Variant::Ultimate, Player::X).as_ultimate().unwrap();
    let mut rng = Rng::new(1);
    let mut next =
        |game: &Ultimate| Some(game.after(rng.pick(game.moves())?)).filter(|next| next.outcome().is_none());
    (0..20).flat_map(|_| std::iter::successors(Some(start), &mut next).collect::<Vec<_>>()).collect()
}

/// The prediction for each move, with the position after it.
fn predictions(net: &Net, game: &Ultimate) -> Vec<(Ultimate, Prediction)> {
    let in_board = |board: Board| {
        let cells = vacant(game, board);
        let after = bitboard::squares(cells).iter().map(move |&cell| game.after(board.cell(cell)));
        after.zip(net.score_moves(game, &net.accumulator(game), board, cells))
    };
    boards(playable(game)).flat_map(in_board).collect()
}

#[test]
fn the_fastest_path_and_the_portable_one_agree_even_when_sums_overflow() {
    let mut rng = Rng::new(2);
    let mut noise = COUNT.to_vec();
    noise.iter_mut().skip(16).for_each(|byte| *byte = rng.below(256) as u8);
    let mut overflowing = Weights::from_bytes(&noise).unwrap();
    // Biases this large would saturate every unit, and hide the layer before them.
    overflowing.heads.iter_mut().flat_map(|head| &mut head.l2_bias).for_each(|bias| *bias >>= 20);
    for weights in [Weights::from_bytes(PLAIN).unwrap(), Weights::from_bytes(COUNT).unwrap(), overflowing] {
        let mut net = Net::new(&weights);
        let all = |net: &Net| positions().iter().flat_map(|game| predictions(net, game)).collect::<Vec<_>>();
        let fastest = all(&net);
        net.kernel = Kernel::Portable;
        assert!(fastest == all(&net));
    }
}

#[test]
fn an_updated_accumulator_scores_as_a_fresh_one() {
    let net = Net::of(Variant::Ultimate).unwrap();
    for (after, Prediction { value, uncertainty }) in
        positions().iter().flat_map(|game| predictions(net, game))
    {
        assert!(value.abs() < 1.0 && uncertainty > 0.0 && uncertainty <= 1.0);
        assert!(
            after.outcome().is_some() || net.score(&after) == Prediction { value: -value, uncertainty },
            "{after}"
        );
    }
}

#[test]
fn the_embedded_nets_are_small_and_are_written_as_they_are_read() {
    assert!(FILES.concat().len() < 2_000_000);
    assert!(FILES.iter().all(|file| Weights::from_bytes(file).unwrap().to_bytes() == *file));
}

#[test]
fn other_bytes_are_refused() {
    assert_eq!(Weights::from_bytes(b""), Err(WeightsError::Format));
    assert_eq!(Weights::from_bytes(&PLAIN[1..]), Err(WeightsError::Format));
    assert_eq!(Weights::from_bytes(&PLAIN[..1000]), Err(WeightsError::Size(1000)));
}
