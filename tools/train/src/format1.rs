//! Nets of format 1, which have one view, no censuses, and layers of 128 and 16 units.
//!
//! They play and duel here with the integers that they were made for. `fit` starts from one by learning its values.

use std::array::from_fn;

use anyhow::{Result, ensure};
use engine::net::{
    Evaluator, Prediction, VIEWS,
    inputs::{FREE_MOVE, PHASES},
    parts::{Encoding, SHAPES},
    weights::OUTPUTS,
};
use uttt_core::Ultimate;

pub(crate) const MAGIC: &[u8] = b"uttt-net\x01";

const INPUTS: usize = FREE_MOVE + 1;
const L1: usize = 128;
const L2: usize = 16;
const L1_MAX: i16 = 1020;
const L2_MAX: i32 = 8192;

/// The file has the magic, the first layer by input, and then these for each phase, all little-endian.
struct Head {
    /// By the first layer's units in the file, and by the second's here.
    l2: [[i16; L1]; L2],
    l2_bias: [i32; L2],
    output: [[i16; L2]; OUTPUTS],
    output_bias: [i32; OUTPUTS],
}

pub(crate) struct Net {
    /// The first layer's sums, by part and view.
    sums: Vec<[[i16; L1]; VIEWS]>,
    heads: [Head; PHASES],
}

fn add(mut sums: [i16; L1], terms: &[i16; L1]) -> [i16; L1] {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
    sums
}

/// The next `N` numbers of `bytes`, which must have them.
fn take<T, const SIZE: usize, const N: usize>(bytes: &mut &[u8], read: fn([u8; SIZE]) -> T) -> [T; N] {
    let (taken, rest) = bytes.split_at(N * SIZE);
    *bytes = rest;
    from_fn(|i| read(taken.as_chunks().0[i]))
}

impl Net {
    /// `bytes` starts with [`MAGIC`].
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const BYTES: usize =
            MAGIC.len() + 2 * INPUTS * L1 + PHASES * (L1 * L2 + 4 * L2 + OUTPUTS * (2 * L2 + 4));
        ensure!(bytes.len() == BYTES, "it has {} bytes, but a net of this shape has {BYTES}", bytes.len());
        let rest = &mut &bytes[MAGIC.len()..];
        let l1: Vec<[i16; L1]> = (0..INPUTS).map(|_| take(rest, i16::from_le_bytes)).collect();
        let heads = from_fn(|_| {
            let l2: [[i8; L2]; L1] = from_fn(|_| take(rest, i8::from_le_bytes));
            Head {
                l2: from_fn(|to| from_fn(|from| l2[from][to].into())),
                l2_bias: take(rest, i32::from_le_bytes),
                output: from_fn(|_| take(rest, i16::from_le_bytes)),
                output_bias: take(rest, i32::from_le_bytes),
            }
        });
        let sum = |inputs: Vec<usize>| inputs.iter().filter_map(|&input| l1.get(input)).fold([0; L1], add);
        Ok(Self { sums: SHAPES.inputs_by_part().map(|views| views.map(sum)).collect(), heads })
    }

    pub(crate) fn predict(&self, position: &Encoding) -> Prediction {
        let rows = position.parts().map(|part| &self.sums[part.number()][part.views[0] as usize]);
        let mut squares = rows.into_iter().fold([0; L1], add);
        squares
            .iter_mut()
            .for_each(|sum| *sum = ((i32::from((*sum).clamp(0, L1_MAX)).pow(2) + (1 << 12)) >> 13) as i16);
        let head = &self.heads[position.phase()];
        let dot = |units: &[i16], weights: &[i16], bias: i32| {
            units
                .iter()
                .zip(weights)
                .map(|(&a, &b)| i32::from(a) * i32::from(b))
                .fold(bias, i32::wrapping_add)
        };
        let l2: [i16; L2] =
            from_fn(|unit| dot(&squares, &head.l2[unit], head.l2_bias[unit]).clamp(0, L2_MAX) as i16);
        Prediction::new(from_fn(|output| dot(&l2, &head.output[output], head.output_bias[output])))
    }
}

impl Evaluator for Net {
    fn score(&self, game: &Ultimate) -> Prediction {
        self.predict(&Encoding::of(game))
    }
}

#[cfg(test)]
mod tests {
    use uttt_core::{Game, Variant};

    use super::*;
    use crate::games;

    #[test]
    fn it_gives_the_values_that_the_engine_of_format_1_gave() {
        let file = include_bytes!("../tests/format-1.net");
        let net = Net::from_bytes(file).unwrap();
        let mut game = games::start(Variant::UltimateCount);
        let mut ply = 0;
        for (value, uncertainty) in [
            (0.22110538, 0.17094415),
            (0.09300208, 0.033023506),
            (0.2567988, 0.068667546),
            (0.5889588, 0.11569263),
            (0.44311446, 0.19180755),
            (0.863151, 0.12920386),
            (0.65706414, 0.33369192),
        ] {
            assert_eq!(net.score(&game), Prediction { value, uncertainty }, "{game}");
            for _ in 0..8 {
                ply += 1;
                game.play(game.moves().nth(ply % game.moves().len()).unwrap()).unwrap();
            }
        }
        assert!(Net::from_bytes(&file[..1000]).is_err());
    }
}
