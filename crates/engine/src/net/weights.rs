//! The net's shape, its integer scales and its file.

use super::{
    inputs::{ENCODER_INPUTS, INPUTS, PHASES},
    parts::PARTS_PER_SHAPE,
};

/// Units in the first layer. Each looks through all eight views.
pub const L1: usize = 32;

/// Units in the encoder's hidden layer.
pub const ENCODER_HIDDEN: usize = 128;

/// The length of the code that the encoder gives a small board.
pub const CODE: usize = 32;

/// The weight that stands for 1 in the encoder.
pub const ENCODER_SCALE: i32 = 8192;

/// Units in the second layer.
pub const L2: usize = 32;

/// The value, before it is squashed, and the base-2 logarithm of its expected error.
pub const OUTPUTS: usize = 2;

/// The first layer's sum that stands for 1.
pub const L1_SCALE: i32 = 1024;

/// A unit of the first layer outputs the sum of its squares over the views, divided by this.
pub const POOL_DIVISOR: i32 = 2;

/// The weight that stands for 1 in the layers after the first.
pub const WEIGHT_SCALE: i32 = 1024;

/// The second layer's sum that stands for 1.
pub const L2_SCALE: i32 = POOL_DIVISOR * L1_SCALE * WEIGHT_SCALE;

/// The output that stands for 1.
pub const OUTPUT_SCALE: i32 = 1 << 23;

const MAGIC: &[u8] = b"uttt-net";

/// Format 2 has no encoder.
const FORMAT: u8 = 3;

/// A net as it is stored: the magic, a byte for the format, and then the fields in their order, little-endian.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// [`L1`] weights for each input.
    pub l1: Vec<i16>,
    /// One for each of the [`PHASES`].
    pub heads: Vec<HeadWeights>,
    /// All 0 in a net of format 2.
    pub encoder: EncoderWeights,
}

/// A small net that looks at one small board, and adds to the first layer what no sum over its inputs can.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncoderWeights {
    /// [`ENCODER_HIDDEN`] weights for each of its inputs.
    pub hidden: Vec<i16>,
    /// [`CODE`] weights for each hidden unit.
    pub code: Vec<i16>,
    /// For each part that a board can be, [`L1`] weights for each number of the code.
    pub projections: Vec<i16>,
}

impl EncoderWeights {
    const LENGTHS: [usize; 3] =
        [ENCODER_INPUTS * ENCODER_HIDDEN, ENCODER_HIDDEN * CODE, PARTS_PER_SHAPE * CODE * L1];
}

/// The layers after the first, in one phase of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeadWeights {
    /// [`L2`] weights for each unit of the first layer.
    pub l2: Vec<i16>,
    /// One for each unit of the second layer.
    pub l2_bias: Vec<i32>,
    /// [`L2`] weights for each output.
    pub output: Vec<i16>,
    /// One for each output.
    pub output_bias: Vec<i32>,
}

/// Bytes that are not a net of this shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    /// The magic is wrong.
    #[error("it is not a uttt net of format 1, 2 or 3")]
    Format,
    /// The length is wrong.
    #[error("it has {0} bytes, but a net of its format has {1}")]
    Size(usize, usize),
}

impl Weights {
    const BYTES_WITHOUT_ENCODER: usize =
        MAGIC.len() + 1 + 2 * INPUTS * L1 + PHASES * (2 * L1 * L2 + 4 * L2 + OUTPUTS * (2 * L2 + 4));

    /// Reads a net's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        fn take<T, const N: usize>(rest: &mut &[u8], count: usize, read: fn([u8; N]) -> T) -> Vec<T> {
            let (taken, after) = rest.split_at(count * N);
            *rest = after;
            taken.as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
        }
        let Some([format @ 2..=FORMAT, rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(WeightsError::Format);
        };
        let rest = &mut &*rest;
        let has_encoder = *format > 2;
        let encoder_bytes = if has_encoder { 2 * EncoderWeights::LENGTHS.iter().sum::<usize>() } else { 0 };
        let expected = Self::BYTES_WITHOUT_ENCODER + encoder_bytes;
        if bytes.len() != expected {
            return Err(WeightsError::Size(bytes.len(), expected));
        }
        let l1 = take(rest, INPUTS * L1, i16::from_le_bytes);
        let head = |_| HeadWeights {
            l2: take(rest, L1 * L2, i16::from_le_bytes),
            l2_bias: take(rest, L2, i32::from_le_bytes),
            output: take(rest, OUTPUTS * L2, i16::from_le_bytes),
            output_bias: take(rest, OUTPUTS, i32::from_le_bytes),
        };
        let heads = (0..PHASES).map(head).collect();
        let [hidden, code, projections] = EncoderWeights::LENGTHS
            .map(|length| if has_encoder { take(rest, length, i16::from_le_bytes) } else { vec![0; length] });
        Ok(Self { l1, heads, encoder: EncoderWeights { hidden, code, projections } })
    }

    /// The net's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[FORMAT]].concat();
        bytes.extend(self.l1.iter().flat_map(|weight| weight.to_le_bytes()));
        for head in &self.heads {
            bytes.extend(head.l2.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.l2_bias.iter().flat_map(|bias| bias.to_le_bytes()));
            bytes.extend(head.output.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.output_bias.iter().flat_map(|bias| bias.to_le_bytes()));
        }
        let EncoderWeights { hidden, code, projections } = &self.encoder;
        bytes.extend(
            [hidden, code, projections].into_iter().flatten().flat_map(|weight| weight.to_le_bytes()),
        );
        bytes
    }
}
