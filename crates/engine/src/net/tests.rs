use uttt_core::Position;

use super::{weights::WeightsError, *};
use crate::{
    dice::Dice,
    state::ultimate::{boards, playable, vacant},
};

static FILES: [&[u8]; 2] = [PLAIN, COUNT];

/// Every position of a few random games.
fn positions() -> Vec<Ultimate> {
    let (start, mut dice) =
        (*Position::new(Variant::Ultimate, Player::X).as_ultimate().unwrap(), Dice::new(1));
    let mut next =
        |game: &Ultimate| Some(game.after(dice.pick(game.moves())?)).filter(|next| next.outcome().is_none());
    (0..20).flat_map(|_| std::iter::successors(Some(start), &mut next).collect::<Vec<_>>()).collect()
}

/// The guess for each move, with the position after it.
fn guesses(net: &Net, game: &Ultimate) -> Vec<(Ultimate, Guess)> {
    let in_board = |board: Board| {
        let cells = vacant(game, board);
        let after = three::squares(cells).iter().map(move |&cell| game.after(board.cell(cell)));
        after.zip(net.score_moves(game, &net.accumulator(game), board, cells))
    };
    boards(playable(game)).flat_map(in_board).collect()
}

#[test]
fn the_fastest_path_and_the_portable_one_agree_even_when_sums_overflow() {
    let (mut dice, mut noise) = (Dice::new(2), COUNT.to_vec());
    noise.iter_mut().skip(16).for_each(|byte| *byte = dice.below(256) as u8);
    let mut wild = Weights::from_bytes(&noise).unwrap();
    // Biases this large would saturate every unit, and hide the layer before them.
    wild.heads.iter_mut().flat_map(|head| &mut head.narrow_bias).for_each(|bias| *bias >>= 20);
    for weights in [Weights::from_bytes(PLAIN).unwrap(), Weights::from_bytes(COUNT).unwrap(), wild] {
        let mut net = Net::new(&weights);
        let all = |net: &Net| positions().iter().flat_map(|game| guesses(net, game)).collect::<Vec<_>>();
        let fastest = all(&net);
        net.kernel = Kernel::Portable;
        assert!(fastest == all(&net));
    }
}

#[test]
fn an_updated_accumulator_scores_as_a_fresh_one() {
    let net = Net::of(Variant::Ultimate).unwrap();
    for (after, Guess { value, doubt }) in positions().iter().flat_map(|game| guesses(net, game)) {
        assert!(value.abs() < 1.0 && doubt > 0.0 && doubt <= 1.0);
        assert!(after.outcome().is_some() || net.score(&after) == Guess { value: -value, doubt }, "{after}");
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
